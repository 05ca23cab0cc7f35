#include "asked_write.hpp"

#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <iostream>

#include <fmt/core.h>

namespace oecs::cli {

namespace {

constexpr std::uint64_t most_repeats = 1'000'000;

/// Finds the step of that writer in the tick that ends at a moment. Of several, it takes the slowest.
Moment find_step(const History& history, Moment end, const std::string& name) {
    std::optional<Moment> found;
    std::vector<std::string_view> known;
    history.visit_outlines(history.previous_tick(end), end, [&](Moment number, const Step& step) {
        if (step.writer.kind() != WriterKind::Outside && !step.is_input) {
            known.push_back(step.writer.name());
            const bool is_slowest = !found || step.nanoseconds > history.outline(*found).nanoseconds;
            found = step.writer.name() == name && is_slowest ? number : found;
        }
        return true;
    });
    if (!found) {
        throw Error{"--system: nothing called " + quote(name) + " ran in that tick" +
                    detail::did_you_mean(name, known)};
    }
    return *found;
}

} // namespace

Status repeat_step(const Arguments& arguments) {
    if (!arguments.has("--tick") || !arguments.has("--system")) {
        throw Error{"--repeat needs --tick and --system, which say what step to run again"};
    }
    const std::uint64_t times = count_argument(arguments, "--repeat", 1, 1, most_repeats);
    const TracedRecording recording{arguments};
    const Moment step = find_step(recording.history(), recording.end_of_tick(arguments), arguments.value("--system"));
    std::vector<std::uint64_t> nanoseconds = recording.why().repeat(step, times);
    std::ranges::sort(nanoseconds);
    const auto milliseconds = [](std::uint64_t time) {
        return fmt::format("{:.3f} ms", static_cast<double>(time) / 1e6);
    };
    const Step outline = recording.history().outline(step);
    std::cout << fmt::format("{} of tick {} ran {} {} from the same state: least {}, median {}, most {}",
                             writer_text(outline), outline.tick, times, times == 1 ? "time" : "times",
                             milliseconds(nanoseconds.front()), milliseconds(nanoseconds[nanoseconds.size() / 2]),
                             milliseconds(nanoseconds.back()))
              << (outline.nanoseconds > 0 ? "; recorded " + milliseconds(outline.nanoseconds) : "") << '\n';
    return Status::Success;
}

} // namespace oecs::cli
