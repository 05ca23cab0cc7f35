#pragma once

// What the debugger needs of another ECS. An adapter such as <oecs/entt.hpp> implements it, and gives it to a
// `foreign::Debugger`. This header is C++17, and includes nothing of the engine.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oecs::foreign {

/// An entity, with its id in the low 20 bits and its version in the high 12. The highest id is the null entity, and the
/// highest version marks a place that holds none.
using Handle = std::uint32_t;
inline constexpr Handle null_handle = 0xFFFF'FFFF;
inline constexpr unsigned handle_id_bits = 20;

/// The table in which game code notes the types that it asks for has this many places, and is indexed by type hash.
inline constexpr std::size_t ask_places = 4096;

/// A pool of components, or one value that belongs to no entity.
struct Source {
    /// Tells the sources of one type apart. It is the type's hash for the usual one.
    std::uint32_t id = 0;
    std::uint32_t type_hash = 0;
    /// The type as the compiler spells it in `__PRETTY_FUNCTION__`.
    std::string_view type_name{};
    /// Some of these words are the addresses of functions that have the type as a template argument, or whose class
    /// has. The type's layout is found through their debug information.
    const void* const* code = nullptr;
    std::size_t code_count = 0;

    /// The pool, which only the adapter uses, or the single value.
    void* object = nullptr;
    /// How many places the pool has.
    std::size_t size = 1;
    bool is_singleton = false;
    bool is_read_only = false;
};

/// Places of a pool whose values lie side by side. `values` is null for a tag.
struct Run {
    const Handle* entities = nullptr;
    std::size_t count = 0;
    const void* values = nullptr;
};

/// What the debugger has learnt about a pool from the debug information.
struct PoolFacts {
    std::size_t value_size = 0;
    /// The offset of `Traits::pool_member` in the pool, if it was found.
    std::optional<std::size_t> member_offset{};
};

/// One world of another ECS. It is called only on the game's thread, and never while one of its own functions runs.
class Ecs {
public:
    /// What stays the same for as long as the world lasts.
    struct Traits {
        /// Such as `EnTT 3.16`.
        std::string name{};
        /// The enum whose values are handles.
        std::string entity_type{};
        /// Members of the classes whose names begin like this are not shown, such as the world itself.
        std::vector<std::string> hidden_types{};
        /// A private member of a pool that `list_runs` wants to find.
        std::string pool_member{};
        /// The table of `ask_places` flags, or null if the game notes nothing. The debugger clears it.
        bool* asked = nullptr;
    };

    Ecs() = default;
    Ecs(const Ecs&) = delete;
    Ecs& operator=(const Ecs&) = delete;
    virtual ~Ecs() = default;

    [[nodiscard]] virtual Traits traits() const = 0;
    /// Whether the world may be half changed while this function, given by its qualified name, is on the stack.
    [[nodiscard]] virtual bool is_busy_in(std::string_view function) const = 0;

    /// Appends the pools and the singletons.
    virtual void list_sources(std::vector<Source>& sources) = 0;
    /// Appends the places of a pool. Comparing is quickest if the runs stay as they were while the pool does.
    virtual void list_runs(const Source& pool, const PoolFacts& facts, std::vector<Run>& runs) = 0;
    /// Returns the living entities, in any order. They last until the next call.
    virtual Run entities() = 0;
    /// Returns a number that changes when entities are only created or only destroyed, and is quick to find.
    virtual std::size_t entity_count() = 0;
    [[nodiscard]] virtual bool is_alive(Handle entity) const = 0;
    [[nodiscard]] virtual bool contains(const Source& pool, Handle entity) const = 0;
    /// Returns an entity's value in a pool, or null if it has none or the pool is of tags.
    virtual void* find(const Source& pool, Handle entity) = 0;

    /// Creates an entity, with the handle `wanted` if that is not null and its id is free.
    virtual Handle create(Handle wanted) = 0;
    virtual void destroy(Handle entity) = 0;
    /// Gives an entity a copy of `value` or, if that is null, a default one. Returns false if the type has none.
    virtual bool add(const Source& pool, Handle entity, const void* value) = 0;
    virtual void remove(const Source& pool, Handle entity) = 0;
};

} // namespace oecs::foreign
