#pragma once

// Recordings (`.oecsrec`) as files. Every failure is an Error that names the file and the cause.

#include <oecs/history/history.hpp>
#include <oecs/snapshot/options.hpp>

#include <filesystem>

namespace oecs {

/// The limits that `open_recording` works within.
struct OpenRecordingOptions {
    /// A record that is larger than this is refused before it is read.
    std::uint64_t max_record_bytes = default_max_snapshot_bytes;
    /// The memory limit of the history, past which the file's oldest ticks are left out.
    std::size_t max_bytes = History::default_max_bytes;
    Progress progress{};
};

/// What `open_recording` has read.
struct OpenedRecording {
    History history;
    /// There is one warning if the file ends in the middle of a step, and one if its oldest ticks did not fit.
    std::vector<std::string> warnings;
};

/// Reads a recording up to its last whole step. Throws if it is empty, foreign, newer or damaged, or Cancelled.
[[nodiscard]] OpenedRecording open_recording(const std::filesystem::path& file,
                                             const OpenRecordingOptions& options = {});

/// Writes the steps from the moment `from` to the moment `to`, replacing the file atomically. The start is moved back
/// to the end of the tick before, if it is within one. Throws if the file holds anything but a recording, is being
/// recorded to, or is the one that `history` was read from and has earlier ticks than that had room for.
void save_recording(const History& history, const std::filesystem::path& file, Moment from, Moment to);
/// Writes the whole history, in the same way.
void save_recording(const History& history, const std::filesystem::path& file);

/// Whether the file begins as a recording of any version does. False if it cannot be read.
[[nodiscard]] bool is_recording(const std::filesystem::path& file);

} // namespace oecs
