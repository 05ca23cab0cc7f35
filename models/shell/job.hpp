#pragma once

#include "sliced_work.hpp"

#include <QFuture>
#include <QThreadPool>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

#include <functional>

/// Runs one piece of long work at a time, on a thread or in slices, and shows QML its progress and a way to cancel it.
class Job : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A model has one")
    Q_PROPERTY(bool busy READ isBusy NOTIFY changed)
    /// How much of the work is done, from 0 to 1.
    Q_PROPERTY(double progress READ progress NOTIFY changed)

public:
    /// Work calls this with how much it has done, and stops when it returns false.
    using Progress = std::function<bool(double done)>;
    using Finish = std::function<void()>;
    /// Work for a thread must not touch the open world. It returns what is then to be done on the window's thread.
    using Work = std::function<Finish(const Progress&)>;

    explicit Job(QObject* parent);
    ~Job() override { future_.cancel(); }

    bool isBusy() const { return busy_; }
    double progress() const { return progress_; }

    /// Cancels the work under way, and runs `work` on another thread.
    void start(Work work);
    /// Cancels the work under way, and runs `work` between the window's events. It must not cancel its own job.
    void start(SlicedWork work);
    /// Runs the next slice now, for work whose first results should show at once.
    void runSlice();
    void setProgress(double done) { set(busy_, done); }
    Q_INVOKABLE void cancel();

Q_SIGNALS:
    void changed();
    /// The work threw. Work that was cancelled says nothing.
    void failed(const QString& why);

private:
    void set(bool busy, double progress);

    bool busy_ = false;
    double progress_ = 0;
    SlicedWork slices_;
    QTimer slicer_;
    QFuture<void> future_;
    QThreadPool thread_;
};

/// Runs `work`, which must not throw, in `pool`. Its progress goes to `advanced` and its Finish is called, both on the
/// thread of `receiver`, unless the future has been cancelled or `receiver` destroyed by then.
QFuture<void> runOnThread(QThreadPool& pool, QObject* receiver, std::function<void(double)> advanced, Job::Work work);
