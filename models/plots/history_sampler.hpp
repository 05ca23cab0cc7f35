#pragma once

#include "plot_series.hpp"

#include <oecs/history/cursor.hpp>

#include <mutex>

/// Finds the samples that plots lack on another thread, by rebuilding past ticks from a copy of the history. It takes a
/// few ticks from the whole range first and then those between them, so a curve has its shape at once and its detail
/// later.
class HistorySampler {
public:
    /// A range with more ticks than this is sampled at every second, fourth and so on.
    static constexpr quint64 mostSamples = 8192;
    /// Copying a larger world for the sampler holds the window up for long enough to be felt.
    static constexpr size_t largeWorld = 200'000;
    static quint64 strideFor(TickRange range);
    /// The moment at which a tick ended, or nothing if it is not kept or lies in a damaged part.
    static std::optional<oecs::Moment> endOf(const oecs::History& history, quint64 tick);
    /// Whether any series lacks a sample at an end of the range, or at a multiple of `finest` within it.
    static bool isNeeded(const std::vector<PlotSeries>& series, TickRange range, quint64 finest);

    /// Copies what it needs to find those samples, so that the session and the series may change afterwards.
    HistorySampler(const oecs::Session& session, const std::vector<PlotSeries>& series, TickRange range,
                   quint64 finest);

    /// Any one thread may call this, once. It ends early when `progress` returns false.
    void fill(const oecs::Progress& progress);
    /// Moves the samples that have been found so far into the series that it was made with, while `fill` goes on.
    void handOver(std::vector<PlotSeries>& series);

private:
    using Seconds = std::chrono::duration<double>;

    /// A series, and what the session knew of it.
    struct Sampled {
        PlotSeries series;
        /// The types that its probe reads.
        std::vector<oecs::TypeRef> types;
        /// A field's path within its component, and its number at the moment shown.
        std::string within{};
        std::optional<double> shown{};
    };
    struct Found {
        size_t row = 0;
        quint64 tick = 0;
        PlotSeries::Sample sample;
    };

    void add(size_t row, quint64 tick, PlotSeries::Sample sample);
    void readRecentWrites(size_t row);
    void sampleKeyframes();
    void sampleInPasses();
    void approach(oecs::Moment moment);
    /// Whether the recorder had left out a type that the probe reads, so that the history has old values for it.
    bool isLeftOut(const Sampled& sampled, oecs::Moment moment) const;
    std::optional<double> valueOf(const Sampled& sampled);
    /// Samples that tick, unless every series has it.
    void sample(quint64 tick);
    /// Throws Cancelled if the samples are no longer wanted.
    void goOn() const;

    std::optional<oecs::History> history_;
    oecs::Moment shown_;
    bool isLarge_;
    TickRange range_;
    quint64 finest_;
    std::vector<Sampled> sampled_;
    oecs::Progress progress_;
    std::unique_ptr<oecs::HistoryCursor> cursor_;
    /// What a jump of the cursor has cost, and a step. They choose between the two, and decide how fine to go.
    Seconds jumpCost_{0.002};
    Seconds stepCost_{0.00002};

    std::mutex foundLock_;
    std::vector<Found> found_;
};
