#include "history_sampler.hpp"

#include <models/shell/conversions.hpp>
#include <models/timeline/history_reading.hpp>

#include <oecs/debug/session.hpp>

#include <bit>

using oecs::Moment;

namespace {

/// The next multiple of `stride` after `tick`, or the range's end if that comes first, or one past it after the end.
quint64 tickAfter(quint64 tick, quint64 stride, TickRange range) {
    return tick == range.last ? tick + 1 : std::min(range.last, (tick / stride + 1) * stride);
}

} // namespace

quint64 HistorySampler::strideFor(TickRange range) {
    return std::bit_ceil(range.span() / mostSamples + 1);
}

std::optional<Moment> HistorySampler::endOf(const oecs::History& history, quint64 tick) {
    try {
        return history.end_of_tick(tick);
    } catch (const oecs::Error&) {
        return std::nullopt;
    }
}

bool HistorySampler::lacks(quint64 tick) const {
    return std::ranges::any_of(series_, [tick](const PlotSeries& series) { return !series.samples.contains(tick); });
}

bool HistorySampler::isLeftOut(const Probe& probe, Moment moment) const {
    const std::vector<std::string> names = session_.history().left_out_at(moment);
    return !names.empty() && std::ranges::any_of(probe.typesIn(session_.world()), [&](oecs::TypeId type) {
        return std::ranges::count(names, session_.world().schema().type(type).name()) > 0;
    });
}

// Near the end of the history, following one row back costs far less than rebuilding a world.
void HistorySampler::readRecentWrites(PlotSeries& series, TickRange range, quint64 finest) const {
    constexpr Moment mostSteps = 2048;
    const oecs::History& history = session_.history();
    const Moment from = std::max(history.first(), history.last() - std::min(history.last(), mostSteps));
    std::vector<std::pair<quint64, Moment>> wanted;
    for (quint64 tick = std::max<quint64>(range.first, history.tick_at(from)); tick <= range.last;
         tick = tickAfter(tick, finest, range)) {
        const std::optional<Moment> end = series.samples.contains(tick) ? std::nullopt : endOf(history, tick);
        if (end && *end >= (wanted.empty() ? from : wanted.back().second) && !isLeftOut(series.probe, *end)) {
            wanted.emplace_back(tick, *end);
        }
    }
    if (wanted.empty() || session_.moment() < wanted.front().second) {
        return;
    }
    const TypePath where = splitPath(session_.world(), series.probe.text);
    const auto settle = [&](Moment after, std::optional<double> value) {
        for (; !wanted.empty() && wanted.back().second >= after; wanted.pop_back()) {
            series.samples[wanted.back().first] = {wanted.back().second, value};
        }
    };
    // With no write at all, every one of these moments has the value that the world shows.
    std::optional<double> earliest = PlotSeries::numberIn(series.probe.fieldIn(session_.world()));
    visitWritesFrom(history, wanted.front().second, series.probe.entity,
                    session_.world().schema().type(where.type).name(), [&](const oecs::Write& write) {
                        settle(write.step + 1, PlotSeries::numberIn(partOf(write.after, where.within)));
                        earliest = PlotSeries::numberIn(partOf(write.before, where.within));
                        return true;
                    });
    settle(0, earliest);
}

bool HistorySampler::approach(Moment moment) {
    using Clock = std::chrono::steady_clock;
    const oecs::History& history = session_.history();
    const Clock::time_point start = Clock::now();
    const Moment from = cursor_ ? cursor_->moment() : 0;
    if (!cursor_ || from < history.first() || from > moment ||
        stepCost_ * static_cast<double>(moment - from) > jumpCost_) {
        cursor_ ? cursor_->go_to(moment) : void(cursor_ = std::make_unique<oecs::HistoryCursor>(history, moment));
        jumpCost_ = (jumpCost_ + (Clock::now() - start)) / 2;
        return true;
    }
    while (cursor_->moment() < moment && cursor_->advance() && Clock::now() - start < std::chrono::milliseconds(2)) {
    }
    if (cursor_->moment() > from) {
        stepCost_ =
            stepCost_ * 0.75 + Seconds(Clock::now() - start) * 0.25 / static_cast<double>(cursor_->moment() - from);
    }
    return cursor_->moment() == moment;
}

SlicedWork HistorySampler::sample(quint64 tick, Moment moment) {
    try {
        while (!approach(moment)) {
            co_yield SlicedWork::stride;
        }
    } catch (const oecs::Error&) {
        // The tick has been dropped meanwhile, or the history cannot rebuild it.
        cursor_.reset();
    }
    for (PlotSeries& series : series_) {
        if (series.samples.contains(tick)) {
            continue;
        }
        std::optional<double> value;
        try {
            if (cursor_ && !isLeftOut(series.probe, moment)) {
                // The probe may name a type that the history never held a value of.
                auto& world = const_cast<oecs::World&>(cursor_->world());
                for (const oecs::TypeId named : series.probe.typesIn(session_.world())) {
                    if (const oecs::Type& type = session_.world().schema().type(named);
                        !world.schema().find(type.name())) {
                        world.register_type(type);
                    }
                }
                quint64 total = 0;
                SlicedWork count =
                    series.probe.entity ? SlicedWork() : countMatches(series.probe.queryIn(world), total);
                while (!count.run(std::chrono::milliseconds(2))) {
                    co_yield SlicedWork::stride;
                }
                value = series.probe.entity ? PlotSeries::numberIn(series.probe.fieldIn(world))
                                            : std::optional(static_cast<double>(total));
            }
        } catch (const oecs::Error&) {
            // The types of that moment do not fit the probe, so it has no value there.
        }
        series.samples[tick] = {moment, value};
    }
}

SlicedWork HistorySampler::fill(TickRange range, quint64 finest) {
    constexpr quint64 firstSamples = 8;
    // Detail that would take longer than this is left until the user zooms in on it.
    const Seconds longestPass{session_.world().size() > largeWorld ? 3 : 30};
    const oecs::History& history = session_.history();
    for (PlotSeries& series : series_) {
        try {
            if (series.probe.entity) {
                readRecentWrites(series, range, finest);
            }
        } catch (const oecs::Error&) {
            // The cursor finds out what can be known of these ticks.
        }
        co_yield SlicedWork::stride;
    }
    const auto steps = static_cast<double>(endOf(history, range.last).value_or(history.last())) -
                       static_cast<double>(endOf(history, range.first).value_or(history.first()));
    for (quint64 stride = std::max(finest, std::bit_ceil(range.span() / firstSamples));;) {
        for (quint64 tick = range.first; tick <= range.last; tick = tickAfter(tick, stride, range)) {
            if (const std::optional<Moment> moment = lacks(tick) ? endOf(history, tick) : std::nullopt) {
                for (SlicedWork one = sample(tick, *moment); !one.run(std::chrono::milliseconds(2));) {
                    co_yield SlicedWork::stride;
                }
                co_yield SlicedWork::stride;
            }
            co_yield 16;
        }
        // Once walking through every step is no dearer than the jumps, each tick on the way comes for little more.
        const quint64 finer = std::max(finest, stride / 4);
        const Seconds jumping = jumpCost_ * static_cast<double>(range.span()) / static_cast<double>(finer);
        const Seconds walking = stepCost_ * steps;
        if (stride == finest || std::min(jumping, walking) > longestPass) {
            co_return;
        }
        stride = walking <= jumping ? finest : finer;
    }
}
