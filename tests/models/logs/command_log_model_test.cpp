#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/logs/command_log_model.hpp>
#include <models/shell/notices.hpp>

using namespace sample;
using oecs::Entity;

class CommandLogModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCommandIsPendingAndThenDoneOrFailedEvenUnderAFilter() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity healthy = spawn(world, Health{});
        const Entity bare = spawn(world, oecs::Name{"Bare"});
        const Tested<CommandLogModel> log(&inspector);
        Tested<CommandLogModel> failures(&inspector);
        failures.setFilter("hurt FAILED");
        inspector.session()->send(oecs::ValueView::of(Hurt{healthy, 3}));
        inspector.session()->send(oecs::ValueView::of(Hurt{bare, 1}));
        inspector.deliverFrame();
        QCOMPARE(log.table({"status", "command"}), "pending Hurt who=2:v1 amount=3; pending Hurt who=3:v1 amount=1");
        QCOMPARE(failures.count(), 0);

        publish(inspector);
        QCOMPARE(log.table({"status"}), "done; failed");
        QTRY_COMPARE(failures.table({"command"}), "Hurt who=3:v1 amount=1");
        QCOMPARE(failures.get(0, "reason").toString(), "patch<Health>: Entity(3:v1) has no Health");
        const QString notice = inspector.notices()->text();
        QVERIFY2(notice.endsWith("failed: patch<Health>: Bare (3) has no Health"), qPrintable(notice));
    }

    void aFullLogDropsItsOldestLinesAndCountsThem() {
        Inspector inspector;
        const Entity victim = spawn(open(inspector), Health{});
        Tested<CommandLogModel> log(&inspector);
        Tested<CommandLogModel> filtered(&inspector);
        filtered.setFilter("amount=-");
        for (int i = 0; i < 100'005; ++i) {
            inspector.session()->send(oecs::ValueView::of(Hurt{victim, i % 50'000 == 0 ? -i - 1 : i % 2}));
            if (i % 30'000 == 0) {
                publish(inspector);
            }
        }
        publish(inspector);
        QCOMPARE(log.count(), 100'000);
        QCOMPARE(log.dropped(), 5);
        QTRY_COMPARE_WITH_TIMEOUT(filtered.table({"command"}),
                                  "Hurt who=2:v1 amount=-50001; Hurt who=2:v1 amount=-100001", 60'000);
        log.clear();
        QCOMPARE(log.count(), 0);
        QCOMPARE(log.dropped(), 0);
    }
};

OECS_TEST_CLASS(CommandLogModelTest);
#include "command_log_model_test.moc"
