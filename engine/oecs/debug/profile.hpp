#pragma once

// Where a history's time went. The Profiler panel and `oecs profile` both show what this file works out.

#include <oecs/history/history.hpp>
#include <oecs/io/progress.hpp>

#include <filesystem>

namespace oecs {

/// All that ran in one tick. What ran between two ticks, such as a drain, counts with the later one.
struct TickRuns {
    std::uint64_t tick = 0;
    /// The moment after its last step.
    Moment end = 0;
    /// The stretches in which systems, commands, subscribers and the recorder ran, in the order of their starts.
    /// Those count from the start of the tick, and leave out the time for which it was paused.
    std::vector<TimedRun> runs{};

    /// How long the game's code ran. Time in which several threads ran it counts once.
    [[nodiscard]] std::uint64_t game_time() const;
    /// How long the recorder held up the game's thread.
    [[nodiscard]] std::uint64_t recorder_time() const;
    /// Joins the stretches of each system into one run, which lasts as long as any thread was running it.
    /// The recorder's are left out.
    [[nodiscard]] std::vector<TimedRun> whole_runs() const;
};

/// Calls `visit` for each tick between two moments, oldest first. A tick that either moment cuts is given in part.
void visit_ticks(const History& history, Moment from, Moment to, const std::function<void(const TickRuns&)>& visit);

/// What the runs of one system, command or subscriber took, in nanoseconds.
struct RunTimes {
    std::string name{};
    /// `system`, `command` or `subscriber`. It is empty for the times of whole ticks.
    std::string kind{};
    std::uint64_t runs = 0;
    std::uint64_t mean = 0;
    /// The time that 99 runs in 100 stay within. It is never too low, and less than 1% too high.
    std::uint64_t percentile_99 = 0;
    std::uint64_t worst = 0;
    /// The tick of the worst run, and the moment at which that tick ended.
    std::uint64_t worst_tick = 0;
    Moment worst_end = 0;
};

/// Sums up any number of ticks, in memory that does not grow with them.
class Profile {
public:
    void add(const TickRuns& tick);

    /// Lists each system, command and subscriber that has run, the one with the worst run first.
    [[nodiscard]] std::vector<RunTimes> rows() const;
    /// These two count each tick as one run: of all the game's code, and of the recorder.
    [[nodiscard]] RunTimes ticks() const { return ticks_.summary("whole tick"); }
    [[nodiscard]] RunTimes recorder() const { return recorder_.summary("recorder"); }
    /// Whether code ran and none of it was timed, as in a recording of format 1.
    [[nodiscard]] bool lacks_times() const { return !writers_.empty() && ticks().worst == 0; }

private:
    class Tally {
    public:
        void add(std::uint64_t nanoseconds, const TickRuns& tick);
        [[nodiscard]] RunTimes summary(std::string_view name) const;

    private:
        RunTimes times_;
        std::uint64_t total_ = 0;
        /// How many runs fell into each of a series of buckets, whose width is a 128th of their times or less.
        std::map<std::uint64_t, std::uint64_t> buckets_;
    };

    std::map<std::pair<WriterKind, std::string_view>, Tally> writers_;
    Tally ticks_;
    Tally recorder_;
};

/// Sums up a whole history. Throws Cancelled if `progress` says so.
[[nodiscard]] Profile profile_of(const History& history, const Progress& progress = {});

/// A time in the unit that suits it, to three figures: `870 ns`, `12.5 µs`, `74.1 ms`, `1.20 s`.
[[nodiscard]] std::string duration_text(std::uint64_t nanoseconds);
/// Names the kind of a writer that runs: `system`, `command` or `subscriber`.
[[nodiscard]] std::string_view kind_text(WriterKind kind);

/// Writes every run of a history as Chrome's trace JSON, with the ticks laid end to end. Throws, and leaves the file as
/// it was, if that holds something of another kind or cannot be written, or if `progress` cancels.
void write_trace(const History& history, const std::filesystem::path& file, const Progress& progress = {});

} // namespace oecs
