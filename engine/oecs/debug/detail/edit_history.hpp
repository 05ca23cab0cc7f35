#pragma once

#include <oecs/control/edit.hpp>

#include <set>

namespace oecs::detail {

/// Carries out steps of edits, and keeps what undoes and redoes them.
class EditHistory {
public:
    enum class Direction : std::uint8_t { Undo, Redo };

    explicit EditHistory(Session& session) : session_(session) {}

    /// Checks, applies, logs and posts. Returns the entities that it created, by their placeholders.
    EntityMap perform(const std::string& text, const Edits& edits);
    /// Returns the living entities that the step touched.
    std::vector<Entity> travel(Direction direction);
    [[nodiscard]] std::string next_text(Direction direction) const;

    void set_grouping(bool grouping);
    [[nodiscard]] bool dirty() const { return state_ != saved_state_; }
    /// The state of editing at the moment that is shown, which `mark_saved` takes once a file holds it.
    [[nodiscard]] std::uint64_t shown_state() const;
    void mark_saved(std::uint64_t state) { saved_state_ = state; }

    /// The world has other versions of its types, to which the values that undo and redo hold are moved.
    void follow_types();
    /// The history has branched there, so the edits from that moment on never were.
    void forget_from(Moment moment);
    /// The step of that number is an edit that cannot be undone, such as a replayed one.
    void note_edit(Moment number);

    /// The types that imports have brought, which no game describes.
    std::set<std::string> imported_types;

private:
    struct Step {
        std::string text;
        Edits edits;
        /// What `state_` is once they are applied.
        std::uint64_t state;
        /// The number of the history's step that put it on its stack.
        Moment number;
    };

    Applied carry_out(const std::string& text, const Edits& edits, bool revives);
    /// Has an attached game carry them out, and gives `keep` what undoes that. Returns who was created and touched.
    std::pair<EntityMap, std::vector<Entity>> send(const std::string& text, const Edits& edits,
                                                   std::function<void(Edits inverse, Moment number)> keep);
    /// Puts a step that has been carried out on the undo stack.
    void keep(const std::string& text, Edits inverse, Moment number);
    /// The step that `travel` would take from the moment shown, or null.
    [[nodiscard]] const Step* next(Direction direction) const;
    /// The number of the next step to be recorded, or where the past is shown, of the first that an edit would cut off.
    [[nodiscard]] Moment now() const;
    [[nodiscard]] std::uint64_t state_at(Moment moment) const;
    /// Notes that the state is about to change in the step of that number.
    void leave_state(Moment number);
    void post();
    void join_last(const std::string& text, Edits inverse);

    Session& session_;
    std::deque<Step> undo_;
    std::deque<Step> redo_;
    /// Numbers each state of editing, so that undoing back to a saved one is clean again.
    std::uint64_t state_ = 0;
    std::uint64_t saved_state_ = 0;
    std::uint64_t states_ = 0;
    /// The number of each step that changed `state_`, and what that was before.
    std::deque<std::pair<Moment, std::uint64_t>> trail_;
    bool grouping_ = false;
    bool group_has_step_ = false;
};

} // namespace oecs::detail
