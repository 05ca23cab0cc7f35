#pragma once

// A small game with one of everything that a recording has to hold.

#define QT_NO_EMIT

#include <oecs/history/recorder.hpp>
#include <oecs/oecs.hpp>

#include <QTest>

namespace arena {

struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y);

/// Has padding, and a member that is never recorded.
struct Health {
    bool hurt = false;
    std::int64_t value = 100;
    int scratch = 0;
};
OECS_COMPONENT(Health, hurt, value, OECS_TRANSIENT(scratch));

struct Bag {
    std::vector<std::string> items{};
};
OECS_COMPONENT(Bag, items);

struct Frozen {};
OECS_COMPONENT(Frozen);

struct Follows {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Follows);

struct Planner {
    int plans = 0;
};
OECS_MANAGED(Planner, plans);

struct Died {
    oecs::Entity who{};
};
OECS_EVENT(Died, who);

struct Hurt {
    oecs::Entity who{};
    int amount = 1;

    void execute(oecs::World& world) const {
        world.patch<Health>(who, [&](Health& health) { health = {true, health.value - amount}; });
    }
};
OECS_COMMAND(Hurt, who, amount);

struct Drift {
    float speed = 1;

    void tick(Position& position, oecs::Tick now, oecs::Without<Frozen> /*frozen*/) const {
        position.x += speed * now.delta_time;
    }
};
OECS_BEHAVIOUR(Drift, speed);

struct Undertaker {
    int buried = 0;

    void run(oecs::World& world) { buried += static_cast<int>(world.events<Died>().size()); }
};
OECS_SYSTEM(Undertaker, buried);

inline oecs::Entity spawn(oecs::World& world) {
    const oecs::Entity entity = world.create<Position, Health, Drift>();
    world.get<Drift>(entity).speed = world.get_singleton<oecs::Random>().between(-50, 50);
    return entity;
}

inline oecs::Entity anyone(oecs::World& world, std::uint64_t number) {
    const std::vector<oecs::Entity> all = world.entities();
    return all[number % all.size()];
}

class Arena : public oecs::Game {
public:
    /// What a changed version of the game does differently.
    int damage = 40;

    void add_systems(oecs::SystemGroup& systems) override {
        systems.add<Undertaker>();
        systems.add("attack", [this](oecs::World& world) {
            world.commands().enqueue(Hurt{anyone(world, world.get_singleton<oecs::Random>().next()), damage});
        });
        systems.add("reap", [](oecs::World& world) {
            world.for_each<const Health>([&](oecs::Entity entity, const Health& health) {
                if (health.value <= 0) {
                    world.emit(Died{entity});
                    world.destroy(entity);
                    spawn(world);
                }
            });
        });
        systems.add("plan", [](oecs::Lookup<Planner> planners, oecs::ReadOnlyLookup<Position> positions) {
            const Position* first = positions.try_get(oecs::detail::make_entity(2, 1));
            planners[oecs::Entity::singleton]->plans += first != nullptr && first->x > 0 ? 2 : 1;
        });
        oecs::World& world = systems.world();
        loot_ = world.observe_component<Health>().named("loot").subscribe([&world](const oecs::Change& change) {
            if (change.kind == oecs::ChangeKind::ComponentModified && !change.restored &&
                world.is_alive(change.entity) && !world.has<Bag>(change.entity)) {
                world.add(change.entity, Bag{{"bandage"}});
            }
        });
    }

    void populate(oecs::World& world, std::uint64_t seed) override {
        world.set_singleton(oecs::Random{seed});
        world.set_singleton(std::make_shared<Planner>());
        // Enough for whole pages, or so few that each write is listed.
        for (int i = seed % 2 == 0 ? 2200 : 12; i > 0; --i) {
            spawn(world);
        }
    }

private:
    oecs::Subscription loot_;
};
OECS_GAME(Arena, "arena");

/// One thing that a player or a tester might do.
inline void act(oecs::GameInstance& game, oecs::Random& random) {
    oecs::World& world = game.world();
    const oecs::Entity someone = anyone(world, random.next() % 16);
    const std::uint64_t choice = random.below(16);
    if (choice < 5) {
        game.systems().run_timed(random.between(0, 0.1F));
    } else if (choice < 8) {
        game.systems().step_timed(0.02F);
    } else if (choice == 8) {
        world.commands().enqueue(Hurt{someone, 70});
    } else if (choice == 9) {
        world.try_get<Position>(someone) != nullptr ? (void)(world.get<Position>(someone).y += 1)
                                                    : world.execute_commands();
    } else if (choice == 10) {
        const oecs::WriterScope edit{world, {oecs::WriterKind::Edit, "test"}};
        world.has<Frozen>(someone) ? (void)world.remove<Frozen>(someone) : world.set<Frozen>(someone);
        world.set(someone, Follows{.target = anyone(world, random.next())});
        world.post_changes();
    } else if (choice == 11) {
        world.destroy(someone);
        world.destroy(spawn(world));
        world.add(spawn(world), Bag{{"map", "rope"}});
    } else if (choice == 12) {
        game.systems().set_enabled("attack", !game.systems().is_enabled("attack"));
    } else if (choice == 13 && !world.commands().empty()) {
        world.commands().remove(world.commands().pending()[0].serial);
    } else if (choice == 14) {
        world.emit(Died{someone});
    } else {
        world.execute_commands();
    }
}

inline QByteArray bytes(const oecs::World& world) {
    return QByteArray::fromStdString(oecs::save_to_bytes(world));
}

inline QByteArray bytes(const oecs::History& history, oecs::Moment moment) {
    return QByteArray::fromStdString(history.snapshot(moment));
}

/// What `action` throws, or "".
template <class Action> QString refusal(Action action) {
    try {
        action();
    } catch (const oecs::Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

/// The history of that many random actions.
inline oecs::History played(std::uint64_t seed, int actions, int damage = 40) {
    oecs::GameInstance game{"arena", seed};
    static_cast<Arena&>(game.game()).damage = damage;
    oecs::Recorder recorder{game.world()};
    oecs::Random random{seed};
    for (int i = 0; i < actions; ++i) {
        act(game, random);
    }
    recorder.flush();
    return recorder.history().until(recorder.history().last());
}

} // namespace arena
