#pragma once

// Why is this value so? A step is run again in another process, with the game's code, and traced there. Neither the
// history nor any world of this process is changed, and the game's code cannot crash or hang it.

#include <oecs/history/history.hpp>
#include <oecs/io/progress.hpp>
#include <oecs/why/cause.hpp>
#include <oecs/why/game_code.hpp>

namespace oecs {

/// Answers questions about one history, which must outlast it. Any thread that may read the history may ask.
///
///     const oecs::Why why{history, {.game = "outpost"}};
///     const oecs::WhyAnswer answer = why.explain(why.last_write(settler, "outpost::Health", "hp", history.last()));
class Why {
public:
    /// How much `explain` finds out.
    enum class Reach : std::uint8_t {
        /// The call stack and the loops.
        Place,
        /// Those, and the inputs.
        Inputs,
    };

    /// `progress` is asked now and then during long work. If it returns false, that work throws Cancelled.
    Why(const History& history, GameCode code, Progress progress = {});

    // ---- What the history alone knows ----

    /// Returns the last write before a moment that changed a field of a component, given by its qualified name. With no
    /// field, it is about what that write changed; with no type either, about the entity's creation or destruction.
    /// Throws if the entity had no such value then, and never had.
    [[nodiscard]] Cause last_write(Entity entity, const std::string& type, const std::string& field,
                                   Moment before) const;
    /// Finds the last write of one of the things that a step only `looked_at`.
    [[nodiscard]] Cause last_write(const WhyAnswer& reader, const Cause& looked_at) const;

    // ---- What takes the game's code ----

    /// Traces the step that made a write. Whatever keeps that from being done is told in the result.
    [[nodiscard]] WhyAnswer explain(const Cause& write, Reach reach = Reach::Inputs) const;
    /// Explains several writes, side by side.
    [[nodiscard]] std::vector<WhyAnswer> explain(const std::vector<Cause>& writes, Reach reach) const;

    /// Follows a NaN back, from each write to the NaN or infinity that it read. The last write in the result
    /// made it from finite numbers, if it `is_origin`. Throws unless the value `is_nan`.
    [[nodiscard]] std::vector<WhyAnswer> follow_nan(const Cause& write) const;

    /// Runs a write's step again as far as the write, and calls `debug` with the command line of a gdb that takes over
    /// there. The stopped process ends when `debug` returns. Throws if the step cannot be traced.
    void stop_at(const Cause& write, const std::function<void(const std::vector<std::string>& gdb)>& debug) const;

    /// Runs the step of a system, a command or a subscriber again and again from the same state, untraced and on one
    /// thread. Returns the nanoseconds of each run. Throws if the step cannot be run again as it was recorded.
    [[nodiscard]] std::vector<std::uint64_t> repeat(Moment step, std::uint64_t times) const;

private:
    const History& history_;
    GameCode code_;
    Progress progress_;
};

namespace detail {
/// The option with which the program `oecs` is started to run a step again. The path of a folder follows it.
inline constexpr std::string_view rerun_option = "--rerun";
/// Does what the files in that folder ask for, and ends the process.
[[noreturn]] void serve_rerun(const std::filesystem::path& folder);
} // namespace detail

} // namespace oecs
