// The quick start as it would be written with EnTT, from only the headers that it needs.

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>
#include <entt/signal/dispatcher.hpp>

#include <fstream>
#include <iostream>

struct Position {
    float x = 0, y = 0;
};

struct Mover {
    float speed = 0;
};

struct Jump {
    entt::entity who;
};

namespace {

void jump(entt::registry& registry, const Jump& command) {
    registry.patch<Position>(command.who, [](Position& position) { position.y += 1; });
}

} // namespace

int main() {
    entt::registry registry;
    entt::dispatcher commands;
    commands.sink<Jump>().connect<&jump>(registry);

    const entt::entity hero = registry.create();
    registry.emplace<Position>(hero);
    registry.emplace<Mover>(hero, 4.0F);

    auto& changed = registry.storage<entt::reactive>().on_update<Position>();
    const auto tick = [&](float seconds) {
        commands.update();
        for (const auto [entity, position, mover] : registry.view<Position, const Mover>().each()) {
            position.x += mover.speed * seconds;
            registry.patch<Position>(entity);
        }
        for (const entt::entity entity : changed) {
            const Position& position = registry.get<Position>(entity);
            std::cout << entt::to_integral(entity) << " is at " << position.x << ", " << position.y << '\n';
        }
        changed.clear();
    };

    tick(0.5F);
    std::ofstream saved{"hero.entt", std::ios::binary};
    auto write = [&](const auto& value) { saved.write(reinterpret_cast<const char*>(&value), sizeof value); };
    entt::snapshot{registry}.get<entt::entity>(write).get<Position>(write).get<Mover>(write);
    saved.close();

    commands.enqueue(Jump{hero});
    tick(0.5F);
    entt::registry loaded;
    std::ifstream file{"hero.entt", std::ios::binary};
    auto read = [&](auto& value) { file.read(reinterpret_cast<char*>(&value), sizeof value); };
    entt::snapshot_loader{loaded}.get<entt::entity>(read).get<Position>(read).get<Mover>(read);
}
