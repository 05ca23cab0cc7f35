#include "background_job.hpp"

#include <cmath>

BackgroundJob::BackgroundJob(QObject* parent) : QObject(parent) {
    thread_.setMaxThreadCount(1);
    connect(&slicer_, &QTimer::timeout, this, &BackgroundJob::runSlice);
}

BackgroundJob::~BackgroundJob() {
    ++wanted_;
    thread_.waitForDone();
}

void BackgroundJob::set(bool busy, double progress) {
    busy_ = busy;
    progress_ = progress;
    Q_EMIT changed();
}

void BackgroundJob::cancel() {
    ++wanted_;
    slicer_.stop();
    slice_ = {};
    set(false, 0);
}

void BackgroundJob::startInSlices(Slice slice) {
    cancel();
    slice_ = std::move(slice);
    slicer_.start();
    set(true, 0);
}

void BackgroundJob::runSlice() {
    try {
        const std::optional<double> done = Slice(slice_)();
        done ? set(true, *done) : cancel();
    } catch (const std::exception& error) {
        cancel();
        Q_EMIT failed(QString::fromUtf8(error.what()));
    }
}

void BackgroundJob::start(Work work) {
    cancel();
    const int number = wanted_;
    set(true, 0);
    thread_.start([this, number, work = std::move(work)] {
        const auto ifWanted = [this, number](std::function<void()> call) {
            QMetaObject::invokeMethod(this, [this, number, call = std::move(call)] {
                if (wanted_ == number) {
                    call();
                }
            });
        };
        std::function<void()> finish;
        double told = 0;
        try {
            finish = work([&](double done) {
                if (std::abs(done - told) >= 0.01) {
                    told = done;
                    ifWanted([this, done] { set(true, done); });
                }
                return wanted_ == number;
            });
        } catch (const std::exception& error) {
            finish = [this, why = QString::fromUtf8(error.what())] { Q_EMIT failed(why); };
        }
        ifWanted([this, finish] {
            set(false, 0);
            finish();
        });
    });
}
