#pragma once

#include <oecs/history/history.hpp>
#include <oecs/io/progress.hpp>
#include <oecs/why/cause.hpp>
#include <oecs/why/game_code.hpp>

namespace oecs::detail {

/// If nothing decided the value of a write but the value before it, widens the write's line to the earlier ticks in
/// which the same writer did the same. The input then becomes the write before all those.
void collapse_self_feeding(const History& history, const GameCode& code, const Progress& progress, WhyAnswer& result);

} // namespace oecs::detail
