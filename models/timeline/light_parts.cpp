#include "light_parts.hpp"

#include <models/shell/notices.hpp>
#include <models/shell/open_world.hpp>

#include <oecs/debug/segment_rerun.hpp>
#include <oecs/debug/session.hpp>

using oecs::Moment;
using oecs::SegmentRerun;

LightParts::LightParts(OpenWorld& world, Notices& notices) : world_(world) {
    connect(&world, &OpenWorld::frame, this, &LightParts::followMoment);
    connect(&world, &OpenWorld::sessionEnding, this, [this] {
        job_.cancel();
        running_ = finished_ = nullptr;
        hasFailed_ = false;
    });
    connect(&job_, &Job::failed, this, [this, &notices](const QString& why) {
        hasFailed_ = true;
        notices.show(Notices::Error, tr("Cannot run %1 again: %2").arg(ticks_, why));
        Q_EMIT ended();
        world_.requestFrame();
    });
}

LightParts::~LightParts() = default;

const oecs::History& LightParts::history() const {
    return world_.session()->history();
}

bool LightParts::isReady(Moment step) {
    if (hasFailed_ || !SegmentRerun::is_needed(history(), step)) {
        return true;
    }
    if (finished_ && finished_->serves(history(), step)) {
        std::exchange(finished_, nullptr)->give_to(history());
    }
    return !SegmentRerun::is_needed(history(), step);
}

void LightParts::start(Moment step) {
    ticks_.clear();
    failureOf([&] { ticks_ = ticksText(history(), {history().segment_start(step), history().segment_end(step)}); });
    if (const QString why = failureOf([&] { running_ = std::make_shared<SegmentRerun>(history(), step); });
        !why.isEmpty()) {
        hasFailed_ = true;
        QMetaObject::invokeMethod(
            &job_, [this, why] { Q_EMIT job_.failed(why); }, Qt::QueuedConnection);
        return;
    }
    Q_EMIT started();
    job_.start([this, rerun = running_](const Job::Progress& progress) -> Job::Finish {
        rerun->run(progress);
        return [this] {
            finished_ = std::exchange(running_, nullptr);
            Q_EMIT ended();
            world_.deliverFrame();
        };
    });
}

bool LightParts::canRead(Moment step) {
    const bool ready = isReady(step);
    if (!ready && !job_.isBusy()) {
        start(step);
    }
    return ready;
}

bool LightParts::canShow(Moment moment) {
    if (moment == history().last() || !history().needs_code(moment) || isReady(moment - 1)) {
        return true;
    }
    if (!job_.isBusy() || !running_->serves(history(), moment - 1)) {
        start(moment - 1);
    }
    return false;
}

void LightParts::runAhead(Moment step) {
    if (!job_.isBusy() && !hasFailed_ && SegmentRerun::is_needed(history(), step) &&
        !(finished_ && finished_->serves(history(), step))) {
        start(step);
    }
}

void LightParts::followMoment() {
    constexpr int millisecondsAtRest = 250;
    const oecs::Session* session = world_.session();
    if (!session || !session->is_recording() || world_.isHeld()) {
        return;
    }
    const Moment step = stepLeadingTo(history(), session->moment());
    if (session->in_past() || !session->traits().has_own_loop) {
        canRead(step);
    } else if (!isReady(step)) {
        // While an attached game runs on, its last segment would have to be run again each time that it grew.
        QTimer::singleShot(millisecondsAtRest, this, [this, step] {
            if (world_.session() && !world_.isHeld() && world_.session()->moment() == step + 1) {
                canRead(step);
            }
        });
    }
}
