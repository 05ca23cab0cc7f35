#pragma once

// A small game's types, and helpers for the tests of sessions.

#include <oecs/debug/console.hpp>
#include <oecs/debug/world_json.hpp>
#include <oecs/oecs.hpp>

#define QT_NO_EMIT // the macro would swallow World::emit
#include <QTest>

#include <sstream>

namespace dungeon {

enum class Kind : std::uint8_t { Rat, Troll, Dragon };
OECS_ENUM(Kind, Rat, Troll, Dragon);
struct Monster {
    Kind kind = Kind::Rat;
    bool awake = false;
};
OECS_COMPONENT(Monster, kind, awake);
struct Health {
    int value = 10;
    int most = 10;
};
OECS_COMPONENT(Health, value, most);
struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y);
struct Frozen {};
OECS_COMPONENT(Frozen);
struct Item {
    std::string name;
    int count = 0;
};
OECS_STRUCT(Item, name, count);
struct Bag {
    std::vector<Item> items;
    std::optional<std::int64_t> gold;
    std::uint64_t serial = 0;
    std::vector<int> keys;
};
OECS_COMPONENT(Bag, items, gold, serial, keys);
struct Grudge {
    oecs::Entity against;
};
OECS_COMPONENT(Grudge, against);
struct Follows {
    oecs::Entity source{}, target{};
    float gap = 0;
};
OECS_RELATIONSHIP(Follows, gap);
struct PartOf {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(PartOf, OECS_OPTIONS(.destroy_with_target = true));
struct Brain {
    int mood = 0;
    int secret = 0;
};
OECS_MANAGED(Brain, mood);
struct Died {
    oecs::Entity who;
};
OECS_EVENT(Died, who);

struct Hurt {
    oecs::Entity who;
    int amount = 1;

    void execute(oecs::World& world) const {
        world.patch<Health>(who, [&](Health& health) { health.value -= amount; });
        if (world.read<Health>(who).value <= 0) {
            world.emit(Died{who});
        }
    }
};
OECS_COMMAND(Hurt, who, amount);

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

template <class Action> QString refusal(Action action) {
    try {
        action();
    } catch (const oecs::Error& error) {
        return error.what();
    }
    return "not refused";
}

/// A session that knows these types, filled by console lines.
struct Fixture {
    explicit Fixture(std::initializer_list<const char*> lines = {}) {
        world.adopt(oecs::this_module());
        run(lines);
    }

    void run(std::initializer_list<const char*> lines) {
        for (const char* line : lines) {
            console.run(line);
        }
    }
    template <class T> [[nodiscard]] oecs::TypeId id() const { return world.type_id<T>(); }
    [[nodiscard]] oecs::Entity at(std::uint32_t number) const { return world.find(number); }
    [[nodiscard]] QString json() const {
        std::ostringstream out;
        write_world_json(out, world, "dungeon", oecs::TextQuery{world, ""});
        return qt(out.str());
    }

    oecs::Session session;
    oecs::World& world = session.world();
    oecs::Editor& edit = session.edit();
    oecs::Console console{session};
};

} // namespace dungeon
