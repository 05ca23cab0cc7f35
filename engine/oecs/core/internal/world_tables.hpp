#pragma once

#include <oecs/core/internal/entity_table.hpp>
#include <oecs/core/internal/pool.hpp>

namespace oecs::detail {

/// A world's entities and their components, with no checks and no notices.
class WorldTables {
public:
    WorldTables();

    /// Gives each type of `schema` that has no pool yet an empty one. Commands and events have one too, never used.
    void add_pools(const Schema& schema);
    /// Gives a type a new, empty pool, as when its layout has changed.
    void reset_pool(TypeId id, const Type& type);

    [[nodiscard]] std::size_t pool_count() const { return pools_.size(); }
    [[nodiscard]] Pool& pool(TypeId id) const { return *pools_[id.index()]; }
    /// The pools that have a row for `id`, in the order of their types' names.
    [[nodiscard]] std::vector<Pool*> pools_of(std::uint32_t id) const;
    [[nodiscard]] const PoolDirectory& directory() const { return *directory_; }
    /// The pools of relationships, in the order of their types' names.
    [[nodiscard]] const std::vector<Pool*>& relationships() const { return relationships_; }

    /// Whether the entity is alive and has a row.
    [[nodiscard]] bool has(const Pool& pool, Entity entity) const {
        return pool.contains(entity.id()) && entities.versions()[entity.id()] == entity.version();
    }
    /// The row of a live entity that has one; otherwise null.
    [[nodiscard]] void* find(const Pool& pool, Entity entity, std::size_t stride) const {
        return has(pool, entity) ? pool.row(entity.id(), stride) : nullptr;
    }

    /// Completes tables that were filled row by row: checks that every row's entity is alive, fills in each
    /// relationship's source and builds the reverse indices. Throws, naming the type and entity, if a row or a target
    /// is of a dead entity.
    void finish();

    /// Empties the tables, keeping the pools and their memory.
    void clear();
    void tidy();

    EntityTable entities;

private:
    void list(Pool& pool);

    std::unique_ptr<PoolDirectory> directory_;
    std::vector<std::unique_ptr<Pool>> pools_;
    std::vector<Pool*> relationships_;
};

} // namespace oecs::detail
