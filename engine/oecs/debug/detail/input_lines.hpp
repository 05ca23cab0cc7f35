#pragma once

#include <oecs/history/history.hpp>

namespace oecs::detail {

/// What an input step changed, on one line, such as `set 42:v3 Health.value=7`.
[[nodiscard]] std::string input_summary(const History& history, Moment number);

} // namespace oecs::detail
