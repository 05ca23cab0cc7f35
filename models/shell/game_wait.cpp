#include "game_wait.hpp"

#include "open_world.hpp"

#include <QCoreApplication>

GameWait::GameWait(OpenWorld& world) : world_(world) {
    over_.setSingleShot(true);
    connect(&over_, &QTimer::timeout, this, &GameWait::finish);
}

bool GameWait::goOn(double done) {
    constexpr int millisecondsUnseen = 150;
    constexpr int millisecondsWithoutDialog = 1000;
    over_.stop();
    if (!waiting_.isValid()) {
        waiting_.start();
    }
    if (waiting_.hasExpired(millisecondsUnseen)) {
        world_.setHeldBy(tr("Waiting for the game"));
        QCoreApplication::instance()->installEventFilter(this);
        noticeable_ = true;
        slow_ = waiting_.hasExpired(millisecondsWithoutDialog);
        progress_ = done;
        Q_EMIT changed();
        world_.deliverFrame();
        QCoreApplication::processEvents(slow_ ? QEventLoop::AllEvents : QEventLoop::ExcludeUserInputEvents);
        QCoreApplication::instance()->removeEventFilter(this);
        world_.setHeldBy({});
    }
    over_.start(0);
    return !cancelled_;
}

bool GameWait::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Quit || (event->type() == QEvent::Close && watched->isWindowType())) {
        cancel();
    }
    // The call that waits may come from an item's own QML handler, and Qt aborts if that item is destroyed under it.
    if (event->type() == QEvent::DeferredDelete) {
        spared_.append(watched);
        return true;
    }
    return false;
}

void GameWait::finish() {
    waiting_.invalidate();
    slow_ = cancelled_ = false;
    if (std::exchange(noticeable_, false)) {
        Q_EMIT changed();
    }
    for (const QPointer<QObject>& object : std::exchange(spared_, {})) {
        delete object;
    }
}
