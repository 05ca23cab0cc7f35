#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QtQml/qqmlregistration.h>

#include <functional>

class Inspector;

/// Work that needs the open world to itself from start to end, such as a replay. It runs on the window's thread, and
/// lets the window draw and answer whenever it tells of its progress. Meanwhile the world is held: models may read it,
/// and nothing else may change it.
class LongWork : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.work")
    /// Whether it has gone on for long enough to be worth a dialog.
    Q_PROPERTY(bool slow READ isSlow NOTIFY changed)
    Q_PROPERTY(QString title READ title NOTIFY changed)
    /// From 0 to 1.
    Q_PROPERTY(double progress READ progress NOTIFY changed)

public:
    /// Is told how much is done, and returns false once the work is cancelled. The world must be at rest.
    using Progress = std::function<bool(double done)>;
    using Work = std::function<void(const Progress&)>;

    explicit LongWork(Inspector* inspector);

    bool isSlow() const { return slow_; }
    QString title() const { return title_; }
    double progress() const { return progress_; }
    /// From start() until the work has ended.
    bool isBusy() const { return busy_; }
    /// Whether the caller is running in the middle of the work.
    bool holdsWorld() const { return holding_; }

    /// Runs `work`, which must not throw, once the present event has been handled. Does nothing if other work is under
    /// way, or if another world has been opened by then.
    void start(const QString& title, Work work);
    Q_INVOKABLE void cancel() { cancelled_ = true; }

Q_SIGNALS:
    void changed();

private:
    bool tell(double done);

    Inspector* inspector_;
    QString title_;
    double progress_ = 0;
    bool busy_ = false;
    bool slow_ = false;
    bool holding_ = false;
    bool cancelled_ = false;
    bool orphaned_ = false;
    /// Since the window last had a turn.
    QElapsedTimer working_;
};
