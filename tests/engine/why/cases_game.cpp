// A game with one system for each way in which a value can come about. The tests find a line by its comment.

#include <oecs/oecs.hpp>

#include <bitset>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <random>
#include <set>

namespace cases {

using oecs::Entity;
using oecs::World;

/// The tests set this variable to stand for another build of the game.
bool is_built_as(std::string_view build) {
    const char* const chosen = std::getenv("OECS_CASES_BUILD");
    return chosen != nullptr && chosen == build;
}

struct Clock {
    int now = 0;
    float fade = 1000;
    int jumpy = 0;
};
OECS_COMPONENT(Clock, now, fade, jumpy);

struct Rules {
    int bonus = 5;
    int last_blow = 9;
    bool day = true;
    bool lamp = true;
};
OECS_COMPONENT(Rules, bonus, last_blow, day, lamp);

struct Place {
    float x = 0;
};
OECS_COMPONENT(Place, x);

struct Seeker {
    Entity nearest;
    int crowd = 0;
    bool sees = false;
    float heat = 0;
    float smell = 0;
};
OECS_COMPONENT(Seeker, nearest, crowd, sees, heat, smell);

struct Prey {};
OECS_COMPONENT(Prey);
struct Shield {};
OECS_COMPONENT(Shield);

struct Health {
    int points = 100;
};
OECS_COMPONENT(Health, points);

struct Sword {
    Entity victim;
    int damage = 0;
};
OECS_COMPONENT(Sword, victim, damage);

struct Struck {
    Entity victim;
    int damage = 0;
};
OECS_EVENT(Struck, victim, damage);

struct Purse {
    int gold = 0;
    int doubled = 0;
    std::vector<int> coins{1, 2, 3};
    std::map<std::string, int> debts;
    std::string note;
};
OECS_COMPONENT(Purse, gold, doubled, coins, debts, note);

struct Pay {
    Entity payee;
    int amount = 0;

    void execute(World& world) const {
        world.get<Purse>(payee).gold += amount; // pay
        world.mark_modified<Purse>(payee);
    }
};
OECS_COMMAND(Pay, payee, amount);

struct Follower {
    Entity leader;
    float gap = 1;

    void tick(Place& place, oecs::ReadOnlyLookup<Seeker> seekers, oecs::Singleton<const Rules> rules) const {
        place.x = seekers[leader].heat + gap * static_cast<float>(rules->bonus); // follow
    }
};
OECS_BEHAVIOUR(Follower, leader, gap);

struct Spark {
    int power = 0;
};
OECS_COMPONENT(Spark, power);

/// One system fills this for another, and a third for itself.
struct HeatMap {
    float total = 0;
};
OECS_TRANSIENT_COMPONENT(HeatMap);
struct Scent {
    float total = 0;
    bool is_known = false;
};
OECS_TRANSIENT_COMPONENT(Scent);

struct Fire {
    float heat = 0;
};
OECS_COMPONENT(Fire, heat);

struct Gauge {
    float top = 0;
    float bottom = 1;
    float ratio = 0;
    double shown = 0;
};
OECS_COMPONENT(Gauge, top, bottom, ratio, shown);

struct Needle {
    double angle = 0;
};
OECS_COMPONENT(Needle, angle);

struct Dice {
    std::mt19937 engine{7};
    unsigned roll = 0;
};
OECS_COMPONENT(Dice, engine, roll);

struct Loot {
    std::string name;
    int count = 0;
};
OECS_STRUCT(Loot, name, count);

/// Its first fields are seen only through copies, and share their bytes with their neighbours.
struct Chest {
    std::set<int> keys;
    std::bitset<8> locks;
    unsigned low : 3 = 0;
    unsigned wide : 18 = 0;
    unsigned high : 3 = 0;
    std::vector<Loot> loot;
    int last = 0;
};
OECS_COMPONENT(Chest, keys, locks, low, wide, high, loot, last);

struct Queues {
    Entity source;
    Entity target;
};
OECS_RELATIONSHIP(Queues, OECS_OPTIONS(.ordered = true));

struct Till {
    std::vector<int> takings{1, 2};
    std::vector<int> refunds;
};
OECS_COMPONENT(Till, takings, refunds);

struct Report {
    int taken = 0;
    int refunded = 0;
    int shields = 0;
    Entity first;
};
OECS_COMPONENT(Report, taken, refunded, shields, first);

struct Tally {
    int runs = 0;

    void run(World& world) {
        world.get_singleton<Clock>().jumpy = 10 * ++runs + (is_built_as("unsteady") ? calls++ : 0);
    }

    static inline int calls = 1;
};
OECS_SYSTEM(Tally, runs);

namespace {

int now(const World& world) {
    return world.read_singleton<Clock>().now;
}

void seek(World& world) {
    for (auto [seeker, sight, here] : world.select<Seeker, const Place>()) {
        Entity nearest;
        float least = INFINITY;
        for (auto [prey, there] : world.select<const Place>(world.query().with<Prey>().build())) {
            if (const float distance = std::abs(there.x - here.x); distance < least) {
                least = distance;
                nearest = prey;
            }
        }
        sight.nearest = nearest; // seek
    }
}

void look(World& world) {
    const Rules& rules = world.read_singleton<Rules>();
    const auto shields = static_cast<int>(world.count(world.query().with<Shield>().build()));
    for (auto [seeker, sight] : world.select<Seeker>()) {
        sight.crowd = shields;
        sight.sees = rules.day || rules.lamp;
    }
}

void strike(oecs::Emitter<Struck> struck, World& world) {
    for (auto [owner, sword] : world.select<const Sword>()) {
        struck.emit({sword.victim, sword.damage * 2}); // strike
    }
}

[[gnu::noinline]] void hurt(Health& health, int damage) {
    health.points -= damage; // hurt
}

void wound(World& world, oecs::Events<Struck> blows) {
    if (is_built_as("crashing")) {
        std::abort();
    }
    for (const Struck& blow : blows) {
        const int damage = world.has<Shield>(blow.victim) ? blow.damage / 2 : blow.damage;
        hurt(world.get<Health>(blow.victim), damage + (is_built_as("changed") ? 1 : 0)); // wound
    }
    for (int left = is_built_as("busy") ? 5'000'000 : 0; left > 0; --left) {
        (void)world.read_singleton<Rules>();
    }
}

void reward(World& world) {
    for (auto [owner, purse] : world.select<const Purse>()) {
        world.commands().enqueue(Pay{owner, world.read_singleton<Rules>().bonus + now(world)}); // reward
    }
}

void keep_books(World& world) {
    for (auto [owner, purse] : world.select<Purse>()) {
        purse.coins[1] = purse.coins[0] + purse.gold; // count
        purse.debts["ann"] = purse.gold;              // owe
        purse.note = std::to_string(purse.gold);
    }
}

// It keeps the compiler from joining the stores on either side of it.
void settle() {
    asm volatile("" ::: "memory");
}

void fill_chest(World& world) {
    auto& chest = world.get_singleton<Chest>();
    const int time = now(world);
    chest.keys.insert(time); // key
    settle();
    chest.locks.flip(2); // lock
    settle();
    ++chest.wide; // widen
    settle();
    ++chest.low; // lower
    settle();
    ++chest.high;                         // raise
    chest.loot.push_back({"coin", time}); // loot
    chest.last = time;
}

void report(World& world) {
    auto& made = world.get_singleton<Report>();
    const Till& till = world.read_singleton<Till>();
    made.taken = std::accumulate(till.takings.begin(), till.takings.end(), 100 * now(world));
    made.refunded = std::accumulate(till.refunds.begin(), till.refunds.end(), 100 * now(world));
    int shields = 100 * now(world);
    world.for_each<const Shield>([&](const Shield&) { ++shields; });
    made.shields = shields;
    made.first = *world.sources<Queues>(Entity::singleton).begin();
}

void kindle(World& world, oecs::EditBuffer& edits) {
    for (auto [entity, spark] : world.select<const Spark>()) {
        edits.destroy(entity); // quench
    }
    for (auto [entity, fire] : world.select<const Fire>()) {
        edits.add(edits.create(), Spark{static_cast<int>(fire.heat)}); // kindle
    }
}

float total_heat(const World& world) {
    float total = 0;
    world.for_each<const Fire>([&](const Fire& fire) { total += fire.heat; });
    return total;
}

void map_heat(World& world) {
    const float total = total_heat(world);
    world.get_singleton<HeatMap>().total = total; // map
}

void feel(World& world) {
    if (Scent& scent = world.get_singleton<Scent>(); !std::exchange(scent.is_known, true)) {
        scent.total = total_heat(world) + 1;
    }
    for (auto [seeker, sight] : world.select<Seeker>()) {
        sight.heat = world.read_singleton<HeatMap>().total;
        sight.smell = world.read_singleton<Scent>().total;
    }
}

void measure(World& world) {
    Gauge& gauge = world.get_singleton<Gauge>();
    gauge.shown = gauge.ratio * 0;          // show
    gauge.ratio = gauge.top / gauge.bottom; // divide
}

void point(World& world) {
    world.get_singleton<Needle>().angle += world.read_singleton<Gauge>().shown; // point
}

} // namespace

class Cases : public oecs::Game {
public:
    void add_systems(oecs::SystemGroup& systems) override {
        World& world = systems.world();
        doubling_ = world.observe_component<Purse>().named("double").subscribe([&world](const oecs::Change& change) {
            if (Purse* purse = world.try_get<Purse>(change.entity);
                purse != nullptr && world.writer().name() == "double") {
                purse->doubled = purse->gold * 2; // double
            }
        });
        if (is_built_as("listening")) {
            listening_ = world.observe_events().named("listen").subscribe([&world](const oecs::EventReport& report) {
                world.get_singleton<Rules>().last_blow = report.value.as<Struck>().damage; // listen
            });
        }
        systems.add("clock", [](oecs::Singleton<Clock> clock) {
            ++clock->now; // clock
            clock->fade *= 0.5F;
        });
        systems.add("seek", seek);
        systems.add("look", look);
        systems.add("strike", oecs::Access{}.reads<Sword>(), strike);
        systems.add("wound", wound);
        systems.add("reward", reward);
        systems.add("keep_books", keep_books);
        systems.add("kindle", oecs::Access{}.reads<Spark, Fire>(), kindle);
        systems.add("map_heat", map_heat);
        systems.add("feel", feel);
        systems.add("measure", measure);
        systems.add("point", point);
        systems.add("roll", [](oecs::Singleton<Dice> dice) { dice->roll = static_cast<unsigned>(dice->engine()); });
        systems.add<Tally>();
        if (is_built_as("hoarding")) {
            systems.add("fill_chest", fill_chest);
            systems.add("report", report);
        }
        systems.set_threads(2);
    }

    /// The seeker is entity 2, the knight 3, his shielded victim 4, the squire 5 and his victim 6. The prey are 10 to
    /// 59, and 30 is the nearest.
    void populate(World& world, std::uint64_t /*seed*/) override {
        world.set_singleton(Clock{});
        world.set_singleton(Rules{});
        world.set_singleton(HeatMap{});
        world.set_singleton(Scent{});
        world.set_singleton(Gauge{.top = 1});
        world.set_singleton(Needle{});
        world.set_singleton(Dice{});
        const Entity seeker = world.create<Seeker, Place>();
        const Entity knight = world.create<Purse>();
        world.add(knight, Sword{world.create<Health, Shield>(), 7});
        const Entity squire = world.create<Purse>();
        world.add(squire, Sword{world.create<Health>(), 3});
        world.add(world.create<Place>(), Follower{seeker, 2});
        world.add(world.create(), Fire{20});
        world.add(world.create(), Fire{30});
        for (int index = 0; index < 50; ++index) {
            world.add(world.create<Prey>(), Place{index == 20 ? 5.0F : 40.0F + static_cast<float>(index)});
        }
        if (is_built_as("hoarding")) {
            world.set_singleton(Chest{});
            world.set_singleton(Till{});
            world.set_singleton(Report{});
            world.add(knight, Queues{{}, Entity::singleton});
            world.add(squire, Queues{{}, Entity::singleton});
        }
        for (int left = is_built_as("crowded") ? 100'000 : 0; left > 0; --left) {
            world.create<Purse>();
        }
    }

private:
    oecs::Subscription doubling_;
    oecs::Subscription listening_;
};
OECS_GAME(Cases, "cases");

} // namespace cases
