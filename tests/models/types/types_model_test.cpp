#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/types/types_model.hpp>

#include <oecs/control/text_query.hpp>

#include <random>

using namespace sample;

class TypesModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void componentsAndCombinationsHaveCountsAndMemory() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        Tested<TypesModel> types(&inspector);
        spawn(world, Health{});
        spawn(world, Health{});
        spawn(world, Health{}, Position{}, Frozen{});
        spawn(world, Position{});
        spawn(world);
        publish(inspector);
        QVERIFY(types.table({"name", "entities", "memory"}).startsWith("Health 3 12 B; Position 2 16 B; Frozen 1 0 B"));
        types.setOrder(2);
        types.setCombined(true);
        QCOMPARE(types.table({"name", "entities", "memory"}),
                 "Frozen, Health, Position 1 12 B; Health 2 8 B; Position 1 8 B; No components 1 0 B");
        QCOMPARE(types.summary(), "28 B in all");
    }

    void eachCombinationCountsWhatItsQueryFinds() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        std::mt19937 random(1);
        std::map<std::vector<oecs::TypeId>, quint64> expected;
        for (int made = 0; made < 3000; ++made) {
            const oecs::Entity entity = world.create();
            for (const oecs::TypeId type : {world.type_id<Health>(), world.type_id<Position>(), world.type_id<Frozen>(),
                                            world.type_id<oecs::Prefab>()}) {
                if (random() % 3 == 0) {
                    world.add(entity, oecs::Value(world.schema().type(type)));
                }
            }
            ++expected[world.components(entity)];
        }
        Tested<TypesModel> types(&inspector);
        types.setCombined(true);
        QTRY_COMPARE(types.count(), static_cast<int>(expected.size()));
        for (int row = 0; row < types.count(); ++row) {
            const std::vector<oecs::Entity> found = oecs::TextQuery(world, types.queryAt(row).toStdString()).entities();
            QCOMPARE(found.size(), expected.at(world.components(found.at(0))));
            QCOMPARE(types.get(row, "entities").toULongLong(), found.size());
        }
    }
};

OECS_TEST_CLASS(TypesModelTest);
#include "types_model_test.moc"
