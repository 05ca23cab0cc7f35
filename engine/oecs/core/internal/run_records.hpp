#pragma once

// The parts of a run that both a world and a step of its history hold.

#include <oecs/schema/value.hpp>
#include <oecs/types/tick.hpp>

#include <array>

namespace oecs::detail {

/// The counting group's place in time.
struct Clock {
    /// How many ticks have ended.
    std::uint64_t tick = 0;
    /// The system that runs next in a tick that has begun. Between ticks it is empty, and the two below are defaults.
    std::string next_system{};
    TickType type = TickType::Logical;
    float delta_time = 0;

    friend bool operator==(const Clock&, const Clock&) = default;
};

/// What a world remembers about a system.
struct SystemRecord {
    std::string group{};
    std::string name{};
    bool enabled = true;
    /// The serial of the first event that it has not seen.
    std::uint64_t next_event = 0;
    /// The system's described fields, as a run-time struct. The value is empty if it has none.
    Value state{};
    /// Whether it is disabled because it failed, and not because someone switched it off.
    bool faulted = false;
};

/// Names a system within its world.
struct SystemName {
    std::string group{};
    std::string name{};

    friend auto operator<=>(const SystemName&, const SystemName&) = default;
};

/// The two query terms that ask what has happened since a system last ran.
enum class Since : std::uint8_t { Changed, Added };
/// What code, messages and files call each of those terms.
inline constexpr auto since_names = std::to_array<std::string_view>({"changed", "added"});

} // namespace oecs::detail
