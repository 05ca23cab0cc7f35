#pragma once

#include <oecs/systems/system_slot.hpp>

namespace oecs::detail {

/// The order in which systems run: by phase, then as they were added, except that one with a current-tick lookup
/// waits for the writers of that type in its phase. Systems that wait for each other keep the order they were added in.
std::vector<SystemSlot*> run_order(const std::vector<std::unique_ptr<SystemSlot>>& added);

} // namespace oecs::detail
