#pragma once

// Ways to put entities in an order other than that of their ids. Each fills `lines`, which starts empty, in slices of
// time. If the world changes meanwhile the result is somewhat behind, but it always ends. References outlive the work.

#include <models/shell/sliced_work.hpp>

#include <oecs/core/id_set.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/types/entity.hpp>

#include <deque>
#include <functional>

/// One row of an arrangement, which is an entity or a heading. It takes eight bytes.
struct ArrangedRow {
    static constexpr std::uint32_t deepest = 255;

    /// The entity is null for a heading.
    oecs::Entity entity;
    /// How many rows open below an entity, or a heading's place among the groups.
    std::uint32_t number : 24 = 0;
    /// How far the row is indented, up to `deepest`.
    std::uint32_t depth : 8 = 0;
};

/// The entities that have the same components.
struct ComponentGroup {
    std::vector<oecs::TypeId> types;
    std::uint32_t size = 0;
    /// Past a limit on the number of groups, one holds all the rest. Its only type is null.
    bool isRest() const { return !types.empty() && !types.front(); }
};

struct Arrangement {
    std::deque<ArrangedRow> lines;
    oecs::IdSet inCycle;
    std::vector<ComponentGroup> groups;
};

/// The target of that entity's relationship, or the first if it has several, or null.
oecs::Entity targetOf(const oecs::World& world, oecs::Entity source, oecs::TypeId kind);

/// Puts each of `ids` below its target, adding the targets that are not among them. A cycle is cut at its lowest id.
/// Siblings are in the order of `World::sources`.
SlicedWork arrangeAsTree(const oecs::World& world, oecs::IdSet ids, oecs::TypeId kind,
                         std::function<bool(std::uint32_t id)> isOpen, Arrangement& result);

/// Puts `ids` below a heading for each set of components, in the order of the components' names.
SlicedWork arrangeByComponents(const oecs::World& world, oecs::IdSet ids,
                               std::function<bool(const ComponentGroup&)> isOpen, Arrangement& result);

/// What an entity is sorted by: `number`, and where that ties, `text`. One that is not `present` comes last.
struct SortKey {
    bool present = false;
    std::uint64_t number = 0;
    std::string text{};
};

/// Sorts `ids` by their keys. Entities with equal keys stay in ascending id.
SlicedWork arrangeByKey(const oecs::World& world, oecs::IdSet ids, std::function<SortKey(oecs::Entity)> keyOf,
                        bool descending, Arrangement& result);
