#include "dungeon.hpp"

#include <oecs/history/history.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/systems/system_group.hpp>

#include <QRegularExpression>
#include <QTemporaryDir>

#include <bit>
#include <random>

namespace dungeon {

struct Spawner {
    int every = 5;
    int waited = 0;
    void run(oecs::World& /*world*/, oecs::Tick /*tick*/) { ++waited; }
};
OECS_SYSTEM(Spawner, every, waited);

struct Scout {
    oecs::Entity target;
    void run(oecs::World& /*world*/) {}
};
OECS_SYSTEM(Scout, target);

} // namespace dungeon

namespace {

using namespace dungeon;
using oecs::Entity;
using oecs::ValueRef;

struct Changes {
    explicit Changes(oecs::World& world)
        : watch(world.observe_entities().subscribe([this](const oecs::Change& change) { seen.push_back(change); })) {}

    std::vector<oecs::Change> seen;
    oecs::Subscription watch;
};

/// The world with each living entity called by its Name, so that worlds can be compared whatever their handles.
QString byNames(const Fixture& f) {
    QStringList lines;
    for (const Entity entity : f.world.entities()) {
        QString line = qt(oecs::entities_json(f.world, {entity})).section("components", 1);
        for (const Entity other : f.world.entities()) {
            line.replace(qt('"' + oecs::entity_text(other) + '"'), qt(oecs::Labeller{f.world}.label(other)));
        }
        lines << line.replace(QRegularExpression{"[0-9]+:v[0-9]+"}, "gone");
    }
    lines.sort();
    return lines.join('\n');
}

} // namespace

class EditorTest : public QObject {
    Q_OBJECT

private slots:
    void oneElementOfANestedListIsOneEventByTheInspector() {
        Fixture f{{"create", "add 2 Bag items=[{name: \"rope\", count: 3}, {name: \"coin\", count: 10}]"}};
        const Changes changes{f.world};
        QVERIFY(f.edit.set({f.at(2)}, f.id<Bag>(), "items[1].count", "7"));
        QCOMPARE(qt(oecs::preview(f.world.read(f.at(2), f.id<Bag>()).field("items"))),
                 "[{name: \"rope\", count: 3}, {name: \"coin\", count: 7}]");
        QCOMPARE(changes.seen.size(), 1U);
        QVERIFY(changes.seen[0].kind == oecs::ChangeKind::ComponentModified);
        QVERIFY(changes.seen[0].writer == oecs::Writer(oecs::WriterKind::Edit, "inspector"));
        const oecs::CommandEntry& entry = *std::prev(f.session.commands().end());
        QCOMPARE(qt(entry.edit), "set 2:v1 Bag.items[1].count=7");
        QVERIFY(entry.status == oecs::CommandStatus::Done && entry.entity == f.at(2));
    }

    void anUnchangedValueSendsNothing() {
        Fixture f;
        const Entity entity = f.world.create();
        f.world.add(entity, Position{3.14159274F, std::bit_cast<float>(0xFFC00001U)});
        f.world.post_changes();
        const Changes changes{f.world};
        const auto revision = f.session.revision();
        for (const char* field : {"x", "y"}) {
            const std::string shown = oecs::to_field_text(f.world.read(entity, f.id<Position>()).field(field));
            QVERIFY(!f.edit.set({entity}, f.id<Position>(), field, shown));
        }
        QVERIFY(changes.seen.empty() && !f.session.is_dirty() && f.edit.undo_text().empty());
        QCOMPARE(f.session.revision(), revision);
    }

    void anEditForAReusedIdIsRefused() {
        Fixture f{{"create", "add 2 Health", "create"}};
        const Entity old = f.at(2);
        f.world.destroy(old);
        f.world.create<Health>();
        const QString before = f.json();
        const QString gone = "Entity(2:v1) is gone; id 2 is now at v2";
        QCOMPARE(refusal([&] { f.edit.set({old}, f.id<Health>(), "value", "1"); }), gone);
        QCOMPARE(refusal([&] { f.edit.link({f.at(3)}, f.id<Follows>(), old); }), gone);
        QCOMPARE(refusal([&] { f.edit.destroy({f.at(3), old}); }), gone);
        QCOMPARE(f.json(), before);
    }

    void severalEntitiesAreOneStepOrNone() {
        Fixture f{{"create", "create", "create", "add 2 Health value=1", "add 3 Health value=2"}};
        const QString before = f.json();
        QCOMPARE(refusal([&] {
                     f.edit.set({f.at(2), f.at(4)}, f.id<Health>(), "value", "5");
                 }),
                 "Entity(4:v1) has no Health");
        QCOMPARE(f.json(), before);
        f.edit.set({f.at(2), f.at(3), f.at(2)}, f.id<Health>(), "value", "5");
        QCOMPARE(oecs::TextQuery(f.world, "Health.value == 5").count(), 2U);
        QCOMPARE(qt(f.edit.undo_text()), "set 2 entities Health.value=5");
        QCOMPARE(f.edit.undo().size(), 2U);
        QCOMPARE(f.json(), before);
    }

    void relationshipsAreRetargetedAndChecked() {
        Fixture f{{"create", "create", "create", "add 2 Follows target=3 gap=2"}};
        QVERIFY(f.edit.link({f.at(2), f.at(3)}, f.id<Follows>(), f.at(4)));
        QCOMPARE(f.world.count_sources(f.at(4), f.id<Follows>()), 2U);
        QCOMPARE(f.world.read<Follows>(f.at(2)).gap, 2.0F);
        QCOMPARE(refusal([&] { f.edit.set({f.at(2)}, f.id<Follows>(), "target", "null"); }), "Follows needs a target");
        QVERIFY(refusal([&] { f.edit.set({f.at(2)}, f.id<Follows>(), "source", "3"); }).contains("change its target"));
        f.edit.undo();
        QCOMPARE(f.world.count_sources(f.at(3), f.id<Follows>()), 1U);
        QCOMPARE(f.world.count_sources(f.at(4), f.id<Follows>()), 0U);
    }

    void undoingADestroyBringsBackComponentsLinksAndReferences() {
        Fixture f{{"create", "create", "create", "add 2 Brain mood=4", "add 2 Follows -> 3", "add 3 Follows -> 2",
                   "add 3 Grudge against=2", "add 4 PartOf -> 2", "add 4 Health", "set 4 Health.value=3"}};
        f.world.get<Brain>(f.at(2))->secret = 9;
        const QString before = f.json();
        f.edit.destroy({f.at(2)});
        QCOMPARE(f.world.size(), 1U);
        f.edit.undo();
        QCOMPARE(f.json(), before);
        QCOMPARE(f.world.read<Brain>(f.at(2))->secret, 9);
        f.edit.undo();
        QCOMPARE(f.world.read<Health>(f.at(4)).value, 10);
    }

    void whatComesBackKeepsItsHandleUnlessItsIdWasUsedAgain_data() {
        QTest::addColumn<bool>("reused");
        QTest::addColumn<QString>("handle");
        QTest::newRow("free") << false << "2:v1";
        QTest::newRow("used again") << true << "4:v1";
    }
    void whatComesBackKeepsItsHandleUnlessItsIdWasUsedAgain() {
        QFETCH(const bool, reused);
        QFETCH(const QString, handle);
        Fixture f{{"create", "create", "add 2 Health", "add 3 Grudge against=2", "Hurt who=2 amount=4"}};
        const Scout& scout = f.session.systems().add("scout", Scout{f.at(2)});
        f.edit.destroy({f.at(2)});
        const Entity usurper = reused ? f.world.create() : Entity::null;
        const Entity back = f.edit.undo().at(0);
        f.run({"tick"});
        QCOMPARE(qt(oecs::entity_text(back)), handle);
        QVERIFY(scout.target == back && f.world.read<Grudge>(f.at(3)).against == back);
        QCOMPARE(f.world.read<Health>(back).value, 6);
        QVERIFY(f.session.problems().empty() && f.world.is_alive(usurper) == reused);

        const QString present = f.json();
        f.session.go_to(f.session.history().first());
        f.session.replay_from_here();
        QCOMPARE(f.json(), present);
    }

    void redoingACreationGivesTheSameHandle() {
        Fixture f;
        const Entity made = f.edit.create();
        f.edit.undo();
        QCOMPARE(f.edit.redo(), std::vector{made});
        f.edit.undo();
        QVERIFY(f.world.create() != made);
    }

    void undoKeepsWhatTheGameHasWrittenSince() {
        Fixture f{{"create", "add 2 Health", "set 2 Health.most=99", "Hurt who=2 amount=4", "drain"}};
        f.edit.undo();
        QCOMPARE(qt(oecs::preview(f.world.read(f.at(2), f.id<Health>()))), "{value: 6, most: 10}");
    }

    void aStepThatTheGameMadeImpossibleIsRefusedAndForgotten() {
        Fixture f{{"create", "create", "add 2 Health", "add 3 Frozen"}};
        f.world.destroy(f.at(3));
        QCOMPARE(refusal([&] { f.edit.undo(); }), "cannot undo add 3:v1 Frozen: Entity(3:v1) is gone");
        f.edit.undo();
        QVERIFY(!f.world.has<Health>(f.at(2)));
    }

    void aDragIsUndoneAsOne() {
        Fixture f{{"create", "add 2 Position"}};
        f.edit.begin_group();
        for (const char* x : {"1", "2", "3"}) {
            f.edit.set({f.at(2)}, f.id<Position>(), "x", x);
        }
        f.edit.add({f.at(2)}, f.id<Frozen>());
        f.edit.end_group();
        const QString after = f.json();
        f.edit.undo();
        QVERIFY(f.world.read<Position>(f.at(2)).x == 0 && !f.world.has<Frozen>(f.at(2)));
        QCOMPARE(qt(f.edit.undo_text()), "add 2:v1 Position");
        f.edit.redo();
        QCOMPARE(f.json(), after);
    }

    void onlyEditsThatNoSaveHoldsAreDirty() {
        const QTemporaryDir folder;
        Fixture f{{"tick", "Hurt", "drain"}};
        QVERIFY(!f.session.is_dirty());
        f.edit.create();
        QVERIFY(f.session.is_dirty());
        f.session.save(folder.filePath("a.oecs").toStdString());
        QVERIFY(!f.session.is_dirty());
        f.edit.undo();
        QVERIFY(f.session.is_dirty());
        f.edit.redo();
        QVERIFY(!f.session.is_dirty());
    }

    void copiesReferToEachOtherAndShareNothing() {
        Fixture f{{"create", "create", "create", "add 2 Follows -> 3", "add 3 Follows -> 4", "add 3 Grudge against=2",
                   "add 2 Brain mood=1"}};
        const std::vector originals{f.at(2), f.at(3)};
        for (const auto& copies :
             {f.edit.duplicate(originals), f.edit.paste(oecs::entities_json(f.world, originals))}) {
            QCOMPARE(copies.size(), 2U);
            QVERIFY(f.world.read<Follows>(copies[0]).target == copies[1]);
            QVERIFY(f.world.read<Follows>(copies[1]).target == f.at(4));
            QVERIFY(f.world.read<Grudge>(copies[1]).against == copies[0]);
            QCOMPARE(f.world.read<Brain>(copies[0])->mood, 1);
            QVERIFY(f.world.read<Brain>(copies[0]) != f.world.read<Brain>(f.at(2)));
        }
    }

    void pasteTakesEveryFormOfJson() {
        Fixture f{{"create", "add 2 Health value=3 most=4", "Hurt who=2"}};
        QCOMPARE(f.edit.paste(f.json().toStdString()).size(), 1U);
        QCOMPARE(f.edit.paste(oecs::component_json(f.world, f.at(2), f.id<Health>())).size(), 1U);
        QCOMPARE(f.edit.paste("{components: {Health: [3, 4]}}").size(), 1U);
        QCOMPARE(oecs::TextQuery(f.world, "Health.value == 3, Health.most == 4").count(), 4U);
        QVERIFY(f.edit.paste_onto({f.at(2)}, "{Health: {value: 1}, Frozen: {}}"));
        QVERIFY(f.world.has<Frozen>(f.at(2)) && f.world.read<Health>(f.at(2)).most == 4);

        const QString before = f.json();
        QCOMPARE(refusal([&] { f.edit.paste("{Frozen: {}, Helth: {}}"); }),
                 "column 14: there is no type \"Helth\"; did you mean \"Health\"?");
        QVERIFY(refusal([&] { f.edit.paste("{Frozen: {}, Follows: {target: 9:v1}}"); }).contains("Entity(9:v1)"));
        QCOMPARE(f.json(), before);
    }

    void systemsAreEditedAndUndone() {
        Fixture f;
        f.session.systems().add("spawn", Spawner{});
        const std::string before = oecs::save_to_bytes(f.world);
        QVERIFY(f.edit.set_system_state("spawn", "every", "7"));
        QVERIFY(!f.edit.set_system_state("spawn", "every", "7"));
        QVERIFY(f.edit.set_system_enabled("spawn", false));
        QVERIFY(!f.edit.set_system_enabled("spawn", false));
        QVERIFY(refusal([&] { f.edit.set_system_enabled("spwan", true); }).contains("spawn"));
        f.edit.undo();
        QVERIFY(oecs::save_to_bytes(f.world) != before);
        f.edit.undo();
        QVERIFY(oecs::save_to_bytes(f.world) == before);
    }

    void aPendingCommandCanBeRemoved() {
        Fixture f{{"create", "add 2 Health"}};
        const auto serial = f.session.send(oecs::Value::of(Hurt{f.at(2), 4}));
        f.edit.remove_command(serial);
        QVERIFY(f.world.commands().empty());
        QVERIFY(f.session.commands().find(serial)->status == oecs::CommandStatus::Removed);
        QCOMPARE(refusal([&] { f.edit.remove_command(serial); }), "that command is no longer pending");
        f.edit.undo();
        f.session.drain();
        QCOMPARE(f.world.read<Health>(f.at(2)).value, 6);
    }

    void undoAndRedoRetraceRandomEdits() {
        for (unsigned seed = 0; seed < 20; ++seed) {
            std::mt19937 random{seed};
            Fixture f;
            std::vector<QString> states{byNames(f)};
            for (int step = 0; step < 40; ++step) {
                const auto revision = f.session.revision();
                editAtRandom(f, random, step);
                if (f.session.revision() != revision) {
                    states.push_back(byNames(f));
                }
            }
            std::size_t now = states.size() - 1;
            for (int walk = 0; walk < 8; ++walk) {
                for (const std::size_t goal = walk == 3 ? 0 : random() % states.size(); now != goal;) {
                    (void)(goal < now ? (--now, f.edit.undo()) : (++now, f.edit.redo()));
                    QVERIFY2(byNames(f) == states[now], qPrintable(QString{"seed %1, state %2"}.arg(seed).arg(now)));
                }
            }
        }
    }

private:
    static void editAtRandom(Fixture& f, std::mt19937& random, int step) {
        const std::vector<Entity> all = f.world.entities();
        const auto any = [&] { return all[random() % all.size()]; };
        const std::string number = std::to_string(step);
        switch (all.size() < 3 ? 0 : random() % 8) {
        case 0:
        case 1:
            f.edit.paste("{Name: {text: \"n" + number + "\"}, Bag: {}}");
            break;
        case 2:
            f.edit.destroy({any(), any()});
            break;
        case 3:
            f.edit.link({any(), any()}, f.id<Follows>(), any());
            break;
        case 4:
            f.edit.link({any()}, f.id<PartOf>(), any());
            break;
        case 5:
            f.edit.paste_onto({any()}, "{Grudge: {against: " + oecs::entity_text(any()) + "}}");
            break;
        case 6:
            f.edit.change({any(), any()}, f.id<Bag>(), "keys", [&](ValueRef keys) { keys.append().set_int(step); });
            break;
        default:
            f.edit.remove({any(), any()}, random() % 2 == 0 ? f.id<Follows>() : f.id<Grudge>());
        }
    }

    void anEditOfTheWrongKindIsRefusedAndLeavesNoTrace() {
        Fixture f{{"create", "add 2 Health"}};
        f.session.systems().add("idle", [] {});
        const QString before = f.json();
        QCOMPARE(refusal([&] { f.edit.add({f.at(2)}, f.id<Hurt>()); }), "dungeon::Hurt is not a component");
        QCOMPARE(refusal([&] { f.edit.link({f.at(2)}, f.id<Health>(), f.at(2)); }),
                 "dungeon::Health is not a relationship");
        QCOMPARE(refusal([&] { f.edit.duplicate({oecs::Entity::singleton}); }),
                 "the singleton entity cannot be duplicated");
        QCOMPARE(refusal([&] { f.edit.set_system_state("idle", "x", "1"); }),
                 "the system \"idle\" describes no state; see OECS_SYSTEM");
        QCOMPARE(f.json(), before);
        QCOMPARE(qt(f.edit.undo_text()), "add 2:v1 Health");
    }

    void pastedTextThatIsNoEntityIsRefusedWithItsPlace() {
        Fixture f{"create"};
        const QString before = f.json();
        const auto pasted = [&](const std::string& json) { return refusal([&] { f.edit.paste(json); }); };
        QCOMPARE(pasted("Health"), "column 1: expected entities or components as JSON, not \"Health\"");
        QCOMPARE(pasted("{id: 1, name: 2}"),
                 "column 9: an entity has an id, a version and components, but no \"name\"");
        QCOMPARE(pasted("{Hurt: {}}"), "column 2: Hurt is not a component");
        QCOMPARE(pasted("{Health: {}, \"dungeon::Health\": {}}"), "column 14: \"dungeon::Health\" is given twice");
        QCOMPARE(pasted("{tick: " + std::string(200, '[')), "column 137: the value nests deeper than the limit of 64");
        QCOMPARE(refusal([&] { f.edit.paste_onto({f.at(2)}, "[{}, {}]"); }),
                 "the text holds 2 entities, and one is needed");
        QCOMPARE(f.json(), before);
    }

    void onlyTheLastThousandStepsCanBeUndone() {
        Fixture f{{"create", "add 2 Health"}};
        for (int value = 1; value <= 1001; ++value) {
            f.edit.set({f.at(2)}, f.id<Health>(), "most", std::to_string(100 + value));
        }
        int undone = 0;
        for (; !f.edit.undo_text().empty(); ++undone) {
            f.edit.undo();
        }
        QCOMPARE(undone, 1000);
        QCOMPARE(f.world.read<Health>(f.at(2)).most, 101);
        QCOMPARE(qt(f.edit.redo_text()), "set 2:v1 Health.most=102");
    }
};

QTEST_APPLESS_MAIN(EditorTest)
#include "editor_test.moc"
