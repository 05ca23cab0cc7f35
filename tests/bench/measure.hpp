#pragma once

// What all benchmarks share: timing beside a peer, and one table of results.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

inline double seconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

inline double median(std::vector<double> samples) {
    std::ranges::sort(samples);
    return samples.at(samples.size() / 2);
}

/// Runs each contender in turn, round after round, so that a busy moment costs them all alike. Each returns the
/// seconds that count; the result has the median for each.
inline std::vector<double> interleave(int rounds, const std::vector<std::function<double()>>& contenders) {
    std::vector<std::vector<double>> samples(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            samples[i].push_back(contenders[i]());
        }
    }
    std::vector<double> medians(samples.size());
    std::ranges::transform(samples, medians.begin(), median);
    return medians;
}

/// Times the whole of `work`.
inline std::function<double()> timed(std::function<void()> work) {
    return [work = std::move(work)] { return seconds_of(work); };
}

/// A benchmark whose result is wrong has measured nothing.
inline void check(bool holds, const char* what) {
    if (!holds) {
        throw std::runtime_error{std::string{"wrong result: "} + what};
    }
}

struct Goal {
    enum Direction { AtMost, AtLeast, None } direction = None;
    double limit = 0;
};

inline std::string figure(double value, const char* unit) {
    char text[64];
    std::snprintf(text, sizeof text, value >= 100 || value == 0 ? "%.0f%s" : (value >= 10 ? "%.1f%s" : "%.2f%s"), value,
                  unit);
    return text;
}

inline void heading(const char* title) {
    std::printf("\n%-58s %12s %12s %9s  %s\n", title, "oecs", "peer", "result", "goal");
}

/// One row. `result` is what the goal is about, in `unit`.
inline void report(const std::string& name, const std::string& ours, const std::string& peer, double result,
                   const char* unit, Goal goal = {}) {
    const bool met = goal.direction == Goal::AtMost ? result <= goal.limit : result >= goal.limit;
    const std::string verdict = goal.direction == Goal::None
                                    ? ""
                                    : (goal.direction == Goal::AtMost ? "<= " : ">= ") + figure(goal.limit, unit) +
                                          (met ? "  met" : "  MISSED");
    std::printf("%-58s %12s %12s %9s  %s\n", name.c_str(), ours.c_str(), peer.c_str(), figure(result, unit).c_str(),
                verdict.c_str());
    std::fflush(stdout);
}

/// A row for two times in seconds, and their ratio.
inline void report_times(const std::string& name, double ours, double peer, Goal goal = {}) {
    const auto time = [](double seconds) {
        return seconds < 1e-3 ? figure(seconds * 1e6, " us") : figure(seconds * 1e3, " ms");
    };
    report(name, time(ours), time(peer), goal.direction == Goal::AtLeast ? peer / ours : ours / peer, "x", goal);
}

} // namespace bench
