#include <oecs/debug/session.hpp>
#include <oecs/history/history.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>

#include "support/checks.hpp"

#include <QProcess>
#include <QScopeGuard>
#include <QTemporaryDir>

#include <atomic>
#include <cfenv>
#include <csignal>
#include <thread>

#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace std::chrono_literals;
using support::shown;

// The sanitisers would report these faults before the processor meets them.
#define UNCHECKED [[gnu::noinline]] __attribute__((no_sanitize("address", "undefined")))

namespace faulty {

int* volatile nowhere = nullptr;
void (*volatile no_function)() = nullptr;
volatile int zero = 0;

// clang-format off
constexpr int first_line = __LINE__ + 1;
UNCHECKED void throws() { throw std::runtime_error{"thrown"}; }
UNCHECKED void writes_to_null() { *nowhere = 1; }
UNCHECKED void calls_null() { no_function(); }
UNCHECKED void divides() { zero = (zero + 7) / zero; }
UNCHECKED void recurses() { if (zero == 0) { recurses(); } }
UNCHECKED void aborts() { std::abort(); }
UNCHECKED void traps() { __builtin_trap(); }
UNCHECKED void spins() { while (zero == 0) {} }
UNCHECKED void spins_in_malloc() { while (zero == 0) { std::free(std::calloc(1, 50'000)); } }
UNCHECKED void spins_throwing() { while (zero == 0) { try { throws(); } catch (const std::exception&) {} } }
UNCHECKED void dozes() { while (zero == 0) { usleep(20'000); } }
UNCHECKED void recurses_in_malloc() { std::free(std::calloc(1, 5000)); if (zero == 0) { recurses_in_malloc(); } }
UNCHECKED void terminates() { try { throws(); } catch (const std::exception&) { std::abort(); } }
// clang-format on

void (*chosen)() = nullptr;
std::thread::id spared_thread;
std::atomic<bool> struck{false};

/// SIG_BLOCK hides this thread from the watchdog, and SIG_UNBLOCK shows it again.
void mask_watchdog(int how) {
    sigset_t overdue;
    sigemptyset(&overdue);
    sigaddset(&overdue, SIGURG);
    pthread_sigmask(how, &overdue, nullptr);
}

struct Walker {
    int steps = 0;
    bool cursed = false;

    void tick() {
        ++steps;
        if (cursed && std::this_thread::get_id() == spared_thread) {
            // Leaves the other parts to a worker, which on a busy machine comes later than the loop limit allows.
            mask_watchdog(SIG_BLOCK);
            struck.wait(false);
        } else if (cursed) {
            struck = true;
            struck.notify_all();
            oecs::TempList<int> scratch;
            scratch.push_back(steps);
            chosen();
        }
    }
};
OECS_BEHAVIOUR(Walker, steps, cursed);

struct Strike {
    void execute(oecs::World& world) const {
        world.for_each<Walker>([](Walker& walker) {
            walker.steps = 50;
            writes_to_null();
        });
    }
};
OECS_COMMAND(Strike);

void follow(oecs::World& world) {
    if (!world.entities(world.query().with<Walker>().build()).empty()) {
        follow(world);
    }
}

} // namespace faulty

namespace {

using faulty::Walker;

struct Fixture {
    explicit Fixture(int walkers = 3) {
        for (int i = 0; i < walkers; ++i) {
            entities.push_back(world.create());
            world.add(entities.back(), Walker{});
        }
        faulty::spared_thread = {};
        faulty::struck = false;
    }

    [[nodiscard]] std::string steps() const {
        std::string text;
        world.for_each<const Walker>([&](const Walker& walker) { text += std::to_string(walker.steps) + ' '; });
        return text;
    }
    const oecs::Problem& problem() { return *session.problems().find(session.problems().end_serial() - 1); }

    oecs::Session session;
    oecs::World& world = session.world();
    oecs::SystemGroup& systems = session.systems();
    std::vector<oecs::Entity> entities;
};

void work_for(std::chrono::milliseconds time) {
    const auto used = [] {
        timespec now{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        return std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds{now.tv_nsec};
    };
    for (const auto start = used(); used() - start < time;) {
    }
}

/// Holds a thread up at the first of these signals, as a busy machine may, until the watchdog's next one is waiting.
class HoldUp {
public:
    explicit HoldUp(int signal) : signal_(signal) {
        held = false;
        sigaction(signal, nullptr, &barriers);
        struct sigaction slow = barriers;
        slow.sa_sigaction = [](int number, siginfo_t* info, void* context) {
            for (sigset_t waiting; !held;) {
                held = sigpending(&waiting) == 0 && sigismember(&waiting, SIGURG) == 1;
            }
            barriers.sa_sigaction(number, info, context);
        };
        sigaction(signal, &slow, nullptr);
    }
    HoldUp(const HoldUp&) = delete;
    HoldUp& operator=(const HoldUp&) = delete;
    ~HoldUp() { sigaction(signal_, &barriers, nullptr); }

    static inline std::atomic<bool> held{false};

private:
    static inline struct sigaction barriers {};
    int signal_;
};

/// Polls until an inspector is attached, and has it leave again after `meanwhile`.
void be_visited(oecs::Agent& agent, const std::function<void()>& meanwhile) {
    std::atomic<bool> may_leave{false};
    const std::jthread inspector{[&] {
        const auto session = oecs::attach(agent.socket().string(), {.patience = 120s});
        may_leave.wait(false);
    }};
    for (; !agent.is_attached(); std::this_thread::sleep_for(1ms)) {
        agent.poll();
    }
    meanwhile();
    may_leave = true;
    may_leave.notify_one();
    for (; agent.is_attached(); std::this_thread::sleep_for(1ms)) {
        agent.poll();
    }
}

/// Describes all that a barrier changes in the process.
std::string signal_state() {
    std::string text;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGURG}) {
        struct sigaction now {};
        sigaction(signal, nullptr, &now);
        text += std::to_string(reinterpret_cast<std::uintptr_t>(now.sa_sigaction)) + ' ';
    }
    stack_t handler_stack{};
    sigaltstack(nullptr, &handler_stack);
    return text + std::to_string(handler_stack.ss_size);
}

/// Returns the signal that ended a child process, or else its status.
int end_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

/// Runs a game with an agent, prints what becomes of an exception, and then crashes.
int fail_under_an_agent(std::string_view scenario) {
    oecs::World world;
    oecs::SystemGroup systems{world};
    const std::string untouched = signal_state();
    oecs::Agent agent{world, systems, "alone", {.history_bytes = scenario.ends_with("history") ? 1U << 20U : 0}};
    if (scenario.ends_with("visit")) {
        be_visited(agent, [&] {
            systems.add("seen", faulty::writes_to_null);
            systems.run_logical();
        });
    }
    agent.poll();
    systems.add("busy", faulty::throws);
    const std::string caught = [&]() -> std::string {
        try {
            return systems.run_logical() ? "nothing" : "a pause";
        } catch (const std::runtime_error& error) {
            return error.what();
        }
    }();
    std::printf("caught: %s; enabled: %d; untouched: %d", caught.c_str(), systems.is_enabled("busy") ? 1 : 0,
                signal_state() == untouched ? 1 : 0);
    std::fflush(stdout);
    systems.add("crash", oecs::Phase::PreUpdate, faulty::writes_to_null);
    agent.poll();
    systems.run_logical();
    return 0;
}

/// The child of a game with an agent and a barrier takes a visit of its own, and ends them both.
int become_a_daemon() {
    oecs::World world;
    oecs::SystemGroup systems{world};
    std::optional<oecs::FaultBarrier> barrier{systems};
    std::optional<oecs::Agent> agent{std::in_place, world, systems, "daemon"};
    const std::filesystem::path parents = agent->socket();
    const pid_t child = fork();
    if (child == 0) {
        agent->poll();
        const bool is_its_own = agent->socket() != parents;
        be_visited(*agent, [] {});
        agent.reset();
        barrier.reset();
        _exit(is_its_own ? 0 : 1);
    }
    return end_of(child) == 0 && std::filesystem::exists(parents) ? 0 : 1;
}

/// What the program does when it is started again with a scenario's name. Returns its exit status.
int act_out(std::string_view scenario) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(
        SIGSEGV, scenario == "unhandled" ? SIG_DFL : [](int) { _exit(42); });
    if (scenario.starts_with("agent")) {
        return fail_under_an_agent(scenario);
    }
    if (scenario == "daemon") {
        return become_a_daemon();
    }
    if (scenario == "debugged" && ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) {
        return 77;
    }
    Fixture f;
    f.session.fault_barrier()->set_loop_limit(10ms);
    f.systems.add("act", [&](oecs::World& world) {
        if (scenario == "debugged") {
            work_for(600ms);
        } else if (scenario == "own thread") {
            std::thread{faulty::writes_to_null}.join();
        } else if (scenario == "own child") {
            const pid_t child = fork();
            child == 0 ? faulty::writes_to_null() : _exit(end_of(child));
        } else if (scenario == "own post") {
            const auto watch =
                world.observe_entities().as_tool().subscribe([](const oecs::Change&) { faulty::writes_to_null(); });
            (void)world.create();
            world.post_changes();
        }
    });
    f.session.tick();
    if (scenario == "debugged" || scenario == "own child") {
        _exit(static_cast<int>(f.session.problems().size()));
    }
    faulty::writes_to_null();
    return 0;
}

class FaultBarrierTest : public QObject {
    Q_OBJECT

    static void add_faults() {
        QTest::addColumn<void*>("fault");
        QTest::addColumn<QString>("message");
        QTest::addColumn<int>("line");
        int line = faulty::first_line;
        const auto add = [&](const char* name, void (*fault)(), const char* message) {
            QTest::newRow(name) << reinterpret_cast<void*>(fault) << message << line++;
        };
        add("throws", faulty::throws, "thrown");
        add("writes_to_null", faulty::writes_to_null, "null pointer access");
        add("calls_null", faulty::calls_null, "null pointer access");
        add("divides", faulty::divides, "integer division by zero");
        add("recurses", faulty::recurses, "stack overflow");
        add("aborts", faulty::aborts, "abort");
        add("traps", faulty::traps, "illegal instruction");
        add("spins", faulty::spins, "endless loop");
        add("spins_in_malloc", faulty::spins_in_malloc, "endless loop");
        add("spins_throwing", faulty::spins_throwing, "endless loop");
        add("dozes", faulty::dozes, "endless loop");
        add("recurses_in_malloc", faulty::recurses_in_malloc, "stack overflow");
        add("terminates", faulty::terminates, "abort");
    }

    /// Ticks, and checks the report of the current row's fault.
    static void strike(Fixture& f) {
        QFETCH(void*, fault);
        QFETCH(QString, message);
        QFETCH(int, line);
        faulty::chosen = reinterpret_cast<void (*)()>(fault);
        f.session.fault_barrier()->set_loop_limit(message == "endless loop" ? 40ms : 0ms);
        const std::size_t before = f.session.problems().size();
        f.session.tick();
        QCOMPARE(f.session.problems().size(), before + 1);
        QVERIFY2(shown(f.problem().message).startsWith(message), f.problem().message.c_str());
        const QRegularExpression frame{
            QString{R"(at faulty::%1\(\) \(.*fault_barrier_test.cpp:%2\))"}.arg(QTest::currentDataTag()).arg(line)};
        QVERIFY2(shown(f.problem().stack).contains(frame), f.problem().stack.c_str());
        QCOMPARE(f.systems.systems().front().last_error->stack, f.problem().stack);
        QVERIFY(!f.systems.is_enabled("Walker"));
        QVERIFY(std::current_exception() == nullptr && std::uncaught_exceptions() == 0);
    }

    QTemporaryDir sockets_;

private Q_SLOTS:
    void initTestCase() { qputenv("OECS_SOCKET_DIR", sockets_.path().toUtf8()); }

    void aFaultDisablesItsSystemKeepsItsWritesAndCanBeRewound_data() { add_faults(); }
    void aFaultDisablesItsSystemKeepsItsWritesAndCanBeRewound() {
        Fixture f;
        int later_runs = 0;
        f.systems.add<Walker>();
        f.systems.add("later", [&] { ++later_runs; });
        f.world.patch<Walker>(f.entities[1], [](Walker& walker) { walker.cursed = true; });
        strike(f);
        COMPARE_TEXT(f.steps(), "1 1 0 ");
        f.session.tick();
        QCOMPARE(later_runs, 2);

        f.session.go_to(*f.problem().step);
        COMPARE_TEXT(f.steps(), "0 0 0 ");
        QVERIFY(f.systems.is_enabled("Walker"));
        f.session.go_to(*f.problem().step + 1);
        COMPARE_TEXT(f.steps(), "1 1 0 ");
        f.session.go_to_present();

        f.systems.set_enabled("Walker", true);
        strike(f);
        faulty::chosen = [] {};
        f.systems.set_enabled("Walker", true);
        f.session.tick();
        COMPARE_TEXT(f.steps(), "3 3 1 ");
    }

    void aFaultOnAWorkerThreadIsSurvivedToo_data() { add_faults(); }
    void aFaultOnAWorkerThreadIsSurvivedToo() {
        Fixture f{0};
        f.systems.set_threads(2);
        if (f.systems.threads() < 2) {
            QSKIP("this needs oneTBB and two processors");
        }
        for (int i = 0; i < 1500; ++i) {
            f.world.add(f.world.create(), Walker{.cursed = i == 0 || i == 1499});
        }
        f.systems.add<Walker>();
        faulty::spared_thread = std::this_thread::get_id();
        const auto unmask = qScopeGuard([] { faulty::mask_watchdog(SIG_UNBLOCK); });
        strike(f);
        faulty::chosen = [] {};
        faulty::struck = false;
        f.systems.set_enabled("Walker", true);
        f.session.tick();
        QVERIFY(faulty::struck && f.systems.is_enabled("Walker"));
    }

    void theLoopsThatASystemLeavesOpenAreEnded() {
        Fixture f;
        f.systems.add("nested", [](oecs::World& world) {
            for (auto [entity, walker] : world.select<Walker>()) {
                world.destroy(entity);
                world.for_each_chunk<Walker>([](oecs::Span<Walker> walkers) {
                    walkers[0].steps = 9;
                    faulty::writes_to_null();
                });
            }
        });
        f.session.tick();
        COMPARE_TEXT(f.problem().message, "null pointer access");
        f.world.add(f.world.create(), Walker{5});
        f.session.tick();
        COMPARE_TEXT(f.steps(), "5 9 0 ");
    }

    void anOverflowInsideTheEngineWaitsForItToReturn() {
        Fixture f;
        f.session.fault_barrier()->set_loop_limit(0ms);
        f.systems.add("follow", faulty::follow);
        f.session.tick();
        COMPARE_TEXT(f.problem().message, "stack overflow");
        QVERIFY2(shown(f.problem().stack).contains(QRegularExpression{R"(faulty::follow.*, \d+ times)"}),
                 f.problem().stack.c_str());
        f.session.tick();
        QCOMPARE(f.world.tick(), 2U);
    }

    void aCommandThatFaultsFailsWithItsStackAndTheDrainGoesOn() {
        Fixture f;
        f.world.commands().enqueue(faulty::Strike{});
        f.world.commands().enqueue(faulty::Strike{});
        f.session.drain();
        QCOMPARE(f.world.commands().errors().size(), 2U);
        COMPARE_TEXT(oecs::to_string(f.problem()), "tick 0: Strike failed: null pointer access");
        QVERIFY2(f.problem().stack.starts_with("at faulty::writes_to_null() ("), f.problem().stack.c_str());
        COMPARE_TEXT(f.steps(), "50 0 0 ");
    }

    void aSubscriberThatFaultsFailsWithItsStackAndTheOthersAreTold() {
        Fixture f;
        int told = 0;
        const auto first =
            f.world.observe_entities().named("first").subscribe([](const oecs::Change&) { faulty::writes_to_null(); });
        const auto second = f.world.observe_entities().subscribe([&](const oecs::Change&) { ++told; });
        f.session.drain();
        told = 0;
        f.systems.add("spawn", [](oecs::World& world) { (void)world.create(); });
        f.session.tick();
        COMPARE_TEXT(f.problem().source + ": " + f.problem().message, "first: null pointer access");
        QVERIFY2(f.problem().stack.starts_with("at faulty::writes_to_null() ("), f.problem().stack.c_str());
        QCOMPARE(told, 1);
        QVERIFY(f.systems.is_enabled("spawn"));
    }

    void aStaticWhoseInitialiserFaultedIsInitialisedByTheNextRun() {
        Fixture f;
        int seen = 0;
        f.systems.add("lazy", [&] {
            static const int value = (faulty::chosen(), 7);
            seen = value;
        });
        faulty::chosen = faulty::writes_to_null;
        f.session.tick();
        faulty::chosen = [] {};
        f.systems.set_enabled("lazy", true);
        f.session.tick();
        QCOMPARE(seen, 7);
    }

    void linesAreFoundAfterTheTick() {
        Fixture f;
        oecs::FaultBarrier& barrier = *f.session.fault_barrier();
        barrier.set_waits_for_stacks(false);
        f.systems.add("null", faulty::writes_to_null);
        f.session.tick();
        QVERIFY(f.systems.errors().back().stack.starts_with("at exe+0x"));
        QTRY_VERIFY_WITH_TIMEOUT(!barrier.is_finding_lines(), 120'000);
        QVERIFY(f.problem().stack.starts_with("at faulty::writes_to_null() ("));
        QCOMPARE(f.systems.errors().back().stack, f.problem().stack);
    }

    void aJumpKeepsTheRoundingMode() {
        Fixture f;
        f.systems.add("null", faulty::writes_to_null);
        std::fesetround(FE_UPWARD);
        f.session.tick();
        const int mode = std::fegetround();
        std::fesetround(FE_TONEAREST);
        QCOMPARE(mode, FE_UPWARD);
    }

    void aLateSignalOfTheWatchdogChangesNeitherCauseNorPlace() {
        Fixture f;
        f.session.fault_barrier()->set_loop_limit(10ms);
        const auto report_of = [&](const std::string& name, void (*fault)(), int signal) {
            const HoldUp hold_up{signal};
            f.systems.add(name, fault);
            f.session.tick();
            return shown(f.problem().message).section(';', 0, 0) + ' ' + shown(f.problem().stack).section(" (", 0, 0);
        };
        QCOMPARE(report_of("spins", faulty::spins, SIGURG), "endless loop at faulty::spins()");
        QVERIFY(HoldUp::held);
        QCOMPARE(report_of("null", faulty::writes_to_null, SIGSEGV), "null pointer access at faulty::writes_to_null()");
        QVERIFY(HoldUp::held);
    }

    void timeWithoutTheProcessorAndManyShortRunsAreNoEndlessLoop() {
        Fixture f{5000};
        f.session.fault_barrier()->set_loop_limit(100ms);
        for (std::size_t i = 0; i < f.entities.size(); i += 1024) {
            f.world.patch<Walker>(f.entities[i], [](Walker& walker) { walker.cursed = true; });
        }
        faulty::chosen = [] { work_for(70ms); };
        f.systems.add<Walker>();
        f.systems.add("waits", [] { std::this_thread::sleep_for(900ms); });
        f.session.tick();
        QCOMPARE(f.systems.errors().size(), 0U);
    }

    void whatTheBarrierMustLeaveAloneIsLeftAlone_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("says");
        QTest::newRow("handled") << 42 << "";
        QTest::newRow("unhandled") << SIGSEGV << "";
        QTest::newRow("own thread") << 42 << "";
        QTest::newRow("own post") << 42 << "cannot be survived";
        QTest::newRow("own child") << 42 << "";
        QTest::newRow("daemon") << 0 << "";
        QTest::newRow("debugged") << 0 << "";
    }
    void whatTheBarrierMustLeaveAloneIsLeftAlone() {
        QFETCH(int, status);
        QFETCH(QString, says);
        QProcess child;
        child.start(QCoreApplication::applicationFilePath(), {"--act-out", QTest::currentDataTag()});
        QVERIFY(child.waitForFinished(120'000));
        if (child.exitCode() == 77) {
            QSKIP("processes cannot be traced here");
        }
        QCOMPARE(child.exitCode(), status);
        QVERIFY(child.readAllStandardError().contains(says.toUtf8()));
    }

    void withNobodyAttachedAGameFailsAsItWouldWithoutAnAgent_data() {
        QTest::addColumn<QStringList>("says");
        QTest::newRow("agent") << QStringList{};
        QTest::newRow("agent with a history") << QStringList{};
        QTest::newRow("agent after a visit")
            << QStringList{"oecs: tick 1: system \"seen\" failed and is disabled: null pointer access"};
    }
    void withNobodyAttachedAGameFailsAsItWouldWithoutAnAgent() {
        QFETCH(QStringList, says);
        QProcess child;
        child.start(QCoreApplication::applicationFilePath(), {"--act-out", QTest::currentDataTag()});
        QVERIFY(child.waitForFinished(120'000));
        QCOMPARE(child.readAllStandardOutput(), "caught: thrown; enabled: 1; untouched: 1");
        QCOMPARE(child.exitCode(), 42);
        QCOMPARE(QString{child.readAllStandardError()}.split('\n').filter("oecs: "), says);
    }

    void aGameMayMakeItsOwnBarrierWhileAnInspectorIsAttached() {
        oecs::World world;
        oecs::SystemGroup systems{world};
        oecs::Agent agent{world, systems, "sturdy"};
        std::optional<oecs::FaultBarrier> barrier;
        be_visited(agent, [&] { barrier.emplace(systems); });
        systems.add("null", faulty::writes_to_null);
        systems.run_logical();
        barrier->complete_errors();
        QVERIFY(systems.errors().back().stack.starts_with("at faulty::writes_to_null() ("));
    }

    void theLastBarrierPutsTheOldHandlersBack() {
        const auto handler = [] {
            struct sigaction now {};
            sigaction(SIGSEGV, nullptr, &now);
            return now.sa_sigaction;
        };
        const auto before = handler();
        {
            const Fixture kept;
            (void)Fixture{};
            QVERIFY(handler() != before);
            COMPARE_ERROR(oecs::FaultBarrier{kept.systems}, "FaultBarrier: this world has one already");
        }
        QVERIFY(handler() == before);
    }

    void theLimitComesFromTheEnvironment() {
        qputenv("OECS_LOOP_LIMIT", "0.25");
        QCOMPARE(oecs::Session{}.fault_barrier()->loop_limit().count(), 250);
        qputenv("OECS_LOOP_LIMIT", "soon");
        const std::string refusal = support::error_of([] { oecs::Session{}; });
        qunsetenv("OECS_LOOP_LIMIT");
        COMPARE_TEXT(refusal,
                     R"(OECS_LOOP_LIMIT is "soon", but must be a number of seconds up to 1000000, or 0 for no limit)");
    }
};

} // namespace

int main(int count, char** words) {
    if (count == 3 && std::string_view{words[1]} == "--act-out") {
        return act_out(words[2]);
    }
    const QCoreApplication application{count, words};
    FaultBarrierTest test;
    return QTest::qExec(&test, count, words);
}

#include "fault_barrier_test.moc"
