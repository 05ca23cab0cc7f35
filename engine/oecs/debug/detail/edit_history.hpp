#pragma once

#include <oecs/debug/detail/logs.hpp>
#include <oecs/debug/detail/navigator.hpp>

#include <set>

namespace oecs::detail {

/// Has the target make a session's edits, and keeps what undoes and redoes them.
class EditHistory {
public:
    enum class Direction : std::uint8_t { Undo, Redo };

    EditHistory(Target& target, Navigator& navigator, Logs& logs)
        : target_(target), navigator_(navigator), logs_(logs) {}

    /// Checks and makes the edits as one action, which `text` describes. Returns the entities that they created, by
    /// their placeholders.
    EntityMap perform(const std::string& text, const Edits& edits);
    /// Undoes or redoes one action, and returns the living entities that it touched.
    std::vector<Entity> take_back(Direction direction);
    /// Describes the action that `take_back` would take. It is empty if there is none.
    [[nodiscard]] std::string next_text(Direction direction) const;
    /// Whether the past is shown, whose queue holds commands that have run since.
    [[nodiscard]] bool in_past() const { return navigator_.in_past(); }

    /// While it is set, actions are joined into one.
    void set_grouping(bool grouping);
    [[nodiscard]] bool dirty() const { return state_ != saved_state_; }
    /// Returns the state of editing at the moment that is shown, which `mark_saved` takes once a file holds it.
    [[nodiscard]] std::uint64_t shown_state() const;
    void mark_saved(std::uint64_t state) { saved_state_ = state; }

    /// Moves the values that undo and redo hold to the world's types, after a reload has replaced those.
    void follow_types();
    /// Forgets the edits from that moment on, where the history has branched.
    void forget_from(Moment moment);
    /// Takes note that the step of that number is an edit which cannot be undone, such as a replayed one.
    void note_edit(Moment number);

    /// The names of the types that imports have brought, which no game describes.
    std::set<std::string> imported_types;

private:
    /// What one undo or redo does.
    struct Action {
        std::string text;
        Edits edits;
        /// What `state_` is once the edits are made.
        std::uint64_t state;
        /// The number of the history's step that put it on its stack.
        Moment number;
    };
    using Keep = std::function<void(Edits inverse, Moment number)>;

    /// Has the target make the edits, and gives `keep` what undoes them. That may be after this call has thrown.
    Target::Edited carry_out(const std::string& text, const Edits& edits, bool are_inverse, Keep keep);
    void check(const Edits& edits) const;
    /// Puts an action that has been carried out on the undo stack.
    void keep(const std::string& text, Edits inverse, Moment number);
    void join_last(const std::string& text, Edits inverse);
    /// Returns the action that `take_back` would take from the moment shown, or null.
    [[nodiscard]] const Action* next(Direction direction) const;
    /// Returns the number of the first step that an edit in the past would cut off.
    [[nodiscard]] Moment cut() const;
    [[nodiscard]] std::uint64_t state_at(Moment moment) const;
    /// Notes that the state is about to change in the step of that number.
    void leave_state(Moment number);

    Target& target_;
    Navigator& navigator_;
    Logs& logs_;
    std::deque<Action> undo_;
    std::deque<Action> redo_;
    /// Numbers each state of editing, so that undoing back to a saved one is clean again.
    std::uint64_t state_ = 0;
    std::uint64_t saved_state_ = 0;
    std::uint64_t states_ = 0;
    /// The number of each step that changed `state_`, and what that was before.
    std::deque<std::pair<Moment, std::uint64_t>> trail_;
    bool grouping_ = false;
    bool group_has_action_ = false;
};

} // namespace oecs::detail
