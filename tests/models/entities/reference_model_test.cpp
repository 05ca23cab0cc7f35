#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/entities/reference_model.hpp>
#include <models/shell/selection.hpp>

using namespace sample;
using oecs::Entity;

class ReferenceModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void referencesFollowTheSelectionAndItsSources() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity leader = spawn(world, oecs::Name{"Leader"});
        const Entity second = spawn(world, oecs::Name{"Second"}, Follows{.target = leader});
        world.add(leader, Follows{.target = leader});
        const Tested<ReferenceModel> references(&inspector);
        inspector.selection()->setEntity(leader);
        publish(inspector);
        QCOMPARE(references.table({"kind", "label"}), "Follows Leader; Follows Second");

        world.set(leader, Follows{.target = second});
        publish(inspector);
        QCOMPARE(references.table({"label"}), "Second");
        inspector.selection()->setEntity(second);
        inspector.deliverFrame();
        QCOMPARE(references.table({"label"}), "Leader");
        world.destroy(second);
        publish(inspector);
        QCOMPARE(references.count(), 0);
    }
};

OECS_TEST_CLASS(ReferenceModelTest);
#include "reference_model_test.moc"
