#include <oecs/debug/detail/logs.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/internal/at_exit.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/detail/input_lines.hpp>
#include <oecs/history/capture/findings.hpp>
#include <oecs/history/store/step_store.hpp>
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

/// Calls `visit(number)` for each step between two moments that has one of these flags. It passes over what is damaged,
/// and asks `wants_block(head)` before it reads a block.
template <class WantsBlock, class Visit>
void visit_flagged(const StepStore& steps, Moment from, Moment to, std::uint64_t flags, WantsBlock wants_block,
                   Visit visit) {
    while (from < to) {
        const Block* block = steps.block_of(from);
        const Moment end = block != nullptr ? std::min(block->head().end(), to) : to;
        try {
            const bool reads =
                block == nullptr || ((block->head().step_flags & flags) != 0 && wants_block(block->head()));
            for (; reads && from < end; ++from) {
                steps.find(from).outline().is(flags) ? visit(from) : void();
            }
        } catch (const Unreadable& cause) {
            steps.note_damage(cause);
        }
        from = end;
    }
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

    waiting_words_.clear();
    for (const auto& [number, note] : history.notes()) {
        if (const auto* hit = std::any_cast<Hit>(&note)) {
            hits.add(*hit);
        } else {
            (note.type() == typeid(EditWords) ? waiting_words_ : waiting_problems_).emplace(number, note);
        }
    }
    entries_read_.reset();
    problems_read_ = history.first();
    read_problems();
}

void Logs::read_entries() {
    constexpr std::uint64_t flags = Outline::Listed | Outline::Input | Outline::LeavesOut;
    // This many bytes of outlines take about a tenth of a second, and hold about as many entries as a log does.
    constexpr std::uint64_t most_bytes = std::uint64_t{8} << 20U;
    if (timeline_ == nullptr) {
        return;
    }
    const StepStore& steps = timeline_->history().store();
    const Moment unread = std::max(entries_read_.value_or(0), steps.first());
    Moment from = unread;
    std::uint64_t bytes = 0;
    for (auto block = steps.blocks().rbegin(); block != steps.blocks().rend() && (*block)->head().first > unread;
         ++block) {
        const BlockHead head = (*block)->stored_head();
        if ((bytes += head.count > 0 && (head.step_flags & flags) != 0 ? head.outlines.size : 0) > most_bytes) {
            from = head.first;
            commands.clear();
            events.clear();
            pending_.clear();
            break;
        }
    }
    if (!std::exchange(entries_read_, steps.last()) && from == steps.first()) {
        try {
            read_queue(steps.read_keyframe(steps.keyframe_of(from), StepDepth::Notes), std::nullopt);
        } catch (const Unreadable& cause) {
            steps.note_damage(cause);
        }
    }
    visit_flagged(
        steps, from, steps.last(), flags, [](const BlockHead&) { return true; },
        [&](Moment number) { read_step_entries(number); });
    for (const auto& [number, note] : std::exchange(waiting_words_, {})) {
        read_note(number, note);
    }
}

void Logs::read_problems() {
    constexpr std::uint64_t flags = Outline::Failed | Outline::Findings;
    constexpr std::size_t most_blocks_at_each_end = 256;
    if (timeline_ == nullptr) {
        return;
    }
    const StepStore& steps = timeline_->history().store();
    const Moment from = std::max(std::exchange(problems_read_, steps.last()), steps.first());
    const auto read_notes_until = [&](Moment end) {
        while (!waiting_problems_.empty() && waiting_problems_.begin()->first < end) {
            const auto note = waiting_problems_.extract(waiting_problems_.begin());
            read_note(note.key(), note.mapped());
        }
    };
    std::size_t flagged = 0;
    for (auto block = steps.blocks().rbegin(); block != steps.blocks().rend() && (*block)->head().end() > from;
         ++block) {
        flagged += ((*block)->head().step_flags & flags) != 0 ? 1 : 0;
    }
    std::size_t seen = 0;
    const auto wants_block = [&](const BlockHead& head) {
        const bool wants = ++seen <= most_blocks_at_each_end || seen + most_blocks_at_each_end > flagged;
        if (!wants && seen == most_blocks_at_each_end + 1) {
            list({.kind = ProblemKind::Load,
                  .tick = head.least_tick,
                  .source = "history",
                  .message = "it has so many problems that those from tick " + std::to_string(head.least_tick) +
                             " on are listed only near its end; search for one with a breakpoint's condition",
                  .step = head.first});
        }
        return wants;
    };
    visit_flagged(steps, from, steps.last(), flags, wants_block, [&](Moment number) {
        read_notes_until(number);
        read_step_problems(number);
    });
    read_notes_until(steps.last() + 1);
}

void Logs::read_step_entries(Moment number) {
    const History& history = timeline_->history();
    const Step step = history.summary(number);
    if (is_hand_edit(step)) {
        // Its old values would have to be made again, by running the game.
        const bool is_plain = step.writes.empty() || !history.needs_code(number);
        commands.add({.tick = step.tick,
                      .status = CommandStatus::Done,
                      .sender = writer_text(step),
                      .edit = is_plain ? input_summary(history, number) : "an edit in a light part",
                      .entity = step.writes.empty() || !is_plain ? Entity::null : history.write(number, 0, 0).entity,
                      .step = number});
    }
    read_queue(step, number);
    // A load's events were emitted earlier.
    for (std::size_t i = 0; step.extras && step.kind != StepKind::Load && i < step.extras->emitted.size(); ++i) {
        events.add({step.tick, writer_text(step), step.extras->emitted[i].value, number});
    }
}

void Logs::read_step_problems(Moment number) {
    const History& history = timeline_->history();
    const Step step = history.summary(number);
    if (step.error) {
        const ProblemKind kind = failure_kind(step);
        list({.kind = kind,
              .tick = step.tick,
              .source = kind == ProblemKind::Command ? source_text(world_, step.command) : writer_text(step),
              .message = *step.error,
              .step = number});
    }
    for (std::size_t i = 0; step.extras && i < step.extras->findings.size(); ++i) {
        if (const std::optional<Finding> finding = finding_of(history, number, step.extras->findings[i])) {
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
    note.type() == typeid(EditWords) ? read_entries() : read_problems();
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
        read_problems();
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
        if (is_hand_edit(history.summary(number))) {
            note(number, EditWords{std::move(text), entity});
            return;
        }
    }
}

std::uint64_t Logs::entry_of(std::uint64_t queue_serial) {
    read_entries();
    for (std::uint64_t serial = commands.end_serial(); serial-- > commands.first_serial();) {
        if (commands.find(serial)->queue_serial == queue_serial) {
            return serial;
        }
    }
    return commands.end_serial();
}

} // namespace oecs::detail
