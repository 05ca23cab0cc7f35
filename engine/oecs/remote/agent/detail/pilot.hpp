#pragma once

#include <oecs/control/watch.hpp>
#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

/// Pauses a game's groups, and watches its steps for an inspector's breakpoints.
class Pilot {
public:
    struct Wanted {
        std::uint64_t id = 0;
        std::string condition;
    };

    /// Replaces the breakpoints. Those that stay go on as they were.
    void set_breakpoints(const World& world, const std::vector<Wanted>& wanted);
    /// To be given every step as it ends.
    void note_step(const History& history, Moment number);

    /// Runs a tick or one system, paused or not, and stops at the first hit. Returns whether the tick has ended.
    /// `asked` is set if the inspector asks for it, and not the game.
    bool run(Scheduler& group, const History* history, Tick begin_with, bool one_system, const char* operation,
             bool asked);
    /// The groups whose ticks were cut short, in order, each with the tick that it was to run. It forgets them.
    std::vector<std::pair<std::string, Tick>> take_interrupted() { return std::exchange(interrupted_, {}); }

    bool paused = false;
    /// While it is set, a breakpoint on a system is hit once the system has run.
    bool replaying = false;
    /// What the inspector has yet to be told: the hits, and the breakpoints that no longer fit the world, with why.
    std::vector<Hit> hits;
    std::vector<std::pair<std::uint64_t, std::string>> unfit;
    /// The group that a hit last cut short, if that is news.
    std::optional<std::string> stopped_group;

private:
    struct Watched {
        Wanted wanted;
        Condition condition;
        std::unique_ptr<Watch> watch;
    };

    void note_hit(std::uint64_t breakpoint, Hit hit);
    void announce_next_system(Scheduler& group, const History& history);

    std::vector<Watched> watched_;
    std::uint64_t hit_count_ = 0;
    std::vector<std::pair<std::string, Tick>> interrupted_;
    /// By group: the tick and system that the last stop before a system was for.
    std::map<std::string, std::pair<std::uint64_t, std::string>> announced_;
};

} // namespace oecs::detail
