// From the save of a script to its first tick, with the swarm playing in the real window on software rendering.

#include <bench/scripts/saves.hpp>

#include <app/inspector/window.hpp>
#include <models/shell/inspector.hpp>
#include <models/shell/transport.hpp>

#include <oecs/core/world.hpp>

#include <QGuiApplication>

namespace {

void timeSaves(const char* title, bool hasGoals) {
    Inspector inspector;
    std::optional<bench::Saves> saves;
    std::exception_ptr failure;
    quint64 lastTick = 0;
    const auto noteTick = [&] {
        try {
            if (saves &&
                std::exchange(lastTick, inspector.session()->world().tick()) != inspector.session()->world().tick()) {
                saves->tick_ended();
            }
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
    };
    // Before the panels connect: these signals follow the tick at once, and the panels' work is not part of it.
    QObject::connect(&inspector, &Inspector::typesChanged, noteTick);
    QObject::connect(&inspector, &Inspector::frame, noteTick);
    const Window window(inspector);
    window.view().resize(1280, 720);
    window.view().show();
    auto session = oecs::Session::open({"swarm"});
    oecs::Session& opened = *session;
    saves.emplace(opened);
    inspector.setSession(std::move(session));
    window.showPanel("Scripts");
    inspector.transport()->setDeltaTime(QString::number(bench::frame_seconds, 'g', 9));
    inspector.transport()->setRunning(true);
    while (!saves->done() && !failure && inspector.transport()->isRunning()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    inspector.transport()->setRunning(false);
    if (failure) {
        std::rethrow_exception(failure);
    }
    bench::check(saves->done(), "the swarm stopped playing");
    const bench::Timings timings = saves->finish();
    saves.reset();
    const double median = bench::median(timings.latencies) * 1e3;
    bench::report(title, bench::figure(median, " ms"), "", median, " ms",
                  hasGoals ? bench::Goal{bench::Goal::AtMost, 100} : bench::Goal{});
    bench::report_gaps_and_values(timings, hasGoals);
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string{"scripts-window"}) == argv + argc) {
        return 0;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_QUICK_BACKEND", "software");
    const QGuiApplication application(argc, argv);
    try {
        bench::heading("scripts-window");
        timeSaves("save to new tick in the window, 100,000: median", true);
        const bench::Busy busy;
        timeSaves("the same, every core busy", false);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-scripts-window: %s\n", error.what());
        return 1;
    }
}
