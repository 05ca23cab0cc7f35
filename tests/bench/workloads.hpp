#pragma once

#include <bench/measure.hpp>

#include <oecs/oecs.hpp>

#include <numeric>

namespace bench {

struct Position {
    float x = 0, y = 0, z = 0;

    friend bool operator==(const Position&, const Position&) = default;
};
OECS_COMPONENT(Position, x, y, z);

struct Velocity {
    float x = 0, y = 0, z = 0;
};
OECS_COMPONENT(Velocity, x, y, z);

inline constexpr float frame_time = 1.0F / 60;

inline void advance(Position& position, const Velocity& velocity, float seconds) {
    position.x += velocity.x * seconds;
    position.y += velocity.y * seconds;
    position.z += velocity.z * seconds;
}

/// The same entities in a world and in plain arrays: spread over 2,000 units, at up to 100 units a second. The world
/// gets each component in a random order of its own.
struct Crowd {
    explicit Crowd(std::size_t count) : positions(count), velocities(count), entities(count) {
        oecs::Random random{1};
        const auto spread = [&](float reach) { return random.between(-reach, reach); };
        for (std::size_t i = 0; i < count; ++i) {
            positions[i] = {spread(1000), spread(1000), spread(1000)};
            velocities[i] = {spread(100), spread(100), spread(100)};
            entities[i] = world.create();
        }
        in_random_order([&](std::size_t i) { world.add(entities[i], positions[i]); });
        in_random_order([&](std::size_t i) { world.add(entities[i], velocities[i]); });
        world.post_changes();
    }

    template <class Visit> void in_random_order(Visit visit) {
        std::vector<std::size_t> order(entities.size());
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t left = order.size(); left > 0; --left) {
            std::swap(order[left - 1], order[shuffler.below(left)]);
            visit(order[left - 1]);
        }
    }

    void check_positions() const {
        for (std::size_t i = 0; i < entities.size(); ++i) {
            check(world.read<Position>(entities[i]) == positions[i], "the world and the arrays have moved apart");
        }
    }

    oecs::World world;
    std::vector<Position> positions;
    std::vector<Velocity> velocities;
    std::vector<oecs::Entity> entities;
    oecs::Random shuffler{2};
};

/// How many times the program has called operator new.
std::size_t allocations();

void run_queries();
void run_systems();
void run_history();
void run_growth();

} // namespace bench
