#pragma once

// What the benchmarks of the window share.

#include <bench/measure.hpp>

#include <app/inspector/window.hpp>
#include <models/shell/inspector.hpp>

#include <oecs/debug/session.hpp>

#include <QQuickItem>

#include <ctime>

namespace bench {

inline double cpuOf(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

inline QQuickItem* findBelow(QQuickItem* parent, const QString& name) {
    for (QQuickItem* child : parent->childItems()) {
        if (QQuickItem* found = child->objectName() == name ? child : findBelow(child, name)) {
            return found;
        }
    }
    return nullptr;
}

/// A shown window, which draws only what has changed, as it does for a user.
struct Shown {
    Shown() {
        QObject::connect(&window.view(), &QQuickWindow::frameSwapped, [this] { ++drawn; });
        QObject::connect(&inspector, &Inspector::frame, [this] { ++frames; });
        window.view().resize(1280, 720);
        window.view().show();
    }

    void draw() {
        window.view().update();
        for (const int before = drawn; drawn == before;) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }
    void frame() {
        inspector.deliverFrame();
        draw();
    }
    /// Until the models stop asking for frames. Returns the longest turn of the event loop.
    double settle() {
        double longest = 0;
        for (int quiet = 0; quiet < 3;) {
            const int before = frames;
            longest = std::max(longest, cpuOf([] { QCoreApplication::processEvents(); }));
            quiet = frames == before ? quiet + 1 : 0;
        }
        return std::max(longest, cpuOf([this] { draw(); }));
    }
    void open(std::unique_ptr<oecs::Session> session) {
        inspector.setSession(std::move(session));
        settle();
    }
    QQuickItem& item(const QString& name) const {
        QQuickItem* found = findBelow(window.view().contentItem(), name);
        check(found != nullptr, qPrintable("no item is named " + name));
        return *found;
    }
    void showPanel(const QString& title) {
        window.showPanel(title);
        settle();
    }
    /// The frame after a tick, without the tick.
    double nextFrame() {
        inspector.session()->tick(0.016F);
        return cpuOf([this] { frame(); });
    }

    Inspector inspector;
    Window window{inspector};
    int drawn = 0;
    int frames = 0;
};

} // namespace bench
