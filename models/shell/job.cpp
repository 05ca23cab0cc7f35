#include "job.hpp"

#include <QFutureWatcher>
#include <QPromise>

QFuture<void> runOnThread(QThreadPool& pool, QObject* receiver, std::function<void(double)> advanced, Job::Work work) {
    constexpr int whole = 100;
    auto* watcher = new QFutureWatcher<Job::Finish>(receiver);
    QObject::connect(watcher, &QFutureWatcherBase::progressValueChanged, [=, advanced = std::move(advanced)](int done) {
        if (!watcher->isCanceled()) {
            advanced(static_cast<double>(done) / whole);
        }
    });
    QObject::connect(watcher, &QFutureWatcherBase::finished, [watcher] {
        watcher->deleteLater();
        if (!watcher->isCanceled()) {
            watcher->future().takeResult()();
        }
    });
    const auto promise = std::make_shared<QPromise<Job::Finish>>();
    watcher->setFuture(promise->future());
    promise->start();
    pool.start([promise, work = std::move(work)] {
        promise->addResult(work([&](double done) {
            promise->setProgressValue(static_cast<int>(done * whole));
            return !promise->isCanceled();
        }));
        promise->finish();
    });
    return QFuture<void>(promise->future());
}

Job::Job(QObject* parent) : QObject(parent) {
    thread_.setMaxThreadCount(1);
    connect(&slicer_, &QTimer::timeout, this, &Job::runSlice);
}

void Job::set(bool busy, double progress) {
    busy_ = busy;
    progress_ = progress;
    Q_EMIT changed();
}

void Job::cancel() {
    future_.cancel();
    slicer_.stop();
    slices_ = {};
    set(false, 0);
}

void Job::start(SlicedWork work) {
    cancel();
    slices_ = std::move(work);
    slicer_.start();
    set(true, 0);
}

void Job::runSlice() {
    try {
        if (slices_.run(std::chrono::milliseconds{8})) {
            cancel();
        }
    } catch (const std::exception& error) {
        cancel();
        Q_EMIT failed(QString::fromUtf8(error.what()));
    }
}

void Job::start(Work work) {
    cancel();
    set(true, 0);
    const auto guarded = [this, work = std::move(work)](const Progress& progress) -> Finish {
        Finish finish;
        try {
            finish = work(progress);
        } catch (const std::exception& error) {
            finish = [this, why = QString::fromUtf8(error.what())] { Q_EMIT failed(why); };
        }
        return [this, finish] {
            set(false, 0);
            finish();
        };
    };
    future_ = runOnThread(thread_, this, std::bind_front(&Job::setProgress, this), guarded);
}
