#include <oecs/debug/detail/logs.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/internal/at_exit.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/detail/input_lines.hpp>
#include <oecs/history/capture/findings.hpp>
#include <oecs/schema/compare.hpp>

namespace oecs::detail {

namespace {

/// Empties a log, and returns those of its entries that `keep` accepts.
template <class Entry, class Keep> std::vector<Entry> take(Log<Entry>& log, Keep keep) {
    std::vector<Entry> kept;
    std::ranges::copy_if(log, std::back_inserter(kept), keep);
    log.clear();
    return kept;
}

template <class Entry, class Keep> void keep_only(Log<Entry>& log, Keep keep) {
    for (Entry& entry : take(log, keep)) {
        log.add(std::move(entry));
    }
}

/// Returns the newest entry that `is_wanted` accepts, to be changed, or null.
template <class Entry, class Wanted> Entry* amend_newest(Log<Entry>& log, Wanted is_wanted) {
    for (std::uint64_t serial = log.end_serial(); serial-- > log.first_serial();) {
        if (is_wanted(*log.find(serial))) {
            return log.amend(serial);
        }
    }
    return nullptr;
}

bool folds(ProblemKind kind) {
    return kind == ProblemKind::NotANumber || kind == ProblemKind::ForgottenMark || kind == ProblemKind::Recording;
}

} // namespace

std::uint64_t log_tick(const World& world) {
    return world.tick() + (world.next_system().empty() ? 0 : 1);
}

bool is_hand_edit(const Step& step) {
    return step.kind == StepKind::Edit &&
           (!step.writes.empty() || (step.extras && (!step.extras->systems.empty() || !step.extras->dequeued.empty())));
}

ProblemKind failure_kind(const Step& step) {
    if (step.kind == StepKind::Command && step.command) {
        return ProblemKind::Command;
    }
    return step.kind == StepKind::System ? ProblemKind::System : ProblemKind::Subscriber;
}

std::string source_text(const World& world, ValueView command) {
    constexpr std::size_t longest = 200;
    return command_line(world, command, longest);
}

void Logs::read(Timeline& timeline, bool is_news) {
    timeline_ = &timeline;
    is_news_ = is_news;
    const AtExit end{[this] { is_news_ = true; }};
    const History& history = timeline.history();

    // What came before the history's first step cannot be read again, and belongs to every branch.
    const auto is_older = [first = history.first()](const auto& entry) { return entry.step < first; };
    keep_only(commands,
              [&](const CommandEntry& entry) { return entry.status != CommandStatus::Enqueued && is_older(entry); });
    keep_only(events, is_older);
    keep_only(hits, is_older);
    pending_.clear();
    folded_.clear();
    for (Problem& problem : take(problems, is_older)) {
        // One whose repeats reach into the history is listed again from there, with the count of this branch.
        if (!problem.step || problem.repeats == 0 || problem.last_tick <= history.tick_at(history.first())) {
            list(std::move(problem));
        }
    }

    read_queue(history.first_keyframe(), std::nullopt);
    auto note = history.notes().lower_bound(history.first());
    for (Moment number = history.first(); number <= history.last(); ++number) {
        if (number < history.last()) {
            read_step(number);
        }
        for (; note != history.notes().end() && note->first == number; ++note) {
            read_note(number, note->second);
        }
    }
}

void Logs::read_step(Moment number) {
    const History& history = timeline_->history();
    const Step& step = history.step(number);
    if (is_hand_edit(step)) {
        commands.add({.tick = step.tick,
                      .status = CommandStatus::Done,
                      .sender = writer_text(step),
                      .edit = input_summary(history, number),
                      .entity = step.writes.empty() ? Entity::null : history.write(number, 0, 0).entity,
                      .step = number});
    }
    if (step.error) {
        const ProblemKind kind = failure_kind(step);
        list({.kind = kind,
              .tick = step.tick,
              .source = kind == ProblemKind::Command ? source_text(world_, step.command) : writer_text(step),
              .message = *step.error,
              .step = number});
    }
    if (!step.extras) {
        return;
    }
    read_queue(step, number);
    // A load's events were emitted earlier.
    for (std::size_t i = 0; step.kind != StepKind::Load && i < step.extras->emitted.size(); ++i) {
        events.add({step.tick, writer_text(step), step.extras->emitted[i].value, number});
    }
    for (const StepFinding& kept : step.extras->findings) {
        if (const std::optional<Finding> finding = finding_of(history, number, kept)) {
            list(problem_of(*finding));
        }
    }
}

// A recording's commands have no code, so they are listed in the game's own types, in which they can be sent again.
Value Logs::runnable(const Value& command) const {
    const TypeId type = command.type().can_execute() ? TypeId{} : world_.schema().find(command.type().name());
    if (!type || !world_.schema().type(type).can_execute()) {
        return command;
    }
    Value value{world_.schema().type(type)};
    Converter{}.convert(value.ref(), command);
    return value;
}

void Logs::read_queue(const Step& step, std::optional<Moment> number) {
    if (!step.extras) {
        return;
    }
    const auto settle = [&](std::uint64_t serial, CommandStatus status) {
        CommandEntry* entry = commands.amend(serial);
        if (entry != nullptr) {
            entry->tick = step.tick;
            entry->status = status;
            entry->step = number;
        }
        return entry;
    };
    // A load numbers the pending commands anew. Those that it leaves as they were keep their entries.
    std::vector<std::uint64_t> before;
    for (const auto& [id, serial] : step.extras->reset ? std::exchange(pending_, {}) : decltype(pending_){}) {
        before.push_back(serial);
        settle(serial, CommandStatus::Removed);
    }
    std::ranges::sort(before, std::greater{});
    for (const QueuedCommand& command : step.extras->enqueued) {
        Value value = runnable(command.value);
        const CommandEntry* old = before.empty() ? nullptr : commands.find(before.back());
        std::uint64_t& serial = pending_[command.serial];
        if (old != nullptr && same_layout(old->value.type(), value.type()) && equal(old->value, value)) {
            serial = before.back();
            before.pop_back();
        } else {
            serial = commands.add({.sender = std::string{command.sender.name()}, .value = std::move(value)});
        }
        settle(serial, CommandStatus::Enqueued)->queue_serial = command.serial;
    }
    // The first to leave the queue in a command's step is that command.
    bool runs = step.kind == StepKind::Command && step.command && !step.continues;
    for (const std::uint64_t id : step.extras->dequeued) {
        const auto known = pending_.extract(id);
        const bool is_listed = known && commands.find(known.mapped()) != nullptr;
        if (std::exchange(runs, false)) {
            CommandEntry& entry = *settle(is_listed ? known.mapped() : commands.add({.queue_serial = id}),
                                          step.error ? CommandStatus::Failed : CommandStatus::Done);
            entry.error = step.error.value_or("");
            // An amended command is not the one that was enqueued.
            if (!is_listed || step.sender == Recorder::amended_sender()) {
                entry.sender = step.sender.name();
                entry.value = runnable(step.command);
            }
        } else if (is_listed) {
            settle(known.mapped(), CommandStatus::Removed);
        }
    }
}

Problem Logs::problem_of(const Finding& finding) const {
    constexpr ProblemKind kinds[] = {ProblemKind::ForgottenMark, ProblemKind::NotANumber, ProblemKind::Recording};
    return {.kind = kinds[static_cast<std::size_t>(finding.kind)],
            .tick = finding.tick,
            .source = std::string{finding.writer.name()},
            .message = finding.message,
            .entity = finding.entity,
            .type = finding.type != nullptr ? world_.schema().find(finding.type->name()) : TypeId{},
            .field = finding.field,
            // What the recorder could not do stays true of every branch.
            .step = finding.kind != Finding::Kind::Failure ? std::optional{finding.step} : std::nullopt,
            .last_tick = finding.tick};
}

void Logs::list(Problem problem) {
    problem.is_news = is_news_;
    if (!folds(problem.kind)) {
        problems.add(std::move(problem));
        return;
    }
    if (folded_.size() > Log<Problem>::default_limit) {
        folded_.clear();
    }
    const auto [known, is_new] = folded_.try_emplace({problem.kind, problem.source, problem.type, problem.field});
    if (Problem* first = is_new ? nullptr : problems.amend(known->second)) {
        ++first->repeats;
        first->last_tick = problem.tick;
    } else {
        known->second = problems.add(std::move(problem));
    }
}

void Logs::note(Moment number, std::any note) {
    read_note(number, note);
    timeline_->add_note(number, std::move(note));
}

void Logs::read_note(Moment number, const std::any& note) {
    if (const auto* hit = std::any_cast<Hit>(&note)) {
        hits.add(*hit);
    } else if (const auto* problem = std::any_cast<Problem>(&note)) {
        list(*problem);
    } else if (const auto* stack = std::any_cast<Stack>(&note)) {
        const auto failed = [&](const Problem& one) {
            return one.step == number && one.kind <= ProblemKind::Subscriber;
        };
        if (Problem* failure = amend_newest(problems, failed)) {
            failure->stack = stack->text;
        }
    } else if (const auto* words = std::any_cast<EditWords>(&note)) {
        const auto edited = [&](const CommandEntry& one) { return one.step == number && !one.value; };
        if (CommandEntry* entry = amend_newest(commands, edited)) {
            entry->edit = words->text;
            entry->entity = words->entity;
        }
    }
}

void Logs::add(Problem problem) {
    if (const std::optional<Moment> step = problem.step) {
        note(*step, std::move(problem));
    } else {
        list(std::move(problem));
    }
}

void Logs::add(const Finding& finding) {
    add(problem_of(finding));
}

void Logs::add(Hit hit) {
    const Moment step = hit.step;
    note(step, std::move(hit));
}

void Logs::add_stack(Moment number, std::string stack) {
    note(number, Stack{std::move(stack)});
}

void Logs::describe_edit(Moment number, std::string text, Entity entity) {
    if (timeline_ == nullptr) {
        return;
    }
    const History& history = timeline_->history();
    for (number = std::max(number, history.first()); number < history.last(); ++number) {
        if (is_hand_edit(history.step(number))) {
            note(number, EditWords{std::move(text), entity});
            return;
        }
    }
}

std::uint64_t Logs::entry_of(std::uint64_t queue_serial) const {
    for (std::uint64_t serial = commands.end_serial(); serial-- > commands.first_serial();) {
        if (commands.find(serial)->queue_serial == queue_serial) {
            return serial;
        }
    }
    return commands.end_serial();
}

} // namespace oecs::detail
