#pragma once

// The text forms of the amounts that console lines and conditions take: a limit on a count, a time, and a dt.

#include <oecs/control/condition.hpp>
#include <oecs/schema/text_scanner.hpp>

namespace oecs {

/// Reads the length of a timed tick in seconds, as a number such as `0.016` or a fraction such as `1/60`. Throws
/// TextError unless it is finite and not negative.
[[nodiscard]] float parse_delta_time(std::string_view text);
/// Writes what `parse_delta_time` reads, as a fraction such as `1/60` where that is shorter.
[[nodiscard]] std::string delta_time_text(float seconds);

namespace detail {

float read_delta_time(Scanner& in);

/// Reads one of `==`, `!=`, `<`, `<=`, `>`, `>=` and `~`, if one comes next.
std::optional<Relation> read_relation(Scanner& in);

/// Whether two numbers stand in that relation, which is not `Contains`.
template <class T> constexpr bool in_relation(Relation relation, T a, T b) {
    switch (relation) {
    case Relation::Less:
        return a < b;
    case Relation::LessOrEqual:
        return a <= b;
    case Relation::Greater:
        return a > b;
    case Relation::GreaterOrEqual:
        return a >= b;
    default:
        return (a == b) == (relation == Relation::Equal);
    }
}

/// Reads `< 5100`, or `12` for exactly that many.
CountBound read_count_bound(Scanner& in);
/// Writes a bound as it is typed: `< 5100`.
std::string bound_text(const CountBound& bound);
/// Writes what goes before the bound's number in a sentence: `fewer than `, or nothing for an exact count.
std::string_view bound_words(const CountBound& bound);

/// Reads a time with its unit, such as `5ms` or `0.25s`, and returns it in nanoseconds.
std::uint64_t read_nanoseconds(Scanner& in);
/// Writes exactly what `read_nanoseconds` reads.
std::string nanoseconds_text(std::uint64_t nanoseconds);

} // namespace detail

} // namespace oecs
