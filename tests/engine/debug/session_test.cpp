#include "dungeon.hpp"

#include <oecs/debug/console_file.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/systems/game.hpp>

#include <QStringEncoder>
#include <QTemporaryDir>

#include <thread>

namespace dungeon {

void bleed(oecs::World& world, oecs::Tick /*tick*/) {
    world.for_each<const Health>([&](oecs::Entity entity, const Health&) { world.commands().enqueue(Hurt{entity}); });
}

constexpr int collapse_line = __LINE__ + 2;
void collapse(oecs::World& /*world*/, oecs::Tick /*tick*/) {
    throw std::out_of_range{"the roof fell in"};
}

struct Dungeon : oecs::Game {
    void add_systems(oecs::SystemGroup& systems) override { systems.add("bleed", bleed); }
    void populate(oecs::World& world, std::uint64_t seed) override {
        world.add(world.create(), Health{static_cast<int>(seed)});
    }
};
OECS_GAME(Dungeon, "dungeon");

} // namespace dungeon

namespace {

using namespace dungeon;
using oecs::CommandStatus;
using oecs::Session;

int health(const Session& session) {
    return session.world().read<Health>(session.world().find(2)).value;
}

QString problems(Session& session) {
    QStringList lines;
    for (const oecs::Problem& problem : session.problems()) {
        lines << qt(to_string(problem));
    }
    return lines.join('\n');
}

QStringList linesOf(const QByteArray& bytes) {
    std::istringstream in{bytes.toStdString()};
    QStringList lines;
    for (const std::string& line : oecs::detail::read_console_file(in, "lines.txt")) {
        lines << qt(line);
    }
    return lines;
}

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder;
    [[nodiscard]] std::string file(const char* name) const { return folder.filePath(name).toStdString(); }

private slots:
    void aSnapshotResumesWithItsGameAndPendingCommands() {
        const auto first = Session::open({.name = "dungeon", .seed = 20});
        first->tick();
        first->send(oecs::Value::of(Hurt{first->world().find(2), 5}));
        first->save(file("a.oecs"));

        std::unique_ptr<Session> second;
        std::thread{[&] { second = Session::open({file("a.oecs")}); }}.join();
        QCOMPARE(qt(second->game_name() + second->why_it_cannot_tick()), "dungeon");
        QVERIFY(second->path() == file("a.oecs") && !second->is_dirty());
        QVERIFY(second->commands().find(0)->status == CommandStatus::Enqueued);
        second->tick();
        QVERIFY(second->commands().find(0)->status == CommandStatus::Done);
        QCOMPARE(health(*second), 13);
        QCOMPARE(second->world().tick(), 2U);
    }

    void aSnapshotOfAnUnknownGameOpensAndSaysWhyItCannotTick() {
        Fixture f{{"create", "add 2 Health"}};
        f.world.set_game("elsewhere");
        f.session.save(file("b.oecs"));
        const auto session = Session::open({file("b.oecs")});
        QVERIFY(qt(session->why_it_cannot_tick()).contains("\"elsewhere\""));
        QCOMPARE(refusal([&] { session->tick(); }), qt(session->why_it_cannot_tick()));
        QCOMPARE(refusal([&] { session->drain(); }), qt(session->why_it_cannot_tick()));
        oecs::Console{*session}.run("set 2 Health.value=4");
        QCOMPARE(health(*session), 4);
        QVERIFY(refusal([&] { (void)Session::open({file("b.oecs"), "dungeon"}); }).contains("elsewhere"));
    }

    void aSnapshotOfNoGameTicksWithTheOneItIsGiven() {
        Fixture{{"create", "add 2 Health value=4"}}.session.save(file("b.oecs"));
        QVERIFY(qt(Session::open({file("b.oecs")})->why_it_cannot_tick()).contains("--game"));
        const auto resumed = Session::open({.name = file("b.oecs"), .game = "dungeon"});
        resumed->tick();
        QCOMPARE(health(*resumed), 3);
    }

    void aWorldThatCannotBeSavedIsRefusedWithTheFilesName() {
        oecs::Session session;
        session.world().set_game(std::string(2000, 'x'));
        const QString file = folder.filePath("long.oecs");
        QVERIFY(refusal([&] { session.save(file.toStdString()); }).startsWith("save " + file + ": "));
        QVERIFY(!QFile::exists(file));
    }

    void aWrongSourceSuggestsAGame() {
        QCOMPARE(refusal([] { (void)Session::open({"dungon"}); }),
                 "there is no game or file \"dungon\"; did you mean \"dungeon\"?");
        Session{}.save(file("c.oecs"));
        QVERIFY(refusal([&] { (void)Session::open({file("c.oecs"), "dungon"}); }).contains("did you mean"));
        QVERIFY(refusal([&] { (void)Session::open({file("c.oecs"), "", 3}); }).contains("seed"));
    }

    void openingReportsProgressAndCanBeCancelled() {
        Session::open({"dungeon"})->save(file("d.oecs"));
        std::vector<double> reported;
        (void)Session::open({file("d.oecs")}, [&](double done) { return reported.push_back(done), true; });
        QVERIFY(!reported.empty() && std::ranges::is_sorted(reported));
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled, (void)Session::open({file("d.oecs")}, [](double) { return false; }));
    }

    void stepsAddUpToTicks() {
        std::string traces[2];
        for (std::string& trace : traces) {
            Fixture f;
            for (const char* name : {"a", "b"}) {
                f.session.systems().add(name, [&trace, name](oecs::World&, oecs::Tick tick) {
                    trace += name + std::to_string(static_cast<int>(tick.delta_time));
                });
            }
            &trace == traces ? f.run({"tick 2 dt=5", "tick"})
                             : f.run({"step dt=5", "step", "step dt=5", "tick", "step", "step"});
            QCOMPARE(qt(trace), "a5b5a5b5a0b0");
            QCOMPARE(f.world.tick(), 3U);
        }
    }

    void aThrowingSystemIsDisabledAndKeptWithItsStack() {
        Fixture f{{"create", "add 2 Health"}};
        f.session.systems().add("collapse", collapse);
        f.session.systems().add("bleed", bleed);
        f.run({"tick 3"});
        QCOMPARE(health(f.session), 7);
        QCOMPARE(problems(f.session), "tick 1: system \"collapse\" failed and is disabled: the roof fell in");
        QVERIFY(!qt(f.session.problems().find(0)->stack).contains("oecs::detail"));
        const QString top = qt(f.session.problems().find(0)->stack).section('\n', 0, 0);
        QVERIFY2(top.contains("collapse") && top.contains(QString{"session_test.cpp:%1"}.arg(collapse_line)),
                 qPrintable(top));
    }

    void commandsEventsAndFailuresAreLogged() {
        Fixture f;
        f.world.add(f.world.create(), Health{1});
        f.session.systems().add("bleed", bleed);
        const auto watch = f.world.observe_component<Health>().named("medic").subscribe(
            [](const oecs::Change&) { throw oecs::Error{"no bandages"}; });
        f.run({"Hurt who=9:v1 amount=2", "tick"});

        QStringList log;
        for (const oecs::CommandEntry& entry : f.session.commands()) {
            log << qt(std::to_string(entry.tick) + ' ' + entry.sender + ' ' + command_line(f.world, entry.value) +
                      (entry.status == CommandStatus::Done ? " done" : " failed"));
        }
        QCOMPARE(log.join('|'), "1 console Hurt who=9:v1 amount=2 failed|1 bleed Hurt who=2:v1 amount=1 done");
        QCOMPARE(problems(f.session),
                 qt("tick 1: Hurt who=9:v1 amount=2 failed: " + f.session.commands().find(0)->error +
                    "\ntick 1: subscriber \"medic\" failed: no bandages"));
        QCOMPARE(f.session.events().size(), 1U);
        QVERIFY(f.session.events().find(0)->value.as<Died>().who == f.at(2));
    }

    void logsAreBoundedAndCountWhatTheyDrop() {
        oecs::Log<int> log;
        for (int i = 0; i < 100'005; ++i) {
            log.add(i);
        }
        QCOMPARE(log.size(), 100'000U);
        QCOMPARE(log.dropped(), 5U);
        QVERIFY(log.find(4) == nullptr && *log.find(5) == 5);
        log.clear();
        QCOMPARE(log.add(0), 100'005U);
    }

    void aWrongLineNamesItsColumnAndChangesNothing() {
        Fixture f{{"create", "add 2 Health"}};
        const std::string before = oecs::save_to_bytes(f.world);
        const std::pair<const char*, const char*> cases[] = {
            {"Hurt who=2 amont=1", "column 12: Hurt has no field \"amont\"; did you mean \"amount\"?"},
            {"Hurt amount=1 amount=2", "column 15: amount is given twice"},
            {"Hurt amount=2147483648",
             "column 13: 2147483648 is outside the range of int32, -2147483648 to 2147483647"},
            {"Hurt amount", "column 12: expected \"=\""},
            {"  tik", "column 3: there is no command \"tik\"; did you mean \"tick\"?"},
            {"Health", "column 1: Health is not a command"},
            {"tick 5 dt=-1", "column 11: dt is a number of seconds, 0 or more"},
            {"tick 5 6", "column 8: expected dt=SECONDS or nothing more, not \"6\""},
            {"set 2 Health.value=1 most=x", "column 27: expected a whole number, not \"x\""},
            {"set 2 Health", "column 13: expected .field=value"},
            {"set 3 Health.value=1", "column 5: no living entity has the id 3"},
            {"set 2 Position.x=1", "column 1: Entity(2:v1) has no Position"},
            {"add 2 Health", "column 1: Entity(2:v1) already has Health"},
            {"add 2 Follows", "column 1: Follows needs a target"},
            {"create 2:v1", "column 1: 2:v1 cannot come back: only a destroyed entity can, until its id is used again"},
            {"create 9:v1", "column 1: 9:v1 cannot come back: only a destroyed entity can, until its id is used again"},
            {"destroy singleton", "column 1: the singleton entity cannot be destroyed"},
            {"destroy 2 now", "column 11: expected nothing more, not \"now\""},
            {"expect 1 Health, Frozn", "column 18: there is no type \"Frozn\"; did you mean \"Frozen\"?"},
        };
        for (const auto& wrong : cases) {
            QCOMPARE(refusal([&] { f.console.run(wrong.first); }), wrong.second);
            QVERIFY2(oecs::save_to_bytes(f.world) == before && f.console.ticks_left() == 0, wrong.first);
        }
    }

    void aHashStartsACommentOnlyOutsideText() {
        Fixture f{{"# nothing", "", " create # one", "add 2 Name text=\"a # b\" # two"}};
        QCOMPARE(qt(f.world.read<oecs::Name>(f.at(2)).text), "a # b");
        QCOMPARE(qt(f.console.run("expect 1 Name # three").failure), "");
        QCOMPARE(qt(f.console.run("expect 2 Name # four").failure), "expected 2 entities to match Name, but found 1");
    }

    void manyTicksCanBeRunInSlicesAndCancelled() {
        Fixture f;
        f.console.run("tick 1000000000000", {});
        f.console.resume({});
        QCOMPARE(f.world.tick(), 2U);
        QCOMPARE(f.console.ticks_left(), 999'999'999'998U);
        f.console.cancel();
        QCOMPARE(f.console.ticks_left(), 0U);
    }

    void filesOfLinesAreReadHoweverTheyWereSaved() {
        const QStringList lines{"tick", "", "# é😀"};
        for (const char* ending : {"\n", "\r\n", "\r"}) {
            for (const auto encoding :
                 {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE, QStringEncoder::Utf32LE}) {
                for (const auto mark : {QStringEncoder::Flag::Default, QStringEncoder::Flag::WriteBom}) {
                    QStringEncoder encode{encoding, mark};
                    const QByteArray bytes = encode(lines.join(ending));
                    if (encoding == QStringEncoder::Utf8 || mark == QStringEncoder::Flag::WriteBom) {
                        QCOMPARE(linesOf(bytes), lines);
                    } else {
                        QCOMPARE(refusal([&] { linesOf(bytes); }),
                                 "cannot read lines.txt: it holds a zero byte; if it is UTF-16 or UTF-32 without a "
                                 "byte-order mark, save it as UTF-8");
                    }
                }
            }
        }
        QCOMPARE(refusal([] { linesOf("tick\r\n\r\xE9"); }),
                 "cannot read lines.txt: line 3 is not UTF-8; save the file as UTF-8");
        QVERIFY(refusal([] { linesOf({"\xFF\xFEt\0i", 5}); }).contains("UTF-16"));
        Fixture f{"create # caf\xE9"};
        QVERIFY(refusal([&] {
                    f.console.run("add 2 Name text=\"caf\xE9\"");
                }).contains("column 21: this character is not UTF-8"));
    }

    void aCommandCanBeParsedWithoutBeingSent() {
        Fixture f{"create"};
        QCOMPARE(qt(command_line(f.world, oecs::parse_command(f.session, "Hurt who=2 amount=4"))),
                 "Hurt who=2:v1 amount=4");
        QVERIFY(f.world.commands().empty());
        QCOMPARE(qt(f.console.run("help").output), qt(oecs::Console::help()));
    }

    void aProblemIsOneLineThatSuitsItsKind() {
        using Kind = oecs::ProblemKind;
        const auto line = [](Kind kind) {
            return qt(to_string(oecs::Problem{
                .kind = kind, .tick = 3, .source = "here", .message = "why", .file = "a.cpp", .line = 7, .column = 2}));
        };
        QCOMPARE(line(Kind::Load), "here: warning: why");
        QCOMPARE(line(Kind::Script), "a.cpp:7:2: error: why");
        QCOMPARE(line(Kind::Recording), "tick 3: here: why");
    }
};

QTEST_APPLESS_MAIN(SessionTest)
#include "session_test.moc"
