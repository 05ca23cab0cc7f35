#include "profile_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <QDeadlineTimer>

using oecs::Moment;

namespace {

/// The end of the last tick that is whole at that moment.
Moment lastTickEnd(const oecs::History& history, Moment moment) {
    const bool isEnd = moment == history.first() || history.outline(moment - 1).kind == oecs::StepKind::TickEnd;
    return isEnd ? moment : history.previous_tick(moment);
}

} // namespace

ProfileModel::ProfileModel(QObject* parent)
    : RowModel({"name", "kind", "shown", "runs", "mean", "percentile", "worst", "worstTick", "worstMoment"}, parent) {
    connect(this, &ProfileModel::sortRoleChanged, this, &ProfileModel::refresh);
}

void ProfileModel::forget() {
    profile_ = {};
    ticks_ = {};
    readTo_ = 0;
    failure_.clear();
}

int ProfileModel::bind() {
    forget();
    bookmark_ = {};
    shown_ = {};
    lines_.clear();
    progress_ = 1;
    Q_EMIT advanced();
    return 0;
}

bool ProfileModel::readOn(const oecs::History& history) {
    constexpr Moment stepsAtOnce = 4096;
    const QDeadlineTimer slice(6);
    Moment end = history.last();
    failureOf([&] { end = lastTickEnd(history, end); });
    for (readTo_ = std::max(readTo_, history.first()); readTo_ < end;) {
        Moment to = std::min(end, readTo_ + stepsAtOnce);
        const QString failure = failureOf([&] {
            to = history.next_tick(to - 1);
            oecs::visit_ticks(history, readTo_, to, [this](const oecs::TickRuns& tick) {
                profile_.add(tick);
                ticks_.add({tick.end, tick.tick, static_cast<float>(tick.game_time()),
                            static_cast<float>(tick.recorder_time())});
            });
        });
        failure_ = !failure.isEmpty() ? failure : history.damage().empty() ? failure_ : toQt(history.damage().back());
        readTo_ = to;
        if (slice.hasExpired()) {
            break;
        }
    }
    return readTo_ >= end;
}

void ProfileModel::readShownTick(const oecs::History& history, Moment moment) {
    const auto read = [&](Moment from, Moment to) {
        oecs::visit_ticks(history, from, to, [this](const oecs::TickRuns& tick) { shown_ = tick; });
    };
    shown_ = {};
    const Moment before = lastTickEnd(history, moment);
    // What was done by hand after a tick comes before the next has begun.
    if (before < moment && tickShownAt(history, moment) > history.tick_at(moment)) {
        read(before, history.next_tick(moment));
    }
    if (shown_.runs.empty()) {
        read(history.previous_tick(before), before);
    }
}

void ProfileModel::catchUp() {
    const oecs::History& history = session()->history();
    if (bookmark_.advance(session()->timeline()) < readTo_) {
        forget();
    }
    progress_ = 1;
    if (!readOn(history)) {
        progress_ =
            static_cast<double>(readTo_ - history.first()) / static_cast<double>(history.last() - history.first());
        inspector()->requestFrame();
    }
    failureOf([&] { readShownTick(history, session()->moment()); });
    makeLines();
    resizeTo(static_cast<int>(lines_.size()));
    Q_EMIT advanced();
}

void ProfileModel::makeLines() {
    lines_.clear();
    if (profile_.ticks().worst == 0) {
        return;
    }
    std::map<std::pair<std::string_view, std::string_view>, quint64> inShown;
    for (const oecs::TimedRun& run : shown_.whole_runs()) {
        inShown[{oecs::kind_text(run.writer.kind()), run.writer.name()}] += run.nanoseconds;
    }
    for (oecs::RunTimes& times : profile_.rows()) {
        const auto found = inShown.find({times.kind, times.name});
        lines_.push_back({std::move(times), found == inShown.end() ? std::nullopt : std::optional{found->second}});
    }
    const auto sortBy = [this](const char* role, auto order, auto key) {
        if (sortRole_ == role) {
            std::ranges::stable_sort(lines_, order, key);
        }
    };
    sortBy("name", std::less{}, [](const Line& line) -> const std::string& { return line.times.name; });
    sortBy("kind", std::less{}, [](const Line& line) -> const std::string& { return line.times.kind; });
    sortBy("shown", std::greater{}, &Line::shown);
    sortBy("runs", std::greater{}, [](const Line& line) { return line.times.runs; });
    sortBy("mean", std::greater{}, [](const Line& line) { return line.times.mean; });
    sortBy("percentile", std::greater{}, [](const Line& line) { return line.times.percentile_99; });
    sortBy("worstTick", std::greater{}, [](const Line& line) { return line.times.worst_tick; });

    const auto shownIf = [&](quint64 time) { return shown_.runs.empty() ? std::nullopt : std::optional{time}; };
    lines_.push_back({profile_.ticks(), shownIf(shown_.game_time())});
    lines_.push_back({profile_.recorder(), shownIf(shown_.recorder_time())});
}

RowModel::Row ProfileModel::format(int row) const {
    if (static_cast<size_t>(row) >= lines_.size()) {
        return {};
    }
    const auto& [times, shown] = lines_[static_cast<size_t>(row)];
    return {.key = toQt(times.kind + ' ' + times.name),
            .roles = {{"name", toQt(times.name)},
                      {"kind", toQt(times.kind)},
                      {"shown", shown ? timeText(*shown) : QString()},
                      {"runs", QString::number(times.runs)},
                      {"mean", timeText(times.mean)},
                      {"percentile", timeText(times.percentile_99)},
                      {"worst", timeText(times.worst)},
                      {"worstTick", QString::number(times.worst_tick)},
                      {"worstMoment", static_cast<double>(times.worst_end)}}};
}

QString ProfileModel::problem() const {
    if (!failure_.isEmpty()) {
        return tr("Some ticks are left out: %1").arg(failure_);
    }
    return profile_.lacks_times() ? tr("These ticks were recorded without their times, as by oecs 1.0.") : QString();
}

QString ProfileModel::shownText() const {
    const std::vector<oecs::TimedRun> runs = shown_.whole_runs();
    if (runs.empty()) {
        return {};
    }
    return tr("tick %1: %2, most in %3 · recorder %4")
        .arg(QString::number(shown_.tick), timeText(shown_.game_time()),
             toQt(std::ranges::max(runs, {}, &oecs::TimedRun::nanoseconds).writer.name()),
             timeText(shown_.recorder_time()));
}
