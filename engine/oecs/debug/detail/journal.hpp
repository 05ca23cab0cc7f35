#pragma once

#include <oecs/debug/log.hpp>
#include <oecs/debug/log_entries.hpp>
#include <oecs/systems/system_group.hpp>

#include <unordered_map>

namespace oecs::detail {

/// The tick that is part done or, between ticks, the last that has ended.
std::uint64_t log_tick(const World& world);

/// Keeps a session's logs from what its world reports.
class Journal {
public:
    /// Starts with the commands that are pending.
    explicit Journal(SystemGroup& systems);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    /// Adds the new errors of systems and subscribers to `problems`.
    void collect_errors();
    [[nodiscard]] std::uint64_t tick() const { return running_tick.value_or(log_tick(world_)); }

    Log<CommandEntry> commands;
    Log<EventEntry> events;
    Log<Problem> problems;
    /// Set while the session runs a tick or a part of one.
    std::optional<std::uint64_t> running_tick;

private:
    void note(const CommandReport& report);

    const SystemGroup& systems_;
    World& world_;
    /// The serials of the entries of pending commands, by their numbers in the queue.
    std::unordered_map<std::uint64_t, std::uint64_t> pending_;
    std::uint64_t system_errors_seen_ = 0;
    std::uint64_t subscriber_errors_seen_ = 0;
    Subscription command_watch_;
    Subscription event_watch_;
};

} // namespace oecs::detail
