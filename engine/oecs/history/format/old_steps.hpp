#pragma once

// Brings what release 1.0 stored up to date.

#include <oecs/history/recording_file.hpp>
#include <oecs/history/rows/recorded_types.hpp>

#include <iosfwd>

namespace oecs::detail {

/// Packs those rows of a step that version 1 holds as MessagePack.
void repack_old_rows(Step& step, const RecordedTypes& types);

/// Reads a recording of version 1, whose header has been read, step by step into a history of today's kind. `size` is
/// that of the file.
OpenedRecording read_old_recording(std::istream& in, std::uint64_t size, const OpenRecordingOptions& options);

} // namespace oecs::detail
