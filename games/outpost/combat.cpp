// Raids, and the fights that they lead to.

#include "grid.hpp"
#include "outpost.hpp"

namespace outpost {

namespace {

constexpr std::uint64_t ticks_between_raids = 1200;
constexpr float arrow_speed = 24;
constexpr std::uint8_t most_charges = 5;

const Grid::Entry* nearest_enemy(const Grid& grid, glm::vec2 place, Side side, float radius) {
    const Side enemy = side == Side::Colony ? Side::Horde : Side::Colony;
    const Grid::Entry* nearest = nullptr;
    grid.near(place, radius, [&](const Grid::Entry& other) {
        if (other.side == enemy &&
            (nearest == nullptr || glm::distance(place, other.position) < glm::distance(place, nearest->position))) {
            nearest = &other;
        }
    });
    return nearest;
}

void send_to(World& world, Entity unit, glm::vec2 goal) {
    const auto* brain = world.try_read<Brain>(unit);
    const auto place = place_of(world, unit);
    if (brain != nullptr && place && !std::holds_alternative<Fighting>(brain->state)) {
        world.set(unit, glm::distance(*place, goal) < 1 ? Brain{Idle{}} : Brain{Walking{goal}});
    }
}

} // namespace

void raids(World& world) {
    const Calendar& today = world.read_singleton<Calendar>();
    if (today.now < today.next_raid || world.read_singleton<Colony>().outcome != Outcome::Playing) {
        return;
    }
    Calendar& calendar = world.get_singleton<Calendar>();
    calendar.next_raid = calendar.now + ticks_between_raids;
    calendar.raids = static_cast<std::uint8_t>(std::min(calendar.raids + 1, 99));
    const int party = std::max<int>(calendar.raids, world.read_singleton<Terrain>().scaled(4 * calendar.raids));
    for (auto [entity, totem, transform] : world.select<const Totem, const Transform>()) {
        for (int i = 0; i < party; ++i) {
            spawn(world, Kind::Raider, around(world, transform.position, 4));
        }
    }
    announce(world, "Raid " + std::to_string(calendar.raids) + " is on its way");
}

void march(World& world) {
    if (!world.read_singleton<Calendar>().every(15)) {
        return;
    }
    const Colony& colony = world.read_singleton<Colony>();
    if (const auto banner = place_of(world, colony.banner)) {
        // The guards stand round the banner like the seeds of a sunflower.
        float rank = 0;
        for (const Entity guard : world.sources<ChildOf>(colony.banner)) {
            rank += 1;
            const float angle = rank * 2.4F;
            send_to(world, guard, *banner + glm::vec2{std::cos(angle), std::sin(angle)} * 0.7F * std::sqrt(rank + 2));
        }
    }
    for (auto [unit, body, brain] : world.select<const Body, const Brain>()) {
        if (body.side == Side::Horde) {
            send_to(world, unit, colony.home);
        }
    }
}

void look_out(World& world) {
    const Grid& grid = fresh_grid(world);
    const Calendar& calendar = world.read_singleton<Calendar>();
    for (auto [unit, body, transform, weapon, brain] :
         world.select<const Body, const Transform, const Weapon*, const Brain*>()) {
        if (body.side == Side::Wild || !calendar.every(12, unit.id()) || world.has<Site>(unit)) {
            continue;
        }
        const float sight = weapon != nullptr && brain == nullptr ? weapon->range : (weapon != nullptr ? 7.0F : 4.0F);
        const Grid::Entry* enemy = nearest_enemy(grid, transform.position, body.side, sight);
        if (weapon != nullptr) {
            const Entity target = enemy != nullptr ? enemy->entity : Entity::null;
            if (target != weapon->target) {
                world.patch<Weapon>(unit, [&](Weapon& aimed) { aimed.target = target; });
                if (brain != nullptr) {
                    world.set(unit, target ? Brain{Fighting{target}} : Brain{Idle{}});
                }
            }
        } else if (brain != nullptr && enemy != nullptr) {
            world.set(unit, Brain{Fleeing{calendar.now + 60}});
        } else if (const auto* flight = brain != nullptr ? std::get_if<Fleeing>(&brain->state) : nullptr;
                   flight != nullptr && calendar.now >= flight->until) {
            world.set(unit, Brain{Idle{}});
        }
    }
}

void fight(World& world) {
    const std::uint64_t now = world.read_singleton<Calendar>().now;
    for (auto [unit, weapon, body, transform] : world.select<const Weapon, const Body, const Transform>()) {
        const auto target = place_of(world, weapon.target);
        if (target) {
            Pen{"targets", unit}.line(transform.position, *target);
        }
        if (body.side == Side::Colony && Pen::is_recorded() && !world.has<Brain>(unit)) {
            Pen{"ranges", unit}.circle(transform.position, weapon.range);
        }
        if (now >= weapon.ready_at && target && glm::distance(transform.position, *target) <= weapon.range) {
            const bool piercing = oecs::has_flags(body.traits, Trait::Piercing);
            if (oecs::has_flags(body.traits, Trait::Ranged)) {
                world.add(spawn(world, Kind::Arrow, transform.position), Arrow{weapon.target, weapon.damage, piercing});
            } else {
                world.emit(Hit{weapon.target, weapon.damage, piercing});
            }
            world.patch<Weapon>(unit, [&](Weapon& fired) { fired.ready_at = now + fired.reload; });
        }
    }
}

void arrows(World& world) {
    for (auto [entity, arrow, transform] : world.select<const Arrow, const Transform>()) {
        const auto target = place_of(world, arrow.target);
        if (!target) {
            world.destroy(entity);
        } else if (const glm::vec2 ahead = *target - transform.position; glm::length(ahead) > arrow_speed * step) {
            world.set(entity, Transform{transform.position + glm::normalize(ahead) * arrow_speed * step});
        } else {
            world.emit(Hit{arrow.target, arrow.damage, arrow.piercing});
            world.destroy(entity);
        }
    }
}

void wounds(World& world, oecs::Events<Hit> hits) {
    for (const Hit& hit : hits) {
        const auto* health = world.try_read<Health>(hit.victim);
        const auto* body = world.try_read<Body>(hit.victim);
        if (health == nullptr || body == nullptr || health->hp == 0) {
            continue;
        }
        const bool shielded = oecs::has_flags(body->traits, Trait::Armoured) && !hit.piercing;
        const float left = std::max(0.0F, health->hp - (shielded ? hit.damage / 2 : hit.damage));
        world.set(hit.victim, Health{left, health->max});
        if (left == 0) {
            world.emit(Died{hit.victim});
        }
    }
}

void deaths(World& world, oecs::Events<Died> deaths) {
    for (const Died& death : deaths) {
        const auto* look = world.try_read<Look>(death.who);
        if (look == nullptr) {
            continue;
        }
        const Kind kind = look->kind;
        Pen{"deaths", death.who}.log(kind, " has fallen");
        ++world.get_singleton<Chronicle>().fallen[kind];
        if (const auto place = place_of(world, death.who)) {
            spawn(world, Kind::Puff, *place);
        }
        if (kind == Kind::Keep) {
            // Its ruin stays, and is no longer a target.
            world.remove<Body>(death.who);
            continue;
        }
        world.destroy(death.who);
        if (kind == Kind::Totem) {
            announce(world, "A totem has been toppled");
        } else if (kind == Kind::Guard) {
            // The totems feed on the fallen.
            for (auto [entity, totem] : world.select<const Totem>()) {
                if (totem.charges < most_charges) {
                    world.patch<Totem>(entity, [](Totem& fed) { ++fed.charges; });
                }
            }
        }
    }
}

void injuries(World& world) {
    for (auto [unit, health, body] : world.select<const Health, const Body>(world.query().changed<Health>().build())) {
        if (oecs::has_flags(body.traits, Trait::Wounded) != (health.hp < health.max / 2)) {
            world.patch<Body>(unit, [](Body& changed) { changed.traits ^= Trait::Wounded; });
        }
    }
}

} // namespace outpost
