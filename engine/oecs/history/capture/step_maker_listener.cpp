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
    const bool was_outside = is_outside();
    was_outside ? flush() : interrupt();
    const Opening opened = opening(kind_of(writer), writer);
    if (depth_ + 1 == frames_.size()) {
        frames_.emplace_back();
    }
    Frame& run = frames_[++depth_];
    run.opening = opened;
    run.has_record = false;
    run.prompter = state_.changes.take_prompter();
    if (next_command_) {
        run.command = *std::exchange(next_command_, std::nullopt);
        extras().dequeued.push_back(run.command.serial);
    }
    if (was_outside) {
        began_ = call_began_ = std::chrono::steady_clock::now();
    }
}

void StepMaker::step_fails(const std::string& message) {
    frame().error = message;
}

void StepMaker::step_ends() noexcept {
    // A scope may have been opened before the recorder was.
    if (depth_ == 0) {
        return;
    }
    Frame& run = frame();
    try {
        touch_again(run);
        const bool always = run.opening.kind == StepKind::System || run.opening.kind == StepKind::Command;
        close(run.opening, always ? std::uint32_t{EndHead::IsKeptIfFirst} : 0, &run);
    } catch (...) {
        abandon(exception_message());
    }
    --depth_;
    run.error.reset();
    run.command.value = {};
}

void StepMaker::part_ran(TimePoint start, double seconds, std::size_t thread) {
    // A system of another ECS has run by the time that its step begins.
    if (thread == 0 && start < began_ && state_.running_systems == 0) {
        reported_nanoseconds_ = static_cast<std::uint64_t>(seconds * 1e9);
        return;
    }
    auto known = std::ranges::find(threads_, thread);
    if (thread != 0 && known == threads_.end()) {
        known = threads_.insert(known, thread);
    }
    step_.other_runs.push_back({.writer = frame().opening.writer,
                                .nanoseconds = static_cast<std::uint64_t>(seconds * 1e9),
                                .thread = thread == 0 ? 1 : static_cast<std::uint64_t>(known - threads_.begin()) + 2,
                                .start = static_cast<std::uint64_t>(
                                    std::chrono::nanoseconds{std::max(start, call_began_) - call_began_}.count())});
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
            numbers.push_back(rows.number(TypeId{index}));
        }
    }
    close(continuation(), EndHead::IsKept);
}

StepMaker::Opening StepMaker::continuation() const {
    Opening opened = opening(StepKind::Call);
    opened.continues = true;
    return opened;
}

void StepMaker::call_begins(Call call, const std::string& group, Tick tick) {
    const bool was_outside = is_outside();
    was_outside ? flush() : interrupt();
    Opening opened = opening(StepKind::Call);
    // A drain or post that can change nothing need not be repeated.
    const bool repeats = opened.is_input && attached_ &&
                         !(call == Call::Drain ? state_.queue.empty()
                                               : call == Call::Post && !state_.changes.post_may_write() &&
                                                     pipe.run_image().unposted().empty());
    if (call == Call::Post) {
        if (std::exchange(awaits_marks_, false) && attached_) {
            pipe.add_post();
            may_have_missed_marks_ = true;
        }
        for (std::uint32_t depth = 0; depth <= depth_; ++depth) {
            frames_[depth].handed.clear();
        }
    }
    tick_ = is_tick(call) ? tick.number : tick_;
    calls_.push_back(call);
    if (repeats) {
        opened.call = static_cast<CallKind>(call);
        opened.call_tick = tick;
        opened.group = group;
        // A call that is refused for lack of memory never ends.
        try {
            close(opened, EndHead::IsKept);
        } catch (...) {
            calls_.pop_back();
            throw;
        }
    }
    if (was_outside) {
        call_began_ = repeats ? began_ : began_ = std::chrono::steady_clock::now();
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
    for (std::uint32_t index = 0; !rows.left_out.empty() && index < state_.schema.size(); ++index) {
        if (const Type& type = state_.schema.type(TypeId{index}); rows.leaves_out(type)) {
            left_out.push_back(type.name());
        }
    }
    if (const auto& known = pipe.run_image().left_out(); known ? *known != left_out : !left_out.empty()) {
        extras().left_out = std::make_shared<const std::vector<std::string>>(std::move(left_out));
    }
    close(opening(StepKind::TickEnd), EndHead::IsKept);
}

void StepMaker::call_ends() noexcept {
    if (calls_.empty()) {
        return;
    }
    try {
        if (is_tick(calls_.back())) {
            const Clock& clock = state_.progress.clock;
            const bool has_moved = clock != pipe.run_image().clock();
            const bool ends_tick = clock.next_system.empty() && (has_moved || has_extras_);
            // The world may be saved now, whether the tick has ended or paused.
            touch_managed();
            if (calls_.size() == 1) {
                note_unposted(false);
            }
            if (ends_tick) {
                end_tick();
            } else {
                close(continuation(), has_moved ? std::uint32_t{EndHead::IsKept} : 0);
            }
        }
        // A mark that the call's last post has missed would otherwise be recorded only with the next input.
        if (calls_.size() == 1 && std::exchange(may_have_missed_marks_, false)) {
            Opening opened = continuation();
            opened.call = static_cast<CallKind>(calls_.back());
            close(opened, EndHead::IsKeptForFindings);
        }
        if (calls_.size() == 1 && on_finding && tells_all_findings) {
            settle();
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
        abandon(exception_message());
        throw;
    }
}

void StepMaker::restore_ends() {
    try {
        if (!attached_) {
            return;
        }
        describe_everything();
        close(opening(StepKind::Load, state_.writer), EndHead::IsKept);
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
