#pragma once

// The two passes over raw rows that recording a bulk write spends its time in.

#include <oecs/history/rows/page.hpp>

namespace oecs::detail {

/// Adds to `changed` those of `among` whose rows differ. `now` and `before` are whole pages of rows of `lanes` lanes.
void find_changed_rows(const void* now, const void* before, std::size_t lanes, const PageIds& among, PageIds& changed);

/// Returns false only if no float or double among these lanes is a NaN.
bool may_hold_nan(const std::uint32_t* lanes, std::size_t count);

} // namespace oecs::detail
