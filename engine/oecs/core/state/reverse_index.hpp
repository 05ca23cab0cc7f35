#pragma once

#include <oecs/core/internal/entity_table.hpp>
#include <oecs/core/internal/pool.hpp>
#include <oecs/schema/link_list.hpp>

#include <cstring>
#include <set>

namespace oecs::detail {

/// One link, with its place among the sources of its target. The place is 0 unless the relationship is ordered.
struct Placing {
    std::uint32_t target = 0;
    double order = 0;
    std::uint32_t source = 0;

    friend auto operator<=>(const Placing&, const Placing&) = default;
};

/// For one kind of relationship, the sources of each target: in ascending id or, if it is ordered, by their places.
class ReverseIndex {
public:
    explicit ReverseIndex(const Type& kind);

    /// Whether the relationship is neither `many` nor ordered. The next four functions are for such a one alone.
    [[nodiscard]] bool is_simple() const { return simple_; }
    /// Adds a link that is not there yet. Throws only if memory runs out, and then changes nothing.
    void link(Entity source, std::uint32_t target);
    void unlink(std::uint32_t source, std::uint32_t target) noexcept;
    /// Removes all the links to a target that has some.
    void unlink_all(std::uint32_t target) noexcept;
    /// Moves a link to a different target. Like `link`, it changes nothing if it throws.
    void retarget(Entity source, std::uint32_t from, std::uint32_t to);

    /// These two add and remove a link of any relationship. If `enter` throws, nothing has changed.
    void enter(const Placing& link, std::uint32_t source_version);
    void leave(const Placing& link) noexcept;
    /// To move a link of an ordered relationship, add its new place and then remove its old one.
    void place(const Placing& link) { order_.insert(link); }
    void unplace(const Placing& link) noexcept { order_.erase(link); }
    /// The link to the same target that comes last before `link`, or one whose source and place are 0.
    [[nodiscard]] Placing before(const Placing& link) const;
    /// The place for a link that is to be the last to this target.
    [[nodiscard]] double next_order(std::uint32_t target) const;

    /// Counts the calls of `retarget` and `leave`, by which a source may lose a target and keep its row.
    [[nodiscard]] const std::uint64_t& retargets() const { return retargets_; }

    [[nodiscard]] std::uint32_t count(std::uint32_t target) const {
        return targets_.contains(target) ? list_of(target).count : 0;
    }
    /// Writes the `count(target)` sources of a target that has some.
    void write_sources(std::uint32_t target, const EntityTable& entities, Entity* sources) const;
    /// Writes the handles of a target's sources and returns how many, if that is quickly done; otherwise it returns 0.
    /// `handles` has room for 16, any of which may be overwritten.
    std::uint32_t write_short_list(std::uint32_t target, Entity* handles) const {
        if (!targets_.contains(target) || ordered_) {
            return 0;
        }
        const List list = list_of(target);
        if (list.grade == 0 || list.grade > 2) {
            *handles = entity_from_bits(list.place);
            return list.grade == 0 ? 1 : 0;
        }
        // Four at a time, for which both grades have room.
        const std::uint32_t* const stored = &store_.handles[list.place];
        for (std::uint32_t done = 0; done < list.count; done += 4) {
            std::memcpy(static_cast<void*>(handles + done), stored + done, 4 * sizeof *handles);
        }
        return list.count;
    }
    /// Appends the sources of a target to `sources`.
    void collect(std::uint32_t target, const EntityTable& entities, std::vector<Entity>& sources) const;
    /// The ids that have a source.
    [[nodiscard]] const IdSet& targets() const { return targets_.ids(); }

    void clear() noexcept;
    void copy_from(const ReverseIndex& other);
    void tidy();

private:
    /// Says where the handles of a target's sources are kept, which depends on how many it has. At grade 0 the one
    /// source is `place` itself. At grades 1 to 3 they are at that place in `Store::handles`, with room for 4, 16
    /// and 64. Beyond that they are the crowd with that number, which holds them in blocks to keep each change short.
    struct List {
        std::uint32_t place;
        std::uint32_t count : 28;
        std::uint32_t grade : 4;
    };
    struct Crowd {
        std::vector<std::vector<std::uint32_t>> blocks;
        std::uint32_t next_free = 0;
    };
    static constexpr std::uint32_t crowded = 4;
    static constexpr std::uint32_t capacity(std::uint32_t grade) { return 1U << (2 * grade); }

    /// Free places of one grade form a chain, whose links are a place plus 1.
    struct Store {
        std::vector<std::uint32_t> handles;
        std::vector<Crowd> crowds;
        std::uint32_t first_free[crowded + 1] = {};
    };

    [[nodiscard]] List& list_of(std::uint32_t target) const {
        return *static_cast<List*>(targets_.row(target, sizeof(List)));
    }
    [[nodiscard]] const std::uint32_t* handles_of(const List& list) const {
        return list.grade == 0 ? &list.place : &store_.handles[list.place];
    }
    void grow(List& list);
    void give_back(const List& list) noexcept;

    Pool targets_; ///< holds a List for each target
    Store store_;
    std::set<Placing> order_; ///< is empty unless the relationship is ordered
    std::uint64_t retargets_ = 0;
    bool simple_;
    bool ordered_;
};

} // namespace oecs::detail
