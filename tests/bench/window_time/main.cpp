// Playback and long histories in the real window, on software rendering.

#include <bench/measure.hpp>
#include <bench/window/shown.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/oecs.hpp>

#include <QEventLoop>
#include <QGuiApplication>

namespace {

using bench::Goal;

struct Counter {
    int value = 0;
};
OECS_COMPONENT(Counter, value);

double threadSeconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

struct Watched : bench::Shown {
    /// Handles events for that long, or until `done` holds. Returns the most work, in seconds of this thread's CPU
    /// time, during which it handled none.
    double longestStall(double seconds, const std::function<bool()>& done) const {
        QEventLoop loop;
        QElapsedTimer total;
        double since = threadSeconds();
        QTimer pulse;
        double longest = 0;
        QObject::connect(&pulse, &QTimer::timeout, [&] {
            const double now = threadSeconds();
            longest = std::max(longest, now - std::exchange(since, now));
            if (done() || static_cast<double>(total.elapsed()) > seconds * 1e3) {
                loop.quit();
            }
        });
        total.start();
        pulse.start(2);
        loop.exec();
        return longest;
    }
};

void playback() {
    constexpr int ticks = 1800;
    constexpr float dt = 1.0F / 60;
    Watched shown;
    auto recorded = oecs::Session::open({"outpost"});
    oecs::Console{*recorded}.run("set singleton Autoplay.enabled=true");
    for (int tick = 0; tick < ticks; ++tick) {
        recorded->tick(dt);
    }
    shown.inspector.setSession(std::move(recorded));
    shown.inspector.selection()->select("18");
    oecs::Session& session = *shown.inspector.session();
    Playback& player = *shown.inspector.transport()->playback();
    for (const auto& [speed, backwards] : {std::pair{1, false}, {1, true}, {16, false}, {16, true}}) {
        const int played = std::min(ticks - 1, 300 * speed);
        session.go_to_tick(static_cast<std::uint64_t>(backwards ? played + 1 : ticks - played));
        shown.longestStall(0.5, [] { return false; });
        player.setSpeed(speed);
        const int before = shown.drawn;
        const double seconds = bench::seconds_of([&] {
            player.start(backwards);
            shown.longestStall(120, [&] { return !player.isPlaying(); });
        });
        bench::check(session.world().tick() == (backwards ? 0 : ticks) && !player.isPlaying(), "playback did not end");
        const std::string name = "outpost played " + std::string{backwards ? "backwards" : "forwards"} + " at " +
                                 std::to_string(speed) + "x, beside the clock";
        bench::report_times(name, seconds, played * double{dt} / speed, {speed == 1 ? Goal::AtMost : Goal::None, 1.05});
        bench::report("  pictures a second", "", "", (shown.drawn - before) / seconds, "");
    }
}

/// Returns the longest stall while the window takes up a history of that many steps and goes to its middle.
double stallOnOpening(int steps) {
    auto session = std::make_unique<oecs::Session>();
    oecs::World& world = session->world();
    const oecs::Entity counted = world.create();
    world.add(counted, Counter{});
    for (int system = 0; system < 8; ++system) {
        session->systems().add("count" + std::to_string(system), [counted](oecs::World& in) {
            in.patch<Counter>(counted, [](Counter& counter) { ++counter.value; });
        });
    }
    for (int tick = 0; tick < steps / 10; ++tick) {
        session->tick();
    }
    // The recorder's backlog is no part of opening.
    bench::check(session->history().last() >= static_cast<oecs::Moment>(steps), "the history is too short");
    Watched shown;
    shown.longestStall(0.5, [] { return false; });
    QTimer::singleShot(0, [&] {
        shown.inspector.setSession(std::move(session));
        shown.inspector.selection()->setEntity(counted);
    });
    QTimer::singleShot(1000, [&] { shown.inspector.travel()->goToNamed(QString::number(steps / 20)); });
    const double stall = shown.longestStall(3, [] { return false; });
    bench::check(shown.inspector.session()->world().read<Counter>(counted).value == steps / 20 * 8, "the wrong tick");
    return stall;
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string_view> groups(argv + 1, argv + argc);
    if (!groups.empty() && std::ranges::count(groups, "playback") == 0) {
        return 0;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QQuickWindow::setGraphicsApi(QSGRendererInterface::Software);
    const QGuiApplication application(argc, argv);
    try {
        bench::heading("Playback and long histories");
        playback();
        const double small = stallOnOpening(10'000);
        bench::report_times("longest stall on opening 10,000,000 steps, beside 10,000", stallOnOpening(10'000'000),
                            small, {Goal::AtMost, 2});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-playback: %s\n", error.what());
        return 1;
    }
}
