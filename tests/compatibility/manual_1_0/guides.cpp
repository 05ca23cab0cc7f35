// The examples of engine.md, systems.md and time-travel.md. Each page's statements are one function.

#undef NDEBUG
#include <cassert>

#include <oecs/oecs.hpp>

struct Position { float x = 0, y = 0; };
OECS_COMPONENT(Position, x, y);
struct Velocity { float x = 0, y = 0; };
OECS_COMPONENT(Velocity, x, y);
struct Frozen {};
OECS_COMPONENT(Frozen);  // a tag: it stores no bytes

struct Health {
    int points = 100;
    const char* cached_label = nullptr;
};
OECS_COMPONENT(Health, OECS_FORMERLY(points, "hp"), OECS_TRANSIENT(cached_label), OECS_OPTIONS(.former_name = "Life"));

struct Follows { oecs::Entity source{}, target{}; float gap = 0; };
OECS_RELATIONSHIP(Follows, gap);
struct PartOf { oecs::Entity source{}, target{}; };
OECS_RELATIONSHIP(PartOf, OECS_OPTIONS(.destroy_with_target = true));

struct Member { oecs::Entity source{}, target{}; };
OECS_RELATIONSHIP(Member, OECS_OPTIONS(.destroy_with_target = true));
struct OfGuild { oecs::Entity source{}, target{}; };
OECS_RELATIONSHIP(OfGuild, OECS_OPTIONS(.destroy_with_target = true));

struct Heal {
    oecs::Entity who{};
    int points = 0;
    void execute(oecs::World& world) const {
        world.patch<Health>(who, [&](Health& health) { health.points += points; });
    }
};
OECS_COMMAND(Heal, who, points);

struct Planner {
    int goal = 0;
    std::function<void()> on_arrival;  // not listed, so not saved
};
OECS_MANAGED(Planner, goal, OECS_OPTIONS(.copy = oecs::CopyPolicy::Clone));

struct Mover {
    float speed = 1;
    void tick(Position& p, const Velocity& v, oecs::Tick t, oecs::Without<Frozen>) const {
        p.y += v.y * speed * t.delta_time;
    }
};
OECS_BEHAVIOUR(Mover, speed);

struct Lifetime {
    static constexpr auto phase = oecs::Phase::PostUpdate;
    float seconds = 1;
    void tick(oecs::Entity self, oecs::Tick t, oecs::EditBuffer& edits) {
        seconds -= t.delta_time;
        if (seconds <= 0) {
            edits.destroy(self);
        }
    }
};
OECS_BEHAVIOUR(Lifetime, seconds);

struct Landed { oecs::Entity who{}; };
OECS_EVENT(Landed, who);

struct CountLandings {
    std::size_t landings = 0;
    void run(oecs::Events<Landed> events) { landings += events.size(); }
};
OECS_SYSTEM(CountLandings, landings);

struct Seat { oecs::Entity next{}; int cards = 0; };
OECS_COMPONENT(Seat, next, cards);

struct Deal {
    int dealt = 0;
    void run(oecs::World& world, oecs::Entity start) {
        oecs::Entity seat = start;
        do {
            world.patch<Seat>(seat, [](Seat& s) { ++s.cards; });
            seat = world.read<Seat>(seat).next;
            ++dealt;
        } while (seat != start);
    }
};
OECS_SYSTEM(Deal, dealt);

namespace arena {
class Arena : public oecs::Game {
    void add_systems(oecs::SystemGroup& systems) override { systems.add<CountLandings>(); }
    void populate(oecs::World& world, std::uint64_t seed) override {
        world.set_singleton(oecs::Random{seed});
        world.create<Lifetime>();
    }
};
OECS_GAME(Arena, "arena");
}

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/oecs.hpp>

struct Fuel {
    int litres = 10;
};
OECS_COMPONENT(Fuel, litres);

void add_rules(oecs::SystemGroup& systems, int thirst) {
    systems.add("burn", [thirst](oecs::World& world) { world.get_singleton<Fuel>().litres -= thirst; });
}

static void engine_page() {
    oecs::World world;
    const oecs::Entity hero = world.create<Position, Health>();  // with their defaults
    world.add(hero, oecs::Name{"Hero"});                         // its label in the inspector
    world.set(hero, Velocity{1, 0});
    world.patch<Health>(hero, [](Health& health) { health.points -= 10; });
    assert(world.read<Health>(hero).points == 90 && !world.has<Frozen>(hero));

    world.set_singleton(oecs::Random{42});
    assert(world.get_singleton<oecs::Random>().below(6) < 6);

    const oecs::Entity ghost = world.create();
    world.destroy(ghost);
    world.create();
    try {
        world.add<Health>(ghost);
    } catch (const oecs::Error& error) {
        assert(std::string{error.what()} == "add<Health>: Entity(3:v1) is gone; id 3 is now at v2");
    }

    const oecs::Query moving = world.query().with<Position, Velocity>().without<Frozen>().build();  // also any<A, B>()

    world.for_each<Position, const Velocity>(moving, [](Position& p, const Velocity& v) { p.x += v.x; });
    world.mark_modified<Position>(moving);  // loops mark nothing by themselves

    for (auto [entity, health] : world.select<const Health>()) {
        if (health.points <= 0) {
            world.destroy(entity);
        }
    }

    world.for_each_chunk<Position>(moving, [](oecs::Span<Position> positions) {
        for (Position& p : positions) {
            p.y = 0;
        }
    });
    assert(world.count(moving) == 1 && world.entities(moving).front() == hero);

    const oecs::Entity dog = world.create();
    world.add(dog, Follows{.target = hero, .gap = 2});
    for (const oecs::Entity follower : world.sources<Follows>(hero)) {
        world.patch<Follows>(follower, [](Follows& link) { link.gap = 1; });
    }

    const oecs::Entity guild = world.create();
    const oecs::Entity membership = world.create();
    world.add(membership, Member{.target = hero});
    world.add(membership, OfGuild{.target = guild});
    for (const oecs::Entity link : world.sources<Member>(hero)) {
        assert(world.read<OfGuild>(link).target == guild);
    }
    world.destroy(guild);
    assert(!world.is_alive(membership) && world.is_alive(hero));

    const oecs::Entity tank = world.create<oecs::Prefab, Health>();
    world.add(world.create<oecs::Prefab>(), PartOf{.target = tank});
    const std::vector<oecs::Entity> army = world.clone(tank, 100);
    assert(world.descendants<PartOf>(army.back()).size() == 1);

    world.register_component<Velocity, Position>();  // Velocity is based on Position
    assert(world.has<Position>(world.create<Velocity>()));

    int lost = 0;
    const oecs::Subscription watch =
        world.observe_component<Health>()
            .filter([](const oecs::Change& change) { return change.kind == oecs::ChangeKind::ComponentRemoved; })
            .subscribe([&](const oecs::Change& change) { lost += change.last<Health>().points; });
    world.destroy(army.front());
    world.post_changes();
    assert(lost == 100);

    world.commands().enqueue(Heal{ghost, 5});
    world.commands().enqueue(Heal{hero, 5});
    world.execute_commands();
    assert(world.commands().errors().size() == 1 && world.read<Health>(hero).points == 95);

    world.add<Planner>(hero)->goal = 3;
    world.add(dog, std::shared_ptr<Planner>{});  // present, and null

    oecs::World backup;
    backup.copy_from(world);
    assert(backup.read<Planner>(hero)->goal == 3 && backup.get<Planner>(hero) != world.get<Planner>(hero));

    oecs::EditBuffer edits;
    const oecs::Entity puppy = edits.create();
    edits.add(puppy, Follows{.target = dog});
    edits.defer([puppy](oecs::World& w, const oecs::EditBuffer::Entities& real) { w.add<Frozen>(real(puppy)); });
    const oecs::Entity born = edits.play_back(world)(puppy);
    assert(world.has<Frozen>(born));

    const oecs::TypeRef mana_type = oecs::TypeBuilder::component("mod::Mana").field("amount", oecs::Value::of(50)).build();
    const oecs::TypeId mana = world.register_type(*mana_type);
    world.add(hero, mana);
    world.patch(hero, mana, [](oecs::ValueRef value) { value.field("amount").set_int(40); });
    assert(world.read(hero, world.type_id("Mana")).field("amount").as_int() == 40);

    const std::string bytes = oecs::save_to_bytes(world);  // or save(world, path), save(world, stream)
    const std::vector<std::string> warnings = oecs::load_from_bytes(world, bytes);
    assert(warnings.empty() && world.is_alive(hero));
}

static void systems_page() {
    oecs::World world;
    const oecs::Entity hero = world.create<Position, Velocity, Health>();

    oecs::SystemGroup systems{world};
    systems.add("fall", [](oecs::World& w, oecs::Tick tick) {
        w.for_each<Velocity>([&](Velocity& v) { v.y -= 10 * tick.delta_time; });
        w.mark_modified<Velocity>(oecs::Query{});
    });
    systems.add("input", oecs::Phase::PreUpdate, [] {});

    systems.run_timed(0.5F);
    systems.run_logical();  // delta_time is 0
    assert(world.tick() == 2 && world.read<Velocity>(hero).y == -5);

    assert(!systems.step_logical() && systems.next_system() == "fall");  // one system at a time
    assert(systems.step_logical());

    systems.add("heal", oecs::Access{}.writes<Health>().reads<Position>(), [](oecs::World& w) {
        w.for_each<Health, const Position>([](Health& health, const Position& p) { health.points += p.y >= 0 ? 1 : 0; });
        w.mark_modified<Health>(w.query().with<Position>().build());
    });

    systems.add<Mover>();
    systems.add<Lifetime>();
    world.add(hero, Mover{2});
    const oecs::Entity spark = world.create<Lifetime>();
    systems.run_timed(1);
    assert(world.read<Position>(hero).y == -30 && !world.is_alive(spark));

    const CountLandings& counter = systems.add<CountLandings>();
    world.emit(Landed{hero});
    systems.run_logical();
    systems.run_logical();
    assert(counter.landings == 1);

    const oecs::Entity rival = world.create();
    world.add(hero, Seat{rival});
    world.add(rival, Seat{hero});
    Deal deal;
    systems.run(deal, rival);
    assert(deal.dealt == 2 && world.read<Seat>(hero).cards == 1);

    systems.set_threads(0);  // one for each processor; always one without oneTBB
    systems.set_reads_previous_tick(true);
    systems.add("ghost", [&](oecs::ReadOnlyLookup<Position> before,
                             oecs::ReadOnlyLookup<Position, oecs::Reads::CurrentTick> now) {
        assert(now[hero].y < before[hero].y);
    });
    systems.run_timed(1);

    oecs::GameInstance game{"arena", 7};
    game.systems().run_timed(1);
    assert(game.world().size() == 0);
}

static void time_travel_page() {
    {
        oecs::World world;
        oecs::SystemGroup systems{world};
        add_rules(systems, 1);
        world.set_singleton(Fuel{});
        const oecs::Recorder recorder{world, {.file = "drive.oecsrec"}};
        systems.run_logical();
    }

    oecs::World world;
    world.adopt(oecs::this_module());
    oecs::SystemGroup systems{world};
    add_rules(systems, 2);
    const oecs::ReplayResult result = oecs::replay(oecs::open_recording("drive.oecsrec").history, world);
    assert(result.divergence && result.divergence->writer == "burn");
    assert(result.divergence->difference.a == "9" && result.divergence->difference.b == "8");
}

int main() {
    engine_page();
    systems_page();
    time_travel_page();
}
