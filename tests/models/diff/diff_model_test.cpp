#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/diff/diff_model.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/history/timeline.hpp>

#include <QTemporaryDir>

using namespace sample;

class DiffModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void diffComparesMomentsFilesAndRuns() {
        RecordedWorld past;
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
};

OECS_TEST_CLASS(DiffModelTest);
#include "diff_model_test.moc"
