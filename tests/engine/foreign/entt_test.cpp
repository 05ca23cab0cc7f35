#include "entt_game.hpp"

#include <support/checks.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/foreign.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/schema/entity_numbers.hpp>

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <random>
#include <thread>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using entt_game::Picture;

namespace {

struct Fuel {
    int left = 100;
    int tanks = 2;
};
OECS_COMPONENT(Fuel, left, tanks);

Picture picture_of(const oecs::World& world) {
    Picture picture;
    std::vector<oecs::Entity> entities = world.entities();
    std::ranges::for_each(entities, [&](oecs::Entity entity) { picture[oecs::entity_text(entity) + ' ']; });
    entities.push_back(oecs::Entity::singleton);
    for (const oecs::Entity entity : entities) {
        for (const oecs::TypeId type : world.components(entity)) {
            const oecs::ValueView value = world.read(entity, type);
            if (const std::string& name = value.type().name();
                name != "oecs::Mirror" && name != "Record" && name != "Handles") {
                picture[oecs::entity_text(entity) + ' ' + name] =
                    oecs::to_json(name == "Bulk" ? value.field("head") : value);
            }
        }
    }
    return picture;
}

std::string first_difference(const Picture& mirror, const Picture& registry) {
    const auto [a, b] = std::ranges::mismatch(mirror, registry);
    const auto text = [](auto entry, const Picture& of) {
        return entry == of.end() ? "nothing" : entry->first + '=' + entry->second;
    };
    return mirror == registry ? "" : "the mirror has " + text(a, mirror) + ", and the registry " + text(b, registry);
}

std::string unique_name() {
    static int count = 0;
    return "entt-" + std::to_string(getpid()) + '-' + std::to_string(++count);
}

/// Records some ticks of a game, and returns the file.
QString recorded(const QTemporaryDir& folder, entt_game::Setup setup, int ticks) {
    setup.name = unique_name();
    QString file = folder.filePath(QString::fromStdString(setup.name + ".oecsrec"));
    setup.options.file = file.toStdString();
    for (entt_game::Game game{std::move(setup)}; ticks > 0; --ticks) {
        game.frame();
    }
    return file;
}

std::string printed_by_oecs(const QStringList& arguments) {
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(OECS_PROGRAM, arguments);
    process.waitForFinished(-1);
    return process.readAll().toStdString();
}

/// Has this thread, and those that it starts, refused as they are where `kernel.perf_event_paranoid` is 3.
bool forbid_perf() {
    std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog program{rules.size(), rules.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

/// Runs a game's frames on a thread, with a session attached. The game is paused, after any number of ticks.
struct Attached {
    explicit Attached(entt_game::Setup setup = {}) : name(setup.name = unique_name()), game(std::move(setup)) {
        thread = std::jthread{[this](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                ++frames;
                game.frame();
                std::this_thread::sleep_for(std::chrono::microseconds{200});
            }
        }};
        session = oecs::attach(name, {.pause = true});
    }
    ~Attached() { session.reset(); }

    /// Returns what the line prints, or why it is refused.
    std::string run(const std::string& line) const {
        try {
            return oecs::Console{*session}.run(line).output;
        } catch (const oecs::Error& error) {
            return error.what();
        }
    }

    [[nodiscard]] std::string shown(const std::string& key) const {
        const Picture picture = picture_of(session->world());
        return picture.contains(key) ? picture.at(key) : "none";
    }

    /// Ticks until the next tick is one in which `heal` runs.
    void approach_healing() const {
        while (session->world().tick() % 3 != 2) {
            session->tick();
        }
    }

    /// Runs a tick, and lists its steps that ran a system, each with the types that it wrote.
    [[nodiscard]] std::string steps_of_tick() const {
        const oecs::Moment from = session->history().last();
        session->tick();
        std::string text;
        for (oecs::Moment number = from; number < session->history().last(); ++number) {
            if (const oecs::Step step = session->history().step(number); step.kind == oecs::StepKind::System) {
                text += (text.empty() ? "" : "; ") + oecs::writer_text(step);
                std::ranges::for_each(step.writes,
                                      [&](const oecs::WriteGroup& group) { text += ' ' + group.type->name(); });
            }
        }
        return text;
    }

    std::string name;
    entt_game::Game game;
    std::atomic<int> frames{0};
    std::jthread thread;
    std::unique_ptr<oecs::Session> session;
};

#define VERIFY_SAYS(text, part)                                                   \
    if (const std::string& said = (text); said.find(part) == std::string::npos) { \
        QFAIL(said.c_str());                                                      \
    }

} // namespace

class EnttTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { oecs::detail::set_foreign_numbers(false); }

    void everyIdAndVersionHasAHandleAndATextOfItsOwn() {
        using namespace oecs::detail;
        set_foreign_numbers(true);
        for (const std::uint32_t id : {0U, 1U, 1023U, 1024U, max_foreign_id}) {
            for (std::uint32_t version = 0; version <= max_foreign_version; ++version) {
                const std::string text = std::to_string(id) + ":v" + std::to_string(version);
                QCOMPARE(oecs::entity_text(fold_numbers({id, version})), text);
                QCOMPARE(oecs::parse_entity(text), fold_numbers({id, version}));
            }
        }
        QCOMPARE(oecs::entity_text(fold_numbers({max_foreign_id + 1, 0})), "invalid");
        QVERIFY_THROWS_EXCEPTION(oecs::Error, (void)oecs::parse_entity("3:v4096"));
    }

    void theMirrorEqualsTheRegistryAfterEverySystemOfRandomPlayAndEdits_data() {
        QTest::addColumn<unsigned>("seed");
        for (const unsigned seed : {1U, 2U, 3U}) {
            QTest::addRow("seed %u", seed) << seed;
        }
    }
    void theMirrorEqualsTheRegistryAfterEverySystemOfRandomPlayAndEdits() {
        QFETCH(unsigned, seed);
        std::string fault;
        int checks = 0;
        Picture last;
        const auto check = [&](const oecs::World& mirror, const Picture& registry) {
            fault = fault.empty() ? first_difference(picture_of(mirror), last = registry) : fault;
            ++checks;
        };
        int edits = 0;
        Picture shown;
        {
            const Attached attached{{.name = {}, .seed = seed, .is_wild = true, .after_system = check}};
            std::mt19937 dice{seed};
            for (int round = 0; round < 150; ++round) {
                const std::vector<oecs::Entity> entities = attached.session->world().entities();
                const auto anyone = [&] { return oecs::entity_text(entities[dice() % entities.size()]); };
                const std::string lines[] = {"set " + anyone() + " Health.points=" + std::to_string(round),
                                             "add " + anyone() +
                                                 " Name text=\"added by an edit, and long\" rival=" + anyone(),
                                             "set " + anyone() + " Name.marks=[1, 2, 3, 4, 5]",
                                             "add " + anyone() + " Anchor depth=3",
                                             "remove " + anyone() + " Frozen",
                                             "destroy " + anyone(),
                                             "create",
                                             "step"};
                const oecs::Moment before = attached.session->history().last();
                attached.run(lines[dice() % std::size(lines)]);
                edits += attached.session->history().last() != before ? 1 : 0;
                if (dice() % 3 == 0 && !attached.session->edit().undo_text().empty()) {
                    try {
                        attached.session->edit().undo();
                    } catch (const oecs::Error&) {
                        continue; // the game has destroyed what that edit changed
                    }
                }
                attached.run(dice() % 2 == 0 ? "tick" : "step");
            }
            attached.session->tick();
            shown = picture_of(attached.session->world());
            QCOMPARE(first_difference(shown, last), "");
        }
        QCOMPARE(fault, "");
        QVERIFY(checks > 400 && edits > 60);
    }

    void aRecordingShowsEachTickAsItWas() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("run.oecsrec").toStdString();
        std::vector<Picture> ticks;
        {
            entt_game::Game game{{.name = unique_name(), .options = {.file = file}, .is_wild = true}};
            while (ticks.size() < 60) {
                game.frame();
                ticks.push_back(game.picture());
            }
        }
        const auto session = oecs::Session::open({.name = file});
        QCOMPARE(oecs::detail::foreign_ecs(session->world()).substr(0, 7), "EnTT 3.");
        for (const std::uint64_t tick : {60, 1, 31, 30}) {
            session->go_to_tick(tick);
            QCOMPARE(first_difference(picture_of(session->world()), ticks[tick - 1]), "");
        }
        // A comparison that is called while a pool is being sorted is no system.
        for (oecs::Moment number = 0; number < session->history().last(); ++number) {
            QVERIFY(session->history().step(number).writer.name() != "is_weaker");
        }
    }

    void twoRunsDifferInAPointerOnlyIfOneIsNull() {
        const QTemporaryDir folder;
        const QString first = recorded(folder, {.name = {}}, 5);
        COMPARE_TEXT(printed_by_oecs({"diff", first, recorded(folder, {.name = {}, .address = 0x40}, 5)}), "");
        VERIFY_SAYS(printed_by_oecs({"diff", first, recorded(folder, {.name = {}, .address = 0}, 5)}),
                    "Handles.pointer");
    }

    void aBareIdMeansItsLastEntityAfterTheVersionsHaveGoneRound() {
        const QTemporaryDir folder;
        const QString file = recorded(folder, {.name = {}, .churns = true}, 4200);
        VERIFY_SAYS(printed_by_oecs({"history", file, "70"}), "tick 4200");
    }

    void functionsAndScopesAreSystemsAndMayBeConditional() {
        const Attached attached;
        attached.approach_healing();
        QCOMPARE(attached.steps_of_tick(), "wander Weather; heal Health; lurk; poke; score Score");
        QCOMPARE(attached.steps_of_tick(), "wander Weather; lurk; poke; score Score");
        std::string names;
        for (const oecs::SystemInfo& system : attached.session->systems().systems()) {
            names += system.name + ' ';
        }
        QCOMPARE(names, "wander heal lurk poke score ");
    }

    void aWriteIsPutDownToASystemOnlyIfThatIsCertain() {
        Attached attached;
        const auto steps_with = [&](std::atomic<bool>& way) {
            attached.approach_healing();
            attached.session->tick();
            way = true;
            return attached.steps_of_tick();
        };
        entt_game::Game& game = attached.game;
        attached.session->tick();
        QCOMPARE(steps_with(game.writes_in_no_system), "wander Weather; lurk; poke; (unattributed) Bulk; score Score");
        // `poke` asks for the pool after `lurk` has written it unseen, and must not be given the blame outright.
        QCOMPARE(steps_with(game.writes_through_view), "wander Weather; lurk; poke; probably poke Bulk; score Score");
        QCOMPARE(steps_with(game.writes_asking), "wander Weather; lurk; poke Bulk; score Score");
        QCOMPARE(steps_with(game.writes_through_view), "wander Weather; lurk; (unattributed) Bulk; poke; score Score");
        QCOMPARE(steps_with(game.writes_through_view), "wander Weather; lurk Bulk; poke; score Score");
    }

    void aPausedGameGoesOnWithItsFramesAndStepsOneSystemAtATime() {
        const Attached attached;
        const std::uint64_t tick = attached.session->world().tick();
        const int frames = attached.frames;
        QTRY_VERIFY(attached.frames > frames + 5);
        attached.approach_healing();
        QVERIFY(attached.session->world().tick() <= tick + 2);
        std::string next;
        for (int count = 0; count < 5; ++count) {
            attached.session->step();
            next += attached.session->world().next_system() + ';';
        }
        QCOMPARE(next, "heal;lurk;poke;score;;");
    }

    void breakpointsStopTheGameBetweenTwoSystems() {
        const Attached attached;
        attached.run("tick 3");
        attached.run("break system heal");
        attached.run("tick 10");
        QCOMPARE(attached.session->world().next_system(), "heal");
        attached.run("set 4 Health.points=-5");
        attached.run("break Health.points == -4");
        attached.run("tick 10");
        QVERIFY(attached.session->stopping_hit() != nullptr);
        VERIFY_SAYS(attached.session->stopping_hit()->message, "heal made 4:v0 match");
        QCOMPARE(attached.session->world().next_system(), "lurk");
    }

    void editsReachTheGameAndAreUndone() {
        const Attached attached;
        attached.run("set 0 Name.text=\"a name that needs memory of its own\"");
        attached.run("set 0 Name.rival=1");
        attached.run("destroy 0");
        QCOMPARE(attached.shown("0:v0 "), "none");
        attached.session->edit().undo();
        attached.session->edit().undo();
        attached.session->tick();
        QCOMPARE(attached.shown("0:v0 Name"),
                 R"({"text": "a name that needs memory of its own", "marks": [], "rival": null})");
        QCOMPARE(attached.run("create"), "70:v0");
        QCOMPARE(attached.run("set 2 Handles.prices[1]=11"), "");
        QCOMPARE(attached.run("set 2 Handles.small=3"), "");
        attached.session->tick();
        const oecs::World& world = attached.session->world();
        QCOMPARE(oecs::to_json(world.read(oecs::parse_entity("2:v0"), world.type_id("Handles"))),
                 R"({"pointer": "0x20", "small": 3, "prices": {"1": 11}})");
    }

    void anEditThatCannotBeMadeIsRefusedWithTheReasonAndChangesNothing() {
        const Attached attached;
        attached.run("tick");
        const Picture before = picture_of(attached.session->world());
        VERIFY_SAYS(attached.run("destroy 3"), "the game refuses: 3 is needed");
        VERIFY_SAYS(attached.run("set 2 Handles.pointer=\"0x30\""), "Handles.pointer is a pointer, which is read-only");
        VERIFY_SAYS(attached.run("set 2 Handles.small=4"), "Handles.small has 2 bits");
        VERIFY_SAYS(attached.run("set 2 Handles.prices={}"), "cannot gain or lose elements");
        VERIFY_SAYS(attached.run("add 4 Handles pointer=\"0x30\""), "is a pointer");
        VERIFY_SAYS(attached.run("set singleton Record.ticks=1"), "Record is const in the game");
        VERIFY_SAYS(attached.run("remove singleton Weather"), "only the game can remove");
        VERIFY_SAYS(attached.run("add 4 Weather"), "the game has no pool of Weather");
        VERIFY_SAYS(attached.run("set 900 Health.points=1"), "no entity has the id 900");
        QCOMPARE(first_difference(picture_of(attached.session->world()), before), "");
        QVERIFY(
            !attached.session->world().has(oecs::parse_entity("4:v0"), attached.session->world().type_id("Handles")));
    }

    void theGameGoesOnFromThePastOnlyIfItOptsIn() {
        for (const bool can_resume : {false, true}) {
            const Attached attached{{.name = {}, .options = {.can_resume = can_resume}, .is_wild = true}};
            attached.run("tick 2");
            const std::uint64_t tick = attached.session->world().tick();
            const Picture then = picture_of(attached.session->world());
            attached.run("tick 12");
            attached.session->go_to_tick(tick);
            if (!can_resume) {
                VERIFY_SAYS(attached.run("resume"), "can_resume");
                continue;
            }
            QCOMPARE(attached.run("resume"), "");
            QCOMPARE(first_difference(attached.game.picture(), then), "");
            attached.session->tick();
            QCOMPARE(attached.session->world().tick(), tick + 1);
            QCOMPARE(first_difference(picture_of(attached.session->world()), attached.game.picture()), "");
        }
    }

    void goingOnFromThePastNamesEachFieldThatItCouldNotRestore() {
        Attached attached{{.name = {}, .options = {.can_resume = true}}};
        attached.run("tick 2");
        const std::uint64_t tick = attached.session->world().tick();
        attached.game.changes_handles = true;
        attached.run("tick 2");
        attached.session->go_to_tick(tick);
        attached.run("resume");
        std::string warnings;
        for (const oecs::Problem& problem : attached.session->problems()) {
            warnings += problem.message + '\n';
        }
        VERIFY_SAYS(warnings, "not all was restored: Handles.pointer is a pointer");
        VERIFY_SAYS(warnings, "not all was restored: Handles.prices cannot gain or lose elements");
    }

    void twoRegistriesHaveAMirrorEach() {
        const Attached first;
        const Attached second;
        second.run("set 0 Name.text=\"second\"");
        first.run("tick");
        VERIFY_SAYS(first.shown("0:v0 Name"), "first");
        VERIFY_SAYS(second.shown("0:v0 Name"), "second");
    }

    void aFurtherRegistrySharesTheTicksSystemsAndPausesOfTheFirst() {
        const std::string name = unique_name();
        Attached first{{.name = {}, .second_name = name}};
        const auto second = oecs::attach(name);
        const auto points = [&] { return std::stoi(picture_of(second->world()).at("0:v0 Health").substr(10)); };
        QCOMPARE(second->world().size(), 1U);
        second->tick();
        const int before = points();
        first.run("tick 3");
        second->drain();
        QCOMPARE(points(), before + 3);
        QCOMPARE(second->world().tick(), first.session->world().tick());
        const oecs::Write last = second->history().writes_to(second->world().entities().front()).back();
        QCOMPARE(oecs::writer_text(second->history().outline(last.step)), "glow");

        // A breakpoint in one stops the tick that the other's inspector has asked for.
        second->breakpoints().add("change Health");
        second->drain();
        first.session->tick();
        QCOMPARE(first.session->world().next_system(), "lurk");
        oecs::Console{*second}.run("set 0 Health.points=-7");
        QCOMPARE(points(), -7);
        QCOMPARE(support::error_of([&] { second->edit().create(); }), "the game refuses: the second is full");

        first.game.drops_second = true;
        QTRY_VERIFY((second->attachment()->update(), second->attachment()->state() == oecs::Attachment::State::Ended));
        first.session->tick();
        QCOMPARE(first.session->world().next_system(), "");
    }

    void aGameThatIsStoppedWithinATickGoesOnDrawing() {
        const Attached attached;
        attached.approach_healing();
        QCOMPARE(attached.game.stopped_frames, 0);
        attached.session->step();
        const oecs::Moment stopped = attached.session->history().last();
        QTRY_VERIFY(attached.game.stopped_frames > 2);
        attached.session->drain();
        QCOMPARE(attached.session->history().last(), stopped);
        QCOMPARE(attached.game.stopped_ticks, 0);
        QCOMPARE(attached.steps_of_tick(), "heal Health; lurk; poke; score Score");
    }

    void aGameThatAsksToBeLightIsRecordedInFullWithinItsMemory() {
        const std::string name = unique_name();
        entt_game::Game game{{.name = name, .options = {.max_bytes = 1U << 18U, .light = true}, .is_wild = true}};
        for (int tick = 0; tick < 600; ++tick) {
            game.frame();
        }
        const std::jthread thread{[&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds{1})) {
                game.frame();
            }
        }};
        const auto session = oecs::attach(name, {.pause = true});
        const oecs::History& history = session->history();
        QVERIFY(history.light_parts().empty());
        QVERIFY(history.tick_at(history.first()) > 0 && history.tick_at(history.first()) < 600);
    }

    void aTypeThatIsLeftOutIsNotShown() {
        const Attached attached{{.name = {}, .options = {.left_out = {"Name"}}}};
        QCOMPARE(attached.shown("0:v0 Name"), "none");
        QCOMPARE(attached.shown("1:v0 Frozen"), "{}");
    }

    void aDebuggerThatCannotStartLeavesTheGameRunning() {
        entt_game::Game game{{.name = "no/name"}};
        QVERIFY(game.frame());
        QCOMPARE(game.picture().at("singleton Score"), R"({"ticks": 1})");
    }

    void theNextWriteOfAFieldIsCaughtWithItsLineAndStack_data() {
        QTest::addColumn<bool>("has_perf");
        QTest::newRow("with perf") << true;
        // This lasts for the rest of the program.
        QTest::newRow("without perf, as on Debian") << false;
    }
    void theNextWriteOfAFieldIsCaughtWithItsLineAndStack() {
        QFETCH(bool, has_perf);
        if (!has_perf) {
            QVERIFY(forbid_perf());
        }
        const Attached attached;
        attached.run("break change 7 Health.points");
        attached.run("tick 10");
        const oecs::Hit* hit = attached.session->stopping_hit();
        QVERIFY(hit != nullptr);
        if (hit->message.find("watchpoint") != std::string::npos) {
            QSKIP(hit->message.c_str());
        }
        VERIFY_SAYS(hit->message, ", at entt_game.cpp:" + std::to_string(entt_game::heal_line));
        QVERIFY2(hit->stack.starts_with("heal at "), hit->stack.c_str());
        VERIFY_SAYS(hit->stack, "\nentt_game::Game::frame at ");

        // No watchpoint is left behind, which would end the game at the next write.
        attached.session->breakpoints().remove(hit->breakpoint);
        const std::uint64_t tick = attached.session->world().tick();
        attached.run("tick 7");
        QCOMPARE(attached.session->world().tick(), tick + 7);
    }

    void theNextWriteOfAnAttachedOecsGameIsCaughtToo() {
        oecs::World world;
        const oecs::Entity rocket = world.create<Fuel>();
        oecs::SystemGroup systems{world};
        systems.add("refit", [&](oecs::World& own) { ++own.get<Fuel>(rocket).tanks; });
        systems.add("burn", [&](oecs::World& own) { --own.get<Fuel>(rocket).left; });
        const int line = __LINE__ - 1;
        const std::string name = unique_name();
        oecs::Agent agent{world, systems, name};
        const std::jthread thread{[&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds{200})) {
                agent.poll();
            }
        }};
        const auto session = oecs::attach(name, {.pause = true});
        oecs::Console{*session}.run("break change 2 Fuel.left");
        session->tick();
        QVERIFY(session->stopping_hit() != nullptr);
        const std::string message = session->stopping_hit()->message;
        if (message.find("watchpoint") != std::string::npos) {
            QSKIP(message.c_str());
        }
        VERIFY_SAYS(message, ", at entt_test.cpp:" + std::to_string(line));
    }
};

QTEST_GUILESS_MAIN(EnttTest)
#include "entt_test.moc"
