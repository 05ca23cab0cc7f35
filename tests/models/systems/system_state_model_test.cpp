#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/systems/system_state_model.hpp>

using namespace sample;

namespace {

struct Counter {
    int runs = 0;
    void run(oecs::World&) { ++runs; }
};
OECS_SYSTEM(Counter, runs);

} // namespace

class SystemStateModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theStateOfASystemIsShownAndEdited() {
        Inspector inspector;
        open(inspector);
        inspector.session()->systems().add<Counter>();
        Tested<SystemStateModel> state(&inspector);
        state.setSystem("Counter");
        QCOMPARE(state.commit(0, "7"), "");
        inspector.session()->tick();
        inspector.deliverFrame();
        QCOMPARE(state.table({"name", "value"}), "runs 8");
        state.setSystem("drift");
        QCOMPARE(state.count(), 0);
    }
};

OECS_TEST_CLASS(SystemStateModelTest);
#include "system_state_model_test.moc"
