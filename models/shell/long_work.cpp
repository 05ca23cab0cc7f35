#include "long_work.hpp"

#include "inspector.hpp"

#include <QCoreApplication>
#include <QScopedValueRollback>

LongWork::LongWork(Inspector* inspector) : QObject(inspector), inspector_(inspector) {
    connect(inspector, &Inspector::sessionEnding, this, [this] { orphaned_ = true; });
}

void LongWork::start(const QString& title, Work work) {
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
        inspector_->requestFrame();
        Q_EMIT changed();
    };
    QMetaObject::invokeMethod(this, run, Qt::QueuedConnection);
}

bool LongWork::tell(double done) {
    constexpr int millisecondsUnseen = 200;
    constexpr int millisecondsBetweenTurns = 50;
    if (working_.hasExpired(slow_ ? millisecondsBetweenTurns : millisecondsUnseen)) {
        const QScopedValueRollback hold(holding_, true);
        slow_ = true;
        progress_ = done;
        Q_EMIT changed();
        inspector_->deliverFrame();
        QCoreApplication::processEvents();
        working_.start();
    }
    return !cancelled_;
}
