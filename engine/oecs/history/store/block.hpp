#pragma once

#include <oecs/history/store/outlines.hpp>
#include <oecs/history/store/random_file.hpp>

#include <atomic>
#include <list>
#include <mutex>

namespace oecs::detail {

/// The numbers that say what a block holds. A file keeps them as they lie here.
struct BlockHead {
    enum Flag : std::uint64_t {
        /// It holds one step, which builds the world of the moment `first` from nothing.
        Keyframe = 1,
        /// Its details are gone. If it is a keyframe, all of it is.
        Light = 2,
        /// In a file, the blocks before it no longer count.
        Restarts = 4,
        /// In a file, it belongs only to a branch, which the index lists.
        OfBranch = 8,
    };
    /// The sizes of a run of bytes as it is stored and as it is used, and the checksum of the former.
    struct Piece {
        std::uint64_t stored_size = 0;
        std::uint64_t size = 0;
        std::uint64_t checksum = 0;
    };

    [[nodiscard]] bool is_keyframe() const { return (flags & Keyframe) != 0; }
    [[nodiscard]] Moment end() const { return first + count; }
    [[nodiscard]] std::uint64_t stored_size() const { return outlines.stored_size + details.stored_size; }

    std::uint64_t flags = 0;
    /// The moment before its first step, and how many steps it has. A keyframe counts none.
    Moment first = 0;
    std::uint64_t count = 0;
    /// The lowest and highest tick that the clock shows after any of its steps.
    std::uint64_t least_tick = 0;
    std::uint64_t most_tick = 0;
    /// The checksum that is under way before its first step and after its last; see `Outline::sum`.
    std::uint64_t sum_before = 0;
    std::uint64_t sum_after = 0;
    /// The flags of all its outlines together.
    std::uint64_t step_flags = 0;
    /// About how many bytes of rows it takes as long to copy as to apply its steps.
    std::uint64_t work = 0;
    /// How long its steps took in the game.
    std::uint64_t nanoseconds = 0;
    /// In a file, this is the place in the backlog from which the steps after it were read, or 0.
    std::uint64_t backlog_position = 0;
    Piece outlines{};
    Piece details{};
};

/// Some neighbouring steps or one keyframe, compressed, in memory or in a file. Its steps never change, so histories
/// share their blocks, on any thread.
class Block {
public:
    /// Where its outlines lie, with its details right behind them.
    struct Place {
        std::shared_ptr<const std::string> memory{};
        std::shared_ptr<const RandomFile> file{};
        std::uint64_t offset = 0;
    };

    /// A block that is nowhere stands for steps that a damaged file has lost.
    Block(const BlockHead& head, Place place);
    /// Makes a block in memory, and fills in the pieces of its head. Without details it is light.
    Block(BlockHead head, const Outlines& outlines, const Details* details, bool compresses);

    /// Its `Light` flag says how it began; `is_light` says how it is now.
    [[nodiscard]] const BlockHead& head() const { return head_; }
    /// A number that no other block of this process has.
    [[nodiscard]] std::uint64_t id() const { return id_; }
    [[nodiscard]] bool is_light() const { return is_light_; }
    [[nodiscard]] Place place() const;
    [[nodiscard]] std::size_t memory_bytes() const;

    /// These throw Error, with the cause alone, if the bytes cannot be read or are not what was stored.
    [[nodiscard]] Outlines read_outlines() const;
    [[nodiscard]] Details read_details(const Outlines& outlines) const;
    /// Its head as a file would have it now.
    [[nodiscard]] BlockHead stored_head() const;
    /// Returns its bytes for a file, and makes `head` describe them. It checks nothing, and gives zeros for what is
    /// lost, so that a copy of a damaged block is as damaged.
    [[nodiscard]] std::string stored(BlockHead& head) const;

    /// Its bytes, as `stored` has described them, now lie there.
    void move_to(Place place, const BlockHead& head);
    /// Forgets its details. Whoever has the file gives their room back.
    void make_light();

private:
    [[nodiscard]] std::string read(bool of_details) const;

    const BlockHead head_;
    const std::uint64_t id_;
    std::atomic<bool> is_light_;
    mutable std::mutex mutex_;
    Place place_;
    /// These differ from the head's once a block that was made in haste has been compressed on its way to a file.
    BlockHead::Piece outlines_;
    BlockHead::Piece details_;
};

/// What has been read from blocks lately, up to a limit. A history and its copies share one.
class BlockCache {
public:
    enum class Part : std::uint8_t { Outlines, Details, Remade };

    template <class T> [[nodiscard]] std::shared_ptr<const T> find(const Block& block, Part part) {
        return std::static_pointer_cast<const T>(find_any(key_of(block, part)));
    }
    void put(const Block& block, Part part, std::shared_ptr<const void> read, std::size_t bytes);
    void set_limit(std::size_t limit);
    [[nodiscard]] std::size_t bytes();

private:
    struct Entry {
        std::uint64_t key;
        std::shared_ptr<const void> read;
        std::size_t bytes;
    };

    static std::uint64_t key_of(const Block& block, Part part) {
        return block.id() * 4 + static_cast<std::uint64_t>(part);
    }
    std::shared_ptr<const void> find_any(std::uint64_t key);
    void make_room();

    std::mutex mutex_;
    /// The one that was used last comes first.
    std::list<Entry> entries_;
    std::unordered_map<std::uint64_t, std::list<Entry>::iterator> by_key_;
    std::size_t bytes_ = 0;
    std::size_t limit_ = 0;
};

} // namespace oecs::detail
