#include "cave.hpp"

#include <oecs/history/timeline.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <QRegularExpression>
#include <QTemporaryDir>

#include <cmath>
#include <fstream>

using namespace dungeon;
using oecs::Moment;

struct Sneak {
    oecs::Entity who;
    void execute(oecs::World& world) const { ++world.get<Health>(who).value; }
};
OECS_COMMAND(Sneak, who);

class TravelTest : public QObject {
    Q_OBJECT

private slots:
    void aFieldsHistoryNamesItsWritersInOrder() {
        Fixture game{{"create", "add 2 Position"}};
        const auto add = [&](const char* name, float Position::*field, float value) {
            game.session.systems().add(name, [=](oecs::World& in) { in.get<Position>(in.find(2)).*field = value; });
        };
        add("A", &Position::x, 1);
        add("C", &Position::y, 5);
        add("B", &Position::x, 2);
        game.run({"tick"});
        QStringList found;
        for (Moment before = game.session.moment() + 1;;) {
            oecs::HistorySearch search{game.session, "change 2 Position.x", before};
            QVERIFY(search.run());
            const oecs::Hit hit = search.found().value_or(oecs::Hit{});
            if (hit.message.empty()) {
                break;
            }
            found.prepend(qt(hit.message));
            before = hit.moment;
        }
        QCOMPARE(found,
                 (QStringList{"tick 0: inspector added Position to 2:v1", "tick 1: A changed 2:v1 Position.x: 0 -> 1",
                              "tick 1: B changed 2:v1 Position.x: 1 -> 2"}));
    }

    void scrubbingAcrossAWinPaysNothing() {
        Cave cave;
        const auto payout = cave.world.observe_component<Frozen>().subscribe([&](const oecs::Change&) {
            cave.world.commands().enqueue(Hurt{cave.at(3), -100});
        });
        cave.run({"tick", "add 2 Frozen", "tick 2"});
        const auto state = [&] { return std::tuple{cave.json(), cave.log(), cave.session.history().last()}; };
        const auto before = state();
        for (int round = 0; round < 5; ++round) {
            const std::uint64_t revision = cave.session.revision();
            cave.run({"goto 1"});
            QVERIFY(cave.session.in_past() && cave.session.revision() > revision);
            QCOMPARE(cave.health(3), 19);
            cave.run({"goto 3"});
        }
        QCOMPARE(cave.health(3), 117);
        QVERIFY(state() == before);
    }

    void onlyWhatChangesThePastBranches() {
        Cave cave;
        cave.run({"tick 5", "goto 2", "set 2 Health.value=8", "remove 2 Frozen", "drain", "expect 2 Health"});
        QVERIFY(refusal([&] { cave.run({"destroy singleton"}); }).contains("cannot be destroyed"));
        QVERIFY(refusal([&] { cave.session.tick(-1.0F); }).contains("delta_time"));
        QVERIFY(refusal([&] { cave.session.send(oecs::Value::of(Health{})); }).contains("not a command"));
        QCOMPARE(refusal([&] { cave.edit.redo(); }), "there is nothing to redo");
        QCOMPARE(refusal([&] { cave.run({"goto 6"}); }),
                 "column 1: tick 6 is not in the history, which holds ticks 0 to 5");
        QVERIFY(cave.session.in_past() && cave.branches() == 0);
        std::size_t branches = 0;
        for (const char* line : {"tick", "step", "Hurt who=2", "set 2 Health.value=1"}) {
            cave.run({"goto 2", line});
            QVERIFY2(!cave.session.in_past() && cave.branches() == ++branches, line);
        }
        QCOMPARE(std::pair(cave.health(2), cave.health(3)), std::pair(1, 18));
    }

    void logsGoWithTheirBranchAndComeBackWithIt() {
        Cave cave;
        cave.run({"Hurt who=2 amount=20"});
        const Moment sent = cave.session.moment();
        cave.run({"tick", "Hurt who=null", "drain"});
        const QStringList original = cave.log();
        QCOMPARE(original.size(), 4);
        QVERIFY(cave.session.history().step(cave.session.problems().begin()->step.value_or(0)).error);

        cave.session.go_to(sent);
        QCOMPARE(cave.log(), original);
        cave.run({"add 3 Frozen"});
        QCOMPARE(cave.log(), (QStringList{"Hurt who=2:v1 amount=20 (pending)", "add 3:v1 Frozen"}));
        QCOMPARE(cave.session.problems().size() + cave.session.events().size(), 0U);
        cave.edit.remove_command(cave.session.commands().first_serial() + Cave::lines_to_make);
        QVERIFY(cave.world.commands().empty());

        cave.session.switch_to(cave.session.timeline().branches().back().number);
        QCOMPARE(cave.log(), original);
        QCOMPARE(std::pair(cave.session.problems().size(), cave.session.events().size()), std::pair(1UL, 2UL));
    }

    void undoAndDirtyForgetTheEditsOfAnAbandonedFuture() {
        const QTemporaryDir folder;
        Cave cave;
        cave.session.save(folder.filePath("cave.oecs").toStdString());
        cave.run({"tick 2", "add 2 Frozen", "tick", "add 3 Frozen", "goto 3"});
        QCOMPARE(qt(cave.edit.undo_text()), "add 2:v1 Frozen");
        cave.edit.undo();
        QVERIFY(cave.console.run("expect 0 Frozen").failure.empty());
        QVERIFY(!cave.session.is_dirty());
        cave.edit.redo();
        QVERIFY(cave.session.is_dirty());
        cave.run({"goto 1", "tick"});
        QVERIFY(!cave.session.is_dirty());
        QCOMPARE(qt(cave.edit.undo_text()), "add 2:v1 Position");
        cave.session.switch_to(1);
        QVERIFY(cave.session.is_dirty() && cave.console.run("expect 2 Frozen").failure.empty());
    }

    void theLogFollowsALoadThatReplacesTheQueue() {
        Cave cave;
        cave.session.send(oecs::ValueView::of(Hurt{cave.at(2)}));
        const std::string saved = oecs::save_to_bytes(cave.world);
        cave.session.send(oecs::ValueView::of(Hurt{cave.at(3)}));
        oecs::load_from_bytes(cave.world, saved);
        cave.session.drain();
        std::vector<oecs::CommandStatus> statuses;
        std::transform(cave.session.commands().begin() + Cave::lines_to_make, cave.session.commands().end(),
                       std::back_inserter(statuses), std::mem_fn(&oecs::CommandEntry::status));
        QVERIFY((statuses == std::vector{oecs::CommandStatus::Done, oecs::CommandStatus::Removed}));
    }

    void aPastCommandIsChangedOrSkippedAndTheRestReplayed() {
        Cave cave;
        cave.run({"tick", "Hurt who=3 amount=5", "tick", "add 2 Frozen", "tick"});
        const auto sent = [&] {
            return std::ranges::find_if(
                       cave.session.commands(),
                       [](const oecs::CommandEntry& entry) { return entry.value && entry.sender != "bleed"; })
                ->step.value_or(0);
        };
        cave.session.amend(sent(), oecs::Value::of(Hurt{cave.at(3), 7}));
        QCOMPARE(cave.health(3), 10);
        QCOMPARE(cave.log().filter(QRegularExpression{"amount=[57]"}), QStringList{"Hurt who=3:v1 amount=7"});
        cave.session.amend(sent());
        QCOMPARE(std::pair(cave.health(3), cave.world.tick()), std::pair(17, 3UL));
        QCOMPARE(cave.log().filter(QRegularExpression{"amount(=|: )[57]"}).size(), 1);
        QCOMPARE(cave.log().filter("SkippedCommand").size(), 1);
        QCOMPARE(cave.log().filter("Frozen"), QStringList{"add 2:v1 Frozen"});
        const QString present = cave.json();
        cave.run({"goto 1"});
        cave.session.replay_from_here();
        QCOMPARE(cave.json(), present);
        QCOMPARE(cave.branches(), 3U);
    }

    void repeatedFindingsFoldIntoOneProblem() {
        Cave cave;
        const auto observer = cave.world.observe_component<Position>().subscribe([](const oecs::Change&) {});
        cave.run({"tick 50"});
        QCOMPARE(cave.session.problems().size(), 1U);
        const oecs::Problem problem = *cave.session.problems().begin();
        QCOMPARE(problem.kind, oecs::ProblemKind::ForgottenMark);
        QCOMPARE(qt(problem.source + ' ' + problem.field), "walk x");
        QVERIFY2(qt(to_string(problem)).endsWith("(50 times, up to tick 50)"), to_string(problem).c_str());
        QCOMPARE(cave.session.history().step(problem.step.value_or(0)).writer.name(), "walk");
        cave.run({"set 2 Position.y=nan"});
        QCOMPARE(std::prev(cave.session.problems().end())->kind, oecs::ProblemKind::NotANumber);
    }

    void aBranchCountsOnlyItsOwnRepeatsAndListsNoOldProblemAsNews() {
        Cave cave;
        const auto observer = cave.world.observe_component<Position>().subscribe([](const oecs::Change&) {});
        cave.run({"tick 50", "goto 10", "resume"});
        QCOMPARE(cave.session.problems().size(), 1U);
        QVERIFY(qt(to_string(cave.session.problems().back())).endsWith("(10 times, up to tick 10)"));
        QVERIFY(!cave.session.problems().back().is_news);
    }

    void aMarkThatACommandForgetsIsListedAsSoonAsItsDrainEnds() {
        Fixture game{{"create", "add 2 Health"}};
        const auto observer = game.world.observe_component<Health>().subscribe([](const oecs::Change&) {});
        game.session.send(oecs::Value::of(Sneak{game.at(2)}));
        game.run({"drain"});
        QCOMPARE(game.session.problems().size(), 1U);
        QCOMPARE(game.session.problems().back().kind, oecs::ProblemKind::ForgottenMark);
    }

    void aRecordingKeepsItsNansAndForgottenMarks() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("tester.oecsrec").toStdString();
        {
            oecs::World world;
            oecs::SystemGroup systems{world};
            world.clone(world.create<Position, Health>(), 99);
            const auto observer = world.observe_component<Health>().subscribe([](const oecs::Change&) {});
            systems.add("heal", [](oecs::World& in) { in.for_each<Health>([](Health& health) { ++health.most; }); });
            systems.add("fall", [](oecs::World& in) {
                in.for_each<Position>([&](oecs::Entity who, Position& at) {
                    at.y = in.tick() >= 2 && who.id() >= 7 ? std::nanf("") : at.y - 1;
                });
            });
            const oecs::Recorder recorder{world, {.file = file}};
            for (int tick = 0; tick < 4; ++tick) {
                systems.run_logical();
            }
        }
        const auto problems = [&] {
            const auto session = oecs::Session::open({file});
            QStringList lines;
            for (const oecs::Problem& problem : session->problems()) {
                lines << qt(writer_text(session->history().step(problem.step.value_or(0))) + ", " + to_string(problem));
            }
            return lines;
        };
        const QString unmarked =
            "heal, tick %1: heal changed Health.most of Entity(2:v1) and 99 more without marking it, "
            "so its observers were not told; use patch or mark_modified";
        QCOMPARE(problems(), (QStringList{unmarked.arg(1) + " (4 times, up to tick 4)",
                                          "fall, tick 3: fall made Position.y of Entity(7:v1) and 94 more NaN"}));

        const auto whole = oecs::Session::open({file});
        whole->export_recording(file, whole->history().end_of_tick(3).value_or(0), whole->history().last());
        QCOMPARE(problems(), QStringList{unmarked.arg(4)});
    }

    void aCancelledReplayEndsBetweenTicksAndACancelledExportWritesNothing() {
        Cave cave;
        cave.run({"tick 8"});
        const QString present = cave.json();
        const auto untilHalf = [](double done) { return done < 0.5; };
        const QTemporaryDir folder;
        const std::string file = folder.filePath("lines").toStdString();
        const Moment from = cave.session.history().end_of_tick(1).value_or(0);
        QVERIFY_THROWS_EXCEPTION(
            oecs::Cancelled, cave.session.export_lines(file, file + ".txt", from, cave.session.moment(), untilHalf));
        QVERIFY(QDir(folder.path()).isEmpty());

        cave.run({"goto 2"});
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled, cave.session.replay_from_here(untilHalf));
        QCOMPARE(std::pair(cave.world.tick(), cave.health(3)), std::pair(5UL, 15));
        QCOMPARE(cave.branches(), 1U);
        cave.run({"tick 3"});
        QCOMPARE(cave.json(), present);
    }

    void aRecordingOpensAtItsEndAndScrubsWithoutItsGame() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("cave.oecsrec").toStdString();
        Cave cave;
        cave.world.set_game("cave");
        cave.run({"tick 4", "Hurt who=null", "drain"});
        cave.session.export_recording(file, 0, cave.session.moment());
        const auto opened = oecs::Session::open({file});
        QVERIFY(oecs::save_to_bytes(opened->world()) == oecs::save_to_bytes(cave.world));
        QCOMPARE(opened->commands().size(), cave.session.commands().size());
        QCOMPARE(qt(to_string(*opened->problems().begin())), qt(to_string(*cave.session.problems().begin())));
        opened->go_to_tick(2);
        cave.session.go_to_tick(2);
        QVERIFY(oecs::save_to_bytes(opened->world()) == oecs::save_to_bytes(cave.world));
        QCOMPARE(refusal([&] { opened->tick(); }),
                 "this world cannot tick: its game, \"cave\", is not in this program; name its module with --game");
        QVERIFY(opened->in_past());
        oecs::Console{*opened}.run("set 2 Health.value=77");
        QCOMPARE(oecs::TextQuery(opened->world(), "Health.value == 77").count(), 1U);
    }

    void exportedLinesRepeatEditsAndRefuseWhatTheyCannotSay() {
        const QTemporaryDir folder;
        const std::string snapshot = folder.filePath("start.oecs").toStdString();
        const std::string lines = folder.filePath("lines.txt").toStdString();
        Cave cave;
        cave.run({"tick"});
        const Moment from = cave.session.moment();
        cave.run({"tick 2", "create", "add 4 PartOf -> 3", "add 4 Frozen", "add 2 Brain mood=3", "set 2 Position.y=nan",
                  "tick 2 dt=0.5", "destroy 3", "Hurt who=2", "step", "drain", "destroy 2"});
        cave.edit.undo();
        cave.session.export_lines(snapshot, lines, from, cave.session.moment());
        Cave again;
        oecs::load(again.world, snapshot);
        std::ifstream in{lines};
        for (std::string line; std::getline(in, line);) {
            again.console.run(line);
        }
        QVERIFY(oecs::save_to_bytes(again.world) == oecs::save_to_bytes(cave.world));
        cave.edit.set_system_enabled("walk", false);
        QVERIFY(refusal([&] {
                    cave.session.export_lines(snapshot + '2', lines, from, cave.session.moment());
                }).contains("no console line can change a system"));
        QVERIFY(!std::filesystem::exists(snapshot + '2'));
    }

    void aLabelThatACrowdSharesGetsTheId() {
        Fixture game;
        for (int i = 0; i < 1000; ++i) {
            game.world.create<Health>();
        }
        QCOMPARE(qt(oecs::Labeller{game.world}.label(game.at(77))), "Health 10 10 #77");
        QCOMPARE(oecs::TextQuery(game.world, "\"#777\"").count(), 1U);
        QCOMPARE(oecs::TextQuery(game.world, "\"77\"").count(), 1U);
    }

    void whatIsLeftOutIsShownAsItWasLastSet() {
        Cave cave;
        cave.session.leave_out({"Position"});
        QCOMPARE(cave.session.left_out(), std::vector<std::string>{"Position"});
        cave.run({"tick 2"});
        cave.session.leave_out({});
        cave.run({"tick 2", "goto 1"});
        QVERIFY(cave.world.read<Position>(cave.at(2)).x == 0 && cave.health(2) == 9);
        cave.run({"goto 3"});
        QCOMPARE(cave.world.read<Position>(cave.at(2)).x, 3.0F);
    }

    void aMoveThatCannotBeMadeLeavesThePresentShown() {
        Cave cave;
        cave.run({"tick"});
        const Moment last = cave.session.history().last();
        QCOMPARE(refusal([&] { cave.session.switch_to(9); }), "there is no branch 9");
        QCOMPARE(refusal([&] { cave.session.export_lines("a", "b", last, 0); }), "the range ends before it starts");
        QCOMPARE(refusal([&] { cave.session.export_recording("a", last, 0); }),
                 "record to a: the range ends before it starts");
        QCOMPARE(refusal([&] { cave.world.for_each<>([&](oecs::Entity) { cave.session.go_to(0); }); }),
                 "go_to: this cannot be done inside a query loop");
        QVERIFY(!cave.session.in_past() && cave.session.moment() == last && cave.health(2) == 9);
    }
};

QTEST_GUILESS_MAIN(TravelTest)
#include "travel_test.moc"
