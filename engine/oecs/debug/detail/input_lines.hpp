#pragma once

#include <oecs/history/history.hpp>
#include <oecs/io/progress.hpp>

#include <set>

namespace oecs::detail {

/// What an input step changed, on one line, such as `set 42:v3 Health.value=7`.
[[nodiscard]] std::string input_summary(const History& history, Moment number);

/// The console lines that feed in the inputs from one input step up to the moment `to`. Throws, naming the step, for an
/// input that has none. `world` says how types are named. `foreign` are those that its game does not describe, which
/// the lines can use only if they have a value at `from`.
[[nodiscard]] std::string input_lines(const History& history, const World& world, Moment from, Moment to,
                                      std::set<std::string> foreign, const oecs::Progress& progress);

} // namespace oecs::detail
