#pragma once

#include "tick_times.hpp"
#include <models/shell/row_model.hpp>

#include <oecs/debug/profile.hpp>

/// How long each system, command and subscriber took over the whole history, which is read a slice in each frame. Two
/// last rows are for whole ticks and for the recorder.
///
/// Roles: `name`, `kind`, `shown` (its time in the tick shown), `runs`, `mean`, `percentile`, `worst`, `worstTick` and
/// `worstMoment`.
class ProfileModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// The role that orders the rows: names upwards, and numbers downwards. It is `worst` at first.
    Q_PROPERTY(QString sortRole MEMBER sortRole_ NOTIFY sortRoleChanged)
    /// The share of the history that has been read, from 0 to 1.
    Q_PROPERTY(double progress READ progress NOTIFY advanced)
    /// Why there are no times, or why some are missing; or "".
    Q_PROPERTY(QString problem READ problem NOTIFY advanced)
    /// The tick shown in a line, such as "tick 900: 75.0 ms, most in paths · recorder 1.20 ms"; "" if there is none.
    Q_PROPERTY(QString shownText READ shownText NOTIFY advanced)

public:
    explicit ProfileModel(QObject* parent = nullptr);

    double progress() const { return progress_; }
    QString problem() const;
    QString shownText() const;
    const TickTimes& ticks() const { return ticks_; }
    /// The tick that the moment shown lies in or, between ticks, the last that ran anything.
    const oecs::TickRuns& shownTick() const { return shown_; }

Q_SIGNALS:
    void sortRoleChanged();
    /// More has been read, or another tick is shown.
    void advanced();

private:
    struct Line {
        oecs::RunTimes times;
        std::optional<quint64> shown{};
    };

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    void forget();
    /// Reads on for a slice of time, and returns whether it has reached the end of the last whole tick.
    bool readOn(const oecs::History& history);
    void readShownTick(const oecs::History& history, oecs::Moment moment);
    void makeLines();

    QString sortRole_ = "worst";
    oecs::Profile profile_;
    TickTimes ticks_;
    HistoryBookmark bookmark_;
    oecs::Moment readTo_ = 0;
    double progress_ = 1;
    QString failure_;
    oecs::TickRuns shown_;
    std::vector<Line> lines_;
};
