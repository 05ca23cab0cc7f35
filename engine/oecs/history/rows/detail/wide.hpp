#pragma once

#include <oecs/types/internal/rows.hpp>

#include <cstddef>
#include <type_traits>

namespace oecs::detail {

/// `Widest<function>::call` has two copies of a function and of all that it calls, and runs the one for AVX2 if the
/// processor has that.
template <auto function> struct Widest;
template <class Result, class... Arguments, Result (*function)(Arguments...)> struct Widest<function> {
    static Result call(Arguments... arguments) {
        return may_widen && has_wide_vectors ? wide(arguments...) : narrow(arguments...);
    }

private:
    OECS_DETAIL_WIDE OECS_DETAIL_FLATTEN static Result wide(Arguments... arguments) { return function(arguments...); }
    OECS_DETAIL_FLATTEN static Result narrow(Arguments... arguments) { return function(arguments...); }
};

/// Calls `use(lanes)` with a compile-time constant for the common counts, which lets strided loops be vectorised.
template <class Use> void with_lanes(std::size_t lanes, Use use) {
    switch (lanes) {
    case 1:
        return use(std::integral_constant<std::size_t, 1>{});
    case 2:
        return use(std::integral_constant<std::size_t, 2>{});
    case 3:
        return use(std::integral_constant<std::size_t, 3>{});
    case 4:
        return use(std::integral_constant<std::size_t, 4>{});
    default:
        return use(lanes);
    }
}

} // namespace oecs::detail
