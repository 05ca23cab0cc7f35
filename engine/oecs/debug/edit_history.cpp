#include <oecs/debug/detail/edit_history.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/detail/journal.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

constexpr std::size_t most_steps = 1000;
constexpr const char* editor_name = "inspector";

bool changes_the_same(const Edit& a, const Edit& b) {
    return (a.action == Edit::Action::Change || a.action == Edit::Action::ChangeSystem) && a.action == b.action &&
           a.entity == b.entity && a.type == b.type && a.system == b.system && a.path == b.path;
}

std::vector<Entity> living_subjects(const World& world, const Edits& edits) {
    std::vector<Entity> entities;
    for (const Edit& edit : edits) {
        if (world.is_alive(edit.entity)) {
            entities.push_back(edit.entity);
        }
    }
    std::ranges::sort(entities);
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
    return entities;
}

} // namespace

Applied EditHistory::carry_out(const std::string& text, const Edits& edits, bool revives) {
    World& world = session_.world();
    Applied applied;
    {
        const WriterScope scope{world, Writer{WriterKind::Edit, editor_name}};
        applied = apply_edits(session_, edits);
        if (revives && !applied.created.empty()) {
            remap_world(world, applied.created);
        }
    }
    const Entity first = edits.empty() ? Entity::null : edits.front().entity;
    session_.commands().add({.tick = log_tick(world),
                             .state = CommandState::Done,
                             .sender = editor_name,
                             .edit = text,
                             .entity = applied.created.empty() ? first : applied.created.begin()->second});
    return applied;
}

EntityMap EditHistory::perform(const std::string& text, const Edits& edits) {
    check_edits(session_, edits);
    Applied applied = carry_out(text, edits, false);
    redo_.clear();
    if (group_has_step_) {
        join_last(text, std::move(applied.inverse));
    } else {
        undo_.push_back({text, std::move(applied.inverse), state_});
    }
    if (undo_.size() > most_steps) {
        undo_.pop_front();
    }
    group_has_step_ = grouping_;
    state_ = ++states_;
    session_.world().post_changes();
    return std::move(applied.created);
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
    if (from.empty()) {
        throw Error{"there is nothing to " + verb};
    }
    check_edits(session_, {});
    group_has_step_ = false;
    const Step step = std::move(from.back());
    from.pop_back();
    try {
        check_edits(session_, step.edits);
    } catch (const Error& error) {
        throw Error{"cannot " + verb + ' ' + step.text + ": " + error.what()};
    }
    Applied applied = carry_out(verb + ' ' + step.text, step.edits, true);
    std::vector<Entity> touched = living_subjects(session_.world(), applied.inverse);
    (undoing ? redo_ : undo_).push_back({step.text, std::move(applied.inverse), std::exchange(state_, step.state)});
    if (!applied.created.empty()) {
        for (std::deque<Step>* steps : {&undo_, &redo_}) {
            for (Step& kept : *steps) {
                std::ranges::for_each(kept.edits, [&](Edit& edit) { remap(edit, applied.created); });
            }
        }
    }
    session_.world().post_changes();
    return touched;
}

std::string EditHistory::next_text(Direction direction) const {
    const std::deque<Step>& steps = direction == Direction::Undo ? undo_ : redo_;
    return steps.empty() ? std::string{} : steps.back().text;
}

void EditHistory::set_grouping(bool grouping) {
    grouping_ = grouping;
    group_has_step_ = false;
}

void EditHistory::mark_saved() {
    saved_state_ = state_;
}

} // namespace oecs::detail
