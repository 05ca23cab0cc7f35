#pragma once

#include "plot_series.hpp"

#include <oecs/history/cursor.hpp>

/// Fills in the samples that plots lack, by rebuilding past ticks in a world of its own. It takes a few ticks from the
/// whole range first and then those between them, so a curve has its shape at once and its detail later.
class HistorySampler {
public:
    /// A range with more ticks than this is sampled at every second, fourth and so on.
    static constexpr quint64 mostSamples = 8192;
    /// Rebuilding a tick of a larger world holds the window up for long enough to be felt.
    static constexpr size_t largeWorld = 200'000;
    static quint64 strideFor(TickRange range);
    /// The moment at which a tick ended, or nothing if it is not kept or lies in a damaged part.
    static std::optional<oecs::Moment> endOf(const oecs::History& history, quint64 tick);

    /// Both must outlast the sampler, and the history must not branch meanwhile.
    HistorySampler(const oecs::Session& session, std::vector<PlotSeries>& series)
        : session_(session), series_(series) {}

    /// Samples the multiples of `finest` in the range, and its ends. `series` must keep its rows until this has ended.
    SlicedWork fill(TickRange range, quint64 finest);

private:
    using Seconds = std::chrono::duration<double>;

    bool lacks(quint64 tick) const;
    void readRecentWrites(PlotSeries& series, TickRange range, quint64 finest) const;
    /// Brings the cursor to that moment, or a slice of time nearer to it. Returns whether it is there.
    bool approach(oecs::Moment moment);
    /// Whether the recorder had left out a type that the probe reads, so that the history has old values for it.
    bool isLeftOut(const Probe& probe, oecs::Moment moment) const;
    SlicedWork sample(quint64 tick, oecs::Moment moment);

    const oecs::Session& session_;
    std::vector<PlotSeries>& series_;
    std::unique_ptr<oecs::HistoryCursor> cursor_;
    /// What a jump of the cursor has cost, and a step. They choose between the two, and decide how fine to go.
    Seconds jumpCost_{0.002};
    Seconds stepCost_{0.00002};
};
