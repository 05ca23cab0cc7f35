#include <oecs/core/reverse_index.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

struct Neighbours {
    std::uint32_t previous;
    std::uint32_t next;
};

struct Ring {
    std::uint32_t first;
    std::uint32_t count;
};

template <class T> T& at(const Pool& pool, std::uint32_t id) {
    return *static_cast<T*>(pool.row(id, sizeof(T)));
}

} // namespace

ReverseIndex::ReverseIndex()
    : sources_(type_of<std::uint32_t[2]>(), {}, nullptr), targets_(type_of<std::uint32_t[2]>(), {}, nullptr) {}

void ReverseIndex::open_ring(std::uint32_t target) {
    if (!targets_.contains(target)) {
        targets_.insert_default(target);
    }
}

void ReverseIndex::join(std::uint32_t source, std::uint32_t target) noexcept {
    auto& ring = at<Ring>(targets_, target);
    auto& added = at<Neighbours>(sources_, source);
    if (ring.count++ == 0) {
        ring.first = source;
        added = {source, source};
        return;
    }
    auto& first = at<Neighbours>(sources_, ring.first);
    added = {first.previous, ring.first};
    at<Neighbours>(sources_, first.previous).next = source;
    first.previous = source;
}

void ReverseIndex::leave(std::uint32_t source, std::uint32_t target) noexcept {
    const Neighbours gone = at<Neighbours>(sources_, source);
    at<Neighbours>(sources_, gone.previous).next = gone.next;
    at<Neighbours>(sources_, gone.next).previous = gone.previous;
    auto& ring = at<Ring>(targets_, target);
    if (--ring.count == 0) {
        targets_.erase(target);
    } else if (ring.first == source) {
        ring.first = gone.next;
    }
}

void ReverseIndex::link(std::uint32_t source, std::uint32_t target) {
    sources_.insert_default(source);
    try {
        open_ring(target);
    } catch (...) {
        sources_.erase(source);
        throw;
    }
    join(source, target);
}

void ReverseIndex::unlink(std::uint32_t source, std::uint32_t target) noexcept {
    leave(source, target);
    sources_.erase(source);
}

void ReverseIndex::retarget(std::uint32_t source, std::uint32_t from, std::uint32_t to) {
    open_ring(to);
    leave(source, from);
    join(source, to);
}

std::uint32_t ReverseIndex::count(std::uint32_t target) const {
    return targets_.contains(target) ? at<Ring>(targets_, target).count : 0;
}

void ReverseIndex::collect(std::uint32_t target, const EntityTable& entities, std::vector<Entity>& sources) const {
    if (!targets_.contains(target)) {
        return;
    }
    const Ring ring = at<Ring>(targets_, target);
    const auto start = static_cast<std::ptrdiff_t>(sources.size());
    for (std::uint32_t id = ring.first, left = ring.count; left > 0; id = at<Neighbours>(sources_, id).next, --left) {
        sources.push_back(entities.at(id));
    }
    if (!std::is_sorted(sources.begin() + start, sources.end())) {
        std::sort(sources.begin() + start, sources.end());
    }
}

void ReverseIndex::clear() noexcept {
    sources_.clear();
    targets_.clear();
}

void ReverseIndex::copy_from(const ReverseIndex& other) {
    sources_.copy_from(other.sources_);
    targets_.copy_from(other.targets_);
}

void ReverseIndex::tidy() {
    sources_.tidy();
    targets_.tidy();
}

} // namespace oecs::detail
