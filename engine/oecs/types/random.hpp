#pragma once

#include <oecs/types/describe.hpp>
#include <oecs/types/error.hpp>

namespace oecs {

/// Random numbers (SplitMix64) that are the same with every compiler. Keep one in the world, as a singleton or as a
/// field, and a saved game goes on as it would have. `Random{seed}` starts a sequence.
struct Random {
    uint64_t state = 0;

    /// Returns 64 random bits. The sequence of a seed is the same in every version.
    constexpr uint64_t next() {
        state += 0x9E3779B97F4A7C15U;
        uint64_t mixed = (state ^ (state >> 30U)) * 0xBF58476D1CE4E5B9U;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
        return mixed ^ (mixed >> 31U);
    }

    /// These make it a generator for the distributions of <random> and for `std::shuffle`. What those make of its
    /// numbers differs between standard libraries.
    using result_type = uint64_t; // NOLINT(readability-identifier-naming): the standard names it
    constexpr uint64_t operator()() { return next(); }
    static constexpr uint64_t(min)() { return 0; }
    static constexpr uint64_t(max)() { return ~uint64_t{0}; }

    /// Returns each number from 0 to `bound - 1` equally often. Throws if `bound` is 0.
    constexpr uint64_t below(uint64_t bound) {
        if (bound == 0) {
            throw Error{"Random::below: the bound is 0"};
        }
        const uint64_t biased = (0 - bound) % bound;
        uint64_t value = next();
        while (value < biased) {
            value = next();
        }
        return value % bound;
    }

    /// Returns a number that is at least 0 and less than 1.
    constexpr float unit() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }
    /// Returns a number from `low` to `high`, evenly spread.
    constexpr float between(float low, float high) { return low + (high - low) * unit(); }
};
OECS_COMPONENT(Random, state);

} // namespace oecs
