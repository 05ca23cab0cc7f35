#include "../fixtures.hpp"

#include <models/shell/row_model.hpp>
#include <models/shell/selection.hpp>

#include <QSignalSpy>

using namespace sample;

class RowViewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFarRowIsRevealedAfterAResetWithoutReadingThoseBeforeIt() {
        Crowd ui(5000);
        ui.inspector.selection()->select("4900");
        ui.fill("query", "Health.value < 5");
        const qint64 before = ui.modelOf("entityList").rowsFormatted();
        ui.pressEach("Ctrl+A Del");
        QTRY_VERIFY(ui.find("entity:4900:v1"));
        const qint64 formatted = ui.modelOf("entityList").rowsFormatted() - before;
        QVERIFY2(formatted < 500, qPrintable(QString::number(formatted)));
    }

    void aScrolledListShowsAnotherWorldFromItsTop() {
        Crowd ui(5000);
        ui.inspector.selection()->select("4900");
        QTRY_VERIFY(ui.find("entity:4900:v1"));
        auto other = std::make_unique<oecs::Session>();
        for (int made = 0; made < 6000; ++made) {
            spawn(other->world(), oecs::Name{"other"});
        }
        const qint64 before = ui.modelOf("entityList").rowsFormatted();
        ui.inspector.setSession(std::move(other));
        QTRY_VERIFY(ui.find("entity:2:v1"));
        QCOMPARE(ui.text("entity:2:v1"), "other");
        QVERIFY(!ui.find("entity:4900:v1"));
        QVERIFY(ui.modelOf("entityList").rowsFormatted() - before < 500);
    }

    void aFrameInWhichNoRowComesOrGoesDoesNotSignalTheCount() {
        Crowd ui(3);
        const QSignalSpy counts(&ui.modelOf("entityList"), &RowModel::countChanged);
        ui.press("F10");
        QCOMPARE(counts.size(), 0);
        ui.press("Ctrl+N");
        QCOMPARE(counts.size(), 1);
    }
};

OECS_TEST_CLASS(RowViewTest);
#include "row_view_test.moc"
