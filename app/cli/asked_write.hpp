#pragma once

// What `oecs why`, `oecs debug` and `oecs profile --repeat` have in common.

#include "source.hpp"

#include <oecs/why/why.hpp>

namespace oecs::cli {

/// A recording, with the code that can run its steps again.
class TracedRecording {
public:
    /// Opens what RECORDING, `--game` and `--scripts` name. Throws if the recording or a script cannot be used.
    explicit TracedRecording(const Arguments& arguments);

    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const Why& why() const { return why_; }

    /// Returns the moment at which the tick that `--tick` names ended, or else the last. Throws if there is no such
    /// tick.
    [[nodiscard]] Moment end_of_tick(const Arguments& arguments) const;
    /// Returns the write that the arguments of `write_parameters` name. Throws if there is none.
    [[nodiscard]] Cause asked_write(const Arguments& arguments) const;

private:
    History history_;
    /// This holds the compiled scripts, if there are any.
    std::unique_ptr<Session> scripted_;
    Why why_;
};

/// Returns the parameters that name a write in a recording, followed by `others`.
std::vector<Parameter> write_parameters(const std::vector<Parameter>& others);

/// Reads the value of an option that counts something, or returns `otherwise` if it was not given.
std::uint64_t count_argument(const Arguments& arguments, const std::string& option, std::uint64_t otherwise,
                             std::uint64_t least, std::uint64_t most);

/// Does what `oecs profile RECORDING --tick N --system NAME --repeat K` asks for, and prints the times.
Status repeat_step(const Arguments& arguments);

} // namespace oecs::cli
