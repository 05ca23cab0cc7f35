#include <modules/fixtures.hpp>
#include <support/checks.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/schema/value_text.hpp>

#include <QTemporaryDir>

#include <malloc.h>

using namespace oecs;

namespace yard {
struct Place {
    float x = 0;
};
OECS_COMPONENT(Place, x);
} // namespace yard

namespace {

constexpr Entity first = detail::make_entity(2, 1);
constexpr Entity second = detail::make_entity(3, 1);
constexpr Entity sapling = detail::make_entity(4, 1);

GameInfo orchard(int edition) {
    return load_game_module(fixtures::path_of("orchard_" + std::to_string(edition))).info;
}

std::shared_ptr<const Library> mover(int edition) {
    return Library::load(fixtures::path_of("mover_" + std::to_string(edition)));
}

std::string shown(const World& world, Entity entity, std::string_view type) {
    const ValueView value = world.try_read(entity, world.type_id(type));
    std::string text = value ? to_json(value) : "none";
    std::erase_if(text, [](char c) { return c == '"' || c == ' '; });
    return text;
}

std::string joined(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += line + '\n';
    }
    return text;
}

std::string names_of(const SystemGroup& systems) {
    std::string text;
    for (const SystemInfo& system : systems.systems()) {
        text += (text.empty() ? "" : " ") + std::string{system.enabled ? "" : "!"} + system.name;
    }
    return text;
}

void water(World& world, Entity tree, int litres) {
    Value command{world.schema().type(world.type_id("Water"))};
    command.field("tree").set_entity(tree);
    command.field("litres").set_int(litres);
    world.commands().enqueue(command);
}

void run(Session& session, std::initializer_list<const char*> lines) {
    for (const char* line : lines) {
        Console{session}.run(line);
    }
}

std::ptrdiff_t open_descriptors() {
    return std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {});
}

bool maps_a_copy_of(const std::string& edition) {
    return fixtures::bytes_of("/proc/self/maps").find("memfd:lib" + edition) != std::string::npos;
}

/// A world of this program's own, with the first edition of a script.
struct Yard {
    Yard() {
        systems.add("before", [] {});
        swap_to(1);
        systems.add("after", [] {});
    }

    ReloadReport swap_to(int edition) {
        const auto next = edition != 0 ? mover(edition) : nullptr;
        ReloadReport report = reload(systems, {{script, next}});
        script = next;
        return report;
    }

    Entity add_mover(std::string_view json = "{}") {
        const Entity entity = world.create<yard::Place>();
        world.add(entity, world.type_id("Mover"));
        parse_value(world.get(entity, world.type_id("Mover")), json);
        return entity;
    }

    World world;
    SystemGroup systems{world};
    std::shared_ptr<const Library> script;
};

} // namespace

class ReloadTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() {
        qunsetenv("ORCHARD");
        QCOMPARE(Library::count(), 0U);
    }

    void twoVersionsOfAGameRunSideBySideUnseenByTheProgram() {
        GameInstance old{orchard(1), 5};
        GameInstance now{orchard(2), 5};
        old.systems().run_logical();
        now.systems().run_logical();
        COMPARE_TEXT(shown(old.world(), first, "Tree"), "{height:6,water:0,fruit:Apple,carving:}");
        COMPARE_TEXT(shown(now.world(), first, "Tree"), "{fruit:Plum,age:7,water:0,height:105}");
        QVERIFY(!find_game("orchard") && find_described_type("orchard::Tree") == nullptr);
    }

    void aLibraryStaysForAsLongAsAValueOfItDoes() {
        Value kept;
        {
            GameInstance game{orchard(1), 1};
            kept = Value{game.world().read(first, game.world().type_id("Tree"))};
        }
        QVERIFY(maps_a_copy_of("orchard_1"));
        kept.field("carving").set_text("a text that is too long to be held in place");
        kept = {};
        QVERIFY(!maps_a_copy_of("orchard_1"));
    }

    void aLibraryThatCannotWorkIsRefusedBeforeItsCodeRuns() {
        const std::string whole = fixtures::bytes_of(fixtures::path_of("orchard_1"));
        const std::string incomplete =
            "load it: it is cut short or damaged; if it is being built, wait for the linker to finish";
        qunsetenv("ORCHARD_HAS_RUN");
        for (std::size_t size = 0; size < whole.size(); size += size < 256 ? 64 : whole.size() / 16) {
            COMPARE_ERROR(Library::load("it", whole.substr(0, size)), incomplete);
            COMPARE_ERROR(Library::load("it", size < 4096
                                                  ? std::string(whole.size(), '\0')
                                                  : whole.substr(0, size) + std::string(whole.size() - size, '\0')),
                          incomplete);
        }
        std::string other = whole;
        const std::string stamp = std::string{"oecs\0\0\0\0", 8} + OECS_DETAIL_ABI;
        other.replace(other.find(stamp) + 8, 3, "0.9");
        COMPARE_ERROR(Library::load("it", other),
                      "load it: it was built for oecs 0.9, and this is oecs " OECS_DETAIL_ABI
                      "; rebuild it with this one");
        other = whole;
        ++other[18]; // the machine
        COMPARE_ERROR(Library::load("it", other), "load it: it was built for another kind of processor");
        COMPARE_ERROR(Library::load("it", "INPUT(-lgame)"), "load it: it is not a shared library");
        COMPARE_ERROR(Library::load("it", fixtures::bytes_of(fixtures::path_of("mover_4"))),
                      "load it: it uses yard::never_written(), which nothing defines");
        QVERIFY(!qEnvironmentVariableIsSet("ORCHARD_HAS_RUN"));
        QCOMPARE(Library::load("it", whole)->games().size(), 1U);
        QVERIFY(qEnvironmentVariableIsSet("ORCHARD_HAS_RUN"));
    }

    void theStampIsTheProjectsVersion() { COMPARE_TEXT(OECS_DETAIL_ABI, OECS_ABI_VERSION); }

    void aRebuiltGameGoesOnWithItsValuesMovedByNameAndNoOldCode() {
        GameInstance game{orchard(1), 5};
        World& world = game.world();
        world.add(first, world.type_id("Scarecrow"));
        world.get(first, world.type_id("Scarecrow")).field("hats").set_int(2);
        world.patch(second, world.type_id("Shades"), [](ValueRef link) { link.field("share").set_int(30); });
        game.systems().run_logical();
        water(world, second, 3);

        const ReloadReport report = reload(game, orchard(2));
        QVERIFY(!maps_a_copy_of("orchard_1"));
        COMPARE_TEXT(joined(report.changes), "orchard::Ripe.crates: added\n"
                                             "orchard::Scarecrow: removed; its values are kept\n"
                                             "orchard::Shades.share: was int32 and is now double\n"
                                             "orchard::Shades: its fields are reordered\n"
                                             "orchard::Fruit: its enumerators have changed\n"
                                             "orchard::Tree.carving: removed\n"
                                             "orchard::Tree.age: added\n"
                                             "orchard::Tree: its fields are reordered\n"
                                             "orchard::Water: its fields are reordered\n"
                                             "orchard::Climate: renamed from orchard::Weather\n"
                                             "orchard::Climate.sun: added\n"
                                             "system prune: added\n");
        COMPARE_TEXT(joined(report.warnings),
                     "orchard::Tree.carving: the field no longer exists, so its value is dropped (3 values)\n");
        COMPARE_TEXT(shown(world, first, "Tree"), "{fruit:Apple,age:7,water:0,height:6}");
        COMPARE_TEXT(shown(world, sapling, "Tree"), "{fruit:Apple,age:7,water:9,height:0}");
        COMPARE_TEXT(shown(world, second, "Shades"), "{source:3:v1,target:2:v1,share:30}");
        COMPARE_TEXT(support::ids_of(world.sources(first, world.type_id("Shades"))), "3");
        COMPARE_TEXT(shown(world, Entity::singleton, "Climate"), "{sun:3,rain:4}");
        COMPARE_TEXT(shown(world, Entity::singleton, "Weather"), "none");
        COMPARE_TEXT(shown(world, first, "Scarecrow"), "{hats:2}");
        COMPARE_TEXT(shown(world, Entity::singleton, "Diary"), "{waterings:0,last_ripe:0,trees_known:3}");
        COMPARE_TEXT(names_of(game.systems()), "pick prune Grow");

        game.systems().run_logical();
        COMPARE_TEXT(shown(world, second, "Tree"), "{fruit:Pear,age:7,water:300,height:101}");
        COMPARE_TEXT(shown(world, Entity::singleton, "Diary"), "{waterings:1,last_ripe:1,trees_known:3}");
        QCOMPARE(game.systems().state("Grow").field("days").as_int(), 2);
        QCOMPARE(world.tick(), 2U);

        reload(game, orchard(1));
        COMPARE_TEXT(shown(world, first, "Scarecrow"), "{hats:2}");
        QVERIFY(world.subscriber_errors().empty());
    }

    void aBuildThatFailsToStartLeavesEverythingAsItWas() {
        GameInstance game{orchard(1), 5};
        GameInstance untouched{orchard(1), 5};
        const Recorder recorder{game.world()};
        water(game.world(), first, 2);
        water(untouched.world(), first, 2);
        support::Trace trace{game.world(), game.world().observe_entities().as_tool()};

        qputenv("ORCHARD", "broken");
        COMPARE_ERROR(reload(game, orchard(2)), "reload: the game \"orchard\" failed to start: the gate is locked");
        QVERIFY(!maps_a_copy_of("orchard_2"));
        COMPARE_TEXT(trace.take(), "");
        game.systems().run_logical();
        untouched.systems().run_logical();
        QVERIFY(save_to_bytes(game.world()) == save_to_bytes(untouched.world()));
        QVERIFY(recorder.history().snapshot(recorder.history().last()) == save_to_bytes(untouched.world()));
    }

    void standardTypesAndLinksKeepTheirMeaningThroughAReload() {
        GameInstance game{load_game_module(fixtures::path_of("camp_1")).info, 1};
        const World& world = game.world();
        const Entity smith = world.find(4);
        const ReloadReport report = reload(game, load_game_module(fixtures::path_of("camp_2")).info);
        COMPARE_TEXT(shown(world, first, "Scout"),
                     "{state:{Chasing:{prey:3:v1}},weak:Fire,wait:{seconds:1.5},seen:[2,4],rank:6}");
        COMPARE_TEXT(shown(world, first, "Likes"), "{source:2:v1,target:3:v1,warmth:2}");
        COMPARE_TEXT(shown(world, first, "Serves"), "{links:[{source:2:v1,target:4:v1,pay:3}]}");
        QCOMPARE(world.count_sources(smith, world.type_id("Likes")), 0U);
        QCOMPARE(world.count_sources(smith, world.type_id("Serves")), 1U);
        COMPARE_TEXT(joined(report.warnings),
                     "camp::Likes: it now has one target, so only the link to the lowest id is kept\n");

        std::vector<std::string> of_links = report.changes;
        std::erase_if(of_links,
                      [](auto& line) { return !line.starts_with("camp::Likes") && !line.starts_with("camp::Serves"); });
        COMPARE_TEXT(joined(of_links), "camp::Likes: it now has one target\ncamp::Serves: it now has many targets\n");
    }

    void aHigherSaveVersionHasTheWorldUpgraded() {
        GameInstance game{orchard(1), 5};
        water(game.world(), first, 2);
        qputenv("ORCHARD", "upgrade");
        reload(game, orchard(2));
        QVERIFY(game.world().commands().empty());
        QCOMPARE(game.world().save_version(), 1U);
        COMPARE_TEXT(shown(game.world(), first, "Tree"), "{fruit:Apple,age:7,water:0,height:5}");
    }

    void aManagedObjectStaysAndHoldsTheCodeThatMadeIt() {
        GameInstance game{orchard(1), 5};
        World& world = game.world();
        const TypeId shed = world.type_id("Shed");
        world.add(first, shed);
        const void* object = world.get(first, shed).append().data();
        reload(game, orchard(2));
        reload(game, orchard(2));
        QCOMPARE(world.read(first, shed).element(0).data(), object);
        QCOMPARE(Library::count(), 2U);
        world.remove(first, shed);
        reload(game, orchard(2));
        QCOMPARE(Library::count(), 1U);
    }

    void subscribersHearOneRestoredBatchOfWhatWasCarriedOver() {
        GameInstance game{orchard(1), 5};
        World& world = game.world();
        support::Trace trees{world, world.observe(world.query().with(world.type_id("Tree")).build())};
        support::Trace weather{world, world.observe_component(world.type_id("Weather"))};
        world.post_changes();
        trees.take();
        reload(game, orchard(2));
        COMPARE_TEXT(trees.take(), "~Tree 2; ~Tree 3");
        COMPARE_TEXT(weather.take(), "-Weather 1");
    }

    void aBehaviourIsSwappedInItsPlaceAndItsNumbersAreConverted() {
        Yard yard;
        const Entity plain = yard.add_mover(R"({"speed": 2, "laps": 3, "load": 4, "odometer": 5})");
        const Entity odd = yard.add_mover(R"({"load": 2.5, "odometer": 9007199254740993})");
        for (int i = 0; i < 3000; ++i) {
            yard.add_mover(R"({"load": 0.25})");
        }
        COMPARE_TEXT(names_of(yard.systems), "before Brake Mover after");
        const void* place = &yard.world.read<yard::Place>(plain);

        const ReloadReport report = yard.swap_to(2);
        QCOMPARE(Library::count(), 1U);
        QCOMPARE(&yard.world.read<yard::Place>(plain), place);
        COMPARE_TEXT(names_of(yard.systems), "before Mover after Horn");
        COMPARE_TEXT(shown(yard.world, plain, "Mover"), "{odometer:5,load:4,boost:10,rounds:3,speed:2}");
        COMPARE_TEXT(shown(yard.world, odd, "Mover"), "{odometer:-1,load:3,boost:10,rounds:0,speed:1}");
        COMPARE_TEXT(
            joined(report.warnings),
            "yard::Mover.load: was double and is now int32, so the value is rounded (3001 values)\n"
            "yard::Mover.odometer: was int64 and is now int32, which cannot hold the value, so it has its default\n"
            "yard::Mover.spare: the field no longer exists, so its value is dropped (3002 values)\n");
        yard.systems.run_logical();
        QCOMPARE(yard.world.read<yard::Place>(plain).x, 20.0F);
    }

    void aTransientMemberIsKeptAndSoIsTheLibraryThatItPointsInto() {
        Yard yard;
        const Entity entity = yard.add_mover(R"({"laps": 99})");
        yard.systems.run_logical();
        yard.swap_to(2);
        yard.swap_to(2);
        // It is the first member now.
        COMPARE_TEXT(*static_cast<const char* const*>(yard.world.read(entity, yard.world.type_id("Mover")).data()),
                     "from the first edition");
        QCOMPARE(Library::count(), 2U);
    }

    void aSystemThatFailedIsEnabledAgainButNotOneThatWasSwitchedOff() {
        Yard yard;
        yard.systems.keep_errors();
        yard.systems.set_enabled("Brake", false);
        yard.add_mover(R"({"laps": -1})");
        yard.systems.run_logical();
        COMPARE_TEXT(names_of(yard.systems), "before !Brake !Mover after");
        COMPARE_TEXT(joined(yard.swap_to(1).changes), "system Mover: enabled again\n");
        COMPARE_TEXT(names_of(yard.systems), "before !Brake Mover after");
        QCOMPARE(Library::count(), 1U);
    }

    void aDeletedScriptLeavesItsValuesForTheNext() {
        Yard yard;
        const Entity entity = yard.add_mover(R"({"laps": 3})");
        yard.swap_to(0);
        QCOMPARE(Library::count(), 0U);
        COMPARE_TEXT(names_of(yard.systems), "before after");
        yard.swap_to(2);
        COMPARE_TEXT(shown(yard.world, entity, "Mover"), "{odometer:0,load:0,boost:10,rounds:3,speed:1}");
        COMPARE_TEXT(names_of(yard.systems), "before after Horn Mover");
    }

    void aScriptCannotChangeATypeThatOtherCodeUses() {
        Yard yard;
        yard.add_mover();
        const std::string before = save_to_bytes(yard.world);
        COMPARE_ERROR(yard.swap_to(3),
                      "yard::Place has other fields in the program, which uses it too; rebuild that as well");
        COMPARE_ERROR(reload(yard.systems, {{nullptr, mover(2)}}), "yard::Mover has other fields in " +
                                                                       yard.script->name() +
                                                                       ", which uses it too; rebuild that as well");
        yard.world.for_each<yard::Place>(
            [&](yard::Place&) { COMPARE_ERROR(yard.swap_to(2), "reload: this cannot be done inside a query loop"); });
        QVERIFY(save_to_bytes(yard.world) == before);
    }

    void aSessionKeepsItsHistoryUndoStackLogAndBreakpoints() {
        const auto session = Session::open({fixtures::path_of("orchard_1")});
        run(*session, {"Water tree=2 litres=3", "tick 2", "set 3 Tree.water=50", "break Tree.height > 150"});
        const Value logged = session->commands().begin()->value;
        session->problems().clear();
        session->reload(orchard(2));
        const World& world = session->world();
        QCOMPARE(session->problems().size(), 1U);
        QVERIFY(session->problems().begin()->message.starts_with("orchard::Tree.carving: "));
        COMPARE_TEXT(writer_text(session->history().step(session->moment() - 1)), "reload");

        session->edit().undo();
        COMPARE_TEXT(shown(world, second, "Tree"), "{fruit:Pear,age:7,water:0,height:2}");
        session->send(logged);
        run(*session, {"tick 5"});
        QVERIFY(session->stopping_hit() != nullptr);
        COMPARE_TEXT(shown(world, first, "Tree"), "{fruit:Apple,age:7,water:303,height:203}");

        session->go_to_tick(1);
        COMPARE_TEXT(shown(world, first, "Tree"), "{height:2,water:3,fruit:Apple,carving:}");
        session->tick();
        COMPARE_TEXT(shown(world, first, "Tree"), "{fruit:Apple,age:7,water:3,height:102}");
        COMPARE_TEXT(shown(world, Entity::singleton, "Climate"), "{sun:3,rain:4}");
    }

    void aFixMadeInThePastIsReplayedWithTheRecordedInputs() {
        const auto session = Session::open({fixtures::path_of("orchard_1")});
        run(*session, {"tick", "Water tree=2 litres=3", "set singleton Weather.rain=8", "tick 2", "goto 1"});
        const Moment moment = session->moment();
        session->reload(orchard(2));
        QCOMPARE(session->moment(), moment);
        session->replay_from_here();
        QCOMPARE(session->world().tick(), 3U);
        COMPARE_TEXT(shown(session->world(), first, "Tree"), "{fruit:Apple,age:7,water:300,height:202}");
        COMPARE_TEXT(shown(session->world(), Entity::singleton, "Climate"), "{sun:3,rain:8}");
    }

    void aRecordingThatSpansAReloadOpensSeeksAndReplays() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("run.oecsrec").toStdString();
        {
            const auto session = Session::open({fixtures::path_of("orchard_1")});
            session->record_to(file);
            run(*session, {"Water tree=2 litres=3", "tick 2"});
            session->reload(orchard(2));
            run(*session, {"tick"});
        }
        const auto session = Session::open({file, fixtures::path_of("orchard_2")});
        COMPARE_TEXT(shown(session->world(), first, "Tree"), "{fruit:Apple,age:7,water:3,height:103}");
        session->send(session->commands().begin()->value);
        session->drain();
        COMPARE_TEXT(shown(session->world(), first, "Tree"), "{fruit:Apple,age:7,water:303,height:103}");
        session->go_to_tick(1);
        COMPARE_TEXT(shown(session->world(), first, "Tree"), "{height:2,water:3,fruit:Apple,carving:}");

        GameInstance today{orchard(2)};
        QVERIFY(replay(open_recording(file).history, today, {.to_the_end = true}).divergence);
        COMPARE_TEXT(shown(today.world(), first, "Tree"), "{fruit:Apple,age:7,water:300,height:301}");
    }

    void memoryAndDescriptorsStayFlatOverFiveHundredReloads() {
        Session session;
        session.set_history_limit(1U << 16U);
        std::shared_ptr<const Library> script;
        const auto save = [&](int times) {
            for (int i = 0; i < times; ++i) {
                const auto next = mover(1 + i % 2);
                session.reload({{std::exchange(script, next), next}});
                session.tick();
                session.problems().clear();
            }
        };
        save(2);
        for (int i = 0; i < 100; ++i) {
            session.world().create({session.world().type_id<yard::Place>(), session.world().type_id("Mover")});
        }
        save(100);
        const std::ptrdiff_t descriptors = open_descriptors();
        const std::size_t bytes = mallinfo2().uordblks - session.history().bytes();
        save(500);
        QCOMPARE(Library::count(), 1U);
        QCOMPARE(open_descriptors(), descriptors);
        const auto growth = static_cast<std::ptrdiff_t>(mallinfo2().uordblks - session.history().bytes() - bytes);
        QVERIFY2(growth < 500 * 512, qPrintable(QString::number(growth)));
    }

    void whatASystemHasYetToSeeOutlastsAReloadThatRenamesTheType() {
        GameInstance game{orchard(1), 5};
        World& world = game.world();
        world.add(first, world.type_id("Weather"));
        game.systems().run_logical();
        world.add(second, world.type_id("Weather"));
        reload(game, orchard(2));
        const Query news = *game.systems().systems().front().query;
        COMPARE_TEXT(to_string(news, world.schema()), "changed(Climate)");
        COMPARE_TEXT(support::ids_of(world.entities(news)), "3");
    }
};

QTEST_GUILESS_MAIN(ReloadTest)
#include "reload_test.moc"
