#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/values/command_form_model.hpp>

using namespace sample;
using oecs::Entity;

class CommandFormModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theFormEnqueuesWhatWasFilledIn() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity victim = spawn(world, Health{10});
        Tested<CommandFormModel> form(&inspector);
        form.setCommand("Hurt");
        QCOMPARE(form.table({"name", "value"}), "who null; amount 1");
        QCOMPARE(form.commit(0, "2"), "");
        QCOMPARE(form.commit(1, "4"), "");
        QVERIFY(!form.commit(1, "many").isEmpty());
        QVERIFY(form.enqueue());
        QCOMPARE(world.read<Health>(victim).value, 10);
        publish(inspector);
        QCOMPARE(world.read<Health>(victim).value, 6);
    }
};

OECS_TEST_CLASS(CommandFormModelTest);
#include "command_form_model_test.moc"
