#include <oecs/debug/detail/edit_history.hpp>

#include <oecs/control/edit_rows.hpp>
#include <oecs/core/state/contents.hpp>
#include <oecs/core/world.hpp>
#include <oecs/io/error_context.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

constexpr std::size_t most_actions = 1000;

bool changes_the_same(const Edit& a, const Edit& b) {
    return (a.action == Edit::Action::Change || a.action == Edit::Action::ChangeSystem) && a.action == b.action &&
           !a.many && !b.many && !a.after.type().many() && a.entity == b.entity && a.type == b.type &&
           a.system == b.system && a.path == b.path;
}

Entity first_subject(const Edits& edits) {
    Entity first;
    for (auto edit = edits.begin(); !first && edit != edits.end(); ++edit) {
        for_each_subject(*edit, [&](Entity entity) { first = first ? first : entity; });
    }
    return first;
}

} // namespace

void EditHistory::check(const Edits& edits) const {
    require_at_rest(target_.world(), "edit", in_past());
    check_edits(target_.systems(), edits);
}

Target::Edited EditHistory::carry_out(const std::string& text, const Edits& edits, bool are_inverse, Keep keep) {
    const auto answer = std::make_shared<Target::Edited>();
    target_.edit(edits, are_inverse,
                 [this, text, answer, subject = first_subject(edits), keep = std::move(keep)](Target::Edited edited) {
                     leave_state(edited.step);
                     keep(std::move(edited.inverse), edited.step);
                     const Entity touched = subject || edited.touched.empty() ? subject : edited.touched.front();
                     logs_.describe_edit(edited.step, text,
                                         edited.created.empty() ? touched : edited.created.begin()->second);
                     navigator_.finish_edit();
                     *answer = std::move(edited);
                 });
    navigator_.finish_edit();
    return std::move(*answer);
}

EntityMap EditHistory::perform(const std::string& text, const Edits& edits) {
    navigator_.prepare_input([&] { check(edits); });
    const auto keep_inverse = [this, text](Edits inverse, Moment number) { keep(text, std::move(inverse), number); };
    return carry_out(text, edits, false, keep_inverse).created;
}

void EditHistory::keep(const std::string& text, Edits inverse, Moment number) {
    redo_.clear();
    if (group_has_action_) {
        join_last(text, std::move(inverse));
    } else {
        undo_.push_back({text, std::move(inverse), state_, number});
    }
    if (undo_.size() > most_actions) {
        undo_.pop_front();
    }
    group_has_action_ = grouping_;
    state_ = ++states_;
}

void EditHistory::join_last(const std::string& text, Edits inverse) {
    Action& last = undo_.back();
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

std::vector<Entity> EditHistory::take_back(Direction direction) {
    const bool undoing = direction == Direction::Undo;
    std::deque<Action>& from = undoing ? undo_ : redo_;
    const std::string verb = undoing ? "undo" : "redo";
    navigator_.prepare_input([&] {
        const Action* action = next(direction);
        if (action == nullptr) {
            throw Error{"there is nothing to " + verb};
        }
        // An action that the present refuses is forgotten below. One that the past refuses must not even branch.
        in_past() ? with_context([&] { return "cannot " + verb + ' ' + action->text; }, [&] { check(action->edits); })
                  : check({});
    });
    group_has_action_ = false;
    const Action action = std::move(from.back());
    from.pop_back();
    const auto keep_inverse = [this, undoing, text = action.text, state = action.state](Edits inverse, Moment number) {
        (undoing ? redo_ : undo_).push_back({text, std::move(inverse), std::exchange(state_, state), number});
    };
    Target::Edited edited =
        with_context([&] { return "cannot " + verb + ' ' + action.text; },
                     [&] {
                         check(action.edits);
                         return carry_out(verb + ' ' + action.text, action.edits, true, keep_inverse);
                     });
    if (const EntityMap renamed = renamed_among(edited.created); !renamed.empty()) {
        for (std::deque<Action>* actions : {&undo_, &redo_}) {
            for (Action& kept : *actions) {
                std::ranges::for_each(kept.edits, [&](Edit& edit) { remap(edit, renamed); });
            }
        }
    }
    return std::move(edited.touched);
}

Moment EditHistory::cut() const {
    return navigator_.timeline().history().rest_from(navigator_.timeline().moment());
}

const EditHistory::Action* EditHistory::next(Direction direction) const {
    const std::deque<Action>& actions = direction == Direction::Undo ? undo_ : redo_;
    auto found = actions.rbegin();
    if (in_past()) {
        if (direction == Direction::Redo && !trail_.empty() && trail_.back().first >= cut()) {
            return nullptr;
        }
        found = std::find_if(found, actions.rend(),
                             [first_cut = cut()](const Action& action) { return action.number < first_cut; });
    }
    return found == actions.rend() ? nullptr : &*found;
}

std::string EditHistory::next_text(Direction direction) const {
    const Action* action = next(direction);
    return action == nullptr ? std::string{} : action->text;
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
    for (std::deque<Action>* actions : {&undo_, &redo_}) {
        for (Action& action : *actions) {
            detail::follow_types(target_.world(), action.edits);
        }
    }
}

void EditHistory::forget_from(Moment moment) {
    state_ = state_at(moment);
    if (std::erase_if(trail_, [&](const auto& change) { return change.first >= moment; }) > 0) {
        std::erase_if(undo_, [&](const Action& action) { return action.number >= moment; });
        redo_.clear();
    }
    group_has_action_ = false;
}

void EditHistory::note_edit(Moment number) {
    leave_state(number);
    state_ = ++states_;
    redo_.clear();
    // Undoing an earlier action no longer leads back to the state that it was made in.
    for (Action& action : undo_) {
        action.state = ++states_;
    }
}

void EditHistory::set_grouping(bool grouping) {
    grouping_ = grouping;
    group_has_action_ = false;
}

std::uint64_t EditHistory::shown_state() const {
    return in_past() ? state_at(navigator_.timeline().moment()) : state_;
}

} // namespace oecs::detail
