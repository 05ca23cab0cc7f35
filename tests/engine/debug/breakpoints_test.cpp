#include "cave.hpp"

#include <oecs/snapshot/snapshot.hpp>

using namespace dungeon;
using oecs::Moment;

class BreakpointsTest : public QObject {
    Q_OBJECT

private slots:
    void breakAndExpectAskAboutAComponentThatOnlyTheSingletonsHave() {
        Cave cave;
        cave.run(
            {"add singleton Bag", "add singleton Health value=0", "break Bag.serial >= 3", "break !Frozen, !Position"});
        cave.session.systems().add("count", [](oecs::World& in) { ++in.get_singleton<Bag>().serial; });
        cave.run({"tick 10"});
        QCOMPARE(cave.stop(), "tick 3: count made singleton match Bag.serial >= 3");
        cave.run({"tick 5"});
        QCOMPARE(cave.stop(), "none");
        const oecs::Hit found = cave.search("Bag.serial >= 3", cave.session.moment()).value_or(oecs::Hit{});
        QCOMPARE(std::pair(found.tick, found.entity), std::pair(3UL, oecs::Entity::singleton));

        for (const char* line : {"expect 1 Bag.serial == 7", "expect 0 Bag.serial == 7, Frozen", "expect 2 Health"}) {
            QCOMPARE(qt(cave.console.run(line).failure), "");
        }
        QCOMPARE(qt(cave.console.run("expect 0 Bag.serial > 0").failure),
                 "expected 0 entities to match Bag.serial > 0, but found 1");
    }

    void aBreakpointStopsAtItsStepAndASearchFindsTheSame_data() {
        QTest::addColumn<QString>("condition");
        QTest::addColumn<QString>("message");
        QTest::addColumn<int>("health");
        QTest::newRow("match") << "Health.value < 8"
                               << "tick 3: Hurt made 2:v1 match Health.value < 8" << 18;
        QTest::newRow("field") << "change Health.value"
                               << "tick 1: Hurt changed 2:v1 Health.value: 10 -> 9" << 20;
        QTest::newRow("entity") << "change 3:v1 Health"
                                << "tick 1: Hurt changed 3:v1 Health.value: 20 -> 19" << 19;
        QTest::newRow("other field") << "change Position.y"
                                     << "tick 4: trap changed 2:v1 Position.y: 0 -> nan" << 16;
        QTest::newRow("command") << "command Hurt"
                                 << "tick 1: Hurt who=2:v1 amount=1 ran" << 20;
        QTest::newRow("failure") << "fail"
                                 << "tick 4: Hurt who=null amount=1 failed: " << 16;
        QTest::newRow("system") << "system walk"
                                << "tick 1: walk is about to run" << 19;
        QTest::newRow("first system") << "system bleed"
                                      << "tick 1: bleed is about to run" << 20;
        QTest::newRow("nan") << "nan"
                             << "tick 4: trap made 2:v1 Position.y NaN" << 16;
    }
    void aBreakpointStopsAtItsStepAndASearchFindsTheSame() {
        QFETCH(const QString, condition);
        QFETCH(const QString, message);
        QFETCH(const int, health);
        const std::string text = condition.toStdString();
        Cave cave;
        Cave unwatched;
        for (Cave* each : {&cave, &unwatched}) {
            each->session.systems().add("trap", [](oecs::World& in, oecs::Tick tick) {
                if (tick.number == 4) {
                    in.get<Position>(in.find(2)).y = std::numeric_limits<float>::quiet_NaN();
                    in.commands().enqueue(Hurt{});
                }
            });
        }
        cave.console.run("break " + text);
        QCOMPARE(qt(to_string(cave.session.breakpoints().all().at(0).condition)), condition);
        cave.run({"tick 100"});
        QVERIFY2(cave.stop().startsWith(message), qPrintable(cave.stop()));
        QCOMPARE(cave.health(3), health);
        const oecs::Hit first = *cave.session.stopping_hit();
        QCOMPARE(cave.session.moment(), first.moment);

        std::size_t stops = 1;
        while (cave.world.tick() < 40) {
            cave.session.tick();
            stops += cave.session.stopping_hit() != nullptr ? 1 : 0;
        }
        unwatched.run({"tick 40"});
        QVERIFY(oecs::save_to_bytes(cave.world) == oecs::save_to_bytes(unwatched.world));
        QCOMPARE(cave.branches(), 0U);
        QCOMPARE(cave.session.breakpoints().all().at(0).hits, stops);
        const auto& hits = cave.session.breakpoints().hits();
        const auto latest = cave.search(text.c_str(), cave.session.moment() + 1);
        QCOMPARE(qt(latest.value_or(oecs::Hit{}).message), qt(std::prev(hits.end())->message));
    }

    void whatMatchedAlreadyAndADisabledBreakpointStopNothing() {
        Cave cave;
        cave.run({"break Health", "break command", "break command"});
        cave.session.breakpoints().set_enabled(2, false);
        cave.run({"tick 3"});
        QCOMPARE(cave.stop(), "none");
        cave.run({"destroy 3", "create", "add 3 Health"});
        QCOMPARE(cave.stop(), "tick 3: inspector made 3:v2 match Health");
        QCOMPARE(qt(cave.console.run("break").output), "break Health  # 1 hit\nbreak command  # off, 0 hits");
        cave.run({"goto 1", "tick"});
        QCOMPARE(cave.session.breakpoints().hits().size(), 0U);
        QVERIFY(!cave.search("Monster", cave.session.moment() + 1));
    }

    void aWrongConditionIsRefusedWithItsPlace() {
        Cave cave;
        for (const auto& [line, cause] :
             {std::pair{"break system wlak", "column 14: there is no system \"wlak\"; did you mean \"walk\"?"},
              {"break change Health.valeu", "did you mean \"value\"?"},
              {"break change 99 Health", "no living entity has the id 99"},
              {"break command Health", "not a command"},
              {"break nan 3", "column 11"},
              {"break Helth", "column 7"}}) {
            const QString message = refusal([&, line = line] { cave.run({line}); });
            QVERIFY2(message.contains(cause), qPrintable(message));
        }
        QVERIFY(cave.session.breakpoints().all().empty());
        QCOMPARE(cave.console.complete("break system wa", 15).items.at(0).text, "walk");
    }

    void breakpointsHaveALimitAndKeepTheirHits() {
        Cave cave;
        oecs::Breakpoints& breakpoints = cave.session.breakpoints();
        QCOMPARE(refusal([&] { breakpoints.remove(7); }), "there is no breakpoint 7");
        QCOMPARE(refusal([&] { breakpoints.add(""); }),
                 "column 1: expected query text, or change, command, fail, event, count, system, slow or nan");
        for (std::size_t value = 0; value < oecs::max_breakpoints; ++value) {
            breakpoints.add("Health.value == " + std::to_string(19 + 2 * value));
        }
        QCOMPARE(refusal([&] { breakpoints.add("nan"); }), "the limit of 256 breakpoints is reached; remove one first");
        cave.run({"tick"});
        QCOMPARE(breakpoints.hits().size(), 1U);
        QCOMPARE(qt(breakpoints.hits().back().message), "tick 1: Hurt made 3:v1 match Health.value == 19");
    }

    void aBreakpointWhoseFieldHasGoneIsSwitchedOffAndSaysSo() {
        const auto saved = [](const char* field) {
            oecs::World world;
            world.add(world.create(),
                      oecs::Value{*oecs::TypeBuilder::component("Ore").field(field, oecs::type_of<int>()).build()});
            return oecs::save_to_bytes(world);
        };
        Fixture game;
        oecs::load_from_bytes(game.world, saved("gold"));
        game.run({"break Ore.gold > 0"});
        oecs::load_from_bytes(game.world, saved("iron"));
        game.run({"tick"});
        QVERIFY(std::ranges::none_of(game.session.breakpoints().all(), &oecs::Breakpoint::enabled));
        QCOMPARE(game.session.problems().size(), 1U);
        QCOMPARE(qt(to_string(game.session.problems().back())),
                 "tick 0: breakpoint Ore.gold > 0: it no longer fits the world, and is switched off: column 5: Ore "
                 "has no field \"gold\"");
    }

    void aSearchReportsItsProgressAndEndsWithItsBranch() {
        Cave cave;
        cave.run({"tick 40"});
        const Moment end = cave.session.history().last() + 1;
        oecs::HistorySearch whole{cave.session, "nan", end};
        std::vector<double> shares{whole.progress()};
        while (!whole.run({})) {
            shares.push_back(whole.progress());
        }
        QVERIFY(shares.front() == 0 && std::ranges::is_sorted(shares) && shares[shares.size() / 2] > 0.4);
        QVERIFY(whole.progress() == 1 && !whole.found());

        oecs::HistorySearch cut{cave.session, "nan", end};
        cave.run({"goto 1", "resume"});
        QCOMPARE(refusal([&] { cut.run(); }), "the history has branched since the search began");
        QVERIFY(cave.world.tick() == 1 && !cave.session.in_past() && cave.branches() == 1);
    }
};

QTEST_GUILESS_MAIN(BreakpointsTest)
#include "breakpoints_test.moc"
