#include <support/full_disk.hpp>
#include <support/sample_world.hpp>
#include <support/tested_model.hpp>

#include <models/entities/entity_list_model.hpp>
#include <models/entities/match_model.hpp>
#include <models/graph/graph_model.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/presentation.hpp>
#include <models/shell/selection.hpp>
#include <models/table/table_model.hpp>

#include <oecs/schema/value_text.hpp>

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <random>

using namespace sample;
using oecs::Entity;
using oecs::Name;

struct Fears {
    Entity source{};
    Entity target{};
};
OECS_RELATIONSHIP(Fears);

namespace {

/// A world and one model of it under a Search.
template <class Model> struct Bench {
    Bench() {
        search.setInspector(&inspector);
        model.setProperty("search", QVariant::fromValue(&search));
    }

    void settle() {
        publish(inspector);
        while (model.property("busy").toBool()) {
            inspector.deliverFrame();
        }
    }
    QString shown(const QStringList& roles = {"label"}) {
        settle();
        return model.table(roles);
    }
    void groupBy(const QString& name) { model.setGrouping(static_cast<int>(model.groupings().indexOf(name))); }
    QString cells() {
        settle();
        QStringList rows;
        for (int row = 0; row < model.count(); ++row) {
            rows << model.get(row, "cells").toStringList().mid(1).join(' ').trimmed();
        }
        return rows.join("; ");
    }
    QString selected() const {
        QStringList labels;
        for (const Entity entity : inspector.selection()->entities()) {
            labels << inspector.label(entity);
        }
        return labels.join(' ') + " > " + inspector.selection()->label();
    }

    Inspector inspector;
    oecs::World& world = open(inspector);
    Search search;
    Tested<Model> model{&inspector};
};

QString linksOf(const GraphModel& graph) {
    const auto label = [&](const QVariant& node) { return graph.nodes()[node.toInt()].toMap()["label"].toString(); };
    QStringList links;
    for (const QVariant& item : graph.edges()) {
        const QVariantMap edge = item.toMap();
        links << label(edge["from"]) + ' ' + edge["kind"].toString() + ' ' + label(edge["to"]) +
                     (edge["cycle"].toBool() ? " cycle" : "");
    }
    links.sort();
    return links.join("; ");
}

} // namespace

class FindingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void resultsFollowWritesThatNobodyMarked() {
        Bench<EntityListModel> list;
        spawn(list.world, Name{"Ann"}, Position{1, 0});
        spawn(list.world, Name{"Bob"}, Position{0, 0});
        list.search.setQuery("Position.x == 1");
        QCOMPARE(list.shown(), "Ann");
        QCOMPARE(list.model.summary(), "1 of 2 entities");
        list.inspector.session()->tick();
        QCOMPARE(list.shown(), "Bob");
    }

    void oddNamesAreShownLiterallyAndFound() {
        Bench<EntityListModel> list;
        const QStringList names{"a b",
                                "v1.2",
                                "#7",
                                "{k}",
                                "say \"hi\"",
                                "c:\\d",
                                "<b>",
                                "🙂",
                                QString(255, 'x') + 'y',
                                QString(256, 'z') + 'w'};
        for (const QString& name : names) {
            spawn(list.world, Name{name.toStdString()});
        }
        for (const QString& name : names) {
            list.search.setQuery(name);
            QCOMPARE(list.shown(), name);
            list.search.setQuery(toQt(oecs::quote(name.toStdString())));
            QCOMPARE(list.shown(), name);
        }
    }

    void clicksSelectOneSeveralOrARange() {
        Bench<EntityListModel> list;
        for (const char* name : {"A", "B", "C", "D"}) {
            spawn(list.world, Name{name});
        }
        list.settle();
        list.model.selectRow(4);
        list.model.selectRow(2, Qt::ShiftModifier);
        QCOMPARE(list.selected(), "B C D > B");
        list.model.selectRow(3, Qt::ControlModifier);
        QCOMPARE(list.selected(), "B D > B");
        list.model.selectRow(0, Qt::ShiftModifier);
        QCOMPARE(list.selected(), "A B C > A");
        list.inspector.selection()->back();
        QCOMPARE(list.selected(), "B > B");
        list.model.selectAll();
        QCOMPARE(list.selected(), "A B C D > B");
    }

    void aTreeEndsAtCyclesAndKeepsItsOpenRows() {
        Bench<EntityListModel> list;
        const Entity self = spawn(list.world, Name{"Self"});
        const Entity ann = spawn(list.world, Name{"Ann"});
        const Entity bob = spawn(list.world, Name{"Bob"}, Follows{.target = ann});
        list.world.add(self, Follows{.target = self});
        list.world.add(ann, Follows{.target = bob});
        spawn(list.world, Name{"Mould"}, oecs::Prefab{});
        list.groupBy("By Follows");
        const QStringList roles{"depth", "label", "members", "badge"};
        QCOMPARE(list.shown(roles), "0 Singletons 0; 0 Self 0 CYCLE; 0 Ann 1 CYCLE; 0 Mould 0 PREFAB");
        list.model.setOpen(2, true);
        list.world.destroy(self);
        spawn(list.world, Name{"Cy"}, Follows{.target = ann});
        QCOMPARE(list.shown(roles), "0 Singletons 0; 0 Ann 2 CYCLE; 1 Cy 0; 1 Bob 0 CYCLE; 0 Mould 0 PREFAB");
        list.search.setQuery("cy");
        QCOMPARE(list.shown({"label", "matching"}), "Ann false; Cy true; Bob false");
    }

    void anOpenTreeListsEachEntityOnceBelowItsTarget() {
        Bench<EntityListModel> list;
        std::mt19937 random(11);
        const std::vector<Entity> all = list.world.clone(spawn(list.world, Health{}), 59);
        list.groupBy("By Follows");
        list.search.setQuery("Health");
        for (int round = 0; round < 40; ++round) {
            for (int link = 0; link < 5; ++link) {
                list.world.set(all[random() % all.size()], Follows{.target = all[random() % all.size()]});
            }
            QStringList entities = list.shown({"entity"}).split("; ");
            QStringList path;
            for (int row = 0; row < list.model.count(); ++row) {
                const Entity target =
                    targetOf(list.world, toEntity(list.world, entities[row]), list.world.type_id<Follows>());
                path.resize(list.model.get(row, "depth").toInt());
                QVERIFY(path.isEmpty() ? !target || list.model.get(row, "badge") == "CYCLE"
                                       : path.last() == toQt(target));
                path << entities[row];
            }
            QCOMPARE(entities.removeDuplicates(), 0);
            QCOMPARE(entities.size(), 60);
        }
    }

    void theLastOfAHundredThousandChildrenCanBeReachedAndFound() {
        Bench<EntityListModel> list;
        const Entity parent = spawn(list.world, Name{"Parent"});
        list.world.clone(spawn(list.world, Follows{.target = parent}), 99'998);
        const Entity last = spawn(list.world, Name{"Last"}, Follows{.target = parent});
        list.groupBy("By Follows");
        QCOMPARE(list.shown({"label", "members"}), "Singletons 0; Parent 100000");
        list.inspector.selection()->setEntity(last);
        list.settle();
        QCOMPARE(list.model.selectedRow(), 100'001);
        QVERIFY(list.model.rowsFormatted() < 1000);
        list.search.setQuery("last");
        QCOMPARE(list.shown(), "Parent; Last");
    }

    void groupsOfComponentsAreCountedAndLive() {
        Bench<EntityListModel> list;
        const Entity first = spawn(list.world, Health{1});
        spawn(list.world, Health{2});
        list.world.create();
        list.groupBy("By components");
        QCOMPARE(list.shown({"label", "members"}), "Singletons 0; No components 1; Health 2");
        list.model.setOpen(2, true);
        list.world.add<Frozen>(first);
        QCOMPARE(list.shown(), "Singletons; No components; Frozen, Health; Health; Health 2");
    }

    void theTableSortsExactlyAndPutsAbsentValuesLast() {
        Bench<TableModel> table;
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

    void aLargeTableIsExportedInItsSortedOrder() {
        Bench<TableModel> table;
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
        Bench<TableModel> table;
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

    void matchesExplainsTypedSavedAndSystemQueries() {
        Bench<MatchModel> matches;
        oecs::World& world = matches.world;
        matches.inspector.session()->systems().add("heal", world.query().with<Health>().without<Frozen>().build(),
                                                   [](oecs::World&) {});
        matches.inspector.selection()->setEntity(spawn(world, Health{3}, Frozen{}));
        matches.search.setQuery("Frozen");
        matches.search.toggleSaved();
        matches.search.setQuery("Health.value > 5");
        QCOMPARE(matches.shown({"term", "holds", "reason"}),
                 "Health.value > 5 false typed; Health.value > 5 false Health.value is 3; "
                 "Frozen true saved; Frozen true has Frozen; "
                 "heal false system; Health true has Health; !Frozen false has Frozen");
    }

    void theGraphMarksCyclesAndCountsLargeFans() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity ann = spawn(world, Name{"Ann"});
        const Entity bob = spawn(world, Name{"Bob"}, Follows{.target = ann});
        world.add(ann, Fears{.target = bob});
        world.add(ann, Follows{.target = ann});
        world.clone(spawn(world, Fears{.target = bob}), 1999);
        GraphModel graph;
        graph.setInspector(&inspector);
        inspector.selection()->setEntity(ann);
        publish(inspector);
        QCOMPARE(linksOf(graph),
                 "2,000 more Fears Bob; Ann Fears Bob cycle; Ann Follows Ann cycle; Bob Follows Ann cycle");
        QCOMPARE(graph.nodes().last().toMap()["query"], "Fears -> 3:v1");

        world.remove<Fears>(ann);
        world.set(ann, Follows{.target = bob});
        publish(inspector);
        QCOMPARE(linksOf(graph), "2,000 entities Fears Bob; Ann Follows Bob cycle; Bob Follows Ann cycle");
        QList<QRectF> taken;
        for (const QVariant& node : graph.nodes()) {
            const QRectF box = node.toMap()["box"].toRectF();
            QVERIFY(std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); }));
            taken << box;
        }
    }
};

QTEST_GUILESS_MAIN(FindingTest)
#include "finding_test.moc"
