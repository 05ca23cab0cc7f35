#pragma once

// Keeping the rows of a relationship and its reverse index in step, for relationships of every kind.

#include <oecs/core/state/reverse_index.hpp>
#include <oecs/core/state/state.hpp>

namespace oecs::detail {

/// Enters the links of `row`, which has its source filled in, in the pool's reverse index. If it throws, nothing has
/// changed.
void index_links(const Pool& pool, std::uint32_t source, const void* row);
void unindex_links(const Pool& pool, std::uint32_t source, const void* row) noexcept;
/// Changes the index from the links of one row to those of another. If it throws, nothing has changed.
void reindex_links(const Pool& pool, std::uint32_t source, const void* before, const void* after);

/// Builds the reverse index of a pool that was filled row by row, and completes the rows as `complete_links` does.
/// Throws, naming the type and entity, for a row that no world could hold.
void index_pool(const Pool& pool, const EntityTable& entities);

/// Makes `row` fit to be stored for `source`: fills in the source, sorts the links, and gives a place to those of an
/// ordered relationship that have none. Throws if a target is not alive or the links have a fault.
void complete_links(const State& state, const Pool& pool, Entity source, void* row, const char* operation);

[[noreturn]] void refuse_target(const State& state, const Type& type, Entity source, Entity target,
                                const char* operation);

/// Returns the target of a link that is about to be stored. Throws unless it is alive.
inline Entity checked_target(const State& state, const Type& link_type, Entity source, const void* link,
                             const char* operation) {
    const Entity target = end_of(link_type, link, End::Target);
    if (!state.tables.entities.is_alive(target)) {
        refuse_target(state, link_type, source, target, operation);
    }
    return target;
}

/// Removes a row as `remove_row` does. The caller has a Hold.
void remove_links(State& state, Pool& pool, Entity entity);
/// Removes a link that exists, and with the source's last link its row. The caller has a Hold.
void drop_link(State& state, Pool& pool, Entity source, Entity target);

} // namespace oecs::detail
