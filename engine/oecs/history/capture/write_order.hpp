#pragma once

#include <oecs/history/history.hpp>

namespace oecs::detail {

/// Sorts the writes of the step `number` so that making them one by one gives entities the same handles, and tells the
/// game's subscribers in the same order, as the step did. Returns false if no order does, because the step added
/// something and removed it again, or the other way round.
[[nodiscard]] bool sort_as_made(std::vector<Write>& writes, const History& history, Moment number);

} // namespace oecs::detail
