#pragma once

#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/detail/journal.hpp>
#include <oecs/history/timeline.hpp>

namespace oecs::detail {

class EditHistory;
class Link;

/// A session's timeline. It keeps the logs, the undo stack and the breakpoints in step with whichever history is the
/// present one, and stops runs at hits.
class Travel {
public:
    enum class Run : std::uint8_t { Tick, Step, Drain };

    Travel(SystemGroup& systems, Journal& journal, Breakpoints& breakpoints, EditHistory& edits);
    Travel(const Travel&) = delete;
    Travel& operator=(const Travel&) = delete;

    void start(std::optional<History> earlier = {});
    [[nodiscard]] bool records() const { return timeline_ != nullptr; }
    /// Throws unless it records.
    [[nodiscard]] Timeline& timeline() const;
    [[nodiscard]] bool in_past() const { return records() && timeline_->in_past(); }
    [[nodiscard]] const Hit* stop() const { return stop_ ? &*stop_ : nullptr; }
    /// Rises with every move in time.
    [[nodiscard]] std::uint64_t moves() const { return moves_; }

    void go_to(Moment moment);
    void switch_to(std::uint64_t branch_number);
    /// Calls `action` in the present, and comes back to the moment that is shown.
    void in_the_present(const std::function<void()>& action);
    /// Calls a member of the timeline that branches and replays.
    void replay(const std::function<std::vector<std::string>()>& action);

    /// Gets to a present to run from. Returns false if nothing is left to run, because the run is one that a hit
    /// stopped, and its steps had been taken already.
    bool prepare_run(Run run);
    /// Stops at the first hit.
    void run(Run run, std::optional<float> delta_time);

    /// Makes the world writable, if `check` does not throw for the moment that it would go on from.
    void prepare_input(const std::function<void()>& check);
    /// To be called after a command has been sent or an edit posted.
    void finish_input();

    // ---- For a session that is attached, whose game takes the steps and watches for the hits ----

    void follow(History first, Link& link);
    /// As the timeline's.
    void follow_branch(History next, Moment fork, std::uint64_t taken);
    /// Stops at a hit that is new, unless it is stopped already.
    void stop_if_hit();
    void forget_edits();
    void note_hit(Hit hit);
    void give_up(std::uint64_t breakpoint, const std::string& reason);
    /// Shows the present and forgets the stop, for the game to run on.
    void leave_stop();

private:
    void watch_timeline();
    void on_step(Moment number);
    void on_branch(Moment fork);
    void change_history(const std::function<std::vector<std::string>()>& action);
    [[nodiscard]] bool has_new_hit() const { return breakpoints_.hits_.end_serial() > next_hit_; }
    void announce_next_system();
    bool stop_at_next_hit();

    SystemGroup& systems_;
    World& world_;
    Journal& journal_;
    Breakpoints& breakpoints_;
    EditHistory& edits_;
    std::unique_ptr<Timeline> timeline_;
    Link* link_ = nullptr;

    Lineage lineage_;
    /// By the number of the branch.
    std::map<std::uint64_t, Lineage> lineages_;
    std::vector<Hit> hits_aside_;
    /// While one history gives way to another: the branch switched to, and where that ends.
    std::optional<std::pair<std::uint64_t, Moment>> target_;
    bool exchanging_ = false;
    bool replaying_ = false;

    std::optional<Hit> stop_;
    /// The serial of the first hit that has not stopped anything yet.
    std::uint64_t next_hit_ = 0;
    /// The past moment that a hit showed, from which a run goes on with no branch.
    std::optional<Moment> paused_at_;
    /// The tick and system that the last stop before a system was for.
    std::pair<std::uint64_t, std::string> announced_;
    std::uint64_t moves_ = 0;
};

} // namespace oecs::detail
