#pragma once

#include <oecs/control/condition.hpp>
#include <oecs/control/edit.hpp>

namespace oecs {
class SystemGroup;
}

namespace oecs::detail {

/// What an agent can do only with the operating system's help: surviving faults, and watching scripts. This base class
/// does neither, so a crash ends the game, and only an exception is survived while an inspector is attached.
class AgentPlugin {
public:
    AgentPlugin() = default;
    AgentPlugin(const AgentPlugin&) = delete;
    AgentPlugin& operator=(const AgentPlugin&) = delete;
    virtual ~AgentPlugin() = default;

    /// Is told whether an inspector is there to see failures: as one arrives, and at the end of every poll.
    virtual void set_attended(bool attended) { is_attended_ = attended; }
    /// Whether the game is to survive a failure of the code at this address. Any thread may ask during a tick.
    [[nodiscard]] virtual bool survives(const void* /*code*/) const { return is_attended_; }
    /// Returns the stack of a command that has just crashed, if it is known.
    [[nodiscard]] virtual std::string take_command_stack() { return {}; }
    /// Gives a stack its files and lines, without waiting. Returns false if it should be asked again later.
    [[nodiscard]] virtual bool complete(std::string& /*stack*/) { return true; }

    /// Has a game that is about to crash or exit wait a moment for `is_sent`, which may only read atomics, for as long
    /// as the result lasts. Returns null if that cannot be done.
    [[nodiscard]] virtual std::shared_ptr<void> delay_death(const std::function<bool()>& /*is_sent*/) {
        return nullptr;
    }

    /// Whether it can do without `poll` and `set_attended` until an inspector arrives.
    [[nodiscard]] virtual bool is_idle() const { return !is_attended_; }
    /// Is called once a poll, with the agent's groups. It may return a MessagePack value to tell the inspector, under
    /// the topic "scripts".
    virtual std::optional<std::string> poll(const std::vector<SystemGroup*>& /*groups*/, bool /*is_attached*/) {
        return std::nullopt;
    }
    /// Is called in a child that `fork` has made, which has none of the parent's threads. `goes_on` is false if the
    /// agent is being destroyed.
    virtual void leave_parent(bool /*goes_on*/) {}

    // ---- Catching the code that writes ----

    /// Is told the breakpoints whenever they change.
    virtual void watch(const std::vector<Breakpoint>& /*breakpoints*/) {}
    /// Is called as each step ends while an inspector is attached, once the breakpoints have been checked against it.
    virtual void step_checked() {}
    /// May add the source line and the stack of the write to a hit.
    virtual void explain(Hit& /*hit*/) {}

    // ---- For a world that only mirrors a game of another ECS ----

    /// Is asked before each request is served. It throws to refuse one, and returns false to have it asked again at the
    /// next poll.
    virtual bool admits(std::string_view /*kind*/) { return true; }
    /// If the game has run the `tick` or `step` that was just admitted by itself, returns whether that ended its tick.
    virtual std::optional<bool> take_run() { return std::nullopt; }
    /// Makes edits that have passed `check_edits`, as `apply_edits` does.
    virtual Applied edit(SystemGroup& systems, const Edits& edits, bool are_inverse) {
        return apply_edits(systems, edits, are_inverse);
    }
    /// Is called when the world has been loaded, with the warnings that the inspector will be given.
    virtual void loaded(std::vector<std::string>& /*warnings*/) {}
    /// The agent sets this. It pauses the game with a hit of that breakpoint, on a system that is about to run.
    std::function<void(std::uint64_t breakpoint, const std::string& system)> stop_before;

protected:
    bool is_attended_ = false;
};

} // namespace oecs::detail
