#pragma once

#include <models/watches/probe.hpp>

#include <oecs/history/history.hpp>

#include <map>

/// The ticks from one to another, both included.
struct TickRange {
    quint64 first = 0;
    quint64 last = 0;

    quint64 span() const { return last - first; }
    bool contains(quint64 tick) const { return tick >= first && tick <= last; }
    bool operator==(const TickRange&) const = default;
};

/// One number at the ends of some ticks of a session's present history.
struct PlotSeries {
    struct Sample {
        oecs::Moment moment = 0;
        /// The value is absent where the entity had no such field, or the history cannot tell.
        std::optional<double> value{};
    };

    /// The number that a field holds, if it holds one.
    static std::optional<double> numberIn(oecs::ValueView field);

    Probe probe;
    /// The samples by their ticks.
    std::map<quint64, Sample> samples{};
};
