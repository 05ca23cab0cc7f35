#pragma once

#include <oecs/history/history.hpp>

namespace oecs {

/// As `code_of_game`, but each instance runs under a FaultBarrier. A crash while light ticks are run again is then only
/// a run that does not repeat, or the very crash that was recorded.
[[nodiscard]] MakeGame guarded_code_of(const GameInfo& game);

} // namespace oecs
