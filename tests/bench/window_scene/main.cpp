// The Pen, and the Scene and the Log in the real window on software rendering.

#include <bench/measure.hpp>
#include <bench/window/shown.hpp>

#include <models/scene/scene_map.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/oecs.hpp>

#include <QGuiApplication>

#include <cmath>

namespace {

using bench::cpuOf;
using bench::Goal;
using bench::Shown;

struct Speck {
    float x = 0;
    float y = 0;
    float heat = 0;
};
OECS_COMPONENT(Speck, x, y, heat);

constexpr int million = 1'000'000;

/// The points are in no order, so that drawing them jumps about in the picture.
void scatter(oecs::World& world, int count) {
    oecs::Random random{1};
    const auto number = [&] { return static_cast<float>(random.below(100'000)) / 100; };
    for (int made = 0; made < count; ++made) {
        world.add(world.create(), Speck{number(), number(), number()});
    }
}

template <bool draws> void warm(oecs::World& world) {
    world.for_each<Speck>([](oecs::Entity entity, Speck& speck) {
        speck.heat = speck.heat > 999 ? 0 : speck.heat + std::sqrt(speck.x);
        if constexpr (draws) {
            oecs::Pen{"heat", entity}.line(speck, {speck.x, speck.heat});
        }
    });
}

void pen() {
    constexpr int count = 50'000;
    oecs::World world;
    scatter(world, count);
    oecs::SystemGroup systems{world};
    systems.add("plain", warm<false>);
    systems.add("drawing", warm<true>);
    const auto compare = [&](const char* name) {
        const auto tickWith = [&](bool drawing) {
            systems.set_enabled("plain", !drawing);
            systems.set_enabled("drawing", drawing);
            return bench::seconds_of([&] { systems.run_logical(); }) * 1e9 / count;
        };
        const auto times = bench::interleave(51, {[&] { return tickWith(true); }, [&] { return tickWith(false); }});
        bench::report(name, bench::figure(times[0], " ns"), bench::figure(times[1], " ns"), times[0] - times[1], " ns");
    };
    compare("a line for each entity, unrecorded, beside no Pen");
    const oecs::Recorder recorder{world};
    compare("a line for each entity, recorded, beside no Pen");
}

std::unique_ptr<oecs::Session> specks(int count) {
    auto session = std::make_unique<oecs::Session>();
    scatter(session->world(), count);
    session->systems().add("nudge", [](oecs::World& world) {
        world.patch<Speck>(world.find(2), [](Speck& speck) { speck.x = 1000 - speck.x; });
    });
    session->drain();
    return session;
}

/// A window whose Scene is in front.
struct ShownScene : Shown {
    explicit ShownScene(int count) {
        open(specks(count));
        showPanel("Scene");
        finish();
        bench::check(map().count() == count, "the Scene has not drawn every point");
    }

    SceneMap& map() const { return static_cast<SceneMap&>(item("sceneMap")); }

    /// Draws frames until the picture is whole, and returns how many that took.
    int finish() {
        int taken = 0;
        do {
            map().polish();
            draw();
            ++taken;
        } while (map().isDrawing());
        return taken;
    }
    double pan() {
        way = -way;
        return cpuOf([this] {
            map().pan({way, way});
            finish();
        });
    }

    double way = 7;
};

void scene() {
    ShownScene large(million);
    ShownScene small(1000);
    const auto frames = bench::interleave(40, {[&] { return large.nextFrame(); }, [&] { return small.nextFrame(); }});
    bench::report_times("frame after a tick, 1,000,000 points beside 1,000", frames[0], frames[1], {Goal::AtMost, 1.5});
    large.finish();
    large.nextFrame();
    bench::report("  further frames until its picture is whole", "", "", large.finish(), "");

    const auto pans = [&](const char* name, const char* field, const char* query) {
        for (ShownScene* shown : {&large, &small}) {
            shown->map().fields()->setProperty("wantedColour", field);
            shown->map().setProperty("query", query);
            shown->finish();
        }
        const auto times =
            bench::interleave(21, {[&] { return large.pan() * 1e3; }, [&] { return small.pan() * 1e3; }});
        bench::report(name, bench::figure(times[0], " ms"), bench::figure(times[1], " ms"), times[0], " ms",
                      {Goal::AtMost, 2000.0 / 60});
    };
    pans("pan 1,000,000 points and draw them all, beside 1,000", "none", "");
    pans("  coloured by a field", "Speck.heat", "");
    pans("  coloured by a query", "none", "Speck.heat > 500");
}

void opening() {
    Shown shown;
    const auto openOn = [&](const char* panel) {
        shown.open(specks(1000));
        shown.showPanel(panel);
        auto session = specks(million);
        return cpuOf([&] { shown.open(std::move(session)); });
    };
    const auto times = bench::interleave(5, {[&] { return openOn("Scene"); }, [&] { return openOn("Plots"); }});
    bench::report_times("first frame of 1,000,000 with the Scene, beside without", times[0], times[1]);
}

/// Each tick has a hundred steps, and one step in a thousand logs a message.
void longLog() {
    auto session = specks(10);
    for (int system = 0; system < 96; ++system) {
        session->systems().add("idle" + std::to_string(system), [] {});
    }
    session->systems().add("talk", [](oecs::Tick tick) {
        if (tick.number % 10 == 0) {
            oecs::Pen{}.log("tick ", tick.number, '.');
        }
    });
    while (session->history().last() < 10 * million) {
        session->tick();
    }
    bench::check(session->history().first() == 0, "the history has dropped steps");
    Shown shown;
    shown.open(std::move(session));
    shown.showPanel("Log");
    const QObject& log = *shown.item("messageLog").property("log").value<QObject*>();
    double longest = 0;
    const double search = cpuOf([&] {
        shown.item("messageFilter").setProperty("text", "tick 12340.");
        while (log.property("busy").toBool()) {
            longest = std::max(longest, cpuOf([&] { shown.inspector.deliverFrame(); }));
        }
    });
    bench::check(log.property("count") == 1, "the filter has not found its one message");
    bench::report("filter the Log over 10,000,000 steps", bench::figure(search * 1e3, " ms"), "", search * 1e3, " ms");
    bench::report("  longest frame meanwhile", bench::figure(longest * 1e3, " ms"), "", longest * 1e3, " ms",
                  {Goal::AtMost, 50});
}

} // namespace

int main(int argc, char** argv) {
    // Arguments name the groups to run, as for the engine's benchmarks.
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view("scene")) == argv + argc) {
        return 0;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QQuickWindow::setGraphicsApi(QSGRendererInterface::Software);
    const QGuiApplication application(argc, argv);
    try {
        bench::heading("The Pen, the Scene and the Log");
        pen();
        scene();
        opening();
        longLog();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-scene: %s\n", error.what());
        return 1;
    }
    return 0;
}
