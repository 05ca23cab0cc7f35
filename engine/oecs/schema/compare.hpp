#pragma once

#include <oecs/schema/value.hpp>

namespace oecs {

/// Orders two values of one layout by their fields, and returns a number below, at or above 0. Floats are equal only
/// if their bits are: a NaN equals itself, and -0 comes before 0. Managed objects compare by their described fields.
int compare(ValueView a, ValueView b);

/// Whether `compare` gives 0.
inline bool equal(ValueView a, ValueView b) {
    return compare(a, b) == 0;
}

} // namespace oecs
