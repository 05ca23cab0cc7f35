#pragma once

// The state of a simulated world as plain data, which the real world and its twin can both give.

#include <oecs/oecs.hpp>

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <optional>

namespace simulation {

using oecs::ChangeKind;
using oecs::Entity;

/// The components, in the order of their qualified names, which is the order in which an entity loses them.
/// Aim holds an entity without being a relationship, Plan is managed, and Stock is described at run time. QueuesAt is a
/// relationship that is `many` and ordered.
enum class Part : std::uint8_t {
    Name,
    Prefab,
    ChildOf,
    Follows,
    Frozen,
    Health,
    QueuesAt,
    Aim,
    Bulky,
    Fuse,
    Plan,
    Regrow,
    Stock
};
inline constexpr Part parts[] = {Part::Name,   Part::Prefab,   Part::ChildOf, Part::Follows, Part::Frozen,
                                 Part::Health, Part::QueuesAt, Part::Aim,     Part::Bulky,   Part::Fuse,
                                 Part::Plan,   Part::Regrow,   Part::Stock};
inline constexpr Part link_parts[] = {Part::ChildOf, Part::Follows};

/// A set of parts, with a bit for each.
using Parts = unsigned;
constexpr Parts bit(Part part) {
    return 1U << static_cast<unsigned>(part);
}
constexpr bool is_link(Part part) {
    return part == Part::ChildOf || part == Part::Follows;
}
constexpr bool is_tag(Part part) {
    return part == Part::Prefab || part == Part::Frozen;
}
constexpr bool holds_entity(Part part) {
    return is_link(part) || part == Part::Aim;
}

/// The numbers in components stay below this.
inline constexpr std::uint32_t number_limit = 1000;

/// An entity's components. A value is a number, the bits of an entity, 0 for a tag, or how many links QueuesAt has.
struct Row {
    Parts present = 0;
    std::uint32_t values[std::size(parts)] = {};
    /// The entity's targets by QueuesAt, in ascending id, and its sources in their order.
    std::vector<Entity> stops{}, queue{};

    [[nodiscard]] bool has(Part part) const { return (present & bit(part)) != 0; }
    [[nodiscard]] std::uint32_t at(Part part) const { return values[static_cast<int>(part)]; }
    void set(Part part, std::uint32_t value) {
        present |= bit(part);
        values[static_cast<int>(part)] = value;
    }
    void erase(Part part) {
        present &= ~bit(part);
        values[static_cast<int>(part)] = 0;
    }
    friend bool operator==(const Row&, const Row&) = default;
};
using Rows = std::map<Entity, Row>;

inline Entity entity_of(std::uint32_t value) {
    return oecs::detail::entity_from_bits(value);
}

/// Turns the entities that the row holds, if they are keys of `names`.
inline Row renamed(Row row, const std::map<Entity, Entity>& names) {
    for (const Part part : {Part::ChildOf, Part::Follows, Part::Aim}) {
        if (const auto name = names.find(entity_of(row.at(part))); name != names.end()) {
            row.set(part, name->second.bits());
        }
    }
    for (std::vector<Entity>* list : {&row.stops, &row.queue}) {
        for (Entity& entity : *list) {
            entity = names.contains(entity) ? names.at(entity) : entity;
        }
    }
    std::ranges::sort(row.stops);
    return row;
}

struct Terms {
    Parts with = 0, without = 0, any = 0;
    bool prefabs = false;
    /// These are among `with` too. `match` leaves them to the caller, who knows which system asks.
    Parts changed = 0, added = 0;
    /// Whether a loop also takes Health as an optional component.
    bool optional = false;

    [[nodiscard]] bool match(Entity entity, const Row& row) const {
        const bool hidden = row.has(Part::Prefab) && !prefabs && ((with | any) & bit(Part::Prefab)) == 0;
        return entity != Entity::singleton && !hidden && (row.present & with) == with && (row.present & without) == 0 &&
               (any == 0 || (row.present & any) != 0);
    }
};

/// The systems, in the order in which they run.
enum System : std::uint8_t {
    regrow_system,
    age_system,
    watch_system,
    fuse_system,
    meddle_system,
    listen_system,
    system_count
};
inline constexpr const char* system_names[] = {"Regrow", "age", "watch", "Fuse", "meddle", "Listen"};

/// One term `changed` or `added` that one system has asked about.
struct Asked {
    std::size_t system = 0;
    Part part = Part::Name;
    bool only_added = false;

    friend auto operator<=>(const Asked&, const Asked&) = default;
};

struct Picture {
    /// With a row for the singletons.
    Rows rows{{Entity::singleton, {}}};
    /// The seeds of the pending commands.
    std::deque<std::uint32_t> queue{};
    std::uint64_t tick = 0;
    /// `system_count` between ticks.
    std::size_t next_system = system_count;
    std::array<bool, system_count> enabled{true, true, true, true, true, true};
    /// The state of the system Listen: the sum of the events that it has seen.
    std::uint64_t heard = 0;

    friend bool operator==(const Picture&, const Picture&) = default;
};

/// One change, as a subscriber hears it.
struct Note {
    Entity entity{};
    ChangeKind kind = ChangeKind::EntityAdded;
    /// One part, or none.
    Parts part = 0;
    std::uint32_t last = 0;

    friend bool operator<(const Note& a, const Note& b) {
        return a.entity != b.entity ? a.entity < b.entity : a.kind != b.kind ? a.kind < b.kind : a.part < b.part;
    }
};

/// What a subscriber observes: a component, a query, an entity or, with none of those, everything.
struct Interest {
    std::optional<Part> component{};
    std::optional<Terms> query{};
    Entity entity{};
};

} // namespace simulation
