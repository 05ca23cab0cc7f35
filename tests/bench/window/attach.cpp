// How soon the real window, on software rendering, shows what an attached swarm has done.

#include <bench/measure.hpp>
#include <bench/socket_folder.hpp>

#include <app/inspector/window.hpp>
#include <models/shell/document.hpp>
#include <models/shell/inspector.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>

#include <QGuiApplication>

#include <atomic>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::duration<double> frameTime{1.0 / 60};
constexpr std::size_t warmTicks = 120;
constexpr std::size_t ticks = 400;

/// Plays at 60 frames a second, and notes when each tick began. Its thread shares nothing else with the window's.
class Game {
public:
    explicit Game(int count) : thread_([this, count](const std::stop_token& stop) { play(count, stop); }) {}

    std::vector<Clock::time_point> began{ticks + 1};
    std::atomic<bool> listens = false;

private:
    void play(int count, const std::stop_token& stop) {
        oecs::GameInstance swarm{"swarm", 1};
        swarm.world().patch(oecs::Entity::singleton, swarm.world().type_id("Population"),
                            [count](oecs::ValueRef population) { population.field("target").set_int(count); });
        swarm.systems().run_timed(static_cast<float>(frameTime.count()));
        oecs::Agent agent{swarm.world(), swarm.systems(), "swarm"};
        listens = true;
        while (!stop.stop_requested()) {
            const Clock::time_point start = Clock::now();
            agent.poll();
            if (agent.is_attached() && swarm.world().tick() < ticks) {
                began[swarm.world().tick() + 1] = Clock::now();
                swarm.systems().run_timed(static_cast<float>(frameTime.count()));
            }
            std::this_thread::sleep_until(start + frameTime);
        }
    }

    std::jthread thread_;
};

void measure(int count) {
    const bench::SocketFolder folder;
    std::vector<Clock::time_point> drawn;
    std::size_t delivered = 0;
    Game game{count};
    Inspector inspector;
    const Window window{inspector};
    window.view().resize(1280, 720);
    window.view().show();
    while (!game.listens) {
        QCoreApplication::processEvents();
    }
    QObject::connect(&inspector, &Inspector::frame,
                     [&] { delivered = inspector.session() ? inspector.session()->world().tick() : 0; });
    QObject::connect(&window.view(), &QQuickWindow::frameSwapped,
                     [&] { drawn.resize(std::max(drawn.size(), delivered + 1), Clock::now()); });
    bench::check(inspector.document()->openNow({.source = "swarm", .attach = true}), "the window did not attach");
    while (drawn.size() <= ticks) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }

    std::vector<double> delays;
    for (std::size_t tick = warmTicks; tick <= ticks; ++tick) {
        delays.push_back(std::chrono::duration<double>(drawn[tick] - game.began[tick]).count());
    }
    std::ranges::sort(delays);
    const auto report = [](const std::string& name, double seconds) {
        bench::report(name, bench::figure(seconds * 1e3, " ms"), bench::figure(frameTime.count() * 1e3, " ms"),
                      seconds / frameTime.count(), "x", {bench::Goal::AtMost, 2});
    };
    report("From a tick's start until it is drawn, at " + std::to_string(count), bench::median(delays));
    report("  the 95th percentile", delays[delays.size() * 95 / 100]);
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view("attach")) == argv + argc) {
        return 0;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QQuickWindow::setGraphicsApi(QSGRendererInterface::Software);
    const QGuiApplication application(argc, argv);
    try {
        bench::heading("The window, attached to a swarm");
        for (const int count : {1000, 10'000, 100'000}) {
            measure(count);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-attach-window: %s\n", error.what());
        return 1;
    }
    return 0;
}
