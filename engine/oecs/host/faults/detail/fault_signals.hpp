#pragma once

#include <oecs/core/state/guard.hpp>
#include <oecs/types/error.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

namespace oecs::detail {

/// Why a guarded call was cut short. Its message is the same in every run, so that a replay can compare it.
class Fault : public Error {
public:
    using Error::Error;

    /// The stack at the fault, with the innermost frame first.
    std::vector<std::uintptr_t> addresses;
};

/// The process has the barrier's signal handlers while one of these exists.
class FaultSignals {
public:
    FaultSignals();
    FaultSignals(const FaultSignals&) = delete;
    FaultSignals& operator=(const FaultSignals&) = delete;
    ~FaultSignals();
};

/// Runs the call; if it faults, abandons it and says why. Exceptions pass through. The limits, of processor time and of
/// sleep, are for the Watchdog, and a call within another shares that one's.
[[nodiscard]] std::optional<Fault> run_guarded(const GuardedCall& call, std::chrono::milliseconds work_limit,
                                               std::chrono::milliseconds sleep_limit);

} // namespace oecs::detail
