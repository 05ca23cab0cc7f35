#pragma once

#include <oecs/debug/detail/journal.hpp>
#include <oecs/host/scripts.hpp>

namespace oecs::detail {

/// A session's scripts, whose diagnostics it keeps among the problems.
struct SessionScripts {
    /// Takes `now` for the statuses. What a later save has replaced is outdated, and what is new is logged.
    void publish(std::vector<ScriptStatus> now, Journal& journal, std::uint64_t generation);
    /// The statuses in an attached game's report, or nothing if it is the same as the last.
    [[nodiscard]] std::optional<std::vector<ScriptStatus>> read(std::string_view report);

    std::unique_ptr<Scripts> watched;
    std::uint64_t revision = 0;
    std::string last_report;
    std::vector<ScriptStatus> statuses;
};

} // namespace oecs::detail
