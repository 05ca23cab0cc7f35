#include "../fixtures.hpp"

#include <models/shell/selection.hpp>

using namespace sample;

class SelectionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSelectionGoesBackAndForwardAndForgetsAnAbandonedFuture() {
        BagTree shown;
        Selection& selection = *shown.inspector.selection();
        spawn(shown.world, oecs::Name{"Bob"});
        QVERIFY(selection.select("3"));
        QCOMPARE(selection.label(), "Bob");
        selection.back();
        QCOMPARE(selection.entityText(), "2:v1");
        QVERIFY(!selection.canGoBack() && selection.canGoForward());
        QVERIFY(selection.select("singleton"));
        QVERIFY(!selection.canGoForward());
        QVERIFY(!selection.select("99"));
        QCOMPARE(selection.entityText(), "singleton");
    }
};

OECS_TEST_CLASS(SelectionTest);
#include "selection_test.moc"
