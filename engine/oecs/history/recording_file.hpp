#pragma once

// Recordings (`.oecsrec`) as files. Every failure is an Error that names the file and the cause.

#include <oecs/history/history.hpp>
#include <oecs/snapshot/options.hpp>

#include <filesystem>

namespace oecs {

/// The limits that `open_recording` works within.
struct OpenRecordingOptions {
    /// A record or a block that is larger than this is refused before it is read.
    std::uint64_t max_record_bytes = default_max_snapshot_bytes;
    /// How much memory the history may take for what it has read. The rest stays in the file.
    std::size_t max_bytes = History::default_max_bytes;
    Progress progress{};
    /// This is asked for the code of the game that the recording names, for its light parts, and may return null. If it
    /// is not set, a game of that name in this program is taken.
    std::function<MakeGame(const std::string& game)> find_code{};
};

/// What `open_recording` has read.
struct OpenedRecording {
    History history;
    /// There is a warning if the file ends in the middle of a step, and one for each part that was found unreadable.
    std::vector<std::string> warnings;
    /// The branches that were saved with it.
    std::vector<Branch> branches{};
};

/// Opens a recording up to its last whole step. It reads only the index and the last segment, and the history reads the
/// rest when it is asked to. Throws if the file is empty, foreign or newer, if none of it can be read, or Cancelled.
[[nodiscard]] OpenedRecording open_recording(const std::filesystem::path& file,
                                             const OpenRecordingOptions& options = {});

/// What `save_recording` writes besides the steps and their bookmarks.
struct SaveRecordingOptions {
    /// Whether the details of light parts are made again and written too.
    bool with_detail = false;
    /// Those of these branches that fork within the range are written with it.
    Span<const Branch> branches{};
    Progress progress{};
};

/// Writes the steps from the moment `from` to the moment `to`, replacing the file atomically. The start is moved back
/// to the end of the tick before, if it is within one. In a light part without the game's code, the range is widened to
/// the keyframes around it. Throws if the file holds anything but a recording, or is being recorded to.
void save_recording(const History& history, const std::filesystem::path& file, Moment from, Moment to,
                    const SaveRecordingOptions& options = {});
/// Writes the whole history, in the same way.
void save_recording(const History& history, const std::filesystem::path& file);

/// Whether the file begins as a recording of any version does. False if it cannot be read.
[[nodiscard]] bool is_recording(const std::filesystem::path& file);

} // namespace oecs
