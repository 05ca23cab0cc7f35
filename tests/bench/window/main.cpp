// The real window on software rendering. Times are the process's CPU time, and leave out the recording of history.

#include "shown.hpp"

#include <models/dock/dock.hpp>
#include <models/shell/selection.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/oecs.hpp>

#include <QGuiApplication>
#include <QQuickItem>
#include <QTemporaryDir>

#include <malloc.h>

namespace {

using bench::cpuOf;
using bench::Goal;
using bench::Shown;

struct Dot {
    float x = 0;
    float y = 0;
};
OECS_COMPONENT(Dot, x, y);

constexpr int million = 1'000'000;

double heapBytes() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// Each tick changes 100 entities, spread over all of them.
void fill(oecs::Session& session, int entities) {
    oecs::World& world = session.world();
    for (int made = 0; made < entities; ++made) {
        world.add(world.create(), Dot{static_cast<float>(made % 1000), static_cast<float>(made) / 1000});
    }
    session.systems().add("nudge", [stride = static_cast<std::uint32_t>(entities / 100)](oecs::World& all, oecs::Tick) {
        for (std::uint32_t nth = 0; nth < 100; ++nth) {
            all.patch<Dot>(all.find(2 + nth * stride), [](Dot& dot) { dot.x += 1; });
        }
    });
    session.drain();
}

std::unique_ptr<oecs::Session> dots(int entities) {
    auto session = std::make_unique<oecs::Session>();
    fill(*session, entities);
    return session;
}

void framesAndTyping() {
    Shown small;
    Shown large;
    small.open(dots(1000));
    large.open(dots(million));
    // The centre has a panel whose work is not a picture of every entity.
    small.showPanel("Plots");
    large.showPanel("Plots");
    for (const int percent : {0, 50, 100}) {
        for (Shown* shown : {&small, &large}) {
            QQuickItem& list = shown->item("entityList");
            list.setProperty("contentY", (list.property("contentHeight").toDouble() - list.height()) * percent / 100);
            shown->settle();
        }
        const auto times =
            bench::interleave(40, {[&] { return large.nextFrame(); }, [&] { return small.nextFrame(); }});
        bench::report_times("frame at 1,000,000 beside 1,000, scrolled to " + std::to_string(percent) + "%", times[0],
                            times[1], {Goal::AtMost, 1.5});
    }

    const auto longestHold = [](Shown& shown) {
        QQuickItem& field = shown.item("query");
        double longest = 0;
        for (const QString& text : {QString("Dot, Dot.x > 500"), QString("word")}) {
            for (int typed = 1; typed <= text.size(); ++typed) {
                longest = std::max(longest, cpuOf([&] { field.setProperty("text", text.left(typed)); }));
                longest = std::max(longest, shown.settle());
            }
        }
        return longest * 1e3;
    };
    const double held = longestHold(large);
    bench::report("longest hold typing a query, 1,000,000 beside 1,000", bench::figure(held, " ms"),
                  bench::figure(longestHold(small), " ms"), held, " ms", {Goal::AtMost, 50});
}

/// Gives each kind of panel a place of its own, by halving the largest that has one. Returns how many there are.
int showEveryPanel(Shown& shown) {
    shown.window.view().resize(2560, 1440);
    shown.inspector.selection()->select("2");
    shown.settle();
    Dock& dock = *shown.window.view().findChild<Dock*>();
    QList<QQuickItem*> placed;
    for (const QVariant& each : dock.panels()) {
        dock.close(each.value<QQuickItem*>());
    }
    for (const QVariant& each : dock.panels()) {
        auto* panel = each.value<QQuickItem*>();
        if (!panel->property("applies").toBool()) {
            continue;
        }
        if (placed.isEmpty()) {
            dock.raise(panel);
        } else {
            QQuickItem* largest =
                std::ranges::max(placed, {}, [](QQuickItem* in) { return in->width() * in->height(); });
            dock.moveBeside(panel, largest, largest->width() > 2 * largest->height() ? Qt::RightEdge : Qt::BottomEdge);
        }
        placed << panel;
    }
    for (const char* name : {"watchQuery", "plotQuery"}) {
        QQuickItem& field = shown.item(name);
        field.setProperty("text", "Dot");
        QKeyEvent enter(QEvent::KeyPress, Qt::Key_Return, {});
        QCoreApplication::sendEvent(&field, &enter);
    }
    shown.settle();
    bench::check(std::ranges::all_of(placed, &QQuickItem::isVisible), "a panel is hidden");
    return static_cast<int>(placed.size());
}

void framesWithEveryPanel() {
    Shown small;
    Shown large;
    small.open(dots(1000));
    large.open(dots(million));
    const int panels = showEveryPanel(small);
    bench::check(showEveryPanel(large) == panels, "the two windows have different panels");
    const auto times = bench::interleave(40, {[&] { return large.nextFrame(); }, [&] { return small.nextFrame(); }});
    bench::report_times("frame at 1,000,000 beside 1,000, all " + std::to_string(panels) + " panels visible", times[0],
                        times[1], {Goal::AtMost, 1.5});
}

std::unique_ptr<oecs::Session> swarm(bool record) {
    auto session = oecs::Session::open({.name = "swarm", .record = record});
    session->tick(0.016F);
    bench::check(session->world().size() >= 99'000, "the swarm does not have 100,000 entities");
    return session;
}

void swarmFrames() {
    const auto bare = swarm(false);
    Shown whole;
    Shown viewOnly;
    whole.open(swarm(true));
    whole.inspector.selection()->setEntity(whole.inspector.session()->world().entities().back());
    viewOnly.open(swarm(true));
    // A hidden panel does no work.
    for (QObject* object : viewOnly.window.view().findChildren<QObject*>()) {
        if (object->inherits("RowModel") && !object->inherits("QueryModel")) {
            object->setProperty("active", false);
        }
    }
    const auto times = bench::interleave(60, {[&] { return cpuOf([&] { bare->tick(0.016F); }); },
                                              [&] { return viewOnly.nextFrame(); }, [&] { return whole.nextFrame(); }});
    const double all = times[0] + times[2];
    bench::report_times("swarm at 100,000: with panels, beside tick and view", all, times[0] + times[1],
                        {Goal::AtMost, 1.5});
    bench::report("swarm at 100,000: frames a second", bench::figure(1 / all, ""),
                  bench::figure(1 / (times[0] + times[1]), ""), 1 / all, "", {Goal::AtLeast, 60});
}

/// Snapshots of a million dots and of a thousand.
struct DotFiles {
    DotFiles() {
        dots(million)->save(large);
        dots(1000)->save(small);
    }

    QTemporaryDir folder;
    std::string large = folder.filePath("large.oecs").toStdString();
    std::string small = folder.filePath("small.oecs").toStdString();
};

std::unique_ptr<oecs::Session> unrecorded(const std::string& file) {
    return oecs::Session::open({.name = file, .record = false});
}

void opening() {
    const DotFiles files;
    const std::string& large = files.large;
    const std::string& small = files.small;
    Shown shown;
    const auto load = [&] {
        oecs::World world;
        return cpuOf([&] { (void)oecs::load(world, large); });
    };
    // The world that was open before has other labels, so no row can keep its text.
    const auto named = [] {
        auto session = dots(100);
        for (const oecs::Entity entity : session->world().entities()) {
            session->world().add(entity, oecs::Name{"speck " + std::to_string(entity.id())});
        }
        session->drain();
        return session;
    };
    const auto open = [&](const std::string& file, std::unique_ptr<oecs::Session> before) {
        shown.open(std::move(before));
        // The window needs a history, whose first keyframe is not counted: the file is opened with and without.
        std::unique_ptr<oecs::Session> opened;
        const double reading = cpuOf([&] { opened = unrecorded(file); });
        opened = oecs::Session::open({file});
        return reading + cpuOf([&] { shown.open(std::move(opened)); });
    };
    const auto times =
        bench::interleave(9, {load, [&] { return open(large, named()); }, [&] { return open(large, nullptr); },
                              [&] { return open(small, named()); }});
    bench::report_times("open 1,000,000 after another world, beside oecs::load", times[1], times[0], {Goal::AtMost, 3});
    bench::report_times("  from the start page", times[2], times[0], {Goal::AtMost, 3});
    bench::report_times("  what any world costs: 1,000 after another", times[3], times[0]);
}

void memory() {
    const auto [folder, large, small] = DotFiles{};
    Shown shown;
    shown.open(oecs::Session::open({small}));
    const double withSmall = heapBytes();
    auto session = unrecorded(large);
    const double engine = heapBytes() - withSmall;
    session = oecs::Session::open({large});
    const double unshown = heapBytes();
    shown.open(std::move(session));
    const double each = (heapBytes() - unshown) / million;
    bench::report("window's bytes an entity, beside the engine's", bench::figure(each, " B"),
                  bench::figure(engine / million, " B"), each, " B", {Goal::AtMost, 32});

    // The history is kept at its limit, so what grows is not the history.
    session = dots(1000);
    session->set_history_limit(std::size_t{1} << 20U);
    shown.open(std::move(session));
    const auto heapAfter = [&](int ticks) {
        for (int tick = 1; tick <= ticks; ++tick) {
            shown.inspector.session()->tick();
            if (tick % 250 == 0) {
                shown.frame();
            }
        }
        return heapBytes() / 1e6;
    };
    const double warm = heapAfter(20'000);
    const double after = heapAfter(100'000);
    bench::report("heap after 100,000 more ticks, beside before", bench::figure(after, " MB"),
                  bench::figure(warm, " MB"), after / warm, "x", {Goal::AtMost, 1.05});
}

} // namespace

int main(int argc, char** argv) {
    // Arguments name the groups to run, as for the engine's benchmarks.
    const std::vector<std::string_view> groups(argv + 1, argv + argc);
    std::vector<std::pair<std::string_view, void (*)()>> parts{{"window-panels", framesWithEveryPanel},
                                                               {"window-swarm", swarmFrames},
                                                               {"window-opening", opening},
                                                               {"window-memory", memory},
                                                               {"window-typing", framesAndTyping}};
    if (!groups.empty() && std::ranges::count(groups, "window") == 0) {
        std::erase_if(parts, [&](const auto& part) { return std::ranges::count(groups, part.first) == 0; });
    }
    if (parts.empty()) {
        return 0;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QQuickWindow::setGraphicsApi(QSGRendererInterface::Software);
    const QGuiApplication application(argc, argv);
    try {
        bench::heading("The window, in CPU time");
        for (const auto& [name, part] : parts) {
            part();
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-window: %s\n", error.what());
        return 1;
    }
    return 0;
}
