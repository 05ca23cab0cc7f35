#pragma once

#include <oecs/control/condition.hpp>
#include <oecs/core/log.hpp>

namespace oecs {

namespace detail {
class Target;
}

/// A session's breakpoints, reached through `Session::breakpoints()`. `Session::stopping_hit()` says when one has
/// stopped the game. Watching a step costs about what that step wrote.
class Breakpoints {
public:
    Breakpoints(const Breakpoints&) = delete;
    Breakpoints& operator=(const Breakpoints&) = delete;

    /// Takes a condition's text form and returns the breakpoint's id. One that is there already is switched on instead.
    /// Starts the session's recording if that is off. Throws TextError, or Error past `max_breakpoints`.
    std::uint64_t add(std::string_view condition);
    /// These three change a breakpoint by its id, and throw if there is no such breakpoint. One whose condition is
    /// replaced keeps its place in `all()`, but is a new breakpoint with a new id, which `replace` returns.
    std::uint64_t replace(std::uint64_t id, std::string_view condition);
    void remove(std::uint64_t id);
    void set_enabled(std::uint64_t id, bool enabled);

    /// Returns the breakpoints in the order in which they were added.
    [[nodiscard]] const std::vector<Breakpoint>& all() const { return all_; }
    /// Returns the hits in the present history, in the order of their steps.
    [[nodiscard]] const Log<Hit>& hits() const { return hits_; }
    /// Rises whenever `all()` or `hits()` changes.
    [[nodiscard]] std::uint64_t revision() const { return revision_ + hits_.revision(); }

    // ---- For the engine's own use ----

    Breakpoints(detail::Target& target, const Log<Hit>& hits) : target_(target), hits_(hits) {}
    /// Returns a breakpoint that the target has told of, to be changed, or null if it has been removed meanwhile.
    Breakpoint* amend(std::uint64_t id);

private:
    [[nodiscard]] Breakpoint& require(std::uint64_t id);

    detail::Target& target_;
    const Log<Hit>& hits_;
    std::vector<Breakpoint> all_;
    std::uint64_t last_id_ = 0;
    std::uint64_t revision_ = 0;
};

} // namespace oecs
