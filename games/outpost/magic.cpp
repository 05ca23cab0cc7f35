// The horde's magic goes round in a cycle: each totem spends a charge, its shaman draws power from the charges that are
// left and curses the nearest settler, and in the end the curse ripens.

#include "outpost.hpp"

namespace outpost {

namespace {

constexpr std::uint64_t cycle = 600;
constexpr std::uint64_t ticks_to_ripen = 200;
constexpr int innate_power = 6;

Entity nearest_uncursed_settler(const World& world, glm::vec2 place) {
    Entity nearest;
    float least = std::numeric_limits<float>::infinity();
    for (auto [settler, health, transform] :
         world.select<const Health, const Transform>(world.query().with<Inventory>().without<Curse>().build())) {
        if (const float distance = glm::distance(place, transform.position); distance < least && health.hp > 0) {
            least = distance;
            nearest = settler;
        }
    }
    return nearest;
}

} // namespace

void rituals(World& world) {
    if (!world.read_singleton<Calendar>().every(cycle, 100)) {
        return;
    }
    const bool careless = world.read_singleton<Bugs>().negative_health;
    for (auto [entity, totem] : world.select<Totem>()) {
        // Planted bug: a totem that has no charge spends one all the same, and so has 255.
        if (careless || totem.charges > 0) {
            --totem.charges;
            world.mark_modified<Totem>(entity);
        }
    }
}

void channel(World& world) {
    if (!world.read_singleton<Calendar>().every(cycle, 200)) {
        return;
    }
    for (auto [entity, shaman] : world.select<Shaman>()) {
        if (const auto* totem = world.try_read<Totem>(shaman.totem)) {
            shaman.power = innate_power + totem->charges;
            world.mark_modified<Shaman>(entity);
        }
    }
}

void hexes(World& world) {
    const Calendar& calendar = world.read_singleton<Calendar>();
    if (!calendar.every(cycle, 300)) {
        return;
    }
    for (auto [entity, shaman, transform] : world.select<const Shaman, const Transform>()) {
        if (const Entity victim = nearest_uncursed_settler(world, transform.position)) {
            const float damage = static_cast<float>(shaman.power) / 100;
            Pen{"curses", victim}.log("Cursed by the shaman ", entity, ", whose power is ", shaman.power);
            world.add(victim, Curse{damage, calendar.now + ticks_to_ripen});
        }
    }
}

void curses(World& world) {
    const std::uint64_t now = world.read_singleton<Calendar>().now;
    for (auto [victim, health, curse] : world.select<Health, const Curse>()) {
        if (now >= curse.ripe_at) {
            health.hp -= health.hp * curse.damage;
            world.mark_modified<Health>(victim);
            if (health.hp < 0) {
                Pen{"curses", victim}.warn("The curse has left hp at ", health.hp);
            }
            world.remove<Curse>(victim);
        } else if (const auto place = place_of(world, victim)) {
            const Pen pen{"curses", victim};
            pen.box(*place - 1.0F, *place + 1.0F);
            pen.text(*place + glm::vec2{1.2F, 0}, "ripe in ", curse.ripe_at - now);
        }
    }
}

} // namespace outpost
