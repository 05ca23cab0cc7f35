#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/entities/entity_list_model.hpp>
#include <models/shell/conversions.hpp>
#include <models/shell/selection.hpp>

#include <oecs/schema/value_text.hpp>

#include <QSignalSpy>

#include <random>

using namespace sample;
using oecs::Entity;
using oecs::Name;

struct EntryOf {
    Entity source{};
    Entity target{};
};
OECS_RELATIONSHIP(EntryOf, OECS_OPTIONS(.ordered = true));

class EntityListModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void resultsFollowWritesThatNobodyMarked() {
        Searched<EntityListModel> list;
        spawn(list.world, Name{"Ann"}, Position{1, 0});
        spawn(list.world, Name{"Bob"}, Position{0, 0});
        list.search.setQuery("Position.x == 1");
        QCOMPARE(list.shown(), "Ann");
        QCOMPARE(list.model.summary(), "1 of 2 entities");
        list.inspector.session()->tick();
        QCOMPARE(list.shown(), "Bob");
    }

    void theTreeOfAnOrderedRelationshipFollowsTheGamesOrder() {
        Searched<EntityListModel> list;
        const Entity quit = spawn(list.world, Name{"Quit"}, Health{});
        const Entity menu = spawn(list.world, Name{"Menu"});
        const Entity play = spawn(list.world, Name{"Play"}, Health{}, EntryOf{.target = menu});
        spawn(list.world, Name{"Hidden"}, EntryOf{.target = menu});
        list.world.add(quit, EntryOf{.target = menu});
        list.search.setQuery("Health");
        list.settle();
        list.groupBy("By EntryOf");
        QCOMPARE(list.shown({"depth", "label"}), "0 Menu; 1 Play; 1 Quit");
        list.world.move_before<EntryOf>(menu, quit, play);
        QCOMPARE(list.shown({"depth", "label"}), "0 Menu; 1 Quit; 1 Play");
    }

    void oddNamesAreShownLiterallyAndFound() {
        Searched<EntityListModel> list;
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
        Searched<EntityListModel> list;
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
        Searched<EntityListModel> list;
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
        Searched<EntityListModel> list;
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
        Searched<EntityListModel> list;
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
        Searched<EntityListModel> list;
        const Entity first = spawn(list.world, Health{1});
        spawn(list.world, Health{2});
        list.world.create();
        list.groupBy("By components");
        QCOMPARE(list.shown({"label", "members"}), "Singletons 0; No components 1; Health 2");
        list.model.setOpen(2, true);
        list.world.add<Frozen>(first);
        QCOMPARE(list.shown(), "Singletons; No components; Frozen, Health; Health; Health 2");
    }

    void theEntityListShowsTheSingletonsThenEveryEntityByLabel() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity first = spawn(world, oecs::Name{"<b>Ann</b>"});
        spawn(world, oecs::Name{"Bob"});
        const Tested<EntityListModel> list(&inspector);
        QCOMPARE(list.table({"entity", "label"}), "singleton Singletons; 2:v1 <b>Ann</b>; 3:v1 Bob");

        world.destroy(first);
        spawn(world, oecs::Name{"Cy"});
        publish(inspector);
        QCOMPARE(list.table({"entity", "label"}), "singleton Singletons; 2:v2 Cy; 3:v1 Bob");

        inspector.setSession(nullptr);
        QCOMPARE(list.count(), 0);
    }

    void theEntityListEqualsTheWorldUnderRandomChurn() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Tested<EntityListModel> list(&inspector);
        std::mt19937 random(7);
        std::vector<Entity> alive;
        for (int frame = 0; frame < 60; ++frame) {
            for (unsigned left = random() % (frame % 10 == 0 ? 900 : 12); left > 0; --left) {
                if (random() % 5 < 3 || alive.empty()) {
                    alive.push_back(world.create());
                } else {
                    std::swap(alive[random() % alive.size()], alive.back());
                    world.destroy(alive.back());
                    alive.pop_back();
                }
            }
            publish(inspector);
            std::ranges::sort(alive, std::less<>());
            QStringList expected{"singleton"};
            for (const Entity entity : alive) {
                expected << toQt(entity);
            }
            QTRY_COMPARE(list.table({"entity"}), expected.join("; "));
        }
    }

    void anEntityThatComesAndGoesWithinAFrameIsNeverAnnounced() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Tested<EntityListModel> list(&inspector);
        const QSignalSpy inserted(&list, &QAbstractItemModel::rowsInserted);
        const Entity brief = world.create();
        inspector.session()->drain();
        world.destroy(brief);
        publish(inspector);
        QCOMPARE(inserted.size(), 0);
    }

    void workFollowsTheRowsInSightAndAHiddenListDoesNone() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        for (int i = 0; i < 100'000; ++i) {
            spawn(world, Position{});
        }
        Tested<EntityListModel> list(&inspector);
        QTRY_COMPARE(list.entityCount(), 100'000);
        list.setRowsInSight(99'981, 100'000);
        for (int row = 99'981; row <= 100'000; ++row) {
            QCOMPARE(list.get(row, "changedAt").toDouble(), 0);
        }

        const qint64 before = list.rowsFormatted();
        inspector.session()->tick();
        inspector.deliverFrame();
        // The rows in sight, and the first, which the tester reads.
        QCOMPARE(list.rowsFormatted() - before, 21);
        QVERIFY(list.get(100'000, "changedAt").toDouble() > 0);

        list.setActive(false);
        spawn(world, Position{});
        publish(inspector);
        QCOMPARE(list.rowsFormatted() - before, 21);
        list.setActive(true);
        QCOMPARE(list.entityCount(), 100'001);
    }
};

OECS_TEST_CLASS(EntityListModelTest);
#include "entity_list_model_test.moc"
