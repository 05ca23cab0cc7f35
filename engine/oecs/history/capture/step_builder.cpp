#include <oecs/history/capture/step_builder.hpp>

#include <oecs/history/format/step_codec.hpp>

namespace oecs::detail {

StepBuilder::StepBuilder(StepStore& store) : store_(store), tip_(store.tip()) {
    if (store_.has_keyframes()) {
        last_command_ = store_.leading_to(store_.last()).last_command;
        find_pending_commands();
    }
}

void StepBuilder::find_pending_commands() {
    const std::uint64_t oldest = tip_.commands().empty() ? last_command_ + 1 : tip_.commands().begin()->first;
    try {
        for (Moment moment = store_.last(); moment > store_.first(); --moment) {
            const std::uint64_t after = store_.leading_to(moment).last_command;
            if (after < oldest) {
                return;
            }
            if (const std::uint64_t before = store_.leading_to(moment - 1).last_command; before < after) {
                enqueuing_.push_front({before, after, moment - 1});
            }
        }
    } catch (const Unreadable&) {
        // Those commands have no known cause.
    }
}

std::optional<Moment> StepBuilder::cause_of(const EndHead& head) {
    if (head.outline.kind() == StepKind::Subscriber) {
        const auto prompting = head.cause != 0 ? last_by_writer_.find(head.cause - 1) : last_by_writer_.end();
        return prompting != last_by_writer_.end() ? prompting->second : last_writing_;
    }
    if (head.cause == 0) {
        return std::nullopt;
    }
    // Commands run in the order of their serials.
    while (!enqueuing_.empty() && enqueuing_.front().last < head.cause) {
        enqueuing_.pop_front();
    }
    return !enqueuing_.empty() && enqueuing_.front().after < head.cause ? std::optional{enqueuing_.front().step}
                                                                        : std::nullopt;
}

void StepBuilder::tell(std::size_t from) {
    for (; tells && from < findings_.found.size(); ++from) {
        told.emplace_back(store_.last(), findings_.found[from]);
    }
    findings_told_ = findings_.found.size();
}

bool StepBuilder::take(RecordKind kind, std::string_view bytes) {
    if (kind == RecordKind::Rows) {
        finder_.take(bytes);
        return false;
    }
    if (kind == RecordKind::Post) {
        findings_.note_post(store_.last());
        tell(findings_told_);
        return false;
    }
    ByteReader in{bytes};
    const auto head = in.read<EndHead>();
    StepParts parts{.outline = head.outline};
    parts.notes = in.take(head.sizes[EndHead::Notes]);
    parts.unseen = in.take(head.sizes[EndHead::Unseen]);
    parts.runs = in.take(head.sizes[EndHead::Runs]);
    parts.patch = in.take(head.sizes[EndHead::Patch]);
    parts.drawn = in.take(head.sizes[EndHead::Drawn]);
    if (kind == RecordKind::End) {
        return end_step(head, parts, in.take(head.sizes[EndHead::Previous]));
    }
    add_keyframe(parts);
    return false;
}

void StepBuilder::add_keyframe(StepParts parts) {
    std::vector<WriteGroup> writes;
    std::vector<DeadRun> dead;
    tip_.keyframe_rows(writes, dead);
    parts.writes = writes;
    parts.dead = &dead;
    store_.add_keyframe(parts);
    ++keyframes_made_;
}

bool StepBuilder::end_step(const EndHead& head, StepParts parts, std::string_view previous) {
    const auto is = [&](EndHead::Flag flag) { return (head.flags & flag) != 0; };
    Outline& outline = parts.outline;
    finder_.finish();
    parts.writes = finder_.writes();
    parts.dead = &finder_.dead();
    if (is(EndHead::IsFirstMoment) && store_.blocks().empty()) {
        store_.add_keyframe(parts);
        last_command_ = outline.last_command;
        return false;
    }
    if (is(EndHead::Resets)) {
        findings_.forget_marks();
        findings_.found.clear();
        findings_told_ = 0;
    }
    runs_.resize(std::min<std::size_t>(head.depth, 4096) + 1);
    Run& run = runs_.back();
    if (is(EndHead::BeginsRun)) {
        run = {.cause = cause_of(head)};
    }
    const bool continues = head.depth > 0 && run.has_step;
    const bool is_kept = is(EndHead::IsKept) || (is(EndHead::IsKeptIfFirst) && !continues) ||
                         (is(EndHead::IsKeptForFindings) && !findings_.found.empty()) || !parts.writes.empty() ||
                         !finder_.dead().empty() || !finder_.marks().empty();
    if (!is_kept) {
        constexpr std::size_t most_idle_bytes = 4096;
        if (head.depth > 0 && idle_runs_.size() < most_idle_bytes) {
            append_run(idle_runs_ += parts.runs, outline.writer, {.nanoseconds = outline.nanoseconds});
        }
        return false;
    }
    const Moment number = store_.last();
    run.has_step = true;
    outline.flags |= (continues ? std::uint64_t{Outline::Continues} : 0) |
                     (findings_.found.empty() ? 0 : std::uint64_t{Outline::Findings});
    outline.cause = run.cause ? number - *run.cause : 0;
    if (!idle_runs_.empty()) {
        parts.runs = idle_runs_ += parts.runs;
    }
    if (!findings_.found.empty() || !finder_.marks().empty()) {
        tell(findings_told_);
        StepExtras extras{.marks = finder_.marks(), .findings = std::exchange(findings_.found, {})};
        findings_told_ = 0;
        notes_.clear();
        write_notes(notes_, {}, {.extras = std::make_shared<const StepExtras>(std::move(extras))});
        parts.more_notes = notes_;
    }
    if (is(EndHead::Resets) || is(EndHead::CopiesPrevious)) {
        StepExtras extras{.reset = is(EndHead::Resets) ? std::make_shared<const Setting>() : nullptr};
        if (is(EndHead::CopiesPrevious)) {
            extras.previous.emplace();
            for (ByteReader numbers{previous}; !numbers.empty();) {
                extras.previous->push_back(numbers.read<std::uint32_t>());
            }
        }
        tip_.apply_previous(extras);
    }
    if (outline.last_command > last_command_) {
        enqueuing_.push_back({last_command_, outline.last_command, number});
    }
    last_command_ = outline.last_command;
    last_writing_ = parts.writes.empty() ? last_writing_ : number;
    // A system's marks are recorded only with its writes, so any step of it may have woken a subscriber.
    if (!parts.writes.empty() || !finder_.marks().empty() || outline.kind() == StepKind::System) {
        last_by_writer_[outline.writer] = number;
    }
    findings_.note_step(number, parts.writes);
    store_.add(parts);
    idle_runs_.clear();
    if (outline.ends_sum() && store_.wants_keyframe()) {
        keyframes_wanted.store(keyframes_made_ + 1, std::memory_order_relaxed);
    }
    return true;
}

void recover_steps(StepStore& store, std::string_view backlog, std::uint64_t position) {
    // The records are not trusted, so they are made into steps beside the store, which takes only those that apply.
    const std::unique_ptr<StepStore> made = store.sibling(store.types);
    made->compresses = false;
    made->set_tip(Image{store.tip(), store.types});
    made->add_keyframe(store.tip().keyframe());
    StepBuilder builder{*made};
    Step step;
    try {
        Backlog::recover(backlog, position, [&](RecordKind kind, std::string_view bytes) {
            if (kind != RecordKind::Keyframe && builder.take(kind, bytes)) {
                made->read(step, made->last() - 1, StepDepth::Whole);
                store.tip().apply(step);
                store.add(*made, made->last() - 1);
            }
        });
    } catch (const Error&) {
        // The step that failed may have been applied in part.
        store.forget_tip();
    }
}

} // namespace oecs::detail
