#pragma once

#include <oecs/core/internal/world_tables.hpp>

#include <atomic>

namespace oecs::detail {

/// A world's stamp changes whenever an entity or component is added or removed. It has a type of its own so that the
/// compiler can see that a loop which only writes components leaves it alone.
enum class Stamp : std::uint64_t {};

/// A number for each C++ type, under which each world remembers that type's pool. 0 until first used.
template <class T> inline std::atomic<std::uint32_t> slot_of{0};

/// The part of a world's state that inline code reads.
struct Core {
    World* world = nullptr;
    WorldTables tables;
    std::vector<Pool*> pools_by_slot;
    /// The size of that list, which is quicker to read here.
    std::uint32_t slot_count = 0;
    Stamp stamp{};
    /// Whether access has to be noted for a recorder, or checked against a system's declaration.
    bool supervised = false;
};

/// Finds or makes the pool of a C++ type that the world has not cached.
Pool& bind(Core& core, const Type& type, std::atomic<std::uint32_t>& slot);

template <class T> OECS_DETAIL_COLD Pool& bind_type(Core& core) {
    return bind(core, type_of<T>(), slot_of<T>);
}

template <class T> OECS_DETAIL_INLINE Pool& pool_of(Core& core) {
    const std::uint32_t slot = slot_of<Bare<T>>.load(std::memory_order_relaxed);
    if (slot < core.slot_count && core.pools_by_slot[slot] != nullptr) [[likely]] {
        return *core.pools_by_slot[slot];
    }
    return bind_type<Bare<T>>(core);
}

} // namespace oecs::detail
