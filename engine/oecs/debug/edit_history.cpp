#include <oecs/debug/detail/edit_history.hpp>

#include <oecs/control/edit_rows.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/io/error_context.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

constexpr std::size_t most_steps = 1000;
constexpr const char* editor_name = "inspector";

bool changes_the_same(const Edit& a, const Edit& b) {
    return (a.action == Edit::Action::Change || a.action == Edit::Action::ChangeSystem) && a.action == b.action &&
           !a.many && !b.many && a.entity == b.entity && a.type == b.type && a.system == b.system && a.path == b.path;
}

} // namespace

Applied EditHistory::carry_out(const std::string& text, const Edits& edits, bool revives) {
    World& world = session_.world();
    Applied applied;
    CommandEntry entry = session_.parts_->journal.stamped(
        CommandEntry{.tick = log_tick(world), .status = CommandStatus::Done, .sender = editor_name, .edit = text},
        false);
    leave_state(now());
    {
        const WriterScope scope{world, Writer{WriterKind::Edit, editor_name}};
        applied = apply_edits(session_.systems(), edits);
        if (revives) {
            remap_world(world, applied.renamed());
        }
    }
    entry.entity = applied.created.empty() ? Entity::null : applied.created.begin()->second;
    for (auto edit = edits.begin(); !entry.entity && edit != edits.end(); ++edit) {
        for_each_subject(*edit, [&](Entity entity) { entry.entity = entry.entity ? entry.entity : entity; });
    }
    session_.commands().add(std::move(entry));
    return applied;
}

std::pair<EntityMap, std::vector<Entity>> EditHistory::send(const std::string& text, const Edits& edits,
                                                            std::function<void(Edits inverse, Moment number)> keep) {
    // The answer may come after this has given up on it.
    const auto answer = std::make_shared<Link::Edited>();
    session_.parts_->link->edit(edits, [this, text, answer, keep = std::move(keep)](const Link::Edited& edited) {
        *answer = edited;
        const History& history = session_.history();
        const Entity first = edited.touched.empty() ? Entity::null : edited.touched.front();
        session_.commands().add(
            {.tick = edited.step < history.last() ? history.step(edited.step).tick : history.tick_at(history.last()),
             .status = CommandStatus::Done,
             .sender = editor_name,
             .edit = text,
             .entity = edited.created.empty() ? first : edited.created.begin()->second,
             .step = edited.step,
             .generation = session_.timeline().generation()});
        leave_state(edited.step);
        keep({{.action = Edit::Action::Revert, .command_id = edited.request}}, edited.step);
        session_.parts_->travel.finish_input();
    });
    return {std::move(answer->created), std::move(answer->touched)};
}

EntityMap EditHistory::perform(const std::string& text, const Edits& edits) {
    if (session_.parts_->link) {
        session_.parts_->travel.prepare_input([] {});
        return send(text, edits, [this, text](Edits inverse, Moment number) { keep(text, std::move(inverse), number); })
            .first;
    }
    session_.parts_->travel.prepare_input([&] { check_edits(session_, edits); });
    const Moment number = now();
    Applied applied = carry_out(text, edits, false);
    keep(text, std::move(applied.inverse), number);
    post();
    return std::move(applied.created);
}

void EditHistory::keep(const std::string& text, Edits inverse, Moment number) {
    redo_.clear();
    if (group_has_step_) {
        join_last(text, std::move(inverse));
    } else {
        undo_.push_back({text, std::move(inverse), state_, number});
    }
    if (undo_.size() > most_steps) {
        undo_.pop_front();
    }
    group_has_step_ = grouping_;
    state_ = ++states_;
}

void EditHistory::join_last(const std::string& text, Edits inverse) {
    Step& last = undo_.back();
    last.text = text;
    // A drag writes the same field again and again, and needs to keep only its first and last values.
    if (std::ranges::equal(last.edits, inverse, changes_the_same)) {
        for (std::size_t i = 0; i < inverse.size(); ++i) {
            merge_change(last.edits[i].before.ref(), inverse[i].after, inverse[i].before);
        }
    } else {
        last.edits.insert(last.edits.begin(), inverse.begin(), inverse.end());
    }
}

std::vector<Entity> EditHistory::travel(Direction direction) {
    const bool undoing = direction == Direction::Undo;
    std::deque<Step>& from = undoing ? undo_ : redo_;
    const std::string verb = undoing ? "undo" : "redo";
    const auto check = [&](const Step& step) {
        try {
            check_edits(session_, step.edits);
        } catch (const Error& error) {
            throw Error{"cannot " + verb + ' ' + step.text + ": " + error.what()};
        }
    };
    session_.parts_->travel.prepare_input([&] {
        if (next(direction) == nullptr) {
            throw Error{"there is nothing to " + verb};
        }
        // A step that the present refuses is forgotten below. One that the past refuses must not even branch.
        session_.in_past() ? check(*next(direction)) : check_edits(session_, {});
    });
    group_has_step_ = false;
    const Step step = std::move(from.back());
    from.pop_back();
    if (session_.parts_->link) {
        const auto keep_inverse = [this, undoing, text = step.text](Edits inverse, Moment number) {
            (undoing ? redo_ : undo_).push_back({text, std::move(inverse), state_, number});
        };
        return with_context([&] { return verb + ' ' + step.text; },
                            [&] { return send(verb + ' ' + step.text, step.edits, keep_inverse).second; });
    }
    check(step);
    const Moment number = now();
    Applied applied = carry_out(verb + ' ' + step.text, step.edits, true);
    std::vector<Entity> touched = living_subjects(session_.world(), applied.inverse);
    (undoing ? redo_ : undo_)
        .push_back({step.text, std::move(applied.inverse), std::exchange(state_, step.state), number});
    if (const EntityMap renamed = applied.renamed(); !renamed.empty()) {
        for (std::deque<Step>* steps : {&undo_, &redo_}) {
            for (Step& kept : *steps) {
                std::ranges::for_each(kept.edits, [&](Edit& edit) { remap(edit, renamed); });
            }
        }
    }
    post();
    return touched;
}

void EditHistory::post() {
    session_.world().post_changes();
    session_.parts_->travel.finish_input();
}

Moment EditHistory::now() const {
    return session_.is_recording() ? session_.history().rest_from(session_.moment()) : 0;
}

const EditHistory::Step* EditHistory::next(Direction direction) const {
    const std::deque<Step>& steps = direction == Direction::Undo ? undo_ : redo_;
    auto found = steps.rbegin();
    if (session_.in_past()) {
        if (direction == Direction::Redo && !trail_.empty() && trail_.back().first >= now()) {
            return nullptr;
        }
        found = std::find_if(found, steps.rend(), [cut = now()](const Step& step) { return step.number < cut; });
    }
    return found == steps.rend() ? nullptr : &*found;
}

std::string EditHistory::next_text(Direction direction) const {
    const Step* step = next(direction);
    return step == nullptr ? std::string{} : step->text;
}

std::uint64_t EditHistory::state_at(Moment moment) const {
    const auto later = std::ranges::lower_bound(trail_, moment, {}, &std::pair<Moment, std::uint64_t>::first);
    return later == trail_.end() ? state_ : later->second;
}

void EditHistory::leave_state(Moment number) {
    trail_.emplace_back(number, state_);
    if (trail_.size() > Log<CommandEntry>::default_limit) {
        trail_.pop_front();
    }
}

void EditHistory::follow_types() {
    for (std::deque<Step>* steps : {&undo_, &redo_}) {
        for (Step& step : *steps) {
            detail::follow_types(session_.world(), step.edits);
        }
    }
}

void EditHistory::forget_from(Moment moment) {
    state_ = state_at(moment);
    if (std::erase_if(trail_, [&](const auto& change) { return change.first >= moment; }) > 0) {
        std::erase_if(undo_, [&](const Step& step) { return step.number >= moment; });
        redo_.clear();
    }
    group_has_step_ = false;
}

void EditHistory::note_edit(Moment number) {
    leave_state(number);
    state_ = ++states_;
    redo_.clear();
    // Undoing an earlier step no longer leads back to the state that it was made in.
    for (Step& step : undo_) {
        step.state = ++states_;
    }
}

void EditHistory::set_grouping(bool grouping) {
    grouping_ = grouping;
    group_has_step_ = false;
}

std::uint64_t EditHistory::shown_state() const {
    return session_.in_past() ? state_at(session_.moment()) : state_;
}

} // namespace oecs::detail
