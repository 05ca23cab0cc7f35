#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/why/why.hpp>
#include <support/checks.hpp>

#include <QScopeGuard>
#include <QTemporaryDir>

#include <fstream>
#include <future>

using oecs::Cause;
using oecs::TraceObstacle;
using oecs::WhyAnswer;

namespace {

/// A session on the game of cases_game.cpp.
struct Played {
    explicit Played(int ticks = 2) { tick(ticks); }

    void tick(int ticks) const {
        for (int done = 0; done < ticks; ++done) {
            session->tick();
        }
    }
    void run(const std::string& line) const { oecs::Console{*session}.run(line); }

    [[nodiscard]] oecs::Why why() const { return {session->history(), oecs::game_code_of(*session)}; }
    [[nodiscard]] Cause write(std::uint32_t id, const std::string& type, const std::string& field) const {
        const oecs::History& history = session->history();
        return why().last_write(history.entity_at(history.last(), id), type.empty() ? "" : "cases::" + type, field,
                                history.last());
    }
    [[nodiscard]] WhyAnswer ask(std::uint32_t id, const std::string& type, const std::string& field = {}) const {
        return why().explain(write(id, type, field));
    }

    std::unique_ptr<oecs::Session> session = oecs::Session::open({.name = OECS_WHY_GAMES, .game = "cases"});
};

constexpr std::uint32_t singletons = 1;

/// The comment that ends a frame's line of source.
std::string comment_at(const oecs::SourceFrame* frame) {
    std::ifstream source{frame != nullptr ? OECS_WHY_SOURCES / std::filesystem::path{frame->file}.filename() : ""};
    std::string line;
    for (int number = 0; frame != nullptr && number < frame->line; ++number) {
        std::getline(source, line);
    }
    return line.find("// ") == std::string::npos ? "no comment: " + line : line.substr(line.find("// ") + 3);
}

/// The inputs in order, as `3 Sword.damage; 4 Shield (decides whether)`.
std::string inputs_of(const WhyAnswer& answer) {
    std::string text = answer.note;
    for (const Cause& input : answer.inputs) {
        const std::string_view influence = influence_text(input.influence);
        text += (text.empty() ? "" : "; ") + (input.entity ? std::to_string(input.entity.id()) + ' ' : "") +
                (input.kind == oecs::CauseKind::Trigger ? "after " + input.writer
                 : input.type.empty()                   ? "alive"
                                                        : input.subject()) +
                (influence.empty() ? "" : " (" + std::string{influence} + ')');
    }
    return text;
}

const Cause& input_named(const WhyAnswer& answer, const std::string& subject) {
    const auto found = std::ranges::find(answer.inputs, subject, &Cause::subject);
    return answer.inputs.at(static_cast<std::size_t>(found - answer.inputs.begin()));
}

auto building_as(const char* build) {
    qputenv("OECS_CASES_BUILD", build);
    return qScopeGuard([] { qunsetenv("OECS_CASES_BUILD"); });
}

} // namespace

class WhyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWriteHasItsLineItsStackAndItsInputs() {
        const WhyAnswer answer = Played{}.ask(4, "Health");
        COMPARE_TEXT(change_text(answer.write), "93 -> 86");
        COMPARE_TEXT(answer.write.subject() + ' ' + answer.write.writer + ' ' + ticks_text(answer.write),
                     "Health.points wound tick 2");
        QCOMPARE(answer.stack.size(), 2U);
        COMPARE_TEXT(comment_at(answer.place()) + ' ' + comment_at(&answer.stack[1]), "hurt wound");
        COMPARE_TEXT(inputs_of(answer), "Struck.damage; 4 Health.points; 4 Shield; Struck.victim (decides whether)");
    }

    // A recorder takes a thread for a world of this size, and a forked run cannot use one.
    void aWriteInALargeWorldHasTheSameAnswer() {
        const std::string in_small_world = inputs_of(Played{}.ask(4, "Health"));
        const auto built = building_as("crowded");
        const Played game;
        QVERIFY(game.session->world().size() > 100'000);
        const WhyAnswer answer = game.ask(4, "Health");
        COMPARE_TEXT(comment_at(answer.place()) + ": " + inputs_of(answer), "hurt: " + in_small_world);
    }

    void millionsOfReadsAfterAWriteDoNotHideItsInputs() {
        const std::string in_short_step = inputs_of(Played{}.ask(4, "Health"));
        const auto built = building_as("busy");
        const WhyAnswer answer = Played{}.ask(4, "Health");
        COMPARE_TEXT(inputs_of(answer), in_short_step);
        QVERIFY(answer.is_complete);
    }

    void aFieldHasItsOwnLineAndNotThatOfANeighbourOrAConstructor() {
        const auto built = building_as("hoarding");
        const Played game;
        std::string lines;
        for (const char* field : {"keys", "keys[1]", "locks", "wide", "low", "high", "loot[1].count"}) {
            const Cause write = game.write(singletons, "Chest", field);
            const WhyAnswer answer = game.why().explain(write, oecs::Why::Reach::Place);
            lines += comment_at(answer.place()) + answer.note + ' ';
        }
        COMPARE_TEXT(lines, "key key lock widen lower raise loot ");
    }

    void aLengthAMemberOfACountAndTheOrderOfSourcesAreInputs() {
        const auto built = building_as("hoarding");
        const Played game;
        const auto has_input = [&](const char* field, const std::string& input) {
            const std::string inputs = inputs_of(game.ask(singletons, "Report", field));
            QVERIFY2((inputs + ';').find(input) != std::string::npos, inputs.c_str());
        };
        has_input("taken", "1 Till.takings;");
        has_input("refunded", "1 Till.refunds;");
        has_input("shields", "4 Shield;");
        has_input("first", "3 Queues.source_order");
    }

    void theStackOfADeferredEditBeginsWithTheGame() {
        const Played game;
        const oecs::History& history = game.session->history();
        const std::vector<oecs::Entity> entities = game.session->world().entities();
        const auto spark = std::ranges::find_if(entities, [&](oecs::Entity entity) {
            return game.session->world().has(entity, game.session->world().type_id("cases::Spark"));
        });
        const WhyAnswer answer =
            game.why().explain(game.why().last_write(*spark, "cases::Spark", "power", history.last()));
        COMPARE_TEXT(comment_at(&answer.stack.at(0)), "kindle");
    }

    void anEventLeadsToWhoeverEmittedIt() {
        const Played game;
        const WhyAnswer blow = game.why().explain(input_named(game.ask(4, "Health"), "Struck.damage"));
        COMPARE_TEXT(blow.write.writer + ' ' + blow.write.after + ' ' + comment_at(blow.place()), "strike 14 strike");
        QCOMPARE(blow.loops.at(0).entity.id(), 3U);
        COMPARE_TEXT(inputs_of(blow), "3 Sword.damage");
    }

    void aCommandLeadsToWhoeverSentIt() {
        const Played game;
        const WhyAnswer paid = game.ask(3, "Purse", "gold");
        COMPARE_TEXT(comment_at(paid.place()), "pay");
        COMPARE_TEXT(inputs_of(paid), "Pay.amount; 3 Purse.gold; Pay.payee (decides whether)");
        const WhyAnswer sent = game.why().explain(input_named(paid, "Pay.amount"));
        COMPARE_TEXT(sent.write.writer + ' ' + comment_at(sent.place()), "reward reward");
        QCOMPARE(sent.loops.at(0).entity.id(), 3U);
        COMPARE_TEXT(inputs_of(sent), "1 Clock.now; 1 Rules.bonus; 3 Purse (decides whether)");
    }

    void aCommandFromTheConsoleEndsTheTrail() {
        const Played game;
        game.run("Pay payee=3 amount=500");
        game.run("drain");
        const WhyAnswer sent = game.why().explain(input_named(game.ask(3, "Purse", "gold"), "Pay.amount"));
        COMPARE_TEXT(sent.write.writer + ' ' + sent.write.after, "console 500");
        QCOMPARE(sent.obstacle, TraceObstacle::NoCode);
    }

    void aSubscriberIsTraced() {
        const WhyAnswer answer = Played{}.ask(3, "Purse", "doubled");
        COMPARE_TEXT(answer.write.writer + ' ' + comment_at(answer.place()), "double double");
        COMPARE_TEXT(inputs_of(answer), "3 Purse.gold; after Pay (from the history)");
    }

    void aStepThatASubscriberCutsInTwoIsTraced() {
        const auto other_build = building_as("listening");
        const Played game;
        const WhyAnswer heard = game.ask(singletons, "Rules", "last_blow");
        COMPARE_TEXT(comment_at(heard.place()) + ": " + inputs_of(heard), "listen: Struck.damage");
        COMPARE_TEXT(inputs_of(game.why().explain(heard.inputs.at(0))), "5 Sword.damage");
        COMPARE_TEXT(inputs_of(game.why().explain(input_named(game.ask(4, "Health"), "Struck.damage"))),
                     "3 Sword.damage");
    }

    void aBehaviourIsTracedThroughItsLookups() {
        const WhyAnswer answer = Played{}.ask(7, "Place");
        COMPARE_TEXT(comment_at(answer.place()), "follow");
        QCOMPARE(answer.loops.at(0).entity.id(), 7U);
        COMPARE_TEXT(inputs_of(answer),
                     "2 Seeker.heat; 1 Rules.bonus; 7 Follower.gap; 7 Follower.leader (decides whether)");
    }

    void aSearchListsItsWinnerAndFoldsTheRestAway() {
        const Played game;
        const WhyAnswer answer = game.ask(2, "Seeker", "nearest");
        COMPARE_TEXT(comment_at(answer.place()), "seek");
        COMPARE_TEXT(inputs_of(answer), "2 Place.x; 30 Place.x; 2 Prey");
        QCOMPARE(answer.looked_at_count, 49U);
        COMPARE_TEXT(to_string(WhyAnswer{answer.looked_at.front()}), "59:v1 (Prey), Place: {x: 89}");
    }

    void countsAndRedundantConditionsAreInputs() {
        const Played game;
        COMPARE_TEXT(inputs_of(game.ask(2, "Seeker", "crowd")), "4 Shield (decides whether)");
        COMPARE_TEXT(inputs_of(game.ask(2, "Seeker", "sees")),
                     "1 Rules.day (decides with others); 1 Rules.lamp (decides with others)");
    }

    void elementsOfContainersHaveLinesToo() {
        const Played game;
        const WhyAnswer coins = game.ask(3, "Purse", "coins");
        COMPARE_TEXT(coins.write.subject() + ' ' + comment_at(coins.place()), "Purse.coins[1] count");
        COMPARE_TEXT(inputs_of(coins), "3 Purse.gold; 3 Purse.coins[0]");
        COMPARE_TEXT(comment_at(game.ask(3, "Purse", "debts").place()), "owe");
        COMPARE_TEXT(inputs_of(game.ask(3, "Purse", "note")), "3 Purse.gold");
    }

    void deferredEditsAreTracedToWhereTheyWereRecorded() {
        const Played game{1};
        const WhyAnswer spark = game.ask(61, "Spark", "power");
        COMPARE_TEXT(comment_at(spark.place()), "kindle");
        QCOMPARE(spark.loops.at(0).entity.id(), 9U);
        COMPARE_TEXT(inputs_of(spark), "9 Fire.heat");

        const oecs::Entity first = spark.write.entity;
        game.tick(1);
        const WhyAnswer end = game.why().explain(game.why().last_write(first, "", "", game.session->history().last()));
        COMPARE_TEXT(change_text(end.write) + ' ' + comment_at(end.place()), "destroyed quench");
        COMPARE_TEXT(inputs_of(end), "61 Spark (decides whether)");
    }

    void aCacheLeadsToTheSystemThatFilledIt() {
        const Played game{1};
        const WhyAnswer felt = game.ask(2, "Seeker", "heat");
        COMPARE_TEXT(inputs_of(felt), "1 HeatMap (decides whether)");
        const WhyAnswer filled = game.why().explain(felt.inputs.at(0));
        COMPARE_TEXT(filled.write.writer + ' ' + comment_at(filled.place()), "map_heat map");
        COMPARE_TEXT(inputs_of(filled), "9 Fire.heat; 8 Fire.heat");
        COMPARE_TEXT(inputs_of(game.ask(2, "Seeker", "smell")), "9 Fire.heat; 8 Fire.heat");
    }

    void randomEnginesAndSystemsOwnFieldsAreInputs() {
        const Played game;
        COMPARE_TEXT(inputs_of(game.ask(singletons, "Dice", "roll")), "1 Dice.engine");
        COMPARE_TEXT(inputs_of(game.ask(singletons, "Clock", "jumpy")), "Tally.runs");
    }

    void aFieldThatFeedsItselfIsOneLineBackToWhatElseWroteIt() {
        const Played game{3};
        game.run("set singleton Clock.now=50");
        game.tick(7);
        const WhyAnswer counted = game.ask(singletons, "Clock", "now");
        COMPARE_TEXT(ticks_text(counted.write) + ' ' + change_text(counted.write),
                     "ticks 4-10 50 -> 57 in 7 writes, each from the last");
        COMPARE_TEXT(to_string(WhyAnswer{counted.inputs.at(0)}), "tick 3, inspector, singleton, Clock.now: 3 -> 50");
        const WhyAnswer faded = game.ask(singletons, "Clock", "fade");
        COMPARE_TEXT(ticks_text(faded.write) + ' ' + faded.write.before, "ticks 1-10 1000");
        QVERIFY(!faded.inputs.at(0).step);
    }

    void aNaNIsFollowedToWhereItWasMadeFromFiniteNumbers() {
        const Played game{1};
        game.run("set singleton Gauge.bottom=0");
        game.tick(6);
        std::string trail;
        const std::vector<WhyAnswer> answers = game.why().follow_nan(game.write(singletons, "Needle", "angle"));
        for (const WhyAnswer& answer : answers) {
            trail +=
                ticks_text(answer.write) + ' ' + comment_at(answer.place()) + ' ' + change_text(answer.write) + "; ";
        }
        COMPARE_TEXT(trail, "tick 3 point 0 -> nan; tick 3 show 0 -> nan; tick 2 divide 1 -> inf; ");
        QVERIFY(answers.back().is_origin() && !answers.front().is_origin());
        COMPARE_ERROR(game.why().follow_nan(game.write(singletons, "Clock", "now")),
                      "Clock.now is 7 there, so there is no NaN to follow");
    }

    void aScriptThatWasSwappedInIsTraced() {
        const QTemporaryDir folder;
        std::ofstream{folder.filePath("grow.cpp").toStdString()} << R"(#include <oecs/script.hpp>
struct Grow {
    int size = 1, rate = 3;
    void tick() {
        size += rate;
    }
};
OECS_BEHAVIOUR(Grow, size, rate);
)";
        const Played game{0};
        oecs::Scripts& scripts = *game.session->watch_scripts(folder.path().toStdString());
        scripts.set_checks_enabled(false);
        scripts.wait();
        game.session->poll_scripts();
        game.run("add 2 Grow");
        game.tick(1);
        const oecs::Why why = game.why();
        const WhyAnswer answer =
            why.explain(why.last_write(game.session->world().find(2), "Grow", "", game.session->moment()));
        COMPARE_TEXT(inputs_of(answer), "2 Grow.rate; 2 Grow.size");
        COMPARE_TEXT(place_text(answer.place()), "grow.cpp:5");
    }

    void anAttachedGameIsTracedOnceItsModuleIsGiven() {
        const QTemporaryDir sockets;
        qputenv("OECS_SOCKET_DIR", sockets.path().toUtf8());
        oecs::GameInstance game{oecs::load_game_module(OECS_WHY_GAMES, "cases").info, 1};
        oecs::Agent agent{game.world(), game.systems(), "cases", {.history_bytes = 1 << 24}};
        game.systems().run_logical();
        game.systems().run_logical();
        auto attaching = std::async(std::launch::async, [] { return oecs::attach("cases", {.pause = true}); });
        while (attaching.wait_for(std::chrono::milliseconds{1}) != std::future_status::ready) {
            agent.poll();
        }
        const std::unique_ptr<oecs::Session> session = attaching.get();
        oecs::GameCode code = oecs::game_code_of(*session);
        code.module = OECS_WHY_GAMES;
        const oecs::Why why{session->history(), code};
        const WhyAnswer answer =
            why.explain(why.last_write(session->world().find(4), "cases::Health", "", session->moment()));
        COMPARE_TEXT(comment_at(answer.place()) + ' ' + answer.inputs.at(0).subject(), "hurt Struck.damage");
    }

    void codeThatDoesNotRepeatTheRecordingGivesNoCause_data() {
        QTest::addColumn<QByteArray>("build");
        QTest::addColumn<TraceObstacle>("obstacle");
        QTest::addColumn<QString>("note");
        QTest::newRow("changed") << QByteArray{"changed"} << TraceObstacle::CodeChanged
                                 << "in tick 2, 4:v1 Health.points was 86 and is now 85.";
        QTest::newRow("crashing") << QByteArray{"crashing"} << TraceObstacle::Crashes
                                  << "crashes when tick 2 is run again: wound failed";
        QTest::newRow("unsteady") << QByteArray{"unsteady"} << TraceObstacle::DoesNotRepeat
                                  << "tick 2 comes out differently each time";
    }

    void codeThatDoesNotRepeatTheRecordingGivesNoCause() {
        QFETCH(QByteArray, build);
        QFETCH(TraceObstacle, obstacle);
        QFETCH(QString, note);
        const Played game;
        const auto other_build = building_as(build);
        const WhyAnswer answer = game.ask(singletons, "Clock", "jumpy");
        QCOMPARE(answer.obstacle, obstacle);
        QVERIFY2(support::shown(answer.note).contains(note), answer.note.c_str());
        QVERIFY(answer.inputs.empty() && answer.stack.empty());
        COMPARE_TEXT(to_string(answer), "tick 2, Tally, singleton, Clock.jumpy: 10 -> 20");
        COMPARE_ERROR(game.why().repeat(*answer.write.step, 1), answer.note);
    }

    void withoutTheCodeTheHistoryStillKnowsTheCommand() {
        const Played game;
        const WhyAnswer answer = oecs::Why{game.session->history(), {}}.explain(game.write(3, "Purse", "gold"));
        QCOMPARE(answer.obstacle, TraceObstacle::CodeMissing);
        COMPARE_TEXT(
            inputs_of(answer),
            "The game's code is missing: \"cases\" is not installed, and no module was given.; Pay (from the history)");
        COMPARE_TEXT(answer.inputs.at(0).writer, "reward");
    }

    void editsAndFirstValuesNeedNoCode() {
        const Played game;
        game.run("set 3 Sword.damage=9");
        COMPARE_TEXT(game.ask(3, "Sword").note, "It was done by hand.");
        const WhyAnswer first = game.ask(5, "Sword", "damage");
        COMPARE_TEXT(to_string(first) + ' ' + first.note,
                     "from the start, 5:v1, Sword.damage: 3 It was so when the history began.");
        COMPARE_ERROR(game.write(2, "Sword", "damage"), "2:v1 has no Sword.damage by tick 2");
    }

    void tracingChangesNeitherTheWorldNorItsHistory() {
        const Played game;
        const auto state = [&] {
            return std::tuple{oecs::save_to_bytes(game.session->world()), game.session->history().last(),
                              game.session->revision()};
        };
        const auto before = state();
        const WhyAnswer answer = game.ask(4, "Health");
        QCOMPARE(game.why().repeat(*answer.write.step, 3).size(), 3U);
        QVERIFY(state() == before);
    }

    void tracingCanBeCancelled() {
        const Played game;
        const oecs::Why why{game.session->history(), oecs::game_code_of(*game.session), [](double) { return false; }};
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled, (void)why.explain(game.write(4, "Health", "")));
    }
};

QTEST_APPLESS_MAIN(WhyTest)
#include "why_test.moc"
