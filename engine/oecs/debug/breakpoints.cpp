#include <oecs/debug/breakpoints.hpp>

#include <oecs/debug/target.hpp>

#include <algorithm>

namespace oecs {

std::uint64_t Breakpoints::add(std::string_view condition) {
    Condition parsed = parse_condition(target_.world(), condition);
    if (const auto known = std::ranges::find(all_, parsed, &Breakpoint::condition); known != all_.end()) {
        set_enabled(known->id, true);
        return known->id;
    }
    if (all_.size() == max_breakpoints) {
        throw Error{"the limit of " + std::to_string(max_breakpoints) + " breakpoints is reached; remove one first"};
    }
    target_.start_recording();
    all_.push_back({++last_id_, std::move(parsed)});
    set_enabled(last_id_, true);
    return last_id_;
}

Breakpoint* Breakpoints::amend(std::uint64_t id) {
    ++revision_;
    const auto found = std::ranges::find(all_, id, &Breakpoint::id);
    return found != all_.end() ? &*found : nullptr;
}

Breakpoint& Breakpoints::require(std::uint64_t id) {
    Breakpoint* found = amend(id);
    if (found == nullptr) {
        throw Error{"there is no breakpoint " + std::to_string(id)};
    }
    return *found;
}

std::uint64_t Breakpoints::replace(std::uint64_t id, std::string_view condition) {
    Condition parsed = parse_condition(target_.world(), condition);
    Breakpoint& breakpoint = require(id);
    if (breakpoint.condition == parsed) {
        return id;
    }
    if (std::ranges::find(all_, parsed, &Breakpoint::condition) != all_.end()) {
        throw Error{"there is a breakpoint on " + to_string(parsed) + " already"};
    }
    breakpoint = {++last_id_, std::move(parsed), breakpoint.enabled};
    target_.watch(all_);
    return last_id_;
}

void Breakpoints::remove(std::uint64_t id) {
    all_.erase(all_.begin() + (&require(id) - all_.data()));
    target_.watch(all_);
}

void Breakpoints::set_enabled(std::uint64_t id, bool enabled) {
    require(id).enabled = enabled;
    target_.watch(all_);
}

} // namespace oecs
