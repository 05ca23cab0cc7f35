#include <oecs/why/why.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/history/foreign_history.hpp>
#include <oecs/why/detail/last_writes.hpp>
#include <oecs/why/detail/leaves.hpp>
#include <oecs/why/detail/rerun_job.hpp>
#include <oecs/why/detail/self_feeding.hpp>

#include <algorithm>
#include <thread>

#include <fmt/core.h>

namespace oecs {

using detail::LastWrites;
using detail::RerunAnswer;
using detail::RerunJob;
using detail::RerunTask;

namespace {

constexpr std::size_t most_nan_hops = 500;

/// The write whose step is run again in order to explain a line.
const Cause& traced_write(const Cause& line) {
    return line.read_for ? *line.read_for : line;
}

detail::RerunRequest request_for(const Cause& line, RerunTask task) {
    const Cause& write = traced_write(line);
    return {.task = task,
            .kind = write.kind,
            .entity = write.entity,
            .type = write.type,
            .field = write.field,
            .sent_after = write.sent_after,
            .cache = line.read_for ? line.type : ""};
}

/// Says why no code can be run for a step, or returns an empty text.
std::string why_no_code(const History& history, Moment number) {
    const Step step = history.outline(number);
    const bool is_code =
        step.kind == StepKind::System || step.kind == StepKind::Command || step.kind == StepKind::Subscriber;
    if (is_code && detail::is_foreign(history)) {
        return "A game on another ECS cannot be run again. To find the line, attach to it and catch the next write.";
    }
    if (is_code && !step.is_input) {
        return {};
    }
    return step.kind == StepKind::Edit   ? "It was done by hand."
           : step.kind == StepKind::Load ? "It came with a load."
                                         : "The program did it outside its ticks, which cannot be run again.";
}

std::string why_no_code(const History& history, const Cause& line) {
    const Cause& write = traced_write(line);
    if (write.kind == CauseKind::SystemState) {
        return "The history does not say when a system's own fields were written.";
    }
    if (write.kind == CauseKind::Trigger) {
        return "It stands for a whole step, and not for one write.";
    }
    if (write.kind == CauseKind::Cache) {
        return "It is not recorded.";
    }
    if (!write.step) {
        return write.writer.empty() ? "It was so when the history began." : "The history lacks the step that sent it.";
    }
    return why_no_code(history, *write.step);
}

/// Adds the inputs of a step that take no tracing to know.
void add_known_inputs(const History& history, const LastWrites& writes, WhyAnswer& result) {
    const Step step = history.outline(result.began);
    if (step.command && result.obstacle != TraceObstacle::None) {
        Cause command{.kind = CauseKind::Command, .type = step.command.type().name()};
        command.after = preview(step.command, detail::longest_shown_value);
        result.inputs.push_back(writes.complete(std::move(command)));
    }
    const bool has_event = std::ranges::count(result.inputs, CauseKind::Event, &Cause::kind) > 0;
    if (step.kind == StepKind::Subscriber && !has_event && step.cause && *step.cause >= history.first()) {
        detail::set_step(result.inputs.emplace_back(Cause{.kind = CauseKind::Trigger}), history, *step.cause);
    }
}

WhyAnswer interpret(const History& history, const Cause& line, RerunAnswer answer, RerunTask task,
                    const Progress& progress) {
    WhyAnswer result{line,
                     answer.obstacle,
                     std::move(answer.note),
                     std::move(answer.stack),
                     answer.own_frame,
                     std::move(answer.loops)};
    const std::optional<Moment> step = traced_write(line).step;
    if (!step || answer.obstacle == TraceObstacle::NoCode) {
        return result;
    }
    result.began = *step - std::min(answer.steps_back, *step - history.first());
    if (line.read_for && answer.obstacle == TraceObstacle::None) {
        detail::set_step(result.write, history, result.began);
    } else if (!line.read_for && !answer.label.empty()) {
        result.write.label = answer.label;
    }
    if (task == RerunTask::Locate) {
        return result;
    }
    const LastWrites writes{history, result.began, progress};
    for (const detail::RerunInput& input : answer.inputs) {
        Cause& cause = result.inputs.emplace_back(writes.complete(LastWrites::line_for(input)));
        if (cause.kind == CauseKind::Cache && !line.read_for) {
            cause.read_for = std::make_shared<const Cause>(line);
        }
    }
    std::ranges::transform(answer.looked_at, std::back_inserter(result.looked_at), LastWrites::line_for);
    result.looked_at_count = answer.looked_at_count;
    result.is_complete = answer.is_complete;
    if (!answer.is_complete) {
        result.note += result.note.empty() ? "" : " ";
        result.note += "Not all that the step reads could be tried, so further inputs may have decided the write.";
    }
    if (task == RerunTask::Explain) {
        add_known_inputs(history, writes, result);
    }
    return result;
}

void require_traced(const RerunAnswer& answer) {
    if (answer.obstacle != TraceObstacle::None) {
        throw Error{answer.note};
    }
}

/// Goes back over the writes that found the value spoilt already, to the one that spoilt it.
Cause first_not_finite(const History& history, Cause line, const Progress& progress) {
    if (line.kind != CauseKind::Value || !line.step) {
        return line;
    }
    const LastWrites writes{history, *line.step + 1, progress};
    std::optional<std::string> inner;
    writes.visit(line, [&](const detail::PartWrite& write) {
        inner = detail::find_not_finite(write.after);
        return false;
    });
    line.field = detail::join_fields(line.field, inner.value_or(""));
    line.writes = 1;
    writes.visit(line, [&](const detail::PartWrite& write) {
        writes.adopt(line, write);
        if (!detail::find_not_finite(write.before)) {
            return false;
        }
        // If no earlier write follows, the history began with it.
        line = {line.kind, line.influence, line.entity, line.label, line.type, line.field, {}, 0, {}, {}, line.before};
        return true;
    });
    return line;
}

} // namespace

Why::Why(const History& history, GameCode code, Progress progress)
    : history_(history), code_(std::move(code)), progress_(std::move(progress)) {
    if (code_.game.empty()) {
        code_.game = history.game();
    }
}

Cause Why::last_write(Entity entity, const std::string& type, const std::string& field, Moment before) const {
    (void)history_.tick_at(before);
    return LastWrites{history_, before, progress_}.asked(
        {type.empty() ? CauseKind::Life : CauseKind::Value, Influence::Value, entity, {}, type, field});
}

Cause Why::last_write(const WhyAnswer& reader, const Cause& looked_at) const {
    return LastWrites{history_, reader.began, progress_}.complete(looked_at);
}

WhyAnswer Why::explain(const Cause& write, Reach reach) const {
    return explain(std::vector{write}, reach).front();
}

std::vector<WhyAnswer> Why::explain(const std::vector<Cause>& writes, Reach reach) const {
    const RerunTask task = reach == Reach::Place ? RerunTask::Locate : RerunTask::Explain;
    const std::size_t at_once = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
    std::vector<std::unique_ptr<RerunJob>> jobs;
    std::vector<WhyAnswer> results;
    for (const Cause& write : writes) {
        while (jobs.size() < std::min(writes.size(), results.size() + at_once)) {
            const Cause& next = writes[jobs.size()];
            jobs.push_back(
                why_no_code(history_, next).empty()
                    ? std::make_unique<RerunJob>(history_, *traced_write(next).step, code_, request_for(next, task))
                    : nullptr);
        }
        const std::unique_ptr<RerunJob> job = std::move(jobs[results.size()]);
        RerunAnswer answer =
            job ? job->wait(progress_) : RerunAnswer{TraceObstacle::NoCode, why_no_code(history_, write)};
        results.push_back(interpret(history_, write, std::move(answer), task, progress_));
        detail::collapse_self_feeding(history_, code_, progress_, results.back());
    }
    return results;
}

std::vector<WhyAnswer> Why::follow_nan(const Cause& write) const {
    if (!write.is_nan) {
        throw Error{write.subject() + " is " + write.after + " there, so there is no NaN to follow"};
    }
    std::vector<WhyAnswer> trail;
    for (std::optional<Cause> next = write; next;) {
        const Cause line = first_not_finite(history_, *std::exchange(next, std::nullopt), progress_);
        const std::string no_code = why_no_code(history_, line);
        RerunAnswer answer =
            no_code.empty()
                ? RerunJob{history_, *line.step, code_, request_for(line, RerunTask::FollowNan)}.wait(progress_)
                : RerunAnswer{TraceObstacle::NoCode, no_code};
        trail.push_back(interpret(history_, line, std::move(answer), RerunTask::FollowNan, progress_));
        if (!trail.back().inputs.empty() && trail.size() == most_nan_hops) {
            trail.back().note = fmt::format("The trail goes on, beyond the limit of {} writes.", most_nan_hops);
        } else if (!trail.back().inputs.empty()) {
            next = trail.back().inputs.front();
        }
    }
    return trail;
}

void Why::stop_at(const Cause& write, const std::function<void(const std::vector<std::string>& gdb)>& debug) const {
    if (const std::string no_code = why_no_code(history_, write); !no_code.empty()) {
        throw Error{"no code of the game made this write. " + no_code};
    }
    RerunJob job{history_, *traced_write(write).step, code_, request_for(write, RerunTask::Stop)};
    const RerunAnswer answer = job.wait(progress_);
    require_traced(answer);
    std::vector<std::string> commands{fmt::format("set var *(char*){:#x} = 1", answer.release),
                                      fmt::format("tbreak *{:#x}", answer.instruction), "continue"};
    // The store may be in a header's inline code, or the engine's.
    if (answer.own_frame < answer.stack.size()) {
        const SourceFrame& own = answer.stack[answer.own_frame];
        commands.push_back(fmt::format("python up = lambda f, n: 0 if not f or n > 64 else n if f.find_sal().line == "
                                       "{} else up(f.older(), n + 1); "
                                       "gdb.execute('frame %d' % up(gdb.newest_frame(), 0))",
                                       own.line));
    }
    commands.emplace_back("info locals");
    std::vector<std::string> words{"gdb",  "-q",
                                   "-iex", "set print symbol-loading off",
                                   "-iex", "set print frame-info source-and-location",
                                   "-p",   std::to_string(answer.process)};
    for (std::string& command : commands) {
        words.insert(words.end(), {"-ex", std::move(command)});
    }
    debug(words);
}

std::vector<std::uint64_t> Why::repeat(Moment step, std::uint64_t times) const {
    if (const std::string no_code = why_no_code(history_, step); !no_code.empty()) {
        throw Error{"this step cannot be run again. " + no_code};
    }
    RerunAnswer answer = RerunJob{history_, step, code_, {.task = RerunTask::Repeat, .times = times}}.wait(progress_);
    require_traced(answer);
    return std::move(answer.nanoseconds);
}

} // namespace oecs
