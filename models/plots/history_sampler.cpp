#include "history_sampler.hpp"

#include <models/shell/conversions.hpp>
#include <models/timeline/history_reading.hpp>

#include <oecs/debug/segment_rerun.hpp>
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

bool HistorySampler::isNeeded(const std::vector<PlotSeries>& series, TickRange range, quint64 finest) {
    for (quint64 tick = range.first; tick <= range.last; tick = tickAfter(tick, finest, range)) {
        if (std::ranges::any_of(series, [tick](const PlotSeries& each) { return !each.samples.contains(tick); })) {
            return true;
        }
    }
    return false;
}

HistorySampler::HistorySampler(const oecs::Session& session, const std::vector<PlotSeries>& series, TickRange range,
                               quint64 finest)
    : history_(session.history().detached()), shown_(session.moment()), isLarge_(session.world().size() > largeWorld),
      range_(range), finest_(finest) {
    const oecs::World& world = session.world();
    for (const auto& [probe, samples] : series) {
        Sampled& sampled = sampled_.emplace_back();
        sampled.series = {probe, {samples.lower_bound(range.first), samples.upper_bound(range.last)}};
        for (const oecs::TypeId type : probe.typesIn(world)) {
            sampled.types.push_back(world.schema().type(type).share());
        }
        if (probe.entity && !sampled.types.empty()) {
            sampled.within = splitPath(world, probe.text).within;
            sampled.shown = PlotSeries::numberIn(probe.fieldIn(world));
        }
    }
}

void HistorySampler::add(size_t row, quint64 tick, PlotSeries::Sample sample) {
    sampled_[row].series.samples[tick] = sample;
    const std::scoped_lock lock(foundLock_);
    found_.push_back({row, tick, sample});
}

void HistorySampler::handOver(std::vector<PlotSeries>& series) {
    const std::scoped_lock lock(foundLock_);
    for (const auto& [row, tick, sample] : std::exchange(found_, {})) {
        series[row].samples.try_emplace(tick, sample);
    }
}

void HistorySampler::goOn() const {
    if (!progress_(0)) {
        throw oecs::Cancelled{};
    }
}

bool HistorySampler::isLeftOut(const Sampled& sampled, Moment moment) const {
    const std::vector<std::string> names = history_->left_out_at(moment);
    return std::ranges::any_of(sampled.types,
                               [&](const oecs::TypeRef& type) { return std::ranges::count(names, type->name()) > 0; });
}

// Near the end of the history, following one row back costs far less than rebuilding a world.
void HistorySampler::readRecentWrites(size_t row) {
    constexpr Moment mostSteps = 2048;
    const Sampled& sampled = sampled_[row];
    const oecs::History& history = *history_;
    const Moment from =
        std::max(detailAround(history, history.last()).from, history.last() - std::min(history.last(), mostSteps));
    std::vector<std::pair<quint64, Moment>> wanted;
    for (quint64 tick = std::max<quint64>(range_.first, history.tick_at(from)); tick <= range_.last;
         tick = tickAfter(tick, finest_, range_)) {
        const std::optional<Moment> end = sampled.series.samples.contains(tick) ? std::nullopt : endOf(history, tick);
        if (end && *end >= (wanted.empty() ? from : wanted.back().second) && !isLeftOut(sampled, *end)) {
            wanted.emplace_back(tick, *end);
        }
    }
    if (wanted.empty() || shown_ < wanted.front().second) {
        return;
    }
    const auto settle = [&](Moment after, std::optional<double> value) {
        for (; !wanted.empty() && wanted.back().second >= after; wanted.pop_back()) {
            add(row, wanted.back().first, {wanted.back().second, value});
        }
    };
    // With no write at all, every one of these moments has the value that the world showed.
    std::optional<double> earliest = sampled.shown;
    const auto visit = [&](const oecs::Write& write) {
        goOn();
        settle(write.step + 1, PlotSeries::numberIn(partOf(write.after, sampled.within)));
        earliest = PlotSeries::numberIn(partOf(write.before, sampled.within));
        return true;
    };
    history.visit_writes(sampled.series.probe.entity, sampled.types.front()->name(), visit,
                         {.from = wanted.front().second});
    settle(0, earliest);
}

void HistorySampler::approach(Moment moment) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    const Moment from = cursor_ ? cursor_->moment() : 0;
    // Walking through a light segment that a jump would pass over runs the game again for nothing.
    if (!cursor_ || from > moment || stepCost_ * static_cast<double>(moment - from) > jumpCost_ ||
        (from < history_->segment_start(moment) && history_->is_light(from))) {
        cursor_ ? cursor_->go_to(moment) : void(cursor_ = std::make_unique<oecs::HistoryCursor>(*history_, moment));
        jumpCost_ = (jumpCost_ + (Clock::now() - start)) / 2;
        return;
    }
    while (cursor_->moment() < moment && cursor_->advance()) {
        goOn();
    }
    if (moment > from) {
        stepCost_ = stepCost_ * 0.75 + Seconds(Clock::now() - start) * 0.25 / static_cast<double>(moment - from);
    }
}

std::optional<double> HistorySampler::valueOf(const Sampled& sampled) {
    // The probe may name a type that the history never held a value of.
    auto& world = const_cast<oecs::World&>(cursor_->world());
    for (const oecs::TypeRef& type : sampled.types) {
        if (!world.schema().find(type->name())) {
            world.register_type(*type);
        }
    }
    const Probe& probe = sampled.series.probe;
    if (probe.entity) {
        return PlotSeries::numberIn(probe.fieldIn(world));
    }
    quint64 total = 0;
    for (SlicedWork count = countMatches(probe.queryIn(world), total); !count.run(std::chrono::milliseconds(10));) {
        goOn();
    }
    return static_cast<double>(total);
}

void HistorySampler::sample(quint64 tick) {
    goOn();
    const auto lacks = [tick](const Sampled& sampled) { return !sampled.series.samples.contains(tick); };
    const std::optional<Moment> moment = std::ranges::any_of(sampled_, lacks) ? endOf(*history_, tick) : std::nullopt;
    if (!moment) {
        return;
    }
    if (!failureOf([&] { approach(*moment); }).isEmpty()) {
        cursor_.reset();
    }
    for (size_t row = 0; row < sampled_.size(); ++row) {
        if (lacks(sampled_[row])) {
            // There is no value where the history cannot rebuild the tick, or its types do not fit the probe.
            std::optional<double> value;
            failureOf([&] { value = cursor_ && !isLeftOut(sampled_[row], *moment) ? valueOf(sampled_[row]) : value; });
            goOn();
            add(row, tick, {*moment, value});
        }
    }
}

// The keyframes of a light part give its curve a shape without running the game again.
void HistorySampler::sampleKeyframes() {
    constexpr quint64 mostKeyframes = 128;
    const oecs::History& history = *history_;
    const quint64 stride = std::max(finest_, range_.span() / mostKeyframes);
    for (quint64 tick = range_.first; tick <= range_.last; tick = tickAfter(tick, stride, range_)) {
        if (const std::optional<Moment> end = endOf(history, tick); end && history.needs_code(*end)) {
            const Moment keyframe = history.segment_start(*end);
            if (const quint64 its = history.tick_at(keyframe);
                range_.contains(its) && endOf(history, its) == keyframe) {
                sample(its);
            }
        }
    }
}

void HistorySampler::sampleInPasses() {
    constexpr quint64 firstSamples = 8;
    // Detail that would take longer than this is left until the user zooms in on it.
    const Seconds longestPass{isLarge_ ? 3 : 30};
    const oecs::History& history = *history_;
    const auto steps = static_cast<double>(endOf(history, range_.last).value_or(history.last())) -
                       static_cast<double>(endOf(history, range_.first).value_or(history.first()));
    for (quint64 stride = std::max(finest_, std::bit_ceil(range_.span() / firstSamples));;) {
        for (quint64 tick = range_.first; tick <= range_.last; tick = tickAfter(tick, stride, range_)) {
            sample(tick);
        }
        // Once walking through every step is no dearer than the jumps, each tick on the way comes for little more.
        const quint64 finer = std::max(finest_, stride / 4);
        const Seconds jumping = jumpCost_ * static_cast<double>(range_.span()) / static_cast<double>(finer);
        const Seconds walking = stepCost_ * steps;
        if (stride == finest_ || std::min(jumping, walking) > longestPass) {
            return;
        }
        stride = walking <= jumping ? finest_ : finer;
    }
}

void HistorySampler::fill(const oecs::Progress& progress) {
    progress_ = progress;
    oecs::SegmentRerun::watch(*history_, [this](double) { return progress_(0); });
    // What one way of reading cannot find is left to the next, and a cancelled one ends at once.
    for (size_t row = 0; row < sampled_.size(); ++row) {
        if (sampled_[row].series.probe.entity && !sampled_[row].types.empty()) {
            failureOf([&] { readRecentWrites(row); });
        }
    }
    failureOf([this] { sampleKeyframes(); });
    failureOf([this] { sampleInPasses(); });
    // Each of these holds a world as large as the game's, which takes time to free.
    cursor_.reset();
    history_.reset();
}
