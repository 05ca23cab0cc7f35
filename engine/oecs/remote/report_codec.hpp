#pragma once

// The messages in which a game tells what its steps do not. Each writer appends one message.

#include <oecs/control/condition.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/remote/protocol.hpp>
#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

/// A finding that does not depend on its history lasting.
struct KeptFinding {
    Finding finding;
    std::string type;
};

/// `step` and `moment` are as the client counts them.
void write_hit(std::string& out, const Hit& hit, Moment step, Moment moment);
Hit read_hit(PackValue body);

void write_finding(std::string& out, const KeptFinding& kept, Moment step);
/// Its type is that of the name in `schema`, or null.
Finding read_finding(PackValue body, const Schema& schema);

/// Tells of the failure of a system that only presents.
void write_failure(std::string& out, const SystemError& error);

/// What is known about these groups' systems, and about the world's subscribers.
void write_systems(std::string& out, const World& world, const std::vector<Scheduler*>& groups);
/// One system of that message. Types that the world lacks are left out.
SystemInfo read_system(PackValue from, const World& world);

} // namespace oecs::detail
