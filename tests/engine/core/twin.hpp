#pragma once

// A world made of std::map, written straight from the rules, to check the real one against.

#include <support/components.hpp>

#include <set>

namespace twin {

using oecs::ChangeKind;
using oecs::Entity;

/// Too large for a page of them to be worth its memory while it is thin.
struct Bulky {
    int number = 0;
    char padding[300] = {};
};
OECS_COMPONENT(Bulky, number, padding);

/// In the order of their qualified names, which is the order in which an entity loses them.
enum class Part : std::uint8_t { Name, ChildOf, Follows, Frozen, Health, Planner, Bulky };
inline constexpr std::array parts{Part::Name,   Part::ChildOf, Part::Follows, Part::Frozen,
                                  Part::Health, Part::Planner, Part::Bulky};

inline bool is_link(Part part) {
    return part == Part::ChildOf || part == Part::Follows;
}

/// An entity's components. A value is a number, or the bits of a link's target.
using Row = std::map<Part, std::uint32_t>;

struct Note {
    Entity entity{};
    ChangeKind kind = ChangeKind::EntityAdded;
    std::optional<Part> part{};
    std::uint32_t last = 0;

    friend bool operator==(const Note&, const Note&) = default;
    friend bool operator<(const Note& a, const Note& b) {
        return std::tie(a.entity, a.kind, a.part) < std::tie(b.entity, b.kind, b.part);
    }
};

struct Terms {
    std::vector<Part> with{}, without{}, any{};

    [[nodiscard]] bool match(const Row& row) const {
        const auto has = [&](Part part) { return row.contains(part); };
        return std::ranges::all_of(with, has) && std::ranges::none_of(without, has) &&
               (any.empty() || std::ranges::any_of(any, has));
    }
};

class Model {
public:
    Entity create() {
        const std::uint32_t id = free_.empty() ? static_cast<std::uint32_t>(versions_.size()) + 2 : *free_.begin();
        free_.erase(id);
        const Entity entity = oecs::detail::make_entity(id, ++versions_[id]);
        rows[entity];
        notes.push_back({entity, ChangeKind::EntityAdded});
        return entity;
    }

    void set(Entity entity, Part part, std::uint32_t value) {
        Row& row = rows.at(entity);
        const bool had = row.contains(part);
        if (had && is_link(part)) {
            links_.erase({row[part], part, entity});
        }
        if (is_link(part)) {
            links_.emplace(value, part, entity);
        }
        row[part] = part == Part::Frozen ? 0 : value;
        notes.push_back({entity, had ? ChangeKind::ComponentModified : ChangeKind::ComponentAdded, part});
    }

    bool remove(Entity entity, Part part) {
        const auto removed = rows.at(entity).extract(part);
        if (removed) {
            links_.erase({removed.mapped(), part, entity});
            notes.push_back({entity, ChangeKind::ComponentRemoved, part, removed.mapped()});
        }
        return !removed.empty();
    }

    void destroy(Entity entity) {
        std::vector<Entity> doomed{entity};
        for (std::size_t next = 0; next < doomed.size(); ++next) { // NOLINT(modernize-loop-convert): the list grows
            if (const Entity each = doomed[next]; rows.contains(each)) {
                std::ranges::copy(sources(each, Part::ChildOf), std::back_inserter(doomed));
                destroy_alone(each);
            }
        }
    }

    void clear() {
        while (!rows.empty()) {
            destroy_alone(rows.begin()->first);
        }
    }

    Entity clone(Entity root) {
        std::vector<Entity> family{root};
        for (std::size_t next = 0; next < family.size(); ++next) { // NOLINT(modernize-loop-convert): the list grows
            std::ranges::copy_if(sources(family[next], Part::ChildOf), std::back_inserter(family),
                                 [&](Entity child) { return child != root; });
        }
        std::map<std::uint32_t, Entity> copies;
        for (const Entity member : family) {
            copies[member.bits()] = create();
        }
        for (const Entity member : family) {
            for (const auto& [part, value] : rows.at(member)) {
                const bool inside = is_link(part) && copies.contains(value);
                set(copies[member.bits()], part, inside ? copies[value].bits() : value);
            }
        }
        return copies[root.bits()];
    }

    [[nodiscard]] std::vector<Entity> sources(Entity target, Part kind) const {
        std::vector<Entity> found;
        const auto end = links_.upper_bound({target.bits(), kind, oecs::detail::entity_from_bits(~0U)});
        for (auto link = links_.lower_bound({target.bits(), kind, Entity::null}); link != end; ++link) {
            found.push_back(std::get<Entity>(*link));
        }
        return found;
    }

    [[nodiscard]] bool matches(const Terms& terms, Entity entity) const {
        return rows.contains(entity) && terms.match(rows.at(entity));
    }

    [[nodiscard]] std::vector<Entity> matching(const Terms& terms) const {
        std::vector<Entity> found;
        for (const auto& [entity, row] : rows) {
            if (terms.match(row)) {
                found.push_back(entity);
            }
        }
        return found;
    }

    std::map<Entity, Row> rows;
    /// Every change since the last post, repeats included.
    std::vector<Note> notes;

private:
    void destroy_alone(Entity entity) {
        for (const Part kind : {Part::ChildOf, Part::Follows}) {
            for (const Entity source : sources(entity, kind)) {
                remove(source, kind);
            }
        }
        for (const Part part : parts) {
            remove(entity, part);
        }
        rows.erase(entity);
        notes.push_back({entity, ChangeKind::EntityRemoved});
        if (entity.version() < 255) {
            free_.insert(entity.id());
        }
    }

    std::map<std::uint32_t, std::uint32_t> versions_;
    std::set<std::uint32_t> free_;
    std::set<std::tuple<std::uint32_t, Part, Entity>> links_;
};

} // namespace twin
