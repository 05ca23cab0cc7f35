#include "dungeon.hpp"

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/systems/system_group.hpp>
#include <oecs/tables/import.hpp>

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>

#include <fstream>
#include <iostream>

#include <poll.h>

namespace {

using namespace dungeon;
using oecs::Entity;

const oecs::ImportOptions byName{.prefab = true, .keys = {{"units", "Name.text"}}};
const oecs::ImportOptions byId{.keys = {{"units", "id"}}};

oecs::ImportedTable import(oecs::Session& session, const std::string& csv, const oecs::ImportOptions& options = {}) {
    oecs::TableImport tables{oecs::read_tables_from_bytes(csv, "units.csv"), session.world().schema(), options};
    return session.edit().import_tables(tables).at(0);
}

std::string chainOf(int rows) {
    std::string csv = "id,name,next\n";
    for (int row = 0; row < rows; ++row) {
        csv += std::to_string(row) + ",unit " + std::to_string(row) + ',' + std::to_string((row + 1) % rows) + '\n';
    }
    return csv;
}

const oecs::ImportOptions chained{.prefab = true, .links = {{{"units", "next"}, {"units", "id"}}}};

/// Each entity's components, without its handle.
QString rowsOf(const oecs::World& world) {
    QStringList rows;
    for (const Entity entity : world.entities(world.query().include_prefabs().build())) {
        QStringList parts;
        for (const oecs::TypeId type : world.components(entity)) {
            const oecs::ValueView value = world.read(entity, type);
            const bool isLink = value.type().role() == oecs::Role::Relationship;
            parts << qt(std::string{value.type().short_name()} +
                        (isLink ? "->" + std::to_string(value.field(1).as_entity().id()) : oecs::preview(value)));
        }
        rows << parts.join(' ');
    }
    return rows.join(" | ");
}

void addHealing(oecs::SystemGroup& systems) {
    systems.add("heal", [](oecs::World& world, oecs::Tick) {
        for (const Entity entity : world.entities(world.query().with<Health>().build())) {
            world.patch<Health>(entity, [](Health& health) { ++health.value; });
        }
    });
}

/// Writes the session's history to a file, and runs that through the game anew.
void verifyReplay(const Fixture& f) {
    const QTemporaryDir folder;
    const std::string file = folder.filePath("run.oecsrec").toStdString();
    oecs::save_recording(f.session.history(), file);
    QCOMPARE(rowsOf(oecs::Session::open({file})->world()), rowsOf(f.world));

    oecs::World world;
    world.adopt(oecs::this_module());
    oecs::SystemGroup systems{world};
    addHealing(systems);
    const oecs::ReplayResult result = oecs::replay(oecs::open_recording(file).history, world);
    QVERIFY(!result.divergence);
    QCOMPARE(qt(result.warnings.empty() ? "" : result.warnings.front()), "");
    QCOMPARE(rowsOf(world), rowsOf(f.world));
}

/// A game in a process of its own. It prints its socket and, once its input ends, its world.
void playWithAnAgent() {
    oecs::World world;
    world.adopt(oecs::this_module());
    oecs::SystemGroup systems{world};
    addHealing(systems);
    oecs::Agent agent{world, systems, "import"};
    std::cout << agent.socket().string() << std::endl;
    for (pollfd input{0, POLLIN, 0}; ::poll(&input, 1, 2) == 0;) {
        agent.poll();
        systems.run_logical();
    }
    std::cout << rowsOf(world).toStdString() << std::endl;
}

/// That game, and a session on it.
struct Attached {
    static constexpr int patience = 120'000;

    Attached() {
        process.start(QCoreApplication::applicationFilePath(), {"--game"});
        process.waitForReadyRead(patience);
        session = oecs::attach(process.readLine().trimmed().toStdString(), {.patience = std::chrono::minutes{2}});
    }

    /// Returns its world.
    QString end() {
        process.closeWriteChannel();
        return process.waitForFinished(patience) && process.exitStatus() == QProcess::NormalExit
                   ? QString{process.readAll().trimmed()}
                   : "it did not end well";
    }

    QProcess process;
    std::unique_ptr<oecs::Session> session;
};

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void aCancelledImportChangesNothing() {
        Fixture f;
        const QString before = f.json();
        oecs::TableImport tables{oecs::read_tables_from_bytes(chainOf(3000), "units.csv"), f.world.schema()};
        double told = 0;
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled, f.edit.import_tables(tables, [&](double done) {
            told = done;
            return done < 0.5;
        }));
        QVERIFY(told >= 0.5 && told < 1);
        QCOMPARE(f.json(), before);
        QCOMPARE(qt(f.edit.undo_text()), "");
        QVERIFY(!f.world.schema().find("units"));
    }

    void anImportIsOneStepThatIsLoggedPostedAndUndone() {
        Fixture f{"create"};
        int batches = 0;
        const oecs::Subscription watch = f.world.observe_entities().subscribe_batch([&](const auto&) { ++batches; });
        const oecs::ImportedTable table =
            import(f.session, "id,boss,Health.value\n1,2,5\n2,,7\n", {.links = {{{"units", "boss"}, {"units", "id"}}}});
        const QString imported = rowsOf(f.world);
        QVERIFY2(imported.contains("boss->4 Health{value: 5, most: 10} units{id: 1"), qPrintable(imported));
        QCOMPARE(table.entities, (std::vector{f.at(3), f.at(4)}));
        QCOMPARE(batches, 1);
        QCOMPARE(qt(f.session.commands().find(1)->edit), "import units (2 added)");
        QCOMPARE(f.session.commands().find(1)->entity, f.at(3));
        QVERIFY(f.session.is_dirty());

        for (int round = 0; round < 2; ++round) {
            f.edit.undo();
            QCOMPARE(f.world.size(), 1U);
            QCOMPARE(qt(f.edit.undo_text()), "create");
            const std::vector<Entity> revived = f.edit.redo();
            QCOMPARE(revived, (std::vector{f.at(3), f.at(4)}));
            QCOMPARE(rowsOf(f.world), imported);
        }
    }

    void aFaultLeavesNoTrace() {
        Fixture f;
        const std::string before = oecs::save_to_bytes(f.world);
        const std::uint64_t revision = f.session.revision();
        QVERIFY_THROWS_EXCEPTION(oecs::TableError, import(f.session, "id,boss\n1,9\n2,1\n",
                                                          {.links = {{{"units", "boss"}, {"units", "id"}}}}));
        QVERIFY(oecs::save_to_bytes(f.world) == before);
        QCOMPARE(f.session.revision(), revision);
        QVERIFY(!f.world.schema().find("units"));
        QCOMPARE(qt(f.edit.undo_text()), "");
    }

    void importingAgainByKeyUpdatesPrefabsInPlace() {
        Fixture f;
        import(f.session, "Name.text,Health.most\nrat,5\ntroll,50\n", byName);
        const Entity troll = f.at(3);
        const QString first = rowsOf(f.world);
        const oecs::ImportedTable again = import(f.session, "Name.text,Health.most\ntroll,60\nrat,5\nbat,2\n", byName);
        QCOMPARE(again.entities, (std::vector{troll, f.at(2), f.at(4)}));
        QCOMPARE(f.world.read<Health>(troll).most, 60);
        QCOMPARE(qt(f.edit.undo_text()), "import units (1 added, 1 updated)");

        const std::uint64_t revision = f.session.revision();
        import(f.session, "Name.text,Health.most\ntroll,60\n", byName);
        QCOMPARE(f.session.revision(), revision);
        f.edit.undo();
        QCOMPARE(rowsOf(f.world), first);
    }

    void undoingInARunningGameKeepsWhatTheGameHasDoneSince() {
        Fixture f{"create", "add 2 Name text=\"troll\"", "add 2 Health"};
        addHealing(f.session.systems());
        f.run({"tick"});
        import(f.session, "Name.text,Health.most\ntroll,60\nrat,5\nbat,2\n", {.keys = byName.keys});
        f.run({"tick 2"});
        f.world.destroy(f.at(3));
        f.edit.undo();
        QCOMPARE(rowsOf(f.world), "Health{value: 13, most: 10} Name{text: \"troll\"}");
        f.edit.redo();
        QCOMPARE(rowsOf(f.world), "Health{value: 13, most: 60} Name{text: \"troll\"} | "
                                  "Health{value: 12, most: 2} Name{text: \"bat\"}");
        f.run({"tick"});
        verifyReplay(f);
    }

    void managedComponentsAreImportedAndKeepTheirObjects() {
        Fixture f;
        import(f.session, "Name.text,Brain.mood\nrat,1\n", byName);
        const std::shared_ptr<Brain> brain = f.world.get<Brain>(f.at(2));
        import(f.session, "Name.text,Brain.mood\nrat,2\n", byName);
        QCOMPARE(brain->mood, 2);
        f.edit.undo();
        QCOMPARE(brain->mood, 1);
    }

    void aTableThatHasGainedColumnsUpdatesItsEntitiesAndIsUndoneExactly() {
        Fixture f{"create", "add 2 Brain"};
        addHealing(f.session.systems());
        const std::shared_ptr<Brain> brain = f.world.get<Brain>(f.at(2));
        import(f.session, "id,speed\n1,5\n2,6\n", byId);
        f.run({"tick", "set 3 units.speed=4"});
        const QString narrow = rowsOf(f.world);
        import(f.session, "id,speed,note\n2,6.5,slow\n3,7,new\n", byId);
        const QString wide = rowsOf(f.world);
        QVERIFY2(wide.endsWith("units{id: 2, speed: 6.5, note: \"slow\"} | units{id: 3, speed: 7, note: \"new\"}"),
                 qPrintable(wide));
        QVERIFY(wide.contains("units{id: 1, speed: 4, note: "));
        QCOMPARE(f.world.get<Brain>(f.at(2)), brain);
        f.run({"tick"});
        verifyReplay(f);

        f.edit.undo();
        QCOMPARE(rowsOf(f.world), narrow);
        f.edit.redo();
        QCOMPARE(rowsOf(f.world), wide);
        f.run({"tick"});
        verifyReplay(f);
        f.edit.undo();
        f.edit.undo();
        QVERIFY(rowsOf(f.world).contains("units{id: 1, speed: 5}"));
    }

    void aReplayTellsOfEachChangeOnceWhereAnEmptyTableGainedColumns() {
        Fixture f{"create", "add 2 Health"};
        const Entity doomed = f.at(2);
        const oecs::Subscription game = f.world.observe_component<Health>().subscribe([](const oecs::Change&) {});
        import(f.session, "id\n1\n", byId);
        f.run({"destroy 3", "tick", "tick"});
        // The table's first row and the destruction are in one step.
        oecs::TableImport{oecs::read_tables_from_bytes("id,speed\n2,5\n", "units.csv"), f.world.schema(), byId}.apply(
            f.world);
        f.world.destroy(doomed);
        f.run({"tick"});
        import(f.session, "id,speed,note\n2,5,slow\n", byId);
        const QString expected = rowsOf(f.world);

        f.run({"goto 1"});
        int removals = 0;
        const oecs::Subscription tool =
            f.world.observe_component<Health>().as_tool().subscribe([&](const oecs::Change& change) {
                removals += !change.restored && change.kind == oecs::ChangeKind::ComponentRemoved ? 1 : 0;
            });
        f.session.replay_from_here();
        QCOMPARE(rowsOf(f.world), expected);
        QCOMPARE(removals, 1);
    }

    void aNewColumnIsTheOnlyWriteToARowThatGainsIt() {
        Fixture f;
        import(f.session, "id,speed\n1,5\n", byId);
        import(f.session, "id,speed,note\n2,6,slow\n", byId);
        const std::vector<oecs::Write> writes = f.session.history().writes_to(f.at(2), "units");
        QCOMPARE(writes.size(), 2U);
        QVERIFY(writes[1].kind == oecs::ChangeKind::ComponentModified);
        const std::vector<oecs::FieldChange> changes = oecs::changed_fields(writes[1].before, writes[1].after);
        QVERIFY(changes.size() == 1 && changes[0].field == "note" && !changes[0].before);
    }

    void aReplayThatLackedAColumnHasItsValuesFromTheNextImportOn() {
        Fixture f;
        import(f.session, "id,speed\n1,5\n", byId);
        f.run({"tick"});
        const oecs::Moment start = f.session.moment();
        import(f.session, "id,speed,note\n2,6,slow\n", byId);
        const QTemporaryDir folder;
        const std::string file = folder.filePath("run.oecsrec").toStdString();
        oecs::save_recording(f.session.history(), file, start, f.session.history().last());

        oecs::World world;
        const oecs::SystemGroup systems{world};
        oecs::TableImport{oecs::read_tables_from_bytes("id\n1\n", "units.csv"), world.schema(), byId}.apply(world);
        const oecs::ReplayResult result = oecs::replay(oecs::open_recording(file).history, world);
        QVERIFY(!result.divergence || !result.divergence->has_difference());
        QCOMPARE(rowsOf(world), rowsOf(f.world));
    }

    void theHistoryShowsTheWorldBeforeAnImportAndBranchesForOneInThePast() {
        Fixture f;
        addHealing(f.session.systems());
        f.run({"tick"});
        import(f.session, "id,Health.value\n1,5\n");
        f.run({"tick 2", "goto 1"});
        QCOMPARE(f.world.size(), 0U);
        f.session.replay_from_here();
        f.session.go_to_present();
        QCOMPARE(rowsOf(f.world), "Health{value: 7, most: 10} units{id: 1}");

        f.run({"goto 1"});
        import(f.session, "id,Health.value\n8,1\n");
        QVERIFY(!f.session.in_past());
        QCOMPARE(f.world.tick(), 1U);
        QCOMPARE(rowsOf(f.world), "Health{value: 1, most: 10} units{id: 8}");
    }

    void aLargeTableIsImportedUndoneAndRedone() {
        Fixture f;
        import(f.session, chainOf(20'000), chained);
        const QString imported = rowsOf(f.world);
        QCOMPARE(f.world.size(), 20'000U);
        f.edit.undo();
        QCOMPARE(f.world.size(), 0U);
        f.edit.redo();
        QVERIFY(rowsOf(f.world) == imported);
    }

    void linesAreExportedAcrossAnImportOnlyIfTheirSnapshotKnowsItsTypes() {
        const QTemporaryDir folder;
        const std::string snapshot = folder.filePath("start.oecs").toStdString();
        const std::string lines = folder.filePath("lines.txt").toStdString();
        Fixture f;
        const auto exportFrom = [&](oecs::Moment from) {
            return refusal([&] { f.session.export_lines(snapshot, lines, from, f.session.moment()); });
        };
        const oecs::ImportOptions options{.prefab = true, .keys = byId.keys, .links = chained.links};
        const oecs::Moment start = f.session.moment();
        import(f.session, "id,full name,next\n1,Orc,1\n", options);
        QCOMPARE(exportFrom(start), "tick 0: no console line can define the type \"next\", which came with a table; "
                                    "export this range as a recording instead");
        QVERIFY(!std::filesystem::exists(snapshot));

        const oecs::Moment known = f.session.moment();
        import(f.session, "id,full name,next,Health.most\n1,Orc,2,5\n2,Elf,3,\n3,Imp,,7\n", options);
        f.run({"tick"});
        // The blank link made that column an optional.
        QVERIFY(exportFrom(known).contains("no console line can change the fields of \"units\", as an import has;"));

        const oecs::Moment widened = f.session.moment();
        import(f.session, "id,full name,next,Health.most\n3,\"Imp, \"\"the\"\" #2\",4,\n4,Ent,1,9\n2,Elf,,1\n",
               options);
        f.run({"tick"});
        QCOMPARE(exportFrom(widened), "not refused");
        Fixture again;
        oecs::load(again.world, snapshot);
        std::ifstream in{lines};
        for (std::string line; std::getline(in, line);) {
            again.console.run(line);
        }
        QCOMPARE(rowsOf(again.world), rowsOf(f.world));
    }

    void anAttachedGameThatIsSlowToAnswerStillTakesTheImportAsOneStep() {
        Attached game;
        oecs::Attachment& link = *game.session->attachment();
        link.set_patience({});
        QCOMPARE(refusal([&] { import(*game.session, chainOf(20'000), chained); }),
                 "the game has not answered yet, and will do this when it next polls");
        link.set_patience(std::chrono::minutes{2});
        const auto hasCome = [&] { return link.wait(std::chrono::milliseconds{20}), game.session->world().size() > 0; };
        QVERIFY(QTest::qWaitFor([&] { return hasCome() && !game.session->edit().undo_text().empty(); },
                                Attached::patience));
        QCOMPARE(game.session->world().size(), 20'000U);
        game.session->edit().undo();
        QCOMPARE(game.end(), "");
    }

    void anAttachedGameTakesImportsWhileItRuns() {
        Attached game;
        const auto& session = game.session;
        const oecs::World& world = session->world();

        import(*session, chainOf(5000), chained);
        QCOMPARE(world.size(), 5000U);
        session->edit().undo();
        QCOMPARE(world.size(), 0U);

        const oecs::ImportOptions options{
            .prefab = true, .keys = byId.keys, .links = {{{"units", "Follows"}, {"units", "id"}}}};
        const oecs::ImportedTable first =
            import(*session, "id,Follows,Health.most,Brain.mood\n1,2,5,1\n2,1,50,1\n", options);
        const QString narrow = rowsOf(world);
        QVERIFY2(narrow.startsWith("Brain{mood: 1} Follows->3 Health{value: 10, most: 5} Prefab{}"),
                 qPrintable(narrow));
        const oecs::ImportedTable second =
            import(*session, "id,Follows,Health.most,Brain.mood,speed\n2,,60,2,1.5\n1,2,5,1,2\n", options);
        QCOMPARE(second.entities, (std::vector{first.entities.at(1), first.entities.at(0)}));
        const QString wide = rowsOf(world);
        QVERIFY2(wide.contains("| Brain{mood: 2} Health{value: 10, most: 60}") && wide.endsWith("speed: 1.5}"),
                 qPrintable(wide));
        session->edit().undo();
        QCOMPARE(rowsOf(world), narrow);
        session->edit().redo();
        QCOMPARE(rowsOf(world), wide);
        QCOMPARE(game.end(), wide);
    }
};

int main(int count, char** arguments) {
    if (count == 2 && std::string_view{arguments[1]} == "--game") {
        playWithAnAgent();
        return 0;
    }
    const QTemporaryDir sockets;
    qputenv("OECS_SOCKET_DIR", sockets.path().toUtf8());
    const QCoreApplication application{count, arguments};
    ImportTest test;
    return QTest::qExec(&test, count, arguments);
}

#include "import_test.moc"
