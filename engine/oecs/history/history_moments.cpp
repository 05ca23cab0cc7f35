// Finds a history's moments, by its outlines alone.

#include <oecs/history/history.hpp>

#include <oecs/history/store/step_store.hpp>

namespace oecs {

using detail::Outline;
using detail::StepStore;

namespace {

bool does_something(const Outline& step) {
    return step.kind() != StepKind::Call && step.kind() != StepKind::TickEnd;
}

// An abandoned tick ends without counting.
bool is_end_of(const Outline& step, std::uint64_t tick) {
    return step.clock_tick == tick && step.ends_tick() && (step.kind() == StepKind::Load || step.tick == tick);
}

std::optional<Moment> find_end(const detail::Outlines& outlines, Moment first, std::uint64_t tick) {
    for (std::size_t index = outlines.size(); index-- > 0;) {
        if (is_end_of(outlines[index], tick)) {
            return first + index + 1;
        }
    }
    return std::nullopt;
}

} // namespace

std::uint64_t History::tick_at(Moment moment) const {
    return require(moment).leading_to(moment).clock_tick;
}

std::string History::next_system_at(Moment moment) const {
    const StepStore& steps = require(moment);
    return std::string{detail::as_name(steps.types->name(steps.leading_to(moment).next_system))};
}

std::optional<Moment> History::end_of_tick(std::uint64_t tick) const {
    const StepStore& steps = store();
    if (const auto found = find_end(steps.open_outlines(), steps.last() - steps.open_outlines().size(), tick)) {
        return found;
    }
    const StepStore::Blocks& blocks = steps.blocks();
    // Only a load turns the clock back, and without one the blocks are in the order of their ticks.
    auto end = blocks.end();
    if (steps.has_rising_ticks()) {
        end = std::ranges::upper_bound(blocks, tick, {}, [](const auto& block) { return block->head().least_tick; });
    }
    for (auto block = std::reverse_iterator{end}; block != blocks.rend(); ++block) {
        const detail::BlockHead& head = (*block)->head();
        if (head.count > 0 && tick >= head.least_tick && tick <= head.most_tick) {
            if (const auto found = find_end(steps.find(head.first).outlines, head.first, tick)) {
                return found;
            }
        } else if (head.most_tick < tick && steps.has_rising_ticks()) {
            break;
        }
    }
    return is_end_of(steps.leading_to(steps.first()), tick) ? std::optional{steps.first()} : std::nullopt;
}

Moment History::previous_tick(Moment moment) const {
    const StepStore& steps = require(moment);
    while (moment > steps.first() && !steps.leading_to(--moment).ends_tick()) {
    }
    return moment;
}

Moment History::next_tick(Moment moment) const {
    const StepStore& steps = require(moment);
    while (moment < steps.last() && !steps.find(moment++).outline().ends_tick()) {
    }
    return moment;
}

bool History::is_at_rest(Moment moment) const {
    const StepStore& steps = require(moment);
    if (moment == steps.last()) {
        return true;
    }
    const Outline next = steps.find(moment).outline();
    if (next.is(Outline::Input | Outline::Continues) || next.kind() != StepKind::System ||
        steps.leading_to(moment).next_system == 0) {
        return next.is(Outline::Input);
    }
    // A run can pause after a system and its drain and post, but not between a call and its first system.
    StepKind before = steps.leading_to(moment).kind();
    while (before == StepKind::Command || before == StepKind::Subscriber) {
        before = steps.leading_to(--moment).kind();
    }
    return before == StepKind::System;
}

Moment History::rest_from(Moment moment) const {
    while (!is_at_rest(moment)) {
        ++moment;
    }
    return moment;
}

Moment History::previous_stop(Moment moment) const {
    const StepStore& steps = require(moment);
    for (bool passed = false; moment > steps.first();) {
        passed = does_something(steps.find(--moment).outline()) || passed;
        if (passed && is_at_rest(moment)) {
            break;
        }
    }
    return moment;
}

Moment History::next_stop(Moment moment) const {
    const StepStore& steps = require(moment);
    for (bool passed = false; moment < steps.last();) {
        passed = does_something(steps.find(moment++).outline()) || passed;
        if (passed && is_at_rest(moment)) {
            break;
        }
    }
    return moment;
}

Moment History::segment_start(Moment moment) const {
    return require(moment).keyframe_of(moment).head().first;
}

Moment History::segment_end(Moment moment) const {
    return require(moment).segment_end(moment);
}

} // namespace oecs
