// The examples of the other pages, and the names that the manual shows only in its text. A whole program has a
// namespace here, and a fragment has what it needs around it.

#undef NDEBUG
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/tables/import.hpp>

#include <cassert>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>
#include <unordered_set>

namespace quickstart {

struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y); // described once: now it can be saved, shown and edited

struct Mover {
    float speed = 0;
    void tick(Position& position, oecs::Tick now) const { position.x += speed * now.delta_time; }
};
OECS_BEHAVIOUR(Mover, speed); // a component, and the system that calls its tick

struct Jump {
    oecs::Entity who;
    void execute(oecs::World& world) const {
        world.patch<Position>(who, [](Position& position) { position.y += 1; });
    }
};
OECS_COMMAND(Jump, who);

void main() {
    oecs::World world;
    oecs::SystemGroup systems{world};
    systems.add<Mover>();

    const oecs::Entity hero = world.create<Position>();
    world.add(hero, Mover{.speed = 4});

    const oecs::Subscription watch = world.observe_component<Position>().subscribe([&](const oecs::Change& change) {
        const Position& position = world.read<Position>(change.entity);
        std::cout << to_string(change.entity) << " is at " << position.x << ", " << position.y << '\n';
    });

    systems.run_timed(0.5F);
    oecs::save(world, "hero.oecs");

    world.commands().enqueue(Jump{hero});
    systems.run_timed(0.5F);
    oecs::load(world, "hero.oecs");
}

} // namespace quickstart

namespace patrol {

// A stateful system, an archetype chain, and a system that is run directly along a ring of links.

using oecs::Entity;

// A Tower is a Post, and a Post is a Waypoint: see register_component below.
struct Waypoint {
    Entity next;
    int visits = 0;
};
OECS_COMPONENT(Waypoint, next, visits);

struct Post {
    int guards = 2;
};
OECS_COMPONENT(Post, guards);

struct Tower {
    float height = 12;
};
OECS_COMPONENT(Tower, height);

/// Its listed fields are saved with the world and shown in the inspector.
struct PayGuards {
    int paid = 0;

    void run(oecs::World& world) {
        world.for_each<const Post>([&](const Post& post) { paid += post.guards; });
    }
};
OECS_SYSTEM(PayGuards, paid);

/// Takes an argument of its own, so it is run directly instead of in every tick.
struct Patrol {
    int steps = 0;

    void run(oecs::World& world, Entity start) {
        // The links may be broken, or lead into a ring that `start` is not part of.
        std::unordered_set<Entity> seen;
        for (Entity at = start; world.has<Waypoint>(at) && seen.insert(at).second; at = world.read<Waypoint>(at).next) {
            world.patch<Waypoint>(at, [](Waypoint& waypoint) { ++waypoint.visits; });
            std::cout << "step " << ++steps << ": " << world.read<oecs::Name>(at).text << '\n';
        }
    }
};
OECS_SYSTEM(Patrol, steps);

void main() {
    oecs::World world;
    world.register_component<Post, Waypoint>();
    world.register_component<Tower, Post>();

    const Entity well = world.create<Waypoint>();
    const Entity gate = world.create<Post>();
    const Entity keep = world.create<Tower>(); // has a Tower, a Post and a Waypoint
    world.add(well, oecs::Name{"well"});
    world.add(gate, oecs::Name{"gate"});
    world.add(keep, oecs::Name{"keep"});
    world.set(well, Waypoint{.next = gate});
    world.set(gate, Waypoint{.next = keep});
    world.set(keep, Waypoint{.next = well});

    oecs::SystemGroup systems{world};
    systems.run(Patrol{}, gate);

    const PayGuards& wages = systems.add<PayGuards>();
    systems.run_logical();
    const std::string saved = oecs::save_to_bytes(world);
    systems.run_logical();
    std::cout << "paid after two ticks: " << wages.paid << '\n';
    oecs::load_from_bytes(world, saved);
    std::cout << "paid after the load: " << wages.paid << '\n';
}

} // namespace patrol

namespace rocket {

struct Fuel { int left = 0; };
OECS_COMPONENT(Fuel, left);

void main() {
    oecs::World world;
    world.add(world.create(), Fuel{1'000'000});
    oecs::SystemGroup systems{world};
    systems.add("burn", [](oecs::World& w) { w.for_each<Fuel>([](Fuel& fuel) { --fuel.left; }); });

    oecs::Agent agent{world, systems, "rocket"};  // one
    for (;;) {
        agent.poll();                             // two
        systems.run_timed(1.0F / 60);
        std::this_thread::sleep_for(std::chrono::milliseconds{16});
    }
}

} // namespace rocket

namespace prose {

struct Vendor { int x = 0; };
struct VendorPart { int x = 0; };
enum class VendorMode { Off, On };

} // namespace prose

OECS_EXTERNAL_STRUCT(prose::Vendor, x);
OECS_EXTERNAL_COMPONENT(prose::VendorPart, x);
OECS_EXTERNAL_ENUM(prose::VendorMode, Off, On);

namespace prose {

enum class Suit { Clubs, Hearts };
OECS_ENUM(Suit, Clubs, Hearts);
struct Range { double low = 0, high = 1; };
OECS_STRUCT(Range, low, high);
struct Every {
    bool flag = false;
    Suit suit{};
    Range range{};
    Vendor vendor{};
    VendorMode mode{};
    oecs::float2 f2{};
    oecs::float3 f3{};
    oecs::float4 f4{};
    oecs::quaternion turn{};
    oecs::float4x4 matrix{};
    oecs::FixedString64 label{};
    oecs::AssetRef<Range> asset{};
    oecs::Random random{};
    std::string text{};
    int pair[2]{};
    std::array<int, 2> array{};
    std::vector<int> list{};
    std::optional<int> maybe{};
    std::map<std::string, int> map{};
};
OECS_COMPONENT(Every, flag, suit, range, vendor, mode, f2, f3, f4, turn, matrix, label, asset, random, text, pair,
               array, list, maybe, map);
struct Cache { void* handle = nullptr; };
OECS_TRANSIENT_COMPONENT(Cache);
struct Gold { int coins = 0; };
OECS_COMPONENT(Gold, coins, OECS_OPTIONS(.former_name = "Money", .guid = "0b5c1d0e-7a53-4c59-9a41-3f1d2b6c8e70", .id = 77,
                                         .single_writer = true));
OECS_RELATIONSHIP_ALIAS(Owes, Gold, Every);
struct Bag { std::vector<int> items; };
OECS_MANAGED(Bag, items, OECS_OPTIONS(.copy = oecs::CopyPolicy::Reference));
struct Rang { int times = 0; };
OECS_EVENT(Rang, times);
struct Pay {
    void execute(oecs::World& world) const { ++world.get_singleton<Gold>().coins; }
};
OECS_COMMAND(Pay);

void engine() {
    oecs::World world;
    const oecs::Entity hero = world.create<Every, Cache, VendorPart>();
    world.patch<Every>(hero, [](Every& every) { every.label = "hero"; every.list = {1, 2}; });
    const oecs::WorldEntity bound{world, hero};
    bound.add(Gold{3});
    world.add(world.create(), Owes{.target = hero});
    assert(world.try_get<Gold>(hero)->coins == 3 && world.try_read<Bag>(hero) == nullptr);
    assert(world.count(world.query().any<Gold, Bag>().include_prefabs().build()) == 1);

    const int sword = 7;
    world.add<Bag>(hero);
    auto next = std::make_shared<Bag>(*world.read<Bag>(hero));
    next->items.push_back(sword);
    world.set(hero, next);
    oecs::World copy;
    copy.copy_from(world, oecs::CopyPolicies{}.set<Bag>(oecs::CopyPolicy::Skip));
    assert(copy.get<Bag>(hero) == nullptr && world.read<Bag>(hero)->items.size() == 1);

    std::stringstream stream;
    oecs::save(world, stream);
    assert(oecs::load_from_bytes(copy, stream.str()).empty() && copy.read<Every>(hero).list.size() == 2);

    int runs = 0, added = 0, commands = 0, events = 0;
    const oecs::Subscription watches[] = {
        world.observe_entities().named("all").read_only().subscribe_batch([&](const oecs::ChangeBatch& batch) {
            runs += static_cast<int>(batch.runs().size());
            assert(!batch.restored());
        }),
        world.observe(world.query().with<Gold>().build())
            .map([](const oecs::Change& change) { return change.kind; })
            .subscribe([&](oecs::ChangeKind kind) { added += kind == oecs::ChangeKind::EntityAdded; }),
        world.observe_commands().subscribe([&](const auto&) { ++commands; }),
        world.observe_events().subscribe([&](const auto&) { ++events; })};
    world.set_singleton(Gold{});
    world.commands().enqueue(Pay{});
    world.emit(Rang{});
    world.post_changes();
    assert(runs > 0 && added == 1 && commands == 1 && events == 1 && world.subscriber_errors().empty());
    assert(world.commands().limit() == 1'000'000 && world.has<Gold>(oecs::Entity::singleton));
    assert(world.remove<Gold>(hero));
    world.clear();
    assert(world.size() == 0);
}

void systems() {
    oecs::World world;
    const oecs::Entity hero = world.create<VendorPart>();
    world.set_singleton(Gold{});
    oecs::SystemGroup systems{world};
    systems.add("earn", [hero](oecs::Singleton<Gold> gold, oecs::Lookup<VendorPart> parts, oecs::Commands commands,
                               oecs::Emitter<Rang> bell) {
        oecs::TempList<int> scratch;
        scratch.push_back(static_cast<int>(oecs::math::floor(2.5F)));
        gold->coins += scratch[0];
        parts.set(hero, {1});
        assert(parts.try_set(hero, {2}) && parts.has(hero) && parts.try_get(hero) && parts.read(hero).x == 2);
        commands.enqueue(Pay{});
        bell.emit({1});
    });
    systems.add("look", [](oecs::Singleton<const Gold> gold) { assert(gold->coins == 3); });
    systems.add("count", world.query().with<VendorPart>().build(),
                [](oecs::World& w, oecs::Query query) { assert(w.count(query) == 1); });
    systems.add("fail", [] { throw std::runtime_error{"no"}; });
    systems.count_ticks();
    systems.keep_errors();
    assert(systems.run_logical() && systems.errors().size() == 1 && systems.systems().size() == 4);
    systems.set_enabled("earn", false);
    assert(systems.remove("fail") && systems.size() == 3);
}

void faults() {
    oecs::World world;
    oecs::SystemGroup systems{world};
    systems.add("crash", [] { std::abort(); });
    const float dt = 0.1F;
    oecs::FaultBarrier barrier{systems};
    systems.run_timed(dt);
    barrier.complete_errors();  // finds files and lines
    for (const oecs::SystemError& error : systems.errors()) {
        std::cerr << error.system << ": " << error.message << '\n' << error.stack << '\n';
    }
    assert(systems.errors().size() == 1);
}

void import() {
    std::ofstream{"units.csv"} << "id,weapon\n1,10\n2,10\n";
    std::ofstream{"weapons.csv"} << "id,damage\n10,4\n";
    std::ofstream{"torn.csv"} << "id,damage\n10,4\n11,4\n12\n";
    oecs::World world;
    const oecs::ImportOptions options{.prefab = true,
                                      .keys = {{"units", "id"}},
                                      .links = {{{"units", "weapon"}, {"weapons", "id"}}}};
    oecs::import_tables(world, {"units.csv", "weapons.csv"}, options);
    world.post_changes();
    assert(world.size() == 3);
    try {
        oecs::import_tables(world, {"torn.csv"}, {.progress = [](double) { return true; }});
        assert(false);
    } catch (const oecs::TableError& error) {
        assert(error.faults().kept().front().row == 4);
    }

    const std::vector<oecs::Table> tables = oecs::read_tables("weapons.csv", {});
    assert(tables[0].columns.size() == 2 && !tables[0].summary().empty() && tables[0].preview(1)[0][1] == "4");
    oecs::TableImport{tables, world.schema(), {}}.apply(world);
    assert(world.size() == 4);

    oecs::Session session;
    oecs::TableImport import{oecs::read_tables("units.csv"), session.world().schema(), {.keys = {{"units", "id"}}}};
    session.edit().import_tables(import);
    assert(session.world().size() == 2);
}

void scripts_and_agent() {
    oecs::World world;
    oecs::SystemGroup systems{world}, second{world};
    oecs::Agent agent{world, systems, "fuse", {.history_bytes = 64 << 20, .backlog_bytes = 1 << 20,
                                               .max_message_bytes = 1 << 20, .message_timeout = std::chrono::seconds{1}}};
    agent.add(second);
    world.register_type(oecs::type_of<quickstart::Jump>());
    systems.add_behaviours(oecs::this_module().types());  // as built
    agent.watch_scripts();                                // and as saved; it also takes another folder
    world.add(world.create(), world.type_id("Fuse"));
    agent.poll();
    systems.run_timed(2);
    assert(world.size() == 0 && !agent.is_paused() && !agent.is_attached());

    std::filesystem::create_directory("no-scripts");
    oecs::Scripts scripts{second, {.folder = "no-scripts"}};
    assert(!scripts.poll());
}

struct Old : oecs::Game {
    void add_systems(oecs::SystemGroup&) override {}
    void populate(oecs::World&, std::uint64_t) override {}
    std::string title() const override { return "Old"; }
    std::string description() const override { return "It upgrades its saves"; }
    std::uint32_t save_version() const override { return 1; }
    void upgrade(oecs::WorldSnapshot&) const override {}
};

void modules(const char* module) {
    oecs::GameInstance game{oecs::load_game_module(module).info, 1};
    game.systems().run_logical();
    oecs::reload(game, oecs::load_game_module(module).info);
    game.systems().run_logical();
    assert(game.world().size() == 2);
}

} // namespace prose

int main(int, char** arguments) {
    const std::string_view what = arguments[1];
    if (what == "quickstart") {
        quickstart::main();
    } else if (what == "patrol") {
        patrol::main();
    } else if (what == "rocket") {
        rocket::main();
    } else if (what == "attach") {
        const std::unique_ptr<oecs::Session> session = oecs::attach("rocket");
        assert(session->world().size() == 1);
    } else {
        prose::engine();
        prose::systems();
        prose::faults();
        prose::import();
        prose::scripts_and_agent();
        prose::modules(arguments[2]);
    }
}
