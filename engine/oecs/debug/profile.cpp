#include <oecs/debug/profile.hpp>

#include <oecs/io/error_context.hpp>
#include <oecs/io/output.hpp>
#include <oecs/schema/value_text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

namespace oecs {

namespace {

constexpr Moment steps_in_a_reading = 4096;
/// A program that only ever drains has no end of a tick, and its runs are handed on when there are this many.
constexpr std::size_t most_runs_in_a_tick = 200'000;

bool is_game_code(const TimedRun& run) {
    const WriterKind kind = run.writer.kind();
    return !run.is_recorder &&
           (kind == WriterKind::System || kind == WriterKind::Command || kind == WriterKind::Subscriber);
}

std::uint64_t end_of_runs(const std::vector<TimedRun>& runs) {
    std::uint64_t end = 0;
    for (const TimedRun& run : runs) {
        end = std::max(end, run.start + run.nanoseconds);
    }
    return end;
}

/// Measures the time that stretches cover together. They must be added in the order of their starts.
struct Coverage {
    std::uint64_t covered = 0;
    std::uint64_t until = 0;

    void add(const TimedRun& run) {
        const std::uint64_t from = std::max(until, run.start);
        until = std::max(from, run.start + run.nanoseconds);
        covered += until - from;
    }
};

/// The greatest time that shares its first eight binary digits with this one.
std::uint64_t bucket_end(std::uint64_t nanoseconds) {
    const auto digits = static_cast<unsigned>(std::bit_width(nanoseconds));
    return digits <= 8 ? nanoseconds : nanoseconds | ((std::uint64_t{1} << (digits - 8)) - 1);
}

void visit_all_ticks(const History& history, const Progress& progress,
                     const std::function<void(const TickRuns&)>& visit) {
    const auto steps = static_cast<double>(history.last() - history.first());
    visit_ticks(history, history.first(), history.last(), [&](const TickRuns& tick) {
        if (progress && !progress(static_cast<double>(tick.end - history.first()) / steps)) {
            throw Cancelled{};
        }
        visit(tick);
    });
}

void append_trace_event(std::string& out, const TimedRun& run, bool is_part, std::uint64_t tick_start) {
    const std::uint64_t start = tick_start + run.start;
    // Trace viewers count in microseconds, and take the thread 0 for the kernel's idle task.
    // With clang, fmt::format_to does not link against the fmt that Debian has built with GCC.
    out += fmt::format(R"({{"name":{},"cat":"{}","ph":"X","ts":{}.{:03},"dur":{}.{:03},"pid":1,"tid":{},)"
                       R"("args":{{"tick":{}}}}})",
                       quote(std::string{run.writer.name()} + (is_part ? " (part)" : "")), kind_text(run.writer.kind()),
                       start / 1000, start % 1000, run.nanoseconds / 1000, run.nanoseconds % 1000, run.thread + 1,
                       run.tick);
}

} // namespace

std::uint64_t TickRuns::game_time() const {
    Coverage game;
    for (const TimedRun& run : runs) {
        if (!run.is_recorder) {
            game.add(run);
        }
    }
    return game.covered;
}

std::uint64_t TickRuns::recorder_time() const {
    std::uint64_t total = 0;
    for (const TimedRun& run : runs) {
        total += run.is_recorder ? run.nanoseconds : 0;
    }
    return total;
}

std::vector<TimedRun> TickRuns::whole_runs() const {
    std::vector<TimedRun> whole;
    std::map<std::string_view, std::pair<std::size_t, Coverage>> systems;
    for (const TimedRun& run : runs) {
        if (run.is_recorder) {
            continue;
        }
        if (run.writer.kind() != WriterKind::System) {
            whole.push_back(run);
            continue;
        }
        auto& [place, coverage] = systems.try_emplace(run.writer.name(), whole.size(), Coverage{}).first->second;
        if (place == whole.size()) {
            whole.push_back(run);
        }
        coverage.add(run);
        whole[place].nanoseconds = coverage.covered;
    }
    return whole;
}

void visit_ticks(const History& history, Moment from, Moment to, const std::function<void(const TickRuns&)>& visit) {
    struct Border {
        Moment step;
        std::uint64_t tick;
        bool ends_tick;
    };
    TickRuns tick;
    // A run's start counts from the call that it belongs to, and a tick that is stepped through has many calls.
    std::uint64_t call_start = 0;
    std::uint64_t reached = 0;
    const auto hand_on = [&](Moment end) {
        tick.end = end;
        std::ranges::stable_sort(tick.runs, {}, &TimedRun::start);
        visit(tick);
        tick.runs.clear();
        call_start = reached = 0;
    };
    std::vector<Border> borders;
    for (Moment until = from; from < to; from = until) {
        until = std::min(to, from + steps_in_a_reading);
        borders.clear();
        history.visit_outlines(from, until, [&](Moment number, const Step& step) {
            if (step.is_input || step.kind == StepKind::TickEnd) {
                borders.push_back({number, step.tick, step.kind == StepKind::TickEnd});
            }
            return true;
        });
        // A reading ends with a tick where it can.
        const auto last_end = std::ranges::find(borders.rbegin(), borders.rend(), true, &Border::ends_tick);
        if (until < to && last_end != borders.rend()) {
            until = last_end->step + 1;
            borders.erase(last_end.base(), borders.end());
        }
        auto border = borders.begin();
        // An input's runs come after its border, and those that go with the end of a tick before it.
        const auto cross_borders_to = [&](Moment step) {
            for (; border != borders.end() && border->step + (border->ends_tick ? 1 : 0) <= step; ++border) {
                call_start = reached;
                if (border->ends_tick) {
                    tick.tick = border->tick;
                    hand_on(border->step + 1);
                }
            }
        };
        history.visit_runs(from, until, [&](TimedRun run) {
            cross_borders_to(run.step);
            if (run.is_recorder || is_game_code(run)) {
                run.start += call_start;
                reached = std::max(reached, run.start + run.nanoseconds);
                tick.tick = run.tick;
                tick.runs.push_back(run);
            }
        });
        cross_borders_to(until);
        if (tick.runs.size() >= most_runs_in_a_tick || (until == to && std::ranges::any_of(tick.runs, is_game_code))) {
            hand_on(until);
        }
    }
}

void Profile::Tally::add(std::uint64_t nanoseconds, const TickRuns& tick) {
    if (times_.runs++ == 0 || nanoseconds > times_.worst) {
        times_.worst = nanoseconds;
        times_.worst_tick = tick.tick;
        times_.worst_end = tick.end;
    }
    total_ += nanoseconds;
    ++buckets_[bucket_end(nanoseconds)];
}

RunTimes Profile::Tally::summary(std::string_view name) const {
    RunTimes times = times_;
    times.name = name;
    times.mean = total_ / std::max<std::uint64_t>(times.runs, 1);
    std::uint64_t slower = 0;
    for (auto bucket = buckets_.rbegin(); bucket != buckets_.rend() && slower <= times.runs / 100; ++bucket) {
        times.percentile_99 = std::min(bucket->first, times.worst);
        slower += bucket->second;
    }
    return times;
}

void Profile::add(const TickRuns& tick) {
    ticks_.add(tick.game_time(), tick);
    recorder_.add(tick.recorder_time(), tick);
    for (const TimedRun& run : tick.whole_runs()) {
        writers_[{run.writer.kind(), run.writer.name()}].add(run.nanoseconds, tick);
    }
}

std::vector<RunTimes> Profile::rows() const {
    std::vector<RunTimes> rows;
    for (const auto& [writer, tally] : writers_) {
        rows.emplace_back(tally.summary(writer.second)).kind = kind_text(writer.first);
    }
    std::ranges::stable_sort(rows, std::greater{}, &RunTimes::worst);
    return rows;
}

Profile profile_of(const History& history, const Progress& progress) {
    Profile profile;
    visit_all_ticks(history, progress, [&](const TickRuns& tick) { profile.add(tick); });
    return profile;
}

std::string duration_text(std::uint64_t nanoseconds) {
    auto value = static_cast<double>(nanoseconds);
    if (nanoseconds < 1000) {
        return fmt::format("{} ns", nanoseconds);
    }
    const char* unit = "";
    for (const char* larger : {"µs", "ms", "s"}) {
        if (value >= 999.5) {
            value /= 1000;
            unit = larger;
        }
    }
    return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
}

std::string_view kind_text(WriterKind kind) {
    return kind == WriterKind::System ? "system" : kind == WriterKind::Command ? "command" : "subscriber";
}

void write_trace(const History& history, const std::filesystem::path& file, const Progress& progress) {
    constexpr std::size_t bytes_in_a_write = 1U << 16U;
    const auto write = [&] {
        detail::OutputFile output{file, detail::FileKind::Text};
        std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
        std::uint64_t tick_start = 0;
        const char* separator = "\n";
        visit_all_ticks(history, progress, [&](const TickRuns& tick) {
            std::set<std::string_view> begun;
            for (const TimedRun& run : tick.runs) {
                if (!run.is_recorder) {
                    const bool is_part =
                        run.writer.kind() == WriterKind::System && !begun.insert(run.writer.name()).second;
                    text += std::exchange(separator, ",\n");
                    append_trace_event(text, run, is_part, tick_start);
                }
            }
            tick_start += end_of_runs(tick.runs);
            if (text.size() >= bytes_in_a_write) {
                output.write(std::exchange(text, {}));
            }
        });
        output.write(text + "\n]}\n");
        output.commit();
    };
    detail::with_context([&] { return "cannot write a trace to " + detail::path_text(file); }, write);
}

} // namespace oecs
