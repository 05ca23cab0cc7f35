#include "exclusive_work.hpp"

#include "open_world.hpp"

#include <QCoreApplication>

ExclusiveWork::ExclusiveWork(OpenWorld& world) : world_(world) {
    connect(&world, &OpenWorld::sessionEnding, this, [this] { orphaned_ = true; });
}

void ExclusiveWork::start(const QString& title, Work work) {
    if (std::exchange(busy_, true)) {
        return;
    }
    title_ = title;
    cancelled_ = orphaned_ = false;
    // Events must not be handled inside a QML handler, whose item they might destroy.
    const auto run = [this, work = std::move(work)] {
        working_.start();
        if (!orphaned_) {
            work([this](double done) { return tell(done); });
        }
        busy_ = slow_ = false;
        world_.requestFrame();
        Q_EMIT changed();
    };
    QMetaObject::invokeMethod(this, run, Qt::QueuedConnection);
}

bool ExclusiveWork::tell(double done) {
    constexpr int millisecondsUnseen = 200;
    constexpr int millisecondsBetweenTurns = 50;
    if (working_.hasExpired(slow_ ? millisecondsBetweenTurns : millisecondsUnseen)) {
        world_.setHeldBy(title_);
        slow_ = true;
        progress_ = done;
        Q_EMIT changed();
        world_.deliverFrame();
        QCoreApplication::processEvents();
        world_.setHeldBy({});
        working_.start();
    }
    return !cancelled_;
}
