#pragma once

#include <oecs/core/id_set.hpp>

namespace oecs::detail {

class Pool;

/// Finds the pools that have a row for an id, in a time that does not grow with the number of types.
///
/// Each page of ids lists the pools that have rows there. The first few are simply asked. Any more get a seat: a bit
/// for each id, which the pool keeps true.
class PoolDirectory {
public:
    static constexpr std::uint32_t page_ids = 1024;

    /// Lists a pool in a page. Returns its seat, or 0 if it needs none.
    std::uint32_t join(Pool& pool, std::uint32_t page);
    /// Takes a pool off the list of a page in which it has no rows left.
    void leave(const Pool& pool, std::uint32_t page, std::uint32_t seat) noexcept;
    /// Says that the pool in a seat has gained or lost the row of `id`.
    void flip(std::uint32_t seat, std::uint32_t id) noexcept {
        Page& page = pages_[id / page_ids];
        page.taken[id % page_ids * page.words_per_id + (seat - 1) / 64] ^= IdSet::bit(seat - 1);
    }

    enum class Order : std::uint8_t { ByName, ByNameUnlessAllPlain };
    /// The pools that may have a row for `id`. The list lasts until a pool joins or leaves, and may be `scratch`.
    [[nodiscard]] const std::vector<Pool*>& pools_near(std::uint32_t id, std::vector<Pool*>& scratch,
                                                       Order order) const {
        const bool few = id / page_ids < pages_.size() && pages_[id / page_ids].words_per_id == 0;
        return few ? pages_[id / page_ids].asked : gather(id, scratch, order);
    }

    /// The pools that have gained or lost rows since they were last tidied.
    std::vector<Pool*> untidy;

private:
    struct Page {
        std::vector<Pool*> asked;
        std::vector<Pool*> seated; ///< null where a seat is free
        std::vector<std::uint64_t> taken;
        std::uint32_t words_per_id = 0;
        std::uint32_t seats_in_use = 0;
    };

    const std::vector<Pool*>& gather(std::uint32_t id, std::vector<Pool*>& found, Order order) const;

    std::vector<Page> pages_;
};

} // namespace oecs::detail
