// The process that runs a step again. It plays the tick up to that step and stays there, while its children go on.

#include <oecs/why/why.hpp>

#include <oecs/systems/scheduler.hpp>
#include <oecs/why/rerun/detail/search.hpp>
#include <oecs/why/rerun/detail/source_stack.hpp>
#include <oecs/why/rerun/detail/stage.hpp>

#include <csignal>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_trials = 2000;
constexpr auto most_time_for_trials = 20s;
constexpr auto longest_survey = 2min;

/// Where a write was made, as a child tells its parent.
struct Sighting {
    /// The stack at the last call before the write that a spy heard, and that of the store itself.
    CallStack last_call;
    CaughtStore store;
    /// A child that waits for a debugger says here where it will go on.
    volatile std::uintptr_t instruction = 0;
    std::uint64_t nanoseconds = 0;
};

struct Outlet {
    std::filesystem::path folder;
    int to_asker = -1;
    pid_t asker = 0;
    Sighting* sighting = nullptr;
    /// A debugger sets this to let the stopped child go on.
    volatile char is_released = 0;
} outlet;

/// Sends the answer, and waits to be ended if a child is waiting for a debugger.
[[noreturn]] void deliver(const RerunAnswer& answer) {
    write_message(outlet.folder / answer_file, answer);
    const bool is_told = write(outlet.to_asker, answered_mark.data(), answered_mark.size()) > 0;
    while (is_told && answer.process != 0) {
        pause();
    }
    _exit(0);
}

template <class Work> [[noreturn]] void answer_with(RerunAnswer& answer, const Work& work) {
    try {
        work();
    } catch (const Obstructed& obstructed) {
        answer = {obstructed.obstacle, obstructed.note};
    } catch (...) {
        answer = {TraceObstacle::Tracer, fmt::format("The tracer has failed: {}.", exception_message())};
    }
    deliver(answer);
}

void wait_for_debugger(std::uintptr_t instruction) {
    prctl(PR_SET_PTRACER, outlet.asker);
    outlet.sighting->instruction = instruction;
    while (outlet.is_released == 0) {
        std::this_thread::sleep_for(10ms);
    }
}

[[gnu::noinline]] void wait_for_debugger_here() {
    wait_for_debugger(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)));
}

class Examination {
public:
    explicit Examination(const RerunRequest& request)
        : request_(request), stage_(request, outlet.folder / tick_file), state_(state_of(stage_.world())),
          gate_(stage_.gate()), subject_(request, state_), survey_(state_, subject_) {
        outlet.sighting = &sighting_;
    }

    [[noreturn]] void run() {
        answer_.label = stage_.check(request_.entity);
        gate_.start = request_.cache.empty() ? gate_.end : find_filler();
        gate_.on_start = [this] { answer_with(answer_, [this] { examine(); }); };
        stage_.play();
    }

private:
    /// Forks a child that calls `prepare`, goes on with the tick, and calls `finish` at the gate's end.
    template <class Prepare, class Finish>
    int start_child(std::chrono::microseconds limit, const Prepare& prepare, const Finish& finish) {
        const int child = fork_child(limit);
        if (child == 0) {
            try {
                prepare();
            } catch (...) {
                end_child(static_cast<int>(TrialOutcome::Failed));
            }
            gate_.resume(finish);
        }
        return child;
    }

    CodeRun find_filler() {
        auto& filler = make_shared_with_children<CodeRun>();
        const int child = fork_child(longest_survey);
        if (child == 0) {
            survey_.look_for_cache(state_.schema.find(request_.cache));
            survey_.begin(&surveyed_, {});
            gate_.on_boundary = [&](bool) {
                if (std::exchange(surveyed_.has_write, false) && !gate_.open().empty()) {
                    filler = gate_.open().back().run;
                }
            };
            gate_.start = gate_.end;
            gate_.on_start = [] { end_child(0); };
            stage_.play();
        }
        wait_for_child(child);
        if (filler.nth == 0) {
            throw Obstructed{TraceObstacle::NoCode, "It is not recorded, and no earlier step of this tick filled it."};
        }
        return filler;
    }

    void begin_survey() {
        if (is_surveying_filler_) {
            survey_.look_for_cache(state_.schema.find(request_.cache));
            gate_.end = gate_.start;
            gate_.interruptions = Gate::at_its_end;
        }
        subject_.note_start();
        survey_.begin(&surveyed_, gate_.end.writer);
    }

    template <class Prepare> int start_survey(std::chrono::microseconds limit, const Prepare& prepare) {
        const auto begin = [&] {
            prepare();
            begin_survey();
        };
        return start_child(limit, begin, [this] {
            survey_.end();
            end_child(0);
        });
    }

    template <class Prepare> void survey(const Prepare& prepare) {
        const ChildEnd ended = wait_for_child(start_survey(longest_survey, prepare));
        if (!ended.result || !surveyed_.has_write) {
            throw Obstructed{TraceObstacle::DoesNotRepeat,
                             "The game does not repeat: the step made the write in one run, and not in the next."};
        }
        trial_limit_ = 20 * ended.processor_time + 200ms;
    }

    // The ranges are those of the survey's own memory. They hold in later children as long as this process allocates
    // nothing in between, which is why the alarms hold no more than `this`.
    void locate() {
        point_ = surveyed_.point;
        ranges_ = surveyed_.is_store ? surveyed_.ranges : WatchedRanges{};
        survey([this] {
            // The reads after the write could take the room of those before it, which are the candidates for inputs.
            survey_.want_only_reads(point_.reads);
            survey_.at_clock(point_.clock, [this] {
                sighting_.last_call.take();
                watch_stores(ranges_, sighting_.store);
            });
        });
    }

    void stop_for_debugger() {
        const int child = start_survey({}, [this] {
            survey_.at_clock(point_.clock, [this] {
                sighting_.store.ordinal == 0
                    ? wait_for_debugger_here()
                    : watch_stores(ranges_, unwanted_, sighting_.store.ordinal, wait_for_debugger);
            });
        });
        while (sighting_.instruction == 0) {
            if (waitpid(child, nullptr, WNOHANG) != 0) {
                throw Obstructed{TraceObstacle::DoesNotRepeat, "The game does not repeat: the step missed the write."};
            }
            std::this_thread::sleep_for(1ms);
        }
        answer_.process = static_cast<std::uint64_t>(child);
        answer_.release = reinterpret_cast<std::uintptr_t>(&outlet.is_released);
        answer_.instruction = sighting_.instruction;
    }

    [[nodiscard]] std::size_t count_failures() const {
        std::size_t count = state_.subscriber_errors.size();
        for (const SystemHost* group : state_.groups) {
            count += static_cast<const Scheduler*>(group)->errors.size();
        }
        return stage_.has_failed() ? 0 : count;
    }

    /// Runs the step, unrecorded, in a child in which `change` has been called.
    template <class Change> TrialOutcome try_with(const Change& change) {
        const auto prepare = [&] {
            state_.set_listener(nullptr);
            change();
            failures_before_ = count_failures();
            subject_.note_start();
            if (subject_.is_sent()) {
                survey_.begin(nullptr, gate_.end.writer);
            }
        };
        const ChildEnd ended = wait_for_child(start_child(trial_limit_, prepare, [this] {
            const bool has_failed = count_failures() > failures_before_;
            end_child(static_cast<int>(has_failed ? TrialOutcome::Failed : subject_.judge(baseline_, survey_.sent())));
        }));
        time_in_trials_ += ended.processor_time;
        return ended.result ? static_cast<TrialOutcome>(*ended.result) : TrialOutcome::Failed;
    }

    // A trial may well crash, and should do so quickly and quietly.
    void expect_crashes() {
        prctl(PR_SET_DUMPABLE, 0);
        if (!stage_.has_failed()) {
            state_.guard = nullptr;
            for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
                std::signal(fault, SIG_DFL);
            }
        }
    }

    // A cache that the step can fill for itself is emptied, so that what goes into it is seen to be read.
    void empty_caches(std::optional<Candidates>& candidates) {
        const CandidateSet caches = candidates->where(is_cache);
        const auto empty = [&] { candidates->change(caches, Variation::Up); };
        if (!caches.empty() && request_.cache.empty() && try_with(empty) == TrialOutcome::Same) {
            empty();
            survey([] {});
            if (surveyed_.read_count > SurveyResult::most_reads) {
                survey([this] { survey_.want_only_reads(surveyed_.point.reads); });
            }
            candidates.emplace(state_, request_, surveyed_, gate_.command());
        }
    }

    void find_inputs() {
        std::optional<Candidates> candidates{std::in_place, state_, request_, surveyed_, gate_.command()};
        if (try_with([] {}) != TrialOutcome::Same) {
            throw Obstructed{TraceObstacle::DoesNotRepeat,
                             "The game does not repeat: the step writes another value each time it is run."};
        }
        empty_caches(candidates);
        std::size_t trials = 0;
        const Trial trial = [&](const CandidateSet& set, Variation variation) {
            const bool may = ++trials <= most_trials && time_in_trials_ < most_time_for_trials;
            return may || request_.task == RerunTask::FollowNan
                       ? std::optional{try_with([&] { candidates->change(set, variation); })}
                       : std::nullopt;
        };
        (request_.task == RerunTask::FollowNan ? find_input_not_finite : find_deciding_inputs)(*candidates, trial,
                                                                                               answer_);
    }

    void check_earlier() {
        for (const auto& values : request_.earlier) {
            baseline_.part = std::hash<std::string>{}(values.second);
            if (try_with([&] { subject_.set(values.first); }) != TrialOutcome::Same) {
                return;
            }
            ++answer_.confirmed;
        }
    }

    void repeat() {
        state_.set_listener(nullptr);
        for (std::uint64_t run = 0; run < request_.times; ++run) {
            const auto prepare = [this] { began_ = std::chrono::steady_clock::now(); };
            const auto finish = [this] {
                sighting_.nanoseconds = static_cast<std::uint64_t>((std::chrono::steady_clock::now() - began_) / 1ns);
                end_child(0);
            };
            if (!wait_for_child(start_child({}, prepare, finish)).result) {
                throw Obstructed{TraceObstacle::Crashes, fmt::format("The game's code crashes in run {}.", run + 1)};
            }
            answer_.nanoseconds.push_back(sighting_.nanoseconds);
        }
    }

    void examine() {
        if (request_.task == RerunTask::Repeat) {
            repeat();
            return;
        }
        CallStack base;
        base.take();
        answer_.steps_back = stage_.last_step() - std::min(stage_.last_step(), gate_.open().back().first_step);
        survey([] {});
        baseline_ = surveyed_.baseline;
        if (request_.task == RerunTask::CheckEarlier) {
            expect_crashes();
            check_earlier();
            return;
        }
        if (is_surveying_filler_ = !request_.cache.empty(); is_surveying_filler_) {
            survey([] {});
        }
        locate();
        if (request_.task == RerunTask::Stop) {
            stop_for_debugger();
        } else if (request_.task != RerunTask::Locate) {
            expect_crashes();
            find_inputs();
            prctl(PR_SET_DUMPABLE, 1);
        }
        // This comes last, because the debug information would make every fork slower.
        const bool has_store = sighting_.store.ordinal != 0;
        describe_stack(has_store ? sighting_.store.stack : sighting_.last_call, base, answer_);
        if (!has_store && ranges_[0].size + ranges_[1].size > 0) {
            answer_.note +=
                (answer_.note.empty() ? "" : " ") +
                std::string{"The write itself was not caught; the line is the last use of the world before it."};
        }
        const Labeller labeller{stage_.world()};
        for (std::size_t i = 0; i < point_.loop_count; ++i) {
            const Entity entity = point_.loops[i].entity;
            answer_.loops.push_back({entity, stage_.world().is_alive(entity) ? labeller.label(entity) : ""});
        }
    }

    const RerunRequest& request_;
    Stage stage_;
    State& state_;
    Gate& gate_;
    Subject subject_;
    Survey survey_;
    SurveyResult& surveyed_ = make_shared_with_children<SurveyResult>();
    Sighting& sighting_ = make_shared_with_children<Sighting>();
    CaughtStore& unwanted_ = make_shared_with_children<CaughtStore>();
    bool is_surveying_filler_ = false;
    SurveyPoint point_;
    WatchedRanges ranges_{};
    Baseline baseline_;
    std::chrono::microseconds trial_limit_{};
    std::chrono::microseconds time_in_trials_{};
    std::size_t failures_before_ = 0;
    std::chrono::steady_clock::time_point began_;
    RerunAnswer answer_;
};

} // namespace

void serve_rerun(const std::filesystem::path& folder) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGCHLD, SIG_DFL);
    outlet.folder = folder;
    outlet.asker = getppid();
    // The game may print the same line hundreds of times.
    outlet.to_asker = dup(STDOUT_FILENO);
    const int nowhere = open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        dup2(nowhere, stream);
    }
    RerunAnswer answer;
    answer_with(answer, [&] {
        RerunRequest request;
        read_message(folder / request_file, request);
        Examination{request}.run();
    });
}

} // namespace oecs::detail
