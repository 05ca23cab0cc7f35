#include "driver.hpp"

#include <cstdio>

namespace simulation {

namespace {

struct Place {
    std::uint64_t seed = 0;
    std::uint64_t first_operation = 0;
    int step = 0;
    const char* name = "";
};

Counts counts;
Place place;

std::string place_text() {
    return "seed " + std::to_string(place.seed) + ", operation " +
           std::to_string(counts.operations() - place.first_operation) + " (step " + std::to_string(place.step) + ", " +
           place.name + ")";
}

std::uint64_t setting(const char* name) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : 0;
}

} // namespace

// The sanitisers call these before they report.
extern "C" void __asan_on_error() {
    std::fprintf(stderr, "%s\n", place_text().c_str());
}
extern "C" void __ubsan_on_report() {
    __asan_on_error();
}

void expect(bool holds, const std::string& what) {
    if (!holds) {
        throw std::logic_error{what};
    }
}

Outcome simulate(std::uint64_t seeds, Onlooker* onlooker) {
    const std::uint64_t operations = setting("OECS_SIMULATION_OPERATIONS");
    const std::uint64_t chosen = setting("OECS_SIMULATION_SEED");
    const std::uint64_t first = std::max<std::uint64_t>(chosen, 1);
    const std::uint64_t last = chosen > 0 ? chosen : seeds;
    std::uint64_t steps = 0;
    Outcome outcome;
    counts = {};
    try {
        for (std::uint64_t seed = first; seed <= last || counts.operations() < operations; ++seed) {
            place = {seed, counts.operations()};
            Scenario scenario{seed};
            if (onlooker != nullptr) {
                // A model tester walks every row at each signal, so the logs are kept short.
                scenario.steps /= 4;
                scenario.in_session = true;
            }
            Driver driver{scenario, counts, onlooker};
            for (; place.step < scenario.steps; ++place.step, ++steps) {
                driver.step(place.name);
            }
            place.name = "the end";
            driver.finish();
        }
    } catch (const std::exception& error) {
        outcome.fault = place_text() + ": " + error.what();
    }
    outcome.summary = "seeds " + std::to_string(first) + " to " + std::to_string(place.seed) + ", " +
                      std::to_string(steps) + " steps, " + std::to_string(counts.operations()) +
                      " operations: " + counts.text();
    outcome.missing = chosen > 0 && operations == 0 ? "" : counts.missing();
    return outcome;
}

} // namespace simulation
