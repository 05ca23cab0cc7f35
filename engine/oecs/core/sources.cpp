#include <oecs/core/sources.hpp>

#include <oecs/core/reverse_index.hpp>

namespace oecs {

Sources::Sources(const detail::Core& core, TypeId kind, Entity target) : core_(&core), kind_(kind), target_(target) {
    const detail::ReverseIndex& links = *core.tables.pool(kind).links();
    entities_.reserve(links.count(target.id()));
    links.collect(target.id(), core.tables.entities, entities_);
}

std::size_t Sources::skip_gone(std::size_t index) const {
    const detail::Pool& pool = core_->tables.pool(kind_);
    for (; index < entities_.size(); ++index) {
        const void* row = core_->tables.find(pool, entities_[index], pool.type().size());
        if (row != nullptr && pool.links() != nullptr && end_of(pool.type(), row, detail::End::Target) == target_) {
            break;
        }
    }
    return index;
}

} // namespace oecs
