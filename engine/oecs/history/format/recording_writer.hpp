#pragma once

#include <oecs/history/format/records.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/io/output.hpp>

namespace oecs::detail {

/// A branch on its way into a file.
struct SavedBranch {
    std::string name;
    Moment fork;
    std::unique_ptr<StepStore> steps;
};

/// Writes a finished recording, with its index, in the place of what the file held. All blocks must be closed.
void write_recording(const std::filesystem::path& path, const StepStore& steps,
                     const std::vector<SavedBranch>& branches = {}, const oecs::Progress& progress = {});

/// A recording that grows as a run goes. It takes the blocks of a StepStore, which then lie in it and not in memory. It
/// is only ever added to, so a branch that the run has left can still be read from it. No other output can have the
/// file meanwhile. Errors name the file.
class RecordingWriter {
public:
    enum class Use : std::uint8_t {
        /// A file that the user has asked for, with the whole history.
        Recording,
        /// See StoreOptions. It leaves out the blocks that are in other files.
        Store,
    };

    /// Throws if the file may not be written. It stays as it is until `begin`.
    RecordingWriter(std::filesystem::path path, Use use);
    RecordingWriter(const RecordingWriter&) = delete;
    RecordingWriter& operator=(const RecordingWriter&) = delete;
    ~RecordingWriter();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] Use use() const { return use_; }
    /// A number that no other writer of this process has.
    [[nodiscard]] std::uint64_t id() const { return id_; }
    /// How much room the file takes on the disk.
    [[nodiscard]] std::uint64_t disk_bytes() const { return size_ - given_back_; }
    /// The place in the backlog before which the file needs nothing more.
    [[nodiscard]] std::uint64_t backlog_position() const { return backlog_position_; }

    /// Replaces the file, atomically, with the history so far. This and `follow` return how much memory they freed.
    std::size_t begin(const StepStore& steps);
    /// Adds all that is new: types, names, closed blocks and bookmarks.
    std::size_t follow(const StepStore& steps);
    /// Has `follow` go on with `steps`, which shares the moments up to `fork` with the history that is being left.
    void rewind(const StepStore& steps, Moment fork, const StepStore& left);
    /// Adds room for a backlog and maps it. Returns null if this file or this system cannot do that.
    [[nodiscard]] std::shared_ptr<char> add_backlog(std::size_t size);
    /// Gives the file its index. A short one is written anew, without its backlog and the branches that were left.
    void finish(const StepStore& steps);

private:
    /// A block of a store, which may have to give its room back.
    struct Written {
        std::weak_ptr<Block> block;
        BlockHead head;
        std::uint64_t offset;
    };

    template <class Action> auto naming(Action action) const;
    void write(std::string_view bytes);
    void write_news(const StepStore& steps);
    void write_blocks(const StepStore& steps);
    std::size_t move_blocks();
    void thin(const StepStore& steps, std::uint64_t max_bytes);

    std::filesystem::path path_;
    Use use_;
    std::uint64_t id_;
    std::optional<OutputFile> out_;
    /// It is null for a pipe or a device, whose blocks stay in memory.
    std::shared_ptr<const RandomFile> file_;
    std::uint64_t size_ = 0;
    std::uint64_t given_back_ = 0;
    std::uint64_t backlog_offset_ = 0;
    std::uint64_t backlog_size_ = 0;
    std::uint64_t backlog_position_ = 0;

    std::uint32_t types_written_ = 1;
    std::uint32_t names_written_ = 1;
    std::vector<Bookmark> bookmarks_;
    /// The moments that the file's own run begins and ends with, and whether it has a keyframe of the latter.
    Moment first_ = 0;
    Moment end_ = 0;
    bool ends_with_keyframe_ = false;
    /// The next block starts the run anew, or cuts it.
    bool restarts_ = true;
    bool cuts_ = false;

    /// The blocks that have been written and do not yet know it.
    std::vector<Written> unmoved_;
    /// For a store, these are the blocks that have their details, oldest first.
    std::deque<Written> detailed_;
    /// How long it would take to make again the light blocks since the last keyframe that stays.
    std::uint64_t light_nanoseconds_ = 0;
    std::uint64_t disk_limit_ = StoreOptions::unlimited;
};

} // namespace oecs::detail
