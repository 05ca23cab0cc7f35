#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/logs/problem_log_model.hpp>
#include <models/systems/observer_models.hpp>

using namespace sample;
using oecs::Entity;

class ObserverModelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aForgottenMarkNamesTheSystemAndField() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const oecs::Subscription watch =
            world.observe_component<Position>().named("minimap").subscribe([](const oecs::Change&) {});
        const Entity ann = spawn(world, oecs::Name{"Ann"}, Position{});
        publish(inspector);
        const Tested<ProblemLogModel> problems(&inspector);
        const Tested<SubscriptionsModel> subscriptions(&inspector);
        const Tested<PendingChangesModel> pending(&inspector);
        tick(inspector, 2);
        QCOMPARE(problems.table({"tick", "kind", "source", "label"}), "1 unmarked drift Ann");
        QVERIFY(problems.get(0, "message").toString().contains("Position.x"));
        QCOMPARE(problems.total(), 1);

        world.mark_modified<Position>(ann);
        inspector.deliverFrame();
        QCOMPARE(pending.table({"sign", "subject", "label"}), "~ Position Ann");
        QCOMPARE(subscriptions.table({"name", "deliveries"}), "minimap 1");
        publish(inspector);
        QCOMPARE(pending.count(), 0);
        QCOMPARE(subscriptions.table({"name", "deliveries"}), "minimap 2");
    }
};

OECS_TEST_CLASS(ObserverModelsTest);
#include "observer_models_test.moc"
