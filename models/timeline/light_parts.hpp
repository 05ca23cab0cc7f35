#pragma once

#include "history_reading.hpp"
#include <models/shell/job.hpp>

#include <memory>

namespace oecs {
class SegmentRerun;
}

class Notices;
class OpenWorld;

/// Runs the light segments of the open history again on another thread, one at a time, so that reading them does not
/// hold up the window. Whoever is told that something is not ready asks again in the frame that follows each run.
/// The segment that leads to the moment shown is run without being asked for.
class LightParts : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.lightParts")
    Q_PROPERTY(Job* job READ job CONSTANT)
    /// The ticks that are being run again, such as "ticks 20 to 90".
    Q_PROPERTY(QString ticks MEMBER ticks_ NOTIFY started)

public:
    LightParts(OpenWorld& world, Notices& notices);
    ~LightParts() override;

    Job* job() { return &job_; }

    /// Whether that step can be read at once. If it cannot, its segment is run as soon as no other is.
    bool canRead(oecs::Moment step);
    /// Whether that moment can be shown at once. If it cannot, its segment is run in the place of any other.
    bool canShow(oecs::Moment moment);
    /// Runs the segment of that step if no other is being run, and keeps it aside until it is asked for.
    void runAhead(oecs::Moment step);

Q_SIGNALS:
    void started();
    /// A run has ended or failed, and its frame is about to come.
    void ended();

private:
    const oecs::History& history() const;
    bool isReady(oecs::Moment step);
    void start(oecs::Moment step);
    void followMoment();

    OpenWorld& world_;
    QString ticks_;
    /// The run that is under way while the job is busy, and the last that has ended and is yet to be asked for.
    std::shared_ptr<oecs::SegmentRerun> running_;
    std::shared_ptr<oecs::SegmentRerun> finished_;
    /// A run has failed for want of something other than the game, so no more are begun. Reading then says why.
    bool hasFailed_ = false;
    Job job_{this};
};
