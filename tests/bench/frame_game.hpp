#pragma once

// A game-shaped frame: seven small, branchy systems over seven components. Their bodies know no engine, so that oecs
// and its peers run the same code.

#include <oecs/oecs.hpp>

namespace bench {

struct Place {
    float x = 0, y = 0;

    friend bool operator==(const Place&, const Place&) = default;
};
OECS_COMPONENT(Place, x, y);

struct Heading {
    float x = 1, y = 1;
};
OECS_COMPONENT(Heading, x, y);

struct Mood {
    int phase = 0;
    double clock = 0;
    bool is_calm = false;
};
OECS_COMPONENT(Mood, phase, clock, is_calm);

struct Life {
    int points = 0, most = 100, state = 0;

    friend bool operator==(const Life&, const Life&) = default;
};
OECS_COMPONENT(Life, points, most, state);

struct Weapon {
    int attack = 0, defence = 0;
};
OECS_COMPONENT(Weapon, attack, defence);

struct Side {
    int team = 0;
};
OECS_COMPONENT(Side, team);

struct Look {
    std::uint8_t symbol = 0;
};
OECS_COMPONENT(Look, symbol);

/// What the last system draws on.
struct Screen {
    std::vector<std::uint8_t> cells = std::vector<std::uint8_t>(std::size_t{320} * 240);
};

/// Names the components that a system loops over.
template <class... Components> struct Over {};

/// Calls `system(name, Over<components...>{}, body)` for each of the seven systems, in order.
template <class System> void for_each_frame_system(Screen& screen, System system) {
    system("move", Over<Place, const Heading>{}, [](Place& place, const Heading& heading) {
        place = {place.x + heading.x / 60, place.y + heading.y / 60};
    });
    system("brood", Over<Mood>{}, [](Mood& mood) {
        mood = {(mood.phase + 1) % 1'000'000, mood.clock + 1.0 / 60, !mood.is_calm};
    });
    system("steer", Over<const Place, Heading, const Mood>{}, [](const Place& at, Heading& heading, const Mood& mood) {
        if (mood.phase % 10 == 0) {
            const auto turn = static_cast<float>(mood.phase % 17);
            heading = at.x > at.y ? Heading{3 - turn, turn} : Heading{turn, 3 - turn};
        }
    });
    system("revive", Over<Life>{}, [](Life& life) {
        life.state = life.points <= 0 ? (life.state == 0 ? 1 : 2) : 0;
        life.points = life.state == 2 ? life.most : life.points;
    });
    system("fight", Over<Life, const Weapon>{}, [](Life& life, const Weapon& weapon) {
        life.points -= life.points > 0 && weapon.attack > weapon.defence ? weapon.attack - weapon.defence : 0;
    });
    system("dress", Over<Look, const Side, const Life>{}, [](Look& look, const Side& side, const Life& life) {
        look.symbol = static_cast<std::uint8_t>(life.state == 0 ? 'a' + side.team : '_');
    });
    system("draw", Over<const Place, const Look>{}, [&screen](const Place& place, const Look& look) {
        if (place.x >= 0 && place.x < 320 && place.y >= 0 && place.y < 240) {
            screen.cells[static_cast<std::size_t>(place.y) * 320 + static_cast<std::size_t>(place.x)] = look.symbol;
        }
    });
}

/// Adds the seven systems to a group, each as a function that loops with `for_each`.
inline void add_frame_systems(oecs::SystemGroup& systems, Screen& screen) {
    for_each_frame_system(screen, [&]<class... Components>(const char* name, Over<Components...> /*all*/, auto body) {
        systems.add(name, [body](oecs::World& world) { world.for_each<Components...>(body); });
    });
}

/// Returns the components that an entity starts with.
inline auto random_actor(oecs::Random& random) {
    const auto below = [&](std::uint64_t limit) { return static_cast<int>(random.below(limit)); };
    return std::tuple{Heading{},
                      Life{},
                      Look{},
                      Place{random.between(0, 420), random.between(0, 340)},
                      Mood{.phase = below(1000)},
                      Weapon{below(32), below(8)},
                      Side{below(3)}};
}

} // namespace bench
