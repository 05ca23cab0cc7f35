// Managing a group and its game: what they tell, and what they refuse.

#include <support/components.hpp>

#include <oecs/schema/value_text.hpp>

using namespace oecs;
using namespace sample;
using support::Trace;

namespace bare {

struct Tally {
    int count = 0;
};
OECS_MANAGED(Tally, count, OECS_OPTIONS(.copy = CopyPolicy::Clone));

/// It overrides only what it must.
struct Bare : Game {
    void add_systems(SystemGroup& /*systems*/) override {}
    void populate(World& world, std::uint64_t /*seed*/) override { world.create<Tally>(); }
    [[nodiscard]] std::uint32_t save_version() const override { return 1; }
};
OECS_GAME(Bare, "bare");

} // namespace bare

namespace broken {

struct Tug {
    int strength = 1;
    void tick(Follows& link) const { link.gap = 0; }
};
OECS_BEHAVIOUR(Tug, strength);

struct Broken : bare::Bare {};
OECS_GAME(Broken, "broken");

} // namespace broken

class SystemGroupTest : public QObject {
    Q_OBJECT

private slots:
    void aSystemThatCannotWorkIsRefusedWithARemedy() {
        World world;
        SystemGroup systems{world};
        COMPARE_ERROR(systems.add(type_of<Position>()),
                      "add: sample::Position has no system; describe it with OECS_BEHAVIOUR");
        COMPARE_ERROR((GameInstance{"broken", 1}), R"(add: "Tug" takes the relationship sample::Follows writable; )"
                                                   "take it as const, and retarget it through a Lookup");
        QCOMPARE(systems.size(), 0U);
        systems.add("idle", [] {});
        COMPARE_ERROR(systems.patch_state("idle", [](ValueRef) {}),
                      R"(patch_state: the system "idle" describes no state; see OECS_SYSTEM)");
        world.create();
        COMPARE_ERROR(world.for_each<>([&](Entity) { systems.run_logical(); }),
                      "run_logical: systems cannot run inside a query loop, a command or a post");
        QCOMPARE(world.tick(), 0U);
    }

    void removingTheNextSystemGoesOnWithTheOneAfterIt() {
        World world;
        SystemGroup systems{world};
        SystemGroup other{world};
        Trace trace;
        for (const char* name : {"a", "b", "c"}) {
            systems.add(name, [&trace, name] { trace.add(name); });
        }
        QVERIFY(!systems.step_logical());
        COMPARE_ERROR(other.count_ticks(), "count_ticks: a tick is part done; finish it first");
        QVERIFY(systems.remove("b"));
        COMPARE_TEXT(systems.next_system(), "c");
        QVERIFY(systems.step_logical());
        COMPARE_TEXT(trace.take(), "a; c");
        QCOMPARE(world.tick(), 1U);
        COMPARE_TEXT(other.name(), "group 2");
    }

    void aGroupThatKeptErrorsCanForgetThemAndThrowAgain() {
        World world;
        SystemGroup systems{world};
        systems.add("fail", [] { throw Error{"broken"}; });
        systems.keep_errors([]() -> std::string { throw Error{"no stack"}; });
        systems.run_logical();
        COMPARE_TEXT(systems.errors().back().message + '|' + systems.errors().back().stack, "broken|");
        systems.clear_errors();
        systems.throw_errors();
        systems.set_enabled("fail", true);
        COMPARE_ERROR(systems.run_logical(), "broken");
        QVERIFY(systems.errors().empty() && systems.is_enabled("fail"));
    }

    void aBufferedEditThatFailsIsItsSystemsError() {
        World world;
        SystemGroup systems{world};
        const Entity hero = spawn(world, Frozen{});
        systems.add("freeze", [=](EditBuffer& edits) { edits.add<Frozen>(hero); });
        systems.keep_errors();
        systems.run_logical();
        COMPARE_TEXT(
            systems.errors().back().system + ": " + systems.errors().back().message,
            "freeze: play_back: edit 1 of 1: add<Frozen>: Entity(2:v1) already has Frozen; use set to replace it");
        QVERIFY(!systems.is_enabled("freeze"));
    }

    void anAccessMayDeclareEventsAndCommands() {
        World world;
        SystemGroup systems{world};
        const Entity hero = spawn(world, Health{});
        systems.add("shout", Access{}.emits<Noise>().enqueues(), [=](World& w) {
            w.emit(Noise{3});
            w.commands().enqueue(Hurt{hero, 1});
        });
        systems.add("echo", [=](Events<Noise> noises, Commands commands) {
            commands.enqueue(Value::of(Hurt{hero, 10 * noises[0].level}));
        });
        systems.run_logical();
        QCOMPARE(world.read<Health>(hero).points, 69);
    }

    void aDeclaringSystemIsRefusedEventsRowsAndStructureThatAreNotItsOwn() {
        World world;
        const Entity hero = spawn(world, Health{});
        world.register_type(type_of<Noise>());
        const auto refusal = [&](auto system) {
            SystemGroup systems{world};
            systems.add("sly", Access{}.reads<Health>(), system);
            return support::error_of([&] { systems.run_logical(); });
        };
        COMPARE_TEXT(refusal([](World& w) { w.emit(Noise{}); }),
                     R"(emit<Noise>: the system "sly" declares its access, but not that it emits Noise)");
        COMPARE_TEXT(refusal([](World& w) { w.register_type(*TypeBuilder::event("New").build()); }),
                     R"(New: the system "sly" declares its access, but not that it uses this type)");
        COMPARE_TEXT(refusal([=](ReadOnlyLookup<Position> positions) { (void)positions[hero]; }),
                     "Lookup<Position>: Entity(2:v1) has no Position");
    }

    void thePreviousTickHoldsClonesOfObjectsThatAskForThem() {
        World world;
        SystemGroup systems{world};
        const Entity hero = world.create<bare::Tally>();
        QVERIFY(!systems.reads_previous_tick());
        systems.set_reads_previous_tick(true);
        QVERIFY(systems.reads_previous_tick());
        Trace seen;
        systems.add("count", [=](Lookup<bare::Tally> tallies) { ++tallies[hero]->count; });
        systems.add("look", [&](ReadOnlyLookup<bare::Tally> before) { seen.add(std::to_string(before[hero]->count)); });
        systems.run_logical();
        systems.run_logical();
        COMPARE_TEXT(seen.take(), "0; 1");
    }

    void aGameNeedsNoTitleDescriptionOrUpgrade() {
        const GameInfo info = game_named("bare");
        COMPARE_TEXT(info.title() + '|' + info.description(), "bare|");
        QVERIFY(info.module() == this_module());

        World old;
        old.set_game("bare", 0);
        spawn(old, Position{1, 2});
        GameInstance game{info, 1};
        load_from_bytes(game, save_to_bytes(old));
        const GameInstance& loaded = game;
        QVERIFY(loaded.world().save_version() == 1 && loaded.systems().size() == 0);
        COMPARE_TEXT(preview(Value::of(loaded.world().read<Position>(loaded.world().find(2)))), "{x: 1, y: 2}");
    }
};

QTEST_APPLESS_MAIN(SystemGroupTest)
#include "system_group_test.moc"
