#include "../fixtures.hpp"

#include <models/shell/console.hpp>
#include <models/shell/transport.hpp>

using namespace sample;

class ConsoleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLongConsoleLineRunsBetweenFramesAndCanBeStopped() {
        Inspector inspector;
        open(inspector);
        Console console;
        console.setInspector(&inspector);
        QVERIFY(console.run("tick 2000000000"));
        QVERIFY(console.isBusy());
        QTRY_VERIFY(console.reply().endsWith("ticks to go"));
        console.cancel();
        inspector.deliverFrame();
        const QString stoppedAt = inspector.transport()->tick();
        QTest::qWait(30);
        QCOMPARE(inspector.transport()->tick(), stoppedAt);
        QVERIFY(stoppedAt != "0");
    }
};

OECS_TEST_CLASS(ConsoleTest);
#include "console_test.moc"
