#pragma once

#include <oecs/core/log.hpp>
#include <oecs/debug/target.hpp>

namespace oecs::detail {

/// Decides which moment a session shows: the one asked for, the hit of a breakpoint, or the present that an input
/// needs.
class Navigator {
public:
    Navigator(Target& target, const Log<Hit>& hits) : target_(target), hits_(hits) {}

    /// Throws unless the world is recorded.
    [[nodiscard]] Timeline& timeline() const;
    [[nodiscard]] bool in_past() const { return target_.timeline() != nullptr && target_.timeline()->in_past(); }
    /// Returns the hit that the session is stopped at, or null.
    [[nodiscard]] const Hit* stop() const { return stop_ ? &*stop_ : nullptr; }
    /// Counts the moves in time and the inputs.
    [[nodiscard]] std::uint64_t moves() const { return moves_; }

    void go_to(Moment moment);
    /// Calls `action` in the present, and comes back to the moment that was shown.
    void in_the_present(const std::function<void()>& action);
    /// Has the game go back in time, and stops at the first hit of a replay.
    void rewind(Target::Rewind how, const oecs::Progress& progress = {});
    /// Makes the moment shown the present.
    void resume();

    /// Runs the game, up to the first hit. From a hit that is shown as the past, it first goes through the steps that
    /// had been taken by then.
    void run(Target::Run run, std::optional<float> delta_time);
    /// Gets to a present in which the game can take an input, unless `check` throws for the moment that the game would
    /// go on from.
    void prepare_input(const std::function<void()>& check);
    /// Stops at a hit that an edit has caused. The present stays shown, so that the next edit of a drag does not
    /// branch.
    void finish_edit();

    /// Stops at a hit that is new, unless the session is stopped already.
    void stop_if_hit();
    /// Forgets the stop, and takes the hits so far as seen.
    void forget_stop();

private:
    bool stop_at_next_hit();
    /// Returns whether anything is left to run.
    bool go_through_steps_taken(Target::Run run);
    [[nodiscard]] bool is_before_present() const;

    Target& target_;
    const Log<Hit>& hits_;
    std::optional<Hit> stop_;
    /// The serial of the first hit that has not stopped anything yet.
    std::uint64_t next_hit_ = 0;
    /// The past moment that a hit showed, from which a run goes on with no branch.
    std::optional<Moment> paused_at_;
    std::uint64_t moves_ = 0;
};

} // namespace oecs::detail
