#include <fuzz/game.hpp>

#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/editor.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/tables/import.hpp>
#include <oecs/tables/read_tables.hpp>

#include <bitset>
#include <chrono>
#include <random>
#include <set>
#include <unordered_map>
#include <variant>

namespace zoo {

struct Place {
    float x = 0, y = 0;
};
OECS_COMPONENT(Place, x, y);

struct Hunger {
    bool fed = false;
    std::uint32_t level = 3;
    int scratch = 0;
};
OECS_COMPONENT(Hunger, fed, level, OECS_TRANSIENT(scratch));

struct Asleep {};
OECS_COMPONENT(Asleep);

enum class Diet : std::int8_t { Grass, Meat };
OECS_ENUM(Diet, Grass, Meat);

struct Pen {
    std::array<std::int16_t, 2> size{};
    std::vector<Pen> inner{};
};
OECS_STRUCT(Pen, size, inner);

enum class Habit : std::int8_t { Digs = 1, Swims = 2, Bites = -128 };
OECS_FLAGS(Habit, Digs, Swims, Bites);

/// Its rows have a fixed size, but do not lie in memory as they are saved.
struct Marks {
    unsigned stripes : 5 = 0;
    Habit habits{};
    char tag[4]{};
    std::bitset<3> shots{};
};
OECS_COMPONENT(Marks, stripes, habits, tag, shots);

struct Card {
    std::int64_t low = 0;
    std::uint64_t high = 0;
    double weight = 0;
    Diet diet = Diet::Grass;
    oecs::Entity mate{};
    std::string note{};
    oecs::FixedString64 code{};
    oecs::AssetRef<Pen> photo{};
    Pen pen{};
    std::vector<bool> checks{};
    std::optional<int> age{};
    std::map<std::string, float> menu{};
    std::variant<std::monostate, Pen, std::set<oecs::Entity>> home{};
    std::unordered_map<int, std::chrono::seconds> naps{};
    std::ranlux24_base whims{};
};
OECS_COMPONENT(Card, low, high, weight, diet, mate, note, code, photo, pen, checks, age, menu, home, naps, whims);

struct Follows {
    oecs::Entity source{}, target{};
    float gap = 0;
};
OECS_RELATIONSHIP(Follows, gap);

struct CubOf {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(CubOf, OECS_OPTIONS(.destroy_with_target = true, .ordered = true));

struct Visits {
    oecs::Entity source{}, target{};
    std::uint8_t times = 1;
};
OECS_RELATIONSHIP(Visits, times, OECS_OPTIONS(.many = true, .ordered = true));

struct Keeper {
    std::uint32_t rounds = 0;
};
OECS_MANAGED(Keeper, rounds);

struct Ate {
    oecs::Entity who{};
};
OECS_EVENT(Ate, who);

struct Feed {
    oecs::Entity who{};
    std::uint32_t amount = 1;
    void execute(oecs::World& world) const {
        world.patch<Hunger>(who, [&](Hunger& hunger) { hunger = {true, hunger.level - amount}; });
        world.emit(Ate{who});
    }
};
OECS_COMMAND(Feed, who, amount);

struct Till {
    std::uint64_t meals = 0;
    void run(oecs::World& world) { meals += world.events<Ate>().size(); }
};
OECS_SYSTEM(Till, meals);

struct Roam {
    float speed = 1;
    void tick(Place& place, oecs::Tick now, oecs::Without<Asleep> /*asleep*/) const {
        place.x += speed * now.delta_time;
    }
};
OECS_BEHAVIOUR(Roam, speed);

class Zoo : public oecs::Game {
public:
    void add_systems(oecs::SystemGroup& systems) override {
        systems.add<Till>();
        systems.add("serve", [](oecs::World& world) { world.commands().enqueue(Feed{world.find(2)}); });
        // A lookup reads the previous tick, so a snapshot from within this one holds two sets of tables.
        systems.add("patrol", [](oecs::Lookup<Keeper> keepers, oecs::ReadOnlyLookup<Place> /*places*/) {
            if (const std::shared_ptr<Keeper> keeper = keepers[oecs::Entity::singleton]) {
                ++keeper->rounds;
            }
        });
        systems.add("weigh", [](oecs::World& world) { (void)world.count(world.query().changed<Hunger>().build()); });
        oecs::World& world = systems.world();
        naps_ = world.observe_component<Hunger>().named("naps").subscribe([&world](const oecs::Change& change) {
            if (!change.restored && world.has<Hunger>(change.entity) && world.read<Hunger>(change.entity).fed) {
                world.set<Asleep>(change.entity);
            }
        });
    }

    void populate(oecs::World& world, std::uint64_t animals) override {
        world.set_singleton(std::make_shared<Keeper>());
        for (std::uint64_t i = 0; i < animals; ++i) {
            world.get<Roam>(world.create<Place, Hunger, Roam>()).speed = static_cast<float>(i % 7 * i);
        }
        const oecs::Entity lion = world.find(2);
        world.add(lion, oecs::Name{"Lion"});
        world.add(lion, Card{-1,
                             2,
                             0.5,
                             Diet::Meat,
                             world.find(3),
                             "é",
                             "L1",
                             {},
                             {{3, 4}, {Pen{}}},
                             {true},
                             7,
                             {{"ham", 1}},
                             std::set{world.find(3)},
                             {{1, std::chrono::seconds{5}}}});
        world.add(lion, Marks{9, Habit::Digs | Habit::Bites, "a\0b", 5});
        world.add(world.find(3), Follows{.target = lion});
        world.add(world.find(4), CubOf{.target = world.find(3)});
        world.add(world.find(4), Visits{.target = lion});
        world.add(world.find(4), Visits{.target = world.find(3)});
        world.add(lion, Visits{.target = lion});
        world.add(lion, Visits{.target = world.find(3)});
        world.create<oecs::Prefab, Hunger>();
        world.destroy(world.create());
        world.register_component<Asleep, Place>();
    }

private:
    oecs::Subscription naps_;
};
OECS_GAME(Zoo, fuzz::game_name);

} // namespace zoo

namespace fuzz {

namespace {

using oecs::Session;

void type(Session& session, std::string_view line) {
    oecs::Console{session}.run(line);
}

void import_csv(Session& session, const char* text) {
    oecs::TableImport rows{oecs::read_tables_from_bytes(text, "food.csv"), session.world().schema()};
    session.edit().import_tables(rows);
}

void skip_last_command(Session& session) {
    const oecs::History& history = session.history();
    oecs::Moment number = history.last() - 1;
    while (history.step(number).kind != oecs::StepKind::Command) {
        --number;
    }
    session.amend(number);
}

constexpr Action all_actions[] = {
    /* 0 */ [](Session& session) { session.tick(0.5F); },
    /* 1 */ [](Session& session) { session.step(); },
    /* 2 */ [](Session& session) { type(session, "Feed who=3 amount=2"); },
    /* 3 */ [](Session& session) { session.drain(); },
    /* 4 */ [](Session& session) { type(session, "set 2 Card note=\"shy\" pen.size[1]=9"); },
    /* 5 */ [](Session& session) { type(session, "destroy 3"); },
    /* 6 */ [](Session& session) { session.edit().undo(); },
    /* 7 */ [](Session& session) { session.edit().duplicate({session.world().find(2)}); },
    /* 8 */ [](Session& session) { type(session, "remove 3 Follows"); },
    /* 9 */ [](Session& session) { session.edit().set_system_state("Till", "meals", "5"); },
    /* 10 */ [](Session& session) { session.edit().set_system_enabled("serve", false); },
    /* 11 */ [](Session& session) { session.edit().remove_command(session.commands().end_serial() - 1); },
    /* 12 */ [](Session& session) { import_csv(session, "id,Place.x\n1,2\n2,3\n"); },
    /* 13 */ [](Session& session) { import_csv(session, "id,name\n3,hay\n"); },
    /* 14 */ [](Session& session) { session.breakpoints().add("Hunger.level < 3"); },
    /* 15 */ [](Session& session) { session.go_to(session.history().previous_tick(session.moment())); },
    /* 16 */ [](Session& session) { session.resume(); },
    /* 17 */ skip_last_command,
    /* 18 */ [](Session& session) { session.switch_to(1); },
    /* 19 */ [](Session& session) { session.leave_out({"Place"}); },
    /* 20 */ [](Session& session) { type(session, "set 3 Roam.speed=nan"); },
    /* 21 */ [](Session& session) { type(session, "destroy 2"); },
};

} // namespace

std::unique_ptr<Session> open_game(std::uint64_t animals) {
    return Session::open({.name = game_name, .seed = animals});
}

std::span<const Action> actions() {
    return all_actions;
}

const std::vector<std::vector<std::size_t>>& plays() {
    static const std::vector<std::vector<std::size_t>> all{
        {0, 2},      {2, 3, 1, 1}, {4, 5, 6},       {7, 8, 6}, {9, 10, 2, 11},
        {12, 13, 6}, {14, 0, 0},   {0, 15, 16, 18}, {0, 17},   {20, 21, 0, 19, 0},
    };
    return all;
}

} // namespace fuzz
