#include "../fixtures.hpp"

#include <support/full_disk.hpp>

#include <models/shell/conversions.hpp>
#include <models/shell/notices.hpp>
#include <models/table/table_model.hpp>

#include <oecs/schema/type_builder.hpp>

#include <QDir>
#include <QTemporaryDir>

#include <random>

using namespace sample;
using oecs::Entity;
using oecs::Name;

class TableModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theTableSortsExactlyAndPutsAbsentValuesLast() {
        Searched<TableModel> table;
        spawn(table.world, Name{"none"});
        const Entity ann = spawn(table.world, Name{"ann"}, Position{2, 0});
        spawn(table.world, Name{"Bob"}, Position{-3, 0});
        spawn(table.world, Name{"Cy"}, Position{std::numeric_limits<float>::quiet_NaN(), 0});
        table.search.setQuery("(Position | !Position)");
        table.model.sortBy(2);
        QCOMPARE(table.cells(), "Bob -3 0; ann 2 0; Cy nan 0; none");
        table.model.sortBy(2);
        table.world.get<Position>(ann).x = -4;
        QCOMPARE(table.cells(), "Cy nan 0; Bob -3 0; ann -4 0; none");
        table.model.sortBy(1);
        QCOMPARE(table.cells(), "ann -4 0; Bob -3 0; Cy nan 0; none");
    }

    void withNoQueryTheFirstRowsHaveTheFirstColumns() {
        Searched<TableModel> table;
        spawn(table.world, Position{});
        spawn(table.world, Health{});
        table.world.add(Entity::singleton, Bag{});
        table.settle();
        QCOMPARE(table.model.headingsLike(""), (QStringList{"Position.x", "Position.y", "Health.value"}));
    }

    void aHiddenTableMakesNoColumnsAndAShownOneListsThoseInSight() {
        Searched<TableModel> table;
        table.model.setActive(false);
        auto wide = oecs::TypeBuilder::component("Wide");
        for (int field = 0; field < 1000; ++field) {
            wide.field("f" + std::to_string(field), oecs::type_of<int>());
        }
        table.world.register_type(*wide.build());
        table.search.setQuery("Wide");
        QCOMPARE(table.model.totalWidth(), 0);
        table.model.setSpanInSight(50'050, 500);
        table.model.setActive(true);
        QStringList shown;
        for (const QVariant& column : table.model.columns()) {
            shown << column.toMap()["heading"].toString() + '@' + column.toMap()["x"].toString();
        }
        QCOMPARE(shown.join(' '), "Id@0 Entity@64 Wide.f500@224 Wide.f501@274 Wide.f502@374 Wide.f503@474");
    }

    void aTagIsEditedAsTrueOrFalse() {
        Searched<TableModel> table;
        const Entity ann = spawn(table.world, Name{"ann"});
        table.search.setQuery("Name, (Frozen | !Frozen)");
        table.settle();
        QCOMPARE(table.model.setCell("2:v1", "Frozen", "true"), "");
        QVERIFY(table.world.has<Frozen>(ann));
        QVERIFY(!table.model.setCell("2:v1", "Frozen", "maybe").isEmpty());
        QCOMPARE(table.model.setCell("2:v1", "Frozen", "false"), "");
        QVERIFY(!table.world.has<Frozen>(ann));
    }

    void aLargeTableIsExportedInItsSortedOrder() {
        Searched<TableModel> table;
        std::mt19937 random(3);
        std::vector<std::pair<std::string, Entity>> rows;
        for (int i = 0; i < 7000; ++i) {
            const std::string name = "=a long start " + std::to_string(random() % 3000);
            rows.emplace_back(name, spawn(table.world, Name{name}));
        }
        std::sort(rows.begin(), rows.end());
        QString expected = "entity,Name.text\r\n";
        for (const auto& [name, entity] : rows) {
            expected += toQt(entity) + ",'" + toQt(name) + "\r\n";
        }
        table.settle();
        table.model.sortBy(2);
        const QTemporaryDir folder;
        table.model.exportTo(folder.filePath("absent/rows.csv"));
        QTRY_VERIFY(table.inspector.notices()->text().startsWith("Cannot export to " + folder.path()));
        QFile file(folder.filePath("rows.csv"));
        table.model.exportTo(file.fileName());
        QTRY_COMPARE(table.model.exported(), -1);
        QVERIFY(file.open(QIODevice::ReadOnly));
        QCOMPARE(file.readAll(), expected);
    }

    void anExportThatFindsTheDiskFullKeepsTheOldFile() {
        Searched<TableModel> table;
        spawn(table.world, Name{"longer than the room that is left"});
        table.search.setQuery("Name");
        table.settle();
        const QTemporaryDir folder;
        QFile file(folder.filePath("rows.csv"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("old") == 3);
        file.close();
        {
            const support::FullDisk full{30};
            table.model.exportTo(file.fileName());
            (void)QTest::qWaitFor([&] { return table.model.exported() == -1; });
        }
        QCOMPARE(table.inspector.notices()->text(), "Cannot export to " + file.fileName() + ": File too large");
        QVERIFY(file.open(QIODevice::ReadOnly));
        QCOMPARE(file.readAll(), "old");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"rows.csv"});
    }
};

OECS_TEST_CLASS(TableModelTest);
#include "table_model_test.moc"
