#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

#include <atomic>
#include <functional>
#include <optional>

/// One piece of long work at a time, with progress and a way to cancel it.
class BackgroundJob : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A model has one")
    Q_PROPERTY(bool busy READ isBusy NOTIFY changed)
    /// From 0 to 1.
    Q_PROPERTY(double progress READ progress NOTIFY changed)

public:
    /// Is told how much is done, and returns false once the work is no longer wanted.
    using Progress = std::function<bool(double done)>;
    /// Must touch nothing that the window does. What it returns is then called on the window's thread.
    using Work = std::function<std::function<void()>(const Progress&)>;

    explicit BackgroundJob(QObject* parent);
    ~BackgroundJob() override;

    bool isBusy() const { return busy_; }
    double progress() const { return progress_; }

    /// For work on the open world: does a few milliseconds of it, and returns how much is done, or nothing at the end.
    using Slice = std::function<std::optional<double>()>;

    /// Each cancels the work before it. The first uses another thread, and the second the time between events.
    void start(Work work);
    void startInSlices(Slice slice);
    Q_INVOKABLE void cancel();

Q_SIGNALS:
    void changed();
    /// The work threw. Work that was cancelled says nothing.
    void failed(const QString& why);

private:
    void set(bool busy, double progress);
    void runSlice();

    bool busy_ = false;
    double progress_ = 0;
    std::atomic<int> wanted_ = 0;
    Slice slice_;
    QTimer slicer_;
    QThreadPool thread_;
};
