#pragma once

#include "job.hpp"

#include <QElapsedTimer>

class OpenWorld;

/// Work that needs the open world to itself from start to end, such as a replay. It runs on the window's thread, and
/// lets the window draw and answer whenever it tells of its progress. Meanwhile the world is held: models may read it,
/// and nothing else may change it.
class ExclusiveWork : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.work")
    /// Whether the work has gone on for long enough to be worth a dialog.
    Q_PROPERTY(bool slow READ isSlow NOTIFY changed)
    Q_PROPERTY(QString title READ title NOTIFY changed)
    /// How much of the work is done, from 0 to 1.
    Q_PROPERTY(double progress READ progress NOTIFY changed)

public:
    /// The world must be at rest whenever the work tells of its progress.
    using Work = std::function<void(const Job::Progress&)>;

    explicit ExclusiveWork(OpenWorld& world);

    bool isSlow() const { return slow_; }
    QString title() const { return title_; }
    double progress() const { return progress_; }
    /// Whether work has been started and has not yet ended.
    bool isBusy() const { return busy_; }

    /// Runs `work`, which must not throw, once the present event has been handled. Does nothing if other work is under
    /// way, or if another world has been opened by then.
    void start(const QString& title, Work work);
    Q_INVOKABLE void cancel() { cancelled_ = true; }

Q_SIGNALS:
    void changed();

private:
    bool tell(double done);

    OpenWorld& world_;
    QString title_;
    double progress_ = 0;
    bool busy_ = false;
    bool slow_ = false;
    bool cancelled_ = false;
    bool orphaned_ = false;
    /// The time since the window last had a turn.
    QElapsedTimer working_;
};
