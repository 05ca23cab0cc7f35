#include <oecs/control/amounts.hpp>

#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace oecs {

namespace {

struct Spelling {
    Relation relation;
    std::string_view sign;
    std::string_view words;
};

/// A sign comes before any that it begins with.
constexpr auto spellings = std::to_array<Spelling>({
    {Relation::Equal, "==", ""},
    {Relation::NotEqual, "!=", "other than "},
    {Relation::LessOrEqual, "<=", "at most "},
    {Relation::GreaterOrEqual, ">=", "at least "},
    {Relation::Less, "<", "fewer than "},
    {Relation::Greater, ">", "more than "},
    {Relation::Contains, "~", ""},
});

const Spelling& spelling_of(Relation relation) {
    return *std::ranges::find(spellings, relation, &Spelling::relation);
}

constexpr auto time_units = std::to_array<std::pair<std::string_view, std::uint64_t>>(
    {{"s", 1'000'000'000}, {"ms", 1'000'000}, {"us", 1'000}, {"µs", 1'000}, {"ns", 1}});

template <class T> T read_number(detail::Scanner& in) {
    T value{};
    detail::read_value(in, ValueRef::of(value), {});
    return value;
}

} // namespace

float parse_delta_time(std::string_view text) {
    detail::Scanner in{text};
    const float seconds = detail::read_delta_time(in);
    in.expect_end();
    return seconds;
}

std::string delta_time_text(float seconds) {
    std::string decimal = to_field_text(ValueView::of(seconds));
    const float rate = std::round(1 / seconds);
    const std::string fraction = "1/" + to_field_text(ValueView::of(rate));
    return rate > 1 && 1 / rate == seconds && fraction.size() < decimal.size() ? fraction : decimal;
}

namespace detail {

float read_delta_time(Scanner& in) {
    const std::size_t from = in.start();
    auto seconds = read_number<float>(in);
    // Dividing floats gives the very value of the `1.0F / 60` in a game's own loop.
    if (Scanner ahead = in; ahead.accept("/")) {
        in = ahead;
        seconds /= read_number<float>(in);
    }
    if (!std::isfinite(seconds) || seconds < 0) {
        in.fail(from, "dt is a number of seconds, 0 or more");
    }
    return seconds;
}

std::optional<Relation> read_relation(Scanner& in) {
    for (const Spelling& spelling : spellings) {
        if (in.accept(spelling.sign)) {
            return spelling.relation;
        }
    }
    if (const std::size_t from = in.start(); in.accept("=")) {
        in.fail(from, "equality is written ==");
    }
    return std::nullopt;
}

CountBound read_count_bound(Scanner& in) {
    const std::size_t from = in.start();
    const Relation relation = read_relation(in).value_or(Relation::Equal);
    if (relation == Relation::Contains) {
        in.fail(from, "a count is compared with one of == != < <= > >=");
    }
    if (const char first = in.peek(); !is_digit(first) && first != '-' && first != '+') {
        in.fail_expecting("a number of entities before the query, as in 2 or < 100");
    }
    return {relation, read_number<std::uint64_t>(in)};
}

std::string bound_text(const CountBound& bound) {
    return std::string{spelling_of(bound.relation).sign} + ' ' + std::to_string(bound.count);
}

std::string_view bound_words(const CountBound& bound) {
    return spelling_of(bound.relation).words;
}

std::uint64_t read_nanoseconds(Scanner& in) {
    constexpr double an_hour = 3600e9;
    const std::size_t from = in.start();
    std::string_view unit = in.word();
    double amount = -1;
    unit.remove_prefix(
        static_cast<std::size_t>(std::from_chars(unit.data(), unit.data() + unit.size(), amount).ptr - unit.data()));
    unit = unit.empty() ? in.word() : unit;
    const auto known = std::ranges::find(time_units, unit, &decltype(time_units)::value_type::first);
    const double nanoseconds = known == time_units.end() ? 0 : std::round(amount * static_cast<double>(known->second));
    if (!(nanoseconds >= 1 && nanoseconds <= an_hour)) {
        in.fail(from, "expected a time from 1ns to 3600s with its unit, such as 5ms; the units are s, ms, us and ns");
    }
    return static_cast<std::uint64_t>(nanoseconds);
}

std::string nanoseconds_text(std::uint64_t nanoseconds) {
    const auto& [unit, length] = *std::ranges::find_if(
        time_units, [&](const auto& each) { return nanoseconds >= each.second || each.second == 1; });
    return to_field_text(ValueView::of(static_cast<double>(nanoseconds) / static_cast<double>(length))) +
           std::string{unit};
}

} // namespace detail

bool CountBound::admits(std::uint64_t found) const {
    return detail::in_relation(relation, found, count);
}

} // namespace oecs
