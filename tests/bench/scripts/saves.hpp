#pragma once

// Saving swarm's steering script over and over, with or without the window.

#include <bench/measure.hpp>

#include <oecs/debug/session.hpp>

#include <atomic>
#include <thread>

namespace bench {

using Clock = std::chrono::steady_clock;

inline constexpr float frame_seconds = 1.0F / 60;

/// A copy of swarm's script in a temporary folder.
class Steering {
public:
    Steering();
    Steering(const Steering&) = delete;
    Steering& operator=(const Steering&) = delete;
    ~Steering();

    [[nodiscard]] std::filesystem::path folder() const { return root_ / "scripts"; }
    /// Each version adds, removes, moves or retypes a field, and its tick writes its number into the probe.
    void save(int version) const;
    /// How long the compiler alone takes to make a library of it, from a cold start.
    [[nodiscard]] double seconds_to_compile() const;

private:
    std::filesystem::path root_;
    std::string original_;
};

/// Gives each entity of a new swarm a speed of its own, and makes one of them the probe, which it returns.
oecs::Entity prepare(oecs::World& world);
/// The version of the script that ticked the probe last.
int version_seen(const oecs::World& world, oecs::Entity probe);

/// In seconds.
struct Timings {
    /// For each save: from before the write to the end of the first tick with the new behaviour.
    std::vector<double> latencies;
    std::vector<double> compiles;
    std::vector<double> swaps;
    /// From the end of one tick to the end of the next.
    double longest_gap = 0;
    double longest_gap_without_saves = 0;
    /// Against a swarm that ran as many ticks and was never reloaded.
    std::size_t values_changed = 0;
};

/// Saves 30 versions from another thread while the caller keeps a new swarm ticking.
class Saves {
public:
    explicit Saves(oecs::Session& session);

    /// To be called as soon as a tick has ended.
    void tick_ended();
    [[nodiscard]] bool done() const { return timings_.latencies.size() == count; }
    [[nodiscard]] Timings finish();

    static constexpr std::size_t count = 30;

private:
    oecs::Session& session_;
    Steering script_;
    oecs::Entity probe_;
    Timings timings_;
    Clock::time_point started_;
    Clock::time_point last_tick_;
    Clock::time_point due_;
    int version_ = 0;
    bool awaited_ = false;
    std::atomic<Clock::time_point> written_{};
    std::jthread writer_;
};

/// Leaves no core idle for as long as it exists.
class Busy {
public:
    Busy();

private:
    std::vector<std::jthread> threads_;
};

/// The rows that both programs print. `has_goals` is false for a busy machine.
void report_gaps_and_values(const Timings& timings, bool has_goals);

} // namespace bench
