#pragma once

#include <oecs/history/recording_file.hpp>

namespace oecs::detail {

/// Opens a recording of today's version, whose header has been checked: by its index if it has one, and otherwise by
/// going through its records.
[[nodiscard]] OpenedRecording read_recording(const std::filesystem::path& path, const OpenRecordingOptions& options);

} // namespace oecs::detail
