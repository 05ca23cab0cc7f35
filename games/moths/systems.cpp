#include "moths.hpp"

#include <cmath>

namespace moths {

namespace {

// Returns a number from -1 to 1.
float roll(entt::registry& registry) {
    std::uint32_t& dice = registry.ctx().get<Night>().dice;
    dice = dice * 1'664'525 + 1'013'904'223;
    return static_cast<float>(dice >> 16U) / 32'768 - 1;
}

float distance(const Position& a, const Position& b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

template <class Kind> entt::entity nearest(entt::registry& registry, const Position& from) {
    entt::entity found = entt::null;
    for (const entt::entity other : registry.view<Kind>()) {
        if (found == entt::null ||
            distance(from, registry.get<Position>(other)) < distance(from, registry.get<Position>(found))) {
            found = other;
        }
    }
    return found;
}

Velocity towards(const Position& from, const Position& to, float speed) {
    const float length = distance(from, to) + 0.01F;
    return {(to.x - from.x) / length * speed, (to.y - from.y) / length * speed};
}

} // namespace

void light_lanterns(entt::registry& registry) {
    registry.ctx().emplace<Night>();
    for (const auto& [name, x, oil] : {std::tuple{"Gate", -20.0F, 300}, std::tuple{"Porch", 20.0F, 90'000}}) {
        const entt::entity lantern = registry.create();
        registry.emplace<Position>(lantern, x, 0.0F);
        registry.emplace<Lantern>(lantern, name, oil);
        registry.emplace<Lit>(lantern);
    }
    const entt::entity bat = registry.create();
    registry.emplace<Position>(bat, 0.0F, 30.0F);
    registry.emplace<Velocity>(bat);
    registry.emplace<Bat>(bat);
}

void pass_time(entt::registry& registry) {
    ++registry.ctx().get<Night>().tick;
}

void burn_oil(entt::registry& registry) {
    for (auto [entity, lantern] : registry.view<Lantern, Lit>().each()) {
        lantern.oil -= 1;
        if (lantern.oil <= 0) {
            registry.remove<Lit>(entity);
        }
    }
}

void hatch(entt::registry& registry, Tally& tally) {
    const entt::entity moth = registry.create();
    registry.emplace<Position>(moth, Position{40 * roll(registry), 40 * roll(registry)});
    registry.emplace<Velocity>(moth);
    registry.emplace<Moth>(moth);
    ++tally.hatched;
}

void seek_light(entt::registry& registry) {
    for (auto [entity, moth, position, velocity] : registry.view<Moth, const Position, Velocity>().each()) {
        moth.lantern = nearest<Lit>(registry, position);
        const Position light = moth.lantern != entt::null ? registry.get<Position>(moth.lantern) : position;
        moth.mood = moth.lantern != entt::null && distance(position, light) < 6 ? Mood::Dazzled : Mood::Wandering;
        const Velocity ahead = towards(position, light, 8);
        velocity = moth.mood == Mood::Dazzled ? Velocity{-ahead.y, ahead.x} : ahead;
        velocity.x += 4 * roll(registry);
        velocity.y += 4 * roll(registry);
    }
}

void hunt(entt::registry& registry, Tally& tally) {
    constexpr std::size_t meals_remembered = 8;
    for (const entt::entity hunter : registry.view<Bat>()) {
        Bat& bat = registry.get<Bat>(hunter);
        const Position position = registry.get<Position>(hunter);
        bat.prey = registry.valid(bat.prey) ? bat.prey : nearest<Moth>(registry, position);
        const Position goal = bat.prey != entt::null ? registry.get<Position>(bat.prey) : position;
        registry.get<Velocity>(hunter) = towards(position, goal, 20);
        if (bat.prey != entt::null && distance(position, goal) < 1) {
            registry.destroy(bat.prey);
            bat.meals.erase(bat.meals.begin(), bat.meals.end() - std::min(bat.meals.size(), meals_remembered - 1));
            bat.meals.push_back(registry.ctx().get<Night>().tick);
            ++tally.eaten;
        }
    }
}

void fly(entt::registry& registry, float seconds) {
    for (auto [entity, position, velocity] : registry.view<Position, const Velocity>().each()) {
        position.x += velocity.x * seconds;
        position.y += velocity.y * seconds;
    }
}

} // namespace moths
