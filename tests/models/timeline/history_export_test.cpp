#include "../fixtures.hpp"

#include <models/shell/exclusive_work.hpp>
#include <models/timeline/history_export.hpp>

#include <oecs/history/recording_file.hpp>

#include <QTemporaryDir>

using namespace sample;

class HistoryExportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRangeIsExportedInBothForms() {
        RecordedWorld past;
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

    void bookmarksAndNamedBranchesTravelInARecording() {
        RecordedWorld past;
        const QTemporaryDir folder;
        HistoryExport exporter;
        exporter.setInspector(&past.inspector);
        past.run({"tick 9", "goto 4", "Hurt who=2", "tick 2"});
        past.travel.nameBranch(1, "unhurt");
        past.inspector.session()->set_bookmark(past.timeline().moment(), "hurt");
        exporter.write("start", "present", folder.filePath("all.oecsrec"), true);
        QVERIFY(finishes(exporter.job()));

        QVERIFY(past.inspector.document()->openNow({.source = folder.filePath("all.oecsrec")}));
        QCOMPARE(past.travel.branches().at(0).toMap()["name"], "unhurt");
        QCOMPARE(past.travel.branches().at(0).toMap()["span"], "from tick 4 to tick 9");
        const oecs::History& opened = past.timeline().history();
        QCOMPARE(opened.bookmarks(), (std::vector<oecs::Bookmark>{{opened.last(), "hurt"}}));
    }
};

OECS_TEST_CLASS(HistoryExportTest);
#include "history_export_test.moc"
