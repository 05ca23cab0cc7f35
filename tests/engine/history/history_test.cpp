// Reading a history: finding its moments, walking through it, and comparing what it holds.

#include <support/components.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/diff.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/history/recording_file.hpp>

#include <QTemporaryDir>

#include <cmath>

using namespace oecs;
using namespace sample;
using support::Trace;

namespace market {

struct Stall {
    std::map<std::string, float> prices{};
};
OECS_COMPONENT(Stall, prices);

struct Box {
    std::vector<Box> boxes{};
};
OECS_COMPONENT(Box, boxes);

struct Shelves {
    std::vector<std::uint16_t> counts{};
    std::vector<std::string> labels{};
    std::vector<Stall> stalls{};
};
OECS_COMPONENT(Shelves, counts, labels, stalls);

struct Count {
    int days = 0;
    void run() { ++days; }
};
OECS_SYSTEM(Count, days);

} // namespace market

using namespace market;

namespace {

/// A recorded world whose one entity is moved by `walk`, and then hurt by a command of `bleed`.
struct Walk {
    Walk() {
        systems.add("walk", [this](World& w) { w.get<Position>(hero).x += 1; });
        systems.add("bleed", [this](World& w) { w.commands().enqueue(Hurt{hero}); });
        recorder.on_finding([this](const Finding& finding) { findings.add(finding.message); });
    }

    void ticks(int count) {
        while (count-- > 0) {
            systems.run_logical();
        }
    }
    [[nodiscard]] std::string state(const World& shown) const {
        return std::to_string(static_cast<int>(shown.read<Position>(hero).x)) + '/' +
               std::to_string(shown.read<Health>(hero).points);
    }

    World world;
    Entity hero = world.create<Position, Health>();
    SystemGroup systems{world};
    Trace findings;
    Recorder recorder{world};
    const History& history = recorder.history();
};

std::string differences(const World& a, const World& b) {
    Trace lines;
    for (const Difference& difference : diff(a, b)) {
        lines.add(to_string(difference));
    }
    return lines.take();
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void stopsLieAfterEachSystemAndItsCommandsWhicheverWayTheyAreWalked() {
        Walk walk;
        walk.ticks(2);
        const History& history = walk.history;
        const Moment start = history.previous_tick(history.last());
        QCOMPARE(start, *history.end_of_tick(1));
        HistoryCursor cursor{history, start};
        Trace trace;
        for (int i = 0; i < 3; ++i) {
            cursor.go_to(history.next_stop(cursor.moment()));
            trace.add(walk.state(cursor.world()));
        }
        COMPARE_TEXT(trace.take(), "2/99; 2/98; 2/98");
        QCOMPARE(cursor.moment(), history.last());
        for (int i = 0; i < 4; ++i) {
            cursor.go_to(history.previous_stop(cursor.moment()));
            trace.add(walk.state(cursor.world()));
        }
        COMPARE_TEXT(trace.take(), "2/99; 1/99; 1/100; 0/100");
        QCOMPARE(history.previous_tick(history.first()), history.first());
    }

    void aMomentOrAWriteThatIsNotKeptIsRefused() {
        Walk walk;
        walk.ticks(1);
        const History& history = walk.history;
        const std::string last = std::to_string(history.last());
        COMPARE_ERROR(history.next_stop(99), "moment 99 is not in the history, which holds 0 to " + last);
        const Moment step = history.writes_to(walk.hero, "sample::Position").back().step;
        COMPARE_ERROR(history.write(step, 1, 0), "the step has no group of writes at that index");
        COMPARE_ERROR(history.write(step, 0, 1), "the group has no write at that index");
        QVERIFY(!history.end_of_tick(2) && history.entity_at(0, 1) == Entity::singleton);
    }

    void aDetachedCopyStaysAsItWasWhileTheRecordingGoesOn() {
        Walk walk;
        walk.ticks(2);
        const std::string then = save_to_bytes(walk.world);
        const History copy = walk.history.detached();
        walk.world.add(walk.hero, Stall{});
        walk.ticks(2);
        QCOMPARE(copy.last(), *walk.history.end_of_tick(2));
        QCOMPARE(copy.snapshot(copy.last()), then);
        QCOMPARE(copy.types().size() + 1, walk.history.types().size());
    }

    void archetypesAndTheSystemsThatWereRemovedComeBackFromAFile() {
        const QTemporaryDir folder;
        const std::filesystem::path file = folder.filePath("walk.oecsrec").toStdString();
        Walk walk;
        walk.world.register_component<Health, Position>();
        walk.ticks(1);
        walk.systems.remove("bleed");
        walk.ticks(1);
        save_recording(walk.history, file);
        const auto opened = open_recording(file);
        const History& history = opened.history;
        QCOMPARE(history.snapshot(history.last()), save_to_bytes(walk.world));
        HistoryCursor cursor{history, history.first()};
        while (cursor.advance()) {
        }
        const World& shown = cursor.world();
        COMPARE_TEXT(support::names_of(shown, shown.archetype(shown.type_id("Health"))), "Position Health");
    }

    void aLoadPartWayThroughATickKeepsThePreviousTickInAFile() {
        const QTemporaryDir folder;
        const std::filesystem::path file = folder.filePath("walk.oecsrec").toStdString();
        Walk walk;
        walk.systems.set_reads_previous_tick(true);
        walk.systems.add("look", [](ReadOnlyLookup<Position>) {});
        walk.systems.step_logical();
        const std::string part_way = save_to_bytes(walk.world);
        walk.ticks(2);
        load_from_bytes(walk.world, part_way);
        save_recording(walk.history, file);
        const auto opened = open_recording(file);
        QCOMPARE(opened.history.snapshot(opened.history.last()), part_way);
        HistoryCursor cursor{opened.history, opened.history.first()};
        while (cursor.advance()) {
        }
        COMPARE_TEXT(walk.state(cursor.world()), "1/100");
    }

    void aNanInAMapIsFoundUnderItsKey() {
        Walk walk;
        walk.systems.add("price", [&](World& w) { w.set(walk.hero, Stall{{{"fig", 1}, {"tea", std::nanf("")}}}); });
        walk.ticks(2);
        COMPARE_TEXT(walk.findings.take(), "price made Stall.prices[\"tea\"] of Entity(2:v1) NaN");
    }

    void aValueThatCannotBeRecordedIsReportedAndTheRestGoesOn() {
        Walk walk;
        Box box;
        for (int i = 0; i < 40; ++i) {
            box = Box{std::vector<Box>(1, box)};
        }
        walk.world.add(walk.hero, Box{});
        walk.systems.add("pack", [&](World& w) { w.get<Box>(walk.hero) = box; });
        walk.ticks(1);
        COMPARE_TEXT(
            walk.findings.take(),
            "a change to market::Box was not recorded: field boxes: the value is nested deeper than the limit of 64");
        COMPARE_TEXT(walk.state(HistoryCursor{walk.history, walk.history.last()}.world()), "1/99");
    }

    void aWorldHasOneRecorderWhichIsSetUpOutsideSteps() {
        Walk walk;
        COMPARE_ERROR(Recorder{walk.world}, "this world is already being recorded");
        walk.systems.add("meddle", [&] { walk.recorder.leave_out({"Health"}); });
        COMPARE_ERROR(walk.ticks(1), "leave_out: this cannot be done inside a step");
        QVERIFY(walk.recorder.left_out().empty());
    }

    void aDiffFindsEachChangedElementOfLongLists() {
        Shelves shelves{std::vector<std::uint16_t>(20'000), {300, "jar"}, {300, Stall{{{"fig", 1}}}}};
        World a;
        spawn(a, shelves);
        shelves.counts[0] = shelves.counts[8191] = shelves.counts[8192] = 256;
        shelves.counts.pop_back();
        shelves.labels[299] = "pot";
        shelves.labels.emplace_back("tin");
        shelves.stalls[7].prices["fig"] = 2;
        World b;
        spawn(b, shelves);
        COMPARE_TEXT(differences(a, b),
                     "2:v1 Shelves.counts[0]: 0 -> 256; 2:v1 Shelves.counts[8191]: 0 -> 256; "
                     "2:v1 Shelves.counts[8192]: 0 -> 256; 2:v1 Shelves.counts[19999]: 0 -> (none); "
                     "2:v1 Shelves.labels[299]: \"jar\" -> \"pot\"; 2:v1 Shelves.labels[300]: (none) -> \"tin\"; "
                     "2:v1 Shelves.stalls[7].prices[\"fig\"]: 1 -> 2");

        Trace visited;
        visit_differences(a, b, [&](const Difference& difference) {
            visited.add(difference.field);
            return difference.field == "counts[0]";
        });
        COMPARE_TEXT(visited.take(), "counts[0]; counts[8191]");
    }

    void aDiffPairsEntriesByKeyAndSeesDeadIdsAndTheStateOfSystems() {
        World a;
        World b;
        spawn(a, Stall{{{"fig", 1}, {"oil", 2}, {"tea", 3}}});
        spawn(b, Stall{{{"oil", 2}, {"rye", 5}, {"tea", 4}}});
        b.destroy(b.create());
        SystemGroup systems_a{a};
        SystemGroup systems_b{b};
        systems_a.add<Count>();
        systems_b.add<Count>().days = 6;
        COMPARE_TEXT(differences(a, b), "2:v1 Stall.prices[\"fig\"]: 1 -> (none); "
                                        "2:v1 Stall.prices[\"rye\"]: (none) -> 5; "
                                        "2:v1 Stall.prices[\"tea\"]: 3 -> 4; "
                                        "version of the dead id 3: 0 -> 1; system Count.days: 0 -> 6");
    }
};

QTEST_APPLESS_MAIN(HistoryTest)
#include "history_test.moc"
