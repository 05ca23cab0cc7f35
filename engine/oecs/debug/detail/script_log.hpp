#pragma once

#include <oecs/core/log.hpp>
#include <oecs/debug/log_entries.hpp>
#include <oecs/host/scripts/script_status.hpp>

namespace oecs::detail {

/// Keeps the diagnostics of a game's scripts among a session's problems.
struct ScriptLog {
    /// Takes `now` for the statuses. Problems that a later save has replaced are outdated, and new ones are added.
    void update(std::vector<ScriptStatus> now, Log<Problem>& problems, std::uint64_t tick);

    std::vector<ScriptStatus> statuses;
};

} // namespace oecs::detail
