#include <oecs/core/sources.hpp>

#include <oecs/core/state/reverse_index.hpp>

namespace oecs {

OECS_DETAIL_FLATTEN Sources::Sources(const detail::Core& core, const detail::Pool& kind, Entity target)
    : core_(&core), kind_(kind.id()), target_(target), stamp_(core.stamp), retargets_(&kind.links()->retargets()),
      retargets_then_(*retargets_), size_(kind.links()->write_short_list(target.id(), few_.handles)) {
    if (size_ == 0) {
        copy_any_list(*kind.links());
    }
}

OECS_DETAIL_APART void Sources::copy_any_list(const detail::ReverseIndex& links) {
    size_ = links.count(target_.id());
    if (size_ > most_few) {
        links.collect(target_.id(), core_->tables.entities, many_);
    } else if (size_ > 0) {
        links.write_sources(target_.id(), core_->tables.entities, few_.handles);
    }
}

std::size_t Sources::next_present(std::size_t index) const noexcept {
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
