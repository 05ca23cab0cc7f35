#pragma once

#include <oecs/schema/type.hpp>

namespace oecs::detail {

/// The unit of a duration or a time point, as a fraction of seconds.
struct TimeUnit {
    bool is_point = false;
    std::uint64_t above = 0;
    std::uint64_t below = 0;
};

/// Returns the unit of a type of std::chrono, which is a struct of one number. Any other type has none.
std::optional<TimeUnit> time_unit(const Type& type);

} // namespace oecs::detail
