#include "../fixtures.hpp"

#include <models/shell/notices.hpp>
#include <models/shell/transport.hpp>

#include <oecs/control/amounts.hpp>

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

    void dtIsThatOfTheRunThatIsOpenedUntilAnotherIsTyped() {
        Inspector inspector;
        auto recorded = std::make_unique<oecs::Session>();
        recorded->tick(0.25F);
        inspector.setSession(std::move(recorded));
        QCOMPARE(oecs::parse_delta_time(inspector.transport()->deltaTime().toStdString()), 0.25F);
        QCOMPARE(inspector.transport()->setDeltaTime("1/60"), "");
        QCOMPARE(inspector.transport()->deltaTime(), "1/60");
        QVERIFY(inspector.transport()->setDeltaTime("1/0").contains("above 0"));
    }
};

OECS_TEST_CLASS(TransportTest);
#include "transport_test.moc"
