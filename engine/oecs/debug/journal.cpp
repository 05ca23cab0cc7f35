#include <oecs/debug/detail/journal.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/debug/detail/input_lines.hpp>
#include <oecs/history/capture/findings.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/scripts/script_status.hpp>
#include <oecs/schema/compare.hpp>

namespace oecs {

std::string to_string(const Problem& problem) {
    const std::string when = "tick " + std::to_string(problem.tick) + ": ";
    switch (problem.kind) {
    case ProblemKind::Command:
        return when + problem.source + " failed: " + problem.message;
    case ProblemKind::System:
        return when + "system " + quote(problem.source) + " failed and is disabled: " + problem.message;
    case ProblemKind::Subscriber:
        return when + "subscriber " + quote(problem.source) + " failed: " + problem.message;
    case ProblemKind::Load:
        return problem.source + ": warning: " + problem.message;
    case ProblemKind::Script:
        return to_string(Diagnostic{problem.file, problem.line, problem.column, problem.is_warning, problem.message});
    case ProblemKind::NotANumber:
    case ProblemKind::ForgottenMark:
        return when + problem.message +
               (problem.repeats == 0 ? ""
                                     : " (" + std::to_string(problem.repeats + 1) + " times, up to tick " +
                                           std::to_string(problem.last_tick) + ')');
    default:
        return when + problem.source + ": " + problem.message;
    }
}

namespace detail {

namespace {

constexpr std::size_t longest_source = 200;

} // namespace

std::uint64_t log_tick(const World& world) {
    return world.tick() + (world.next_system().empty() ? 0 : 1);
}

bool is_hand_edit(const Step& step) {
    return step.kind == StepKind::Edit &&
           (!step.writes.empty() || (step.extras && (!step.extras->systems.empty() || !step.extras->dequeued.empty())));
}

Journal::Journal(SystemGroup& systems) : systems_(systems), world_(systems.world()) {
    list_pending();
    command_watch_ =
        world_.observe_commands().named("command log").as_tool().subscribe([this](const CommandReport& report) {
            note(report);
        });
    event_watch_ = world_.observe_events().named("event log").as_tool().subscribe([this](const EventReport& report) {
        events.add(stamped(EventEntry{tick(), std::string{report.sender.name()}, report.value}, false));
    });
}

void Journal::stamp(std::optional<Moment>& step, std::uint64_t& generation, bool ended) const {
    if (timeline_ == nullptr) {
        return;
    }
    generation = timeline_->generation();
    if (const Moment last = timeline_->history().last(); !ended || last > 0) {
        step = last - (ended ? 1 : 0);
    }
}

void Journal::list_pending() {
    pending_.clear();
    cleared_at_ = commands.first_serial() - commands.dropped();
    for (const QueuedCommand& command : world_.commands().pending()) {
        pending_[command.serial] = commands.add(
            {.tick = tick(),
             .sender = std::string{command.sender.name()},
             .value = command.value,
             .queue_serial = command.serial,
             .step = timeline_ != nullptr ? timeline_->history().enqueuing_step(command.serial) : std::nullopt,
             .generation = timeline_ != nullptr ? timeline_->generation() : 0});
    }
}

void Journal::keep_pending_listed() {
    const bool shows_present = timeline_ == nullptr || !timeline_->in_past();
    if (cleared_at_ != commands.first_serial() - commands.dropped() && shows_present) {
        list_pending();
    }
}

void Journal::follow(const Timeline& timeline) {
    timeline_ = &timeline;
    const History& history = timeline.history();
    if (history.first() == history.last()) {
        return;
    }
    commands.clear();
    for (Moment number = history.first(); number < history.last(); ++number) {
        note_recorded(number);
    }
    list_pending();
}

void Journal::note_recorded(Moment number) {
    const Step& step = timeline_->history().step(number);
    const bool is_command = step.kind == StepKind::Command && step.command;
    if (is_command && !step.continues) {
        // In today's type, so that it can be sent again.
        const TypeId type = world_.schema().find(step.command.type().name());
        Value value = type ? Value{world_.schema().type(type)} : step.command;
        Converter{}.convert(value.ref(), step.command);
        commands.add({.tick = step.tick,
                      .status = step.error ? CommandStatus::Failed : CommandStatus::Done,
                      .sender = std::string{step.sender.name()},
                      .value = std::move(value),
                      .error = step.error.value_or(""),
                      .queue_serial = step.extras && !step.extras->dequeued.empty() ? step.extras->dequeued.front() : 0,
                      .step = number});
    }
    note_edit(number);
    note_outcome(number);
    for (std::size_t i = 0; step.extras && i < step.extras->findings.size(); ++i) {
        if (const auto finding = finding_of(timeline_->history(), number, step.extras->findings[i])) {
            note(*finding);
        }
    }
}

void Journal::note_outcome(Moment number) {
    const Step& step = timeline_->history().step(number);
    const bool is_command = step.kind == StepKind::Command && step.command;
    for (std::size_t i = 0; step.extras && step.kind != StepKind::Load && i < step.extras->emitted.size(); ++i) {
        events.add({step.tick, writer_text(step), step.extras->emitted[i].value, number, timeline_->generation()});
    }
    if (step.error) {
        const ProblemKind other = step.kind == StepKind::System ? ProblemKind::System : ProblemKind::Subscriber;
        problems.add({.kind = is_command ? ProblemKind::Command : other,
                      .tick = step.tick,
                      .source = is_command ? command_line(world_, step.command, longest_source) : writer_text(step),
                      .message = *step.error,
                      .step = number,
                      .generation = timeline_->generation()});
    }
}

void Journal::note_followed(Moment number) {
    const Step& step = timeline_->history().step(number);
    const auto settle = [&](std::uint64_t serial, CommandStatus status) {
        if (CommandEntry* entry = commands.amend(serial)) {
            entry->tick = step.tick;
            entry->status = status;
            entry->error = status == CommandStatus::Failed ? step.error.value_or("") : "";
            entry->step = number;
            entry->generation = timeline_->generation();
        }
    };
    const StepExtras none;
    const StepExtras& extras = step.extras ? *step.extras : none;
    // A load numbers the pending commands anew. Those that it leaves as they were keep their entries.
    std::vector<std::uint64_t> before;
    for (const auto& [id, serial] : extras.reset ? std::exchange(pending_, {}) : decltype(pending_){}) {
        before.push_back(serial);
        settle(serial, CommandStatus::Removed);
    }
    std::ranges::sort(before, std::greater{});
    for (const QueuedCommand& command : extras.enqueued) {
        const CommandEntry* old = before.empty() ? nullptr : commands.find(before.back());
        std::uint64_t& serial = pending_[command.serial];
        if (old != nullptr && &old->value.type() == &command.value.type() && equal(old->value, command.value)) {
            serial = before.back();
            before.pop_back();
        } else {
            serial = commands.add({.sender = std::string{command.sender.name()}, .value = command.value});
        }
        commands.amend(serial)->queue_serial = command.serial;
        settle(serial, CommandStatus::Enqueued);
    }
    // The first to leave the queue in a command's step is that command.
    bool ran = step.kind == StepKind::Command && step.command && !step.continues;
    for (const std::uint64_t id : extras.dequeued) {
        const auto known = pending_.extract(id);
        if (std::exchange(ran, false)) {
            settle(known && commands.find(known.mapped()) != nullptr
                       ? known.mapped()
                       : commands.add(
                             {.sender = std::string{step.sender.name()}, .value = step.command, .queue_serial = id}),
                   step.error ? CommandStatus::Failed : CommandStatus::Done);
        } else if (known) {
            settle(known.mapped(), CommandStatus::Removed);
        }
    }
    note_outcome(number);
}

void Journal::note_load(Moment number) {
    const Span<const QueuedCommand> queue = world_.commands().pending();
    const auto is_listed = [&](const QueuedCommand& command) { return pending_.contains(command.serial); };
    if (timeline_->history().step(number).kind == StepKind::Load &&
        (queue.size() != pending_.size() || !std::ranges::all_of(queue, is_listed))) {
        note_followed(number);
    }
}

void Journal::note_stack(Moment number, std::string stack) {
    for (std::uint64_t serial = problems.end_serial(); serial-- > problems.first_serial();) {
        if (const Problem& problem = *problems.find(serial);
            problem.step == number && problem.kind <= ProblemKind::System) {
            problems.amend(serial)->stack = std::move(stack);
            return;
        }
    }
}

std::uint64_t Journal::entry_of(std::uint64_t queue_serial) const {
    for (std::uint64_t serial = commands.end_serial(); serial-- > commands.first_serial();) {
        if (commands.find(serial)->queue_serial == queue_serial) {
            return serial;
        }
    }
    return commands.end_serial();
}

bool Journal::note_edit(Moment number) {
    const History& history = timeline_->history();
    const Step& step = history.step(number);
    if (is_hand_edit(step)) {
        commands.add({.tick = step.tick,
                      .status = CommandStatus::Done,
                      .sender = writer_text(step),
                      .edit = input_summary(history, number),
                      .entity = step.writes.empty() ? Entity::null : history.write(number, 0, 0).entity,
                      .step = number,
                      .generation = timeline_->generation()});
    }
    return is_hand_edit(step);
}

void Journal::sort_out(const Lineage& lineage) {
    const auto never = [](const auto& /*entry*/) { return false; };
    lineage.sort_out(commands, commands_aside_,
                     [](const CommandEntry& entry) { return entry.status == CommandStatus::Enqueued; });
    lineage.sort_out(events, events_aside_, never);
    lineage.sort_out(problems, problems_aside_, never);
    list_pending();
    folded_.clear();
    for (std::uint64_t serial = problems.first_serial(); serial < problems.end_serial(); ++serial) {
        const Problem& problem = *problems.find(serial);
        folded_[{problem.kind, problem.source, problem.type, problem.field}] = serial;
    }
}

void Journal::note(const Finding& finding) {
    constexpr ProblemKind kinds[] = {ProblemKind::ForgottenMark, ProblemKind::NotANumber, ProblemKind::Recording};
    Problem problem{.kind = kinds[static_cast<std::size_t>(finding.kind)],
                    .tick = finding.tick,
                    .source = std::string{finding.writer.name()},
                    .message = finding.message,
                    .entity = finding.entity,
                    .type = finding.type != nullptr ? world_.schema().find(finding.type->name()) : TypeId{},
                    .field = finding.field,
                    .step = finding.step,
                    .last_tick = finding.tick,
                    .generation = timeline_->generation()};
    if (folded_.size() > Log<Problem>::default_limit) {
        folded_.clear();
    }
    const auto [known, is_new] = folded_.try_emplace({problem.kind, problem.source, problem.type, problem.field});
    if (Problem* first = is_new ? nullptr : problems.amend(known->second)) {
        ++first->repeats;
        first->last_tick = finding.tick;
    } else {
        known->second = problems.add(std::move(problem));
    }
}

void Journal::note(const CommandReport& report) {
    const QueuedCommand& command = report.command;
    const auto known = pending_.extract(command.serial);
    CommandEntry* entry = known ? commands.amend(known.mapped()) : nullptr;
    if (entry == nullptr) {
        const std::uint64_t serial = commands.add(
            {.sender = std::string{command.sender.name()}, .value = command.value, .queue_serial = command.serial});
        if (report.status == CommandStatus::Enqueued) {
            pending_.emplace(command.serial, serial);
        }
        entry = commands.amend(serial);
    }
    entry->tick = tick();
    entry->status = report.status;
    entry->error = report.message;
    stamp(entry->step, entry->generation,
          entry->status == CommandStatus::Done || entry->status == CommandStatus::Failed);
    if (report.status == CommandStatus::Failed) {
        collect_errors(); // those that came first
        problems.add(stamped(Problem{ProblemKind::Command, tick(), command_line(world_, command.value, longest_source),
                                     report.message, barrier != nullptr ? barrier->take_command_stack() : ""},
                             true));
    }
}

void Journal::collect_errors() {
    systems_.errors().for_each_new(system_errors_seen_, [&](const SystemError& error) {
        problems.add(stamped(Problem{ProblemKind::System, error.tick, error.system, error.message, error.stack}, true));
    });
    world_.subscriber_errors().for_each_new(subscriber_errors_seen_, [&](const SubscriberError& error) {
        problems.add(
            stamped(Problem{ProblemKind::Subscriber, tick(), error.subscriber, error.message, error.stack}, true));
    });
}

void Journal::complete_stacks() {
    if (barrier == nullptr) {
        return;
    }
    barrier->complete_errors();
    for (stacks_complete_ = std::max(stacks_complete_, problems.first_serial());
         stacks_complete_ < problems.end_serial(); ++stacks_complete_) {
        if (std::string stack = problems.find(stacks_complete_)->stack; !stack.empty()) {
            if (!barrier->complete(stack)) {
                return;
            }
            problems.amend(stacks_complete_)->stack = std::move(stack);
        }
    }
}

} // namespace detail

} // namespace oecs
