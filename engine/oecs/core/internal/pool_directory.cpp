#include <oecs/core/internal/pool_directory.hpp>

#include <oecs/core/internal/pool.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

constexpr std::size_t most_asked = 8;

const std::string& name_of(const Pool* pool) {
    return pool->type().name();
}

} // namespace

std::uint32_t PoolDirectory::join(Pool& pool, std::uint32_t number) {
    if (number >= pages_.size()) {
        pages_.resize(number + 1);
    }
    Page& page = pages_[number];
    if (page.asked.size() < most_asked) {
        page.asked.insert(std::ranges::upper_bound(page.asked, name_of(&pool), {}, name_of), &pool);
        return 0;
    }
    const auto seat = static_cast<std::size_t>(std::ranges::find(page.seated, nullptr) - page.seated.begin());
    if (seat == page.seated.size()) {
        const std::uint32_t words = std::max(1U, page.words_per_id * 2);
        std::vector<std::uint64_t> wider(std::size_t{words} * page_ids);
        for (std::size_t id = 0; id < page_ids; ++id) {
            std::copy_n(page.taken.data() + id * page.words_per_id, page.words_per_id, wider.data() + id * words);
        }
        page.seated.resize(std::size_t{words} * 64);
        page.taken = std::move(wider);
        page.words_per_id = words;
    }
    page.seated[seat] = &pool;
    ++page.seats_in_use;
    return static_cast<std::uint32_t>(seat + 1);
}

void PoolDirectory::leave(const Pool& pool, std::uint32_t number, std::uint32_t seat) noexcept {
    Page& page = pages_[number];
    if (seat == 0) {
        std::erase(page.asked, &pool);
        return;
    }
    page.seated[seat - 1] = nullptr;
    if (--page.seats_in_use == 0) {
        page = {std::move(page.asked), {}, {}, 0, 0};
    }
}

const std::vector<Pool*>& PoolDirectory::gather(std::uint32_t id, std::vector<Pool*>& found, Order order) const {
    found.clear();
    if (id / page_ids >= pages_.size()) {
        return found;
    }
    const Page& page = pages_[id / page_ids];
    for (Pool* pool : page.asked) {
        if (pool->contains(id)) {
            found.push_back(pool);
        }
    }
    const std::uint64_t* taken = &page.taken[std::size_t{id % page_ids} * page.words_per_id];
    for (std::uint32_t word = 0; word < page.words_per_id; ++word) {
        IdSet::for_each_bit(word, taken[word], [&](std::uint32_t seat) { found.push_back(page.seated[seat]); });
    }
    if (order == Order::ByName || !std::ranges::all_of(found, &Pool::is_plain)) {
        std::ranges::sort(found, {}, name_of);
    }
    return found;
}

} // namespace oecs::detail
