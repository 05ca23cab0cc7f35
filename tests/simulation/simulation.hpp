#pragma once

// Seeded random operations of every kind, on a world and on its naive twin.

#include "real.hpp"

namespace simulation {

/// Something else that watches the world under test, such as the inspector's models.
class Onlooker {
public:
    virtual ~Onlooker() = default;

    /// A new, empty session, which lasts until the next call.
    virtual oecs::Session& open() = 0;
    /// Called between steps and in the past. If `settled`, all changes have been posted. Throws what it finds wrong.
    virtual void look(const Real& real, bool settled) = 0;
};

/// Throws unless it holds.
void expect(bool holds, const std::string& what);

struct Outcome {
    /// The first, with its seed and the number of its operation; or empty.
    std::string fault;
    /// How many seeds, steps and operations were run, and of which kinds.
    std::string summary;
    /// The kinds that never ran. Empty if one seed was asked for.
    std::string missing;
};

/// Runs the seeds from 1 to `seeds`. With OECS_SIMULATION_OPERATIONS it goes on until that many have run, and with
/// OECS_SIMULATION_SEED it starts there, and runs that one alone unless both are given.
Outcome simulate(std::uint64_t seeds, Onlooker* onlooker = nullptr);

} // namespace simulation
