#include <support/sample_world.hpp>
#include <support/tested_model.hpp>

#include <models/breakpoints/breakpoint_model.hpp>
#include <models/diff/diff_model.hpp>
#include <models/shell/long_work.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>
#include <models/timeline/activity.hpp>
#include <models/timeline/history_export.hpp>
#include <models/timeline/history_settings.hpp>
#include <models/timeline/time_travel.hpp>
#include <models/timeline/write_history_model.hpp>
#include <models/values/last_writers.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/timeline.hpp>

#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>

#include <random>

using namespace sample;

namespace {

/// A recorded world in which Ann, who is selected, drifts.
struct Past {
    Past() : ann(spawn(world, oecs::Name{"Ann"}, Position{}, Health{})) {
        publish(inspector);
        inspector.selection()->setEntity(ann);
    }

    void run(std::initializer_list<std::string_view> lines) {
        for (const std::string_view line : lines) {
            oecs::Console{*inspector.session()}.run(line);
        }
        inspector.deliverFrame();
    }

    const oecs::Timeline& timeline() const { return inspector.session()->timeline(); }
    int health() const { return world.read<Health>(ann).value; }

    Inspector inspector;
    oecs::World& world = open(inspector);
    TimeTravel& travel = *inspector.transport()->travel();
    oecs::Entity ann;
};

bool finishes(const BackgroundJob* job) {
    return QTest::qWaitFor([&] { return !job->isBusy(); }, 60'000);
}

} // namespace

class PastTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void activityIsTheSumOfItsStepsThroughBranchesAndDrops() {
        Past past;
        past.inspector.session()->set_history_limit(400'000);
        std::mt19937 random(5);
        ActivityIndex index;
        HistoryBookmark bookmark;
        const auto anyMoment = [&] {
            const oecs::History& history = past.timeline().history();
            return history.first() + random() % (history.last() - history.first() + 1);
        };
        for (int round = 0; round < 60; ++round) {
            if (round % 4 == 3) {
                past.travel.goTo(static_cast<double>(anyMoment()));
            }
            past.run({round % 2 == 0 ? "Hurt who=2" : "Hurt who=null", "tick 40", "create"});
            const oecs::History& history = past.timeline().history();
            index.forgetFrom(bookmark.advance(past.timeline()));
            index.catchUp(history);
            const auto [from, to] = std::minmax({anyMoment(), anyMoment()});
            QVERIFY2(index.between(history, from, to) == ActivityIndex().between(history, from, to),
                     qPrintable(QString("round %1").arg(round)));
        }
        QVERIFY(past.timeline().history().first() > 0);
    }

    void activityCostsWhatIsNewAndNotTheHistorysLength() {
        Past past;
        past.run({"Hurt who=2", "Hurt who=null", "set 2 Health.value=3", "tick 5000"});
        const oecs::History& history = past.timeline().history();
        ActivityIndex index;
        index.catchUp(history);
        const std::uint64_t before = index.reads();
        past.run({"tick"});
        index.catchUp(history);
        // Sending a command by hand is an edit too.
        QVERIFY((index.between(history, 0, history.last()) == Activity{5001 + 4 + 2, 2, 3, 1}));
        QVERIFY(index.reads() - before < 100);
    }

    void historyListsEachFieldsWritesWithTheirCauses() {
        Past past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        past.run({"tick", "Hurt who=2 amount=3", "tick", "set 2 Position.y=5"});
        writes.setPath("Health.value");
        QCOMPARE(writes.table({"sign", "subject", "values", "cause"}),
                 "~ Health.value 10 → 7 tick 2 · Hurt · console; + Health {value: 10} tick 0 · outside");
        QCOMPARE(writes.get(0, "story"),
                 "Written in tick 2 by the command Hurt who=2:v1 amount=3, enqueued by hand, in the console");
        writes.setPath("Position.x");
        QCOMPARE(writes.table({"values", "unmarked"}), "1 → 2 true; 0 → 1 true; {x: 0, y: 0} false");
    }

    void aDeadEntityKeepsItsHistoryAndItsHeirHasItsOwn() {
        Past past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        past.run({"destroy 2", "create", "add 2 Health value=1"});
        QCOMPARE(writes.table({"values"}).count("destroyed"), 1);
        QVERIFY(!writes.table({"values"}).contains("{value: 1}"));
        past.inspector.selection()->select("2");
        past.inspector.deliverFrame();
        QCOMPARE(writes.table({"sign", "subject"}), "+ Health; + entity");
    }

    void historyAndLastWritersFollowTheMomentAndTheBranch() {
        Past past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        LastWriters& writers = *past.travel.writers();
        past.run({"tick 2", "set 2 Position.y=5", "tick"});
        writes.setPath("Position.x");
        QCOMPARE(writers.of("Position.x"), "tick 3 · drift");
        QCOMPARE(writers.of("Position.y"), "tick 2 · inspector");

        past.run({"goto 1"});
        QCOMPARE(writes.table({"future"}), "true; true; false; false");
        QCOMPARE(writers.of("Position"), "tick 1 · drift");
        QCOMPARE(writers.of("Position.y"), "tick 0 · outside");

        past.run({"set 2 Position.x=50", "tick"});
        QCOMPARE(writes.table({"values"}), "50 → 51; 1 → 50; 0 → 1; {x: 0, y: 0}");
        QCOMPARE(writers.of("Position.y"), "tick 0 · outside");
        QCOMPARE(past.inspector.notices()->text(),
                 "A new branch starts at tick 1. The run that you left is kept as branch 1.");
    }

    void aLongHistoryIsListedInParts() {
        Past past;
        past.run({"tick 2500"});
        Tested<WriteHistoryModel> writes(&past.inspector);
        writes.setPath("Position");
        QCOMPARE(writes.count(), 2000);
        QVERIFY(writes.hasOlder());
        writes.listOlder();
        QCOMPARE(writes.count(), 2501);
        QVERIFY(!writes.hasOlder());
    }

    void scrubbingSeeksOnceAFrameAndEndsAtTheLastMoment() {
        Past past;
        past.run({"tick 50"});
        const QSignalSpy moves(&past.travel, &TimeTravel::changed);
        for (int moment = 10; moment <= 100; ++moment) {
            past.travel.scrubTo(moment);
        }
        QTRY_COMPARE(past.timeline().moment(), 100U);
        QCOMPARE(moves.size(), 2);
    }

    void aPastCommandIsChangedOrSkippedAndTheRestReplayed() {
        Past past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        past.run({"Hurt who=2 amount=3", "tick", "Hurt who=2", "tick"});
        writes.setPath("Health");
        const double step = writes.get(1, "command").toDouble();
        QCOMPARE(past.travel.commandAt(step)["line"], "Hurt who=2:v1 amount=3");
        QVERIFY(past.travel.amend(step, "Hurt amont=5").contains("amount"));
        QCOMPARE(past.travel.amend(step, "Hurt who=2 amount=5"), "");
        QTRY_COMPARE(past.health(), 4);
        past.inspector.deliverFrame();
        QCOMPARE(past.travel.amend(writes.get(0, "command").toDouble(), ""), "");
        QTRY_COMPARE(past.health(), 5);
        past.travel.switchTo(1);
        QCOMPARE(past.health(), 6);
    }

    void playStopsAtABreakpointAndSearchFindsTheOneBefore() {
        Past past;
        Tested<BreakpointModel> breakpoints(&past.inspector);
        past.inspector.selection()->select("");
        QVERIFY(breakpoints.add(0, "Positon.x > 2").contains("Position"));
        QCOMPARE(breakpoints.add(0, "Position.x > 2"), "");
        past.inspector.transport()->setRunning(true);
        QTRY_VERIFY(!past.inspector.transport()->isRunning());
        QCOMPARE(past.world.read<Position>(past.ann).x, 3.0F);
        QCOMPARE(past.inspector.selection()->entity(), past.ann);
        QVERIFY(past.inspector.notices()->text().contains("drift"));
        QCOMPARE(breakpoints.table({"hits"}), "1 hit");

        past.run({"tick 20"});
        breakpoints.searchBack(0);
        QVERIFY(finishes(breakpoints.job()));
        QVERIFY(past.timeline().in_past());
        QCOMPARE(past.world.read<Position>(past.ann).x, 3.0F);
        breakpoints.searchBack(0);
        QVERIFY(finishes(breakpoints.job()));
        QVERIFY(past.inspector.notices()->text().contains("did not happen"));

        breakpoints.setOn(0, false);
        past.inspector.deliverFrame();
        QCOMPARE(breakpoints.table({"on"}), "false");
        breakpoints.remove(0);
        QCOMPARE(breakpoints.count(), 0);
    }

    void aCancelledSearchGoesNowhere() {
        Past past;
        Tested<BreakpointModel> breakpoints(&past.inspector);
        past.run({"tick 20"});
        QCOMPARE(breakpoints.addForField("Position.x"), "");
        breakpoints.searchBack(0);
        breakpoints.job()->cancel();
        QTest::qWait(100);
        QVERIFY(!past.timeline().in_past());
    }

    void diffComparesMomentsFilesAndRuns() {
        Past past;
        Tested<DiffModel> diff(&past.inspector);
        const QTemporaryDir folder;
        const auto compared = [&](const QString& a, const QString& b) {
            diff.compare(a, b);
            return finishes(diff.job()) ? diff.error() + diff.table({"label", "subject", "a", "b"}) : "timed out";
        };
        past.run({"tick 2"});
        oecs::save(past.world, folder.filePath("two.oecs").toStdString());
        past.run({"tick 3"});
        oecs::save_recording(past.timeline().history(), folder.filePath("run.oecsrec").toStdString());
        QCOMPARE(compared("2", "present"), "Ann Position.x 2 5; tick 2 5");
        QCOMPARE(compared(folder.filePath("two.oecs"), "tick 3"), "Ann Position.x 2 3; tick 2 3");
        QCOMPARE(compared(folder.filePath("run.oecsrec"), "this run"), "");
        QCOMPARE(diff.summary(), "The two runs agree");
        QCOMPARE(compared("9", "shown"), "tick 9 is not in the history, which holds ticks 0 to 5");
        QCOMPARE(compared("branch 1", "shown"), "there is no branch 1");

        past.run({"goto 2", "Hurt who=2", "tick 3"});
        QCOMPARE(compared("branch 1", "this run"), "Ann Health.value 10 9");
        const QVariantMap first = diff.divergence();
        QCOMPARE(first["tick"].toString() + first["writer"].toString() + first["label"].toString(), "3HurtAnn");
        QVERIFY(first["inputs"].toString().startsWith("The inputs differed"));

        const oecs::History& history = past.timeline().history();
        const QString tail = folder.filePath("tail.oecsrec");
        oecs::save_recording(history, tail.toStdString(), history.end_of_tick(3).value_or(0), history.last());
        QCOMPARE(compared(tail, "this run"), "");
        QCOMPARE(diff.summary(), "Not everything could be compared");
        QCOMPARE(diff.caveats(), "Not compared: the ticks up to 3, as A starts after tick 3 and B after tick 0");
        past.run({"tick"});
        QCOMPARE(compared(tail, "this run"), "");
        QCOMPARE(diff.divergence()["change"], "last tick: 5 in A, 6 in B");
        QCOMPARE(diff.summary(), "The two worlds are alike at that point");
    }

    void aRangeIsExportedInBothForms() {
        Past past;
        const QTemporaryDir folder;
        HistoryExport exporter;
        exporter.setProperty("inspector", QVariant::fromValue(&past.inspector));
        past.run({"tick 2", "Hurt who=2", "tick 3"});
        QCOMPARE(exporter.check("4", "2"), "the range ends before it starts");

        exporter.write("2", "4", folder.filePath("part.oecsrec"), true);
        QVERIFY(finishes(exporter.job()));
        const oecs::History part = oecs::open_recording(folder.filePath("part.oecsrec").toStdString()).history;
        QCOMPARE(part.tick_at(part.first()), 2U);
        QCOMPARE(part.tick_at(part.last()), 4U);

        exporter.write("2", "4", folder.filePath("part.oecs"), false);
        QTRY_VERIFY(!past.inspector.work()->isBusy());
        QCOMPARE(oecs::read_snapshot_header(folder.filePath("part.oecs").toStdString()).tick, 2U);
        QFile lines(folder.filePath("part.oecs.txt"));
        QVERIFY(lines.open(QIODevice::ReadOnly));
        QVERIFY(lines.readAll().contains("Hurt who=2:v1 amount=1\ntick 2\n"));
    }

    void settingsBoundTheHistoryAndLeaveTypesOut() {
        Past past;
        HistorySettings settings;
        settings.setProperty("inspector", QVariant::fromValue(&past.inspector));
        settings.reload();
        QVERIFY(settings.setLimit("0").contains("from 1"));
        QCOMPARE(settings.setLimit("3"), "");
        settings.setRecorded("Position", false);
        QCOMPARE(settings.property("leftOut").toStringList(), QStringList{"Position"});
        past.run({"tick 3"});
        QCOMPARE(past.travel.writers()->of("Position.x"), "tick 0 · outside");

        open(past.inspector);
        QCOMPARE(past.timeline().max_bytes(), size_t{3} << 20U);
    }
};

QTEST_MAIN(PastTest)
#include "past_test.moc"
