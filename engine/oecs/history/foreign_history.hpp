#pragma once

#include <oecs/core/foreign.hpp>
#include <oecs/history/history.hpp>
#include <oecs/history/rows/recorded_types.hpp>

namespace oecs::detail {

/// Whether the history is that of a mirror of a game on another ECS, so that no module can run its steps again.
[[nodiscard]] inline bool is_foreign(const History& history) {
    return !history.recorded_types()->named(foreign_marker).empty();
}

} // namespace oecs::detail
