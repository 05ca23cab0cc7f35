// What a StepMaker does when the world tells it of steps, calls, commands, events and loads.

#include <oecs/history/capture/step_maker.hpp>

namespace oecs::detail {

namespace {

StepKind kind_of(Writer writer) {
    constexpr StepKind kinds[] = {StepKind::Outside, StepKind::System, StepKind::Command, StepKind::Subscriber,
                                  StepKind::Edit};
    return kinds[static_cast<std::size_t>(writer.kind())];
}

} // namespace

void StepMaker::step_begins(Writer writer) {
    is_outside() ? flush() : interrupt();
    Step step = begin_step(kind_of(writer), writer);
    if (step.kind == StepKind::Subscriber) {
        step.cause = last_writing_;
    }
    if (next_command_) {
        step.command = std::move(next_command_->value);
        step.sender = next_command_->sender;
        if (const auto found = enqueued_in_.find(next_command_->serial); found != enqueued_in_.end()) {
            step.cause = found->second;
        }
        extras().dequeued.push_back(next_command_->serial);
        next_command_.reset();
    }
    frames_.push_back({std::move(step)});
    began_ = std::chrono::steady_clock::now();
}

void StepMaker::step_fails(const std::string& message) {
    frames_.back().step.error = message;
}

void StepMaker::step_ends() noexcept {
    // A scope may have been opened before the recorder was.
    if (frames_.size() == 1) {
        return;
    }
    try {
        Frame frame = std::move(frames_.back());
        frames_.pop_back();
        touch_again(frame);
        const bool always =
            !frame.step.continues && (frame.step.kind == StepKind::System || frame.step.kind == StepKind::Command);
        close(std::move(frame.step), always);
    } catch (...) {
        abandon(exception_message());
    }
}

void StepMaker::command_begins(const QueuedCommand& command) {
    if (auto amendment = amendments.extract(commands_run++)) {
        const auto waiting = state_.progress.commands.end() - static_cast<std::ptrdiff_t>(state_.queue.size());
        waiting->value = std::move(amendment.mapped());
        waiting->sender = Recorder::amended_sender();
    }
    next_command_ = command;
}

void StepMaker::queue_changes(CommandStatus status, const QueuedCommand& command) {
    if (status == CommandStatus::Enqueued) {
        extras().enqueued.push_back(command);
    } else if (status == CommandStatus::Removed) {
        extras().dequeued.push_back(command.serial);
    }
}

void StepMaker::event_emitted(const StoredEvent& event) {
    extras().emitted.push_back(event);
}

void StepMaker::events_dropped(std::uint64_t until) {
    extras().events_dropped_until = until;
}

void StepMaker::events_trimmed(std::uint64_t last) {
    extras().events_trimmed.push_back(last);
}

void StepMaker::previous_copied() {
    std::vector<std::uint32_t>& numbers = extras().previous.emplace();
    const WorldTables& copy = *state_.progress.previous;
    for (std::uint32_t index = 0; index < copy.pool_count(); ++index) {
        if (copy.pool(TypeId{index}).size() > 0) {
            numbers.push_back(write_finder.number(history.tip(), TypeId{index}));
        }
    }
    Step step = begin_step(StepKind::Call, {});
    step.continues = true;
    close(std::move(step), true);
}

void StepMaker::call_begins(Call call, const std::string& group, Tick tick) {
    is_outside() ? flush() : interrupt();
    Step step = begin_step(StepKind::Call, {});
    const bool idle = call == Call::Drain
                          ? state_.queue.empty()
                          : call == Call::Post && !state_.changes.post_may_write() && history.tip().unposted().empty();
    if (call == Call::Post) {
        findings.note_post(history);
        std::ranges::for_each(frames_, [](Frame& frame) { frame.handed.clear(); });
    }
    tick_ = is_tick(call) ? tick.number : tick_;
    calls_.push_back(call);
    // A drain or post that can change nothing need not be repeated.
    if (step.is_input && !idle) {
        step.call = static_cast<CallKind>(call);
        step.call_tick = tick;
        step.group = group;
        close(std::move(step), true);
    }
}

// Whoever holds a managed object's pointer can change it without asking the world.
void StepMaker::touch_managed() {
    for (std::uint32_t index = 0; index < state_.schema.size(); ++index) {
        if (Pool& pool = state_.tables.pool(TypeId{index}); pool.type().kind() == Kind::Managed) {
            pool.ids().for_each_word([&](std::uint32_t word, std::uint64_t bits) { state_.touch(pool, word, bits); });
        }
    }
}

void StepMaker::end_tick() {
    std::vector<std::string> left_out;
    for (std::uint32_t index = 0; !write_finder.left_out.empty() && index < state_.schema.size(); ++index) {
        if (const Type& type = state_.schema.type(TypeId{index}); write_finder.leaves_out(type)) {
            left_out.push_back(type.name());
        }
    }
    if (const auto& known = history.tip().left_out(); known ? *known != left_out : !left_out.empty()) {
        extras().left_out = std::make_shared<const std::vector<std::string>>(std::move(left_out));
    }
    close(begin_step(StepKind::TickEnd, {}), true);
}

void StepMaker::call_ends() noexcept {
    if (calls_.empty()) {
        return;
    }
    try {
        if (is_tick(calls_.back())) {
            const Clock& clock = state_.progress.clock;
            const bool has_moved = clock != history.tip().clock();
            const bool ends_tick = clock.next_system.empty() && (has_moved || extras_);
            // The world may be saved now, whether the tick has ended or paused.
            touch_managed();
            if (calls_.size() == 1) {
                note_unposted(false);
            }
            if (ends_tick) {
                end_tick();
            } else {
                Step step = begin_step(StepKind::Call, {});
                step.continues = true;
                close(std::move(step), has_moved);
            }
        }
        // A mark that the call's last post has missed would otherwise be recorded only with the next input.
        if (calls_.size() == 1 && findings.has_unrecorded()) {
            Step step = begin_step(StepKind::Call, {});
            step.continues = true;
            step.call = static_cast<CallKind>(calls_.back());
            close(std::move(step), true);
        }
    } catch (...) {
        abandon(exception_message());
    }
    calls_.pop_back();
}

void StepMaker::restore_begins() {
    try {
        is_outside() ? flush() : interrupt();
    } catch (const std::bad_alloc&) {
        // The tip may be ahead of the steps by now.
        abandon(exception_message());
        throw;
    }
}

void StepMaker::restore_ends() {
    try {
        describe_everything();
        close(begin_step(StepKind::Load, state_.writer), true);
    } catch (...) {
        abandon(exception_message());
    }
}

void StepMaker::world_ends() noexcept {
    try {
        flush();
    } catch (...) {
        abandon(exception_message());
    }
    attached_ = false;
}

} // namespace oecs::detail
