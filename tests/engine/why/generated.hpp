#pragma once

// A game that runs another random formula in each tick, and can say which inputs the result depends on.

#include <oecs/oecs.hpp>

#include <algorithm>
#include <array>
#include <random>

namespace generated {

using oecs::Entity;
using oecs::World;

struct Stats {
    std::int32_t strength = 0;
    std::uint8_t level = 0;
    float speed = 0;
    bool is_awake = false;
};
OECS_COMPONENT(Stats, strength, level, speed, is_awake);

struct Bag {
    std::vector<std::int16_t> items;
    Entity friend_of;
};
OECS_COMPONENT(Bag, items, friend_of);

struct Blessed {};
OECS_COMPONENT(Blessed);

struct Serves {
    Entity source{}, target{};
    std::int32_t zeal = 0;
};
OECS_RELATIONSHIP(Serves, zeal);

struct Weather {
    std::int64_t wind = 0;
    double rain = 0;
};
OECS_COMPONENT(Weather, wind, rain);

struct Result {
    std::uint64_t value = 0;
};
OECS_COMPONENT(Result, value);

/// The formula of a tick is a sum of terms with odd weights, so each term that changes also changes the sum.
class Formula {
public:
    /// It is told of each true input: an entity, and a field such as `Stats.level` or a component's name.
    using Note = std::function<void(Entity, const std::string&)>;

    Formula(
        const World& world, std::uint64_t seed, Note note = [](Entity, const std::string&) {})
        : world_(world), random_(seed), note_(std::move(note)) {}

    std::uint64_t of(Entity self) {
        std::uint64_t sum = random_();
        for (std::uint64_t terms = 1 + random_() % 4; terms > 0; --terms) {
            const std::uint64_t weight = random_() | 1U;
            // A term has a generator of its own, so that the path which it takes leaves the others alone.
            Formula term{world_, random_(), note_};
            sum += weight * term.term(self, 2);
        }
        return sum;
    }

private:
    static std::uint64_t whole(double number) { return std::hash<double>{}(number); }

    std::uint64_t field(Entity entity) {
        const Stats& stats = world_.read<Stats>(entity);
        const std::uint64_t which = random_() % 4;
        note_(entity, std::array{"Stats.strength", "Stats.level", "Stats.speed", "Stats.is_awake"}[which]);
        return whole(
            std::array<double, 4>{1.0 * stats.strength, 1.0 * stats.level, stats.speed, 1.0 * stats.is_awake}[which]);
    }

    Entity friend_of(Entity self) {
        note_(self, "Bag.friend_of");
        return world_.read<Bag>(self).friend_of;
    }

    /// Adds a constant to one of two terms, so that they differ.
    std::uint64_t choose(bool first, Entity self, int depth) {
        const std::array<std::uint64_t, 2> seeds{random_(), random_()};
        return seeds[first ? 0 : 1] + Formula{world_, seeds[first ? 0 : 1], note_}.term(self, depth - 1);
    }

    std::uint64_t servants(Entity self) {
        std::uint64_t sum = 0;
        for (const Entity servant : world_.sources<Serves>(self)) {
            note_(servant, "Serves.target");
            note_(servant, "Serves.zeal");
            sum += whole(world_.read<Serves>(servant).zeal);
        }
        return sum;
    }

    std::uint64_t all_blessed() {
        std::uint64_t sum = 0;
        for (auto [entity, stats] : world_.select<const Stats>(world_.query().with<Blessed>().build())) {
            note_(entity, "Stats.speed");
            sum += whole(stats.speed);
        }
        return sum;
    }

    std::uint64_t strongest() {
        Entity best;
        for (auto [entity, stats] : world_.select<const Stats>()) {
            best = !best || stats.strength > world_.read<Stats>(best).strength ? entity : best;
        }
        note_(best, "Stats.strength");
        return best.bits();
    }

    std::uint64_t term(Entity self, int depth) {
        switch (random_() % (depth > 0 ? 10 : 7)) {
        case 0:
            return field(self);
        case 1:
            return field(friend_of(self)) + world_.read<Bag>(self).friend_of.bits();
        case 2:
            note_(Entity::singleton, "Weather.rain");
            return whole(world_.read_singleton<Weather>().rain);
        case 3: {
            const std::size_t index = random_() % 12;
            note_(self, "Bag.items[" + std::to_string(index) + ']');
            return whole(world_.read<Bag>(self).items.at(index));
        }
        case 4:
            return servants(self);
        case 5:
            return all_blessed();
        case 6:
            return strongest();
        case 7:
            // The threshold is far from the value, so only a far variation shows that it matters.
            note_(Entity::singleton, "Weather.wind");
            return choose(world_.read_singleton<Weather>().wind >
                              static_cast<std::int64_t>(random_() % 2'000'000) - 1'000'000,
                          self, depth);
        case 8:
            note_(self, "Blessed");
            return choose(world_.has<Blessed>(self), self, depth);
        default: {
            const Entity other = friend_of(self);
            note_(other, "Blessed");
            return other.bits() + choose(world_.has<Blessed>(other), self, depth);
        }
        }
    }

    const World& world_;
    std::mt19937_64 random_;
    Note note_;
};

/// The seed of the formula of the tick that is under way, or that runs next.
inline std::uint64_t formula_seed(const World& world) {
    return world.tick() * 7919 + 1;
}

} // namespace generated
