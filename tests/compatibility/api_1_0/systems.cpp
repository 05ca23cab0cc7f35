#include "expect.hpp"
#include "farm.hpp"

using namespace oecs;
using namespace farm;

namespace promised {

struct Grower {
    static constexpr auto phase = Phase::PreUpdate;
    int speed = 1;
    void tick(Plant& plant, Entity self, Tick now, Without<Ripe> /*green*/, Singleton<const Weather> weather,
              Commands commands, Emitter<Watered> watered) const {
        plant.height += speed + static_cast<int>(weather->rain + (*weather).rain + now.delta_time);
        commands.enqueue(Water{self, 10});
        commands.enqueue(Value::of(Water{self, 100}));
        watered.emit({1});
    }
};
OECS_BEHAVIOUR(Grower, speed);

struct Gauge {
    int total = 0;
    void run(Events<Watered> events) {
        for (const Watered& event : events) {
            total += event.amount;
        }
        Events<Watered>::Iterator at = events.begin();
        EXPECT(events.empty() || (events[0].amount == (*at++).amount && events.size() == 3));
        EXPECT(events.empty() == (events.begin() == events.end()));
    }
};
OECS_SYSTEM(Gauge, total);

namespace {

void parameters() {
    World world;
    world.set_singleton(Weather{});
    const Entity a = world.create<Plant, Grower>(), bare = world.create();
    SystemGroup systems{world, "main"};
    systems.add<Grower>();
    const Gauge& gauge = systems.add<Gauge>({.phase = Phase::PostUpdate, .query = {}, .access = {}});
    systems.add("write", Phase::Update, [&](Lookup<Plant> plants, EditBuffer& edits, Singleton<Weather> weather) {
        EXPECT(plants.has(a) && plants.read(a).height == 111 && !plants.try_get(bare) && !plants.try_set(bare, {}));
        plants.set(a, Plant{1});
        plants[a].height += 1;
        edits.add<Ripe>(a);
        weather->rain = 1;
    });
    systems.add("read",
                [&](ReadOnlyLookup<Plant, Reads::AsTheGroup> old, ReadOnlyLookup<Plant, Reads::CurrentTick> now) {
                    EXPECT(old.has(a) && old[a].height == 0 && now.try_get(a)->height == 2);
                });
    systems.add("count", world.query().with<Ripe>().build(), [](World& whole, Query ripe) {
        EXPECT(whole.count(ripe) == 1 && whole.events<Watered>().size() == 3);
        EXPECT(whole.events(whole.type_id<Watered>())[0].field("amount").as_int() == 1);
    });
    Access access;
    access.reads<Plant>().writes<Weather>().emits<Watered>().enqueues();
    access.reads(type_of<Ripe>()).writes(type_of<Weather>()).emits(type_of<Watered>());
    systems.add("declared", access, [](World&) {});
    systems.set_reads_previous_tick(true);
    systems.set_threads(1);
    EXPECT(systems.run_logical() && gauge.total == 111 && systems.reads_previous_tick() && systems.threads() == 1);

    const SystemInfo info = systems.systems().at(0);
    EXPECT(info.name == "Grower" && info.phase == Phase::PreUpdate && info.enabled && info.is_behaviour);
    EXPECT(info.declares && info.query && !info.reads.empty() && !info.writes.empty() && info.enqueues && !info.defers);
    EXPECT(info.runs == 1 && info.seconds >= 0 && !info.last_error && type_of<Gauge>().role() == Role::System);
    systems.patch_state("Gauge", [](ValueRef state) { state.field("total").set_int(5); });
    EXPECT(systems.state("Gauge").field("total").as_int() == 5);

    EXPECT(systems.remove<Grower>() && systems.remove("read") && !systems.contains("read"));
    systems.add(type_of<Grower>(), {});
    systems.add_behaviours({&type_of<Grower>()});
    EXPECT(systems.size() == 5 && systems.name() == "main" && &systems.world() == &world);
    Weather calm;
    EXPECT(Singleton<Weather> { calm } -> rain == 0);
}

void running() {
    World world;
    SystemGroup systems{world};
    int runs = 0;
    auto counter = [&runs](World&, Tick) { ++runs; };
    systems.add("first", std::ref(counter));
    systems.add("second", [](Tick) { throw Error{"no"}; });
    systems.keep_errors([] { return "here"; });
    EXPECT(!systems.step_timed(0.5F) && systems.next_system() == "second" && systems.step_logical());
    const SystemError& error = systems.errors().front();
    EXPECT(error.system == "second" && error.message == "no" && error.stack == "here" && error.tick == 1);
    EXPECT(!systems.is_enabled("second") && systems.run_timed(0.5F));
    systems.clear_errors();
    systems.throw_errors();
    systems.set_enabled("second", true);
    EXPECT_THROW(Error, systems.run_logical());
    systems.run(counter, Tick{});
    SystemGroup other{world};
    other.count_ticks();
    EXPECT(runs == 4 && !systems.counts_ticks());
}

struct Bare : Game {
    void add_systems(SystemGroup& /*systems*/) override {}
    void populate(World& /*world*/, std::uint64_t /*seed*/) override {}
};

void whole_games() {
    const GameInfo info = game_named("farm");
    EXPECT(info.name() == "farm" && info.title() == "The farm" && info.description() == "Plants grow.");
    EXPECT(!info.types().empty() && info.make()->save_version() == 1);
    EXPECT(games().size() == 1 && games(info.module()).size() == 1 && !find_game("mine"));

    GameInstance empty{info}, seeded{info, 3};
    empty.game().populate(empty.world(), 3);
    const GameInstance named{"farm", 3};
    EXPECT(named.world().size() == 2 && named.systems().contains("Sprout") && named.info().name() == "farm");
    EXPECT(seeded.systems().run_logical() && seeded.world().read<Plant>(seeded.world().find(2)).height == 4);

    Bare bare;
    Game& game = bare;
    WorldSnapshot saved{empty.world()};
    game.add_systems(empty.systems());
    game.upgrade(saved);
    EXPECT(game.title().empty() && game.description().empty() && game.save_version() == 0);
}

} // namespace

void systems() {
    parameters();
    running();
    whole_games();
}

} // namespace promised
