#include "../fixtures.hpp"

#include <models/shell/notices.hpp>
#include <models/shell/transport.hpp>

using namespace sample;

class TransportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSystemThatThrowsPausesTheWorldAndIsNamed() {
        Inspector inspector;
        open(inspector);
        inspector.session()->systems().add("faulty", [](oecs::World&, oecs::Tick) { throw oecs::Error("no floor"); });
        inspector.transport()->setRunning(true);
        QTRY_VERIFY(inspector.notices()->text().contains("no floor"));
        QVERIFY(inspector.notices()->text().contains("faulty"));
        QVERIFY(!inspector.transport()->isRunning());
        QCOMPARE(inspector.transport()->tick(), "1");
    }
};

OECS_TEST_CLASS(TransportTest);
#include "transport_test.moc"
