#include <oecs/core/sources.hpp>

#include <oecs/core/state/reverse_index.hpp>

namespace oecs {

Sources::Sources(const detail::Core& core, const detail::Pool& kind, Entity target)
    : core_(&core), kind_(kind.id()), target_(target), stamp_(core.stamp), retargets_(&kind.links()->retargets()),
      retargets_then_(*retargets_), size_(kind.links()->count(target.id())) {
    if (size_ > most_few) {
        many_.resize(size_);
    }
    if (size_ > 0) {
        kind.links()->write_sources(target.id(), core.tables.entities, size_ <= most_few ? few_ : many_.data());
    }
}

std::size_t Sources::next_present(std::size_t index) const {
    const detail::Pool& pool = core_->tables.pool(kind_);
    for (; index < size_; ++index) {
        const void* row = core_->tables.find(pool, data()[index], pool.type().size());
        if (row != nullptr && pool.links() != nullptr && detail::LinkList{ValueView{pool.type(), row}}.find(target_)) {
            break;
        }
    }
    return index;
}

} // namespace oecs
