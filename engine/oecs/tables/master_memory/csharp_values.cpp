#include <oecs/tables/master_memory/detail/csharp_values.hpp>

#include <oecs/schema/bytes.hpp>

#include <algorithm>
#include <array>
#include <chrono>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

constexpr std::int8_t timestamp_ext = -1;
constexpr std::int64_t first_second = -62'135'596'800;
constexpr std::int64_t last_second = 253'402'300'799;
constexpr std::int64_t most_offset_minutes = std::int64_t{14} * 60;

struct Timestamp {
    std::int64_t seconds;
    std::uint64_t nanoseconds;
};

std::uint8_t byte_at(std::string_view bytes, std::size_t place) {
    return static_cast<std::uint8_t>(bytes.at(place));
}

std::optional<Timestamp> timestamp_of(PackValue value) {
    if (value.kind() != PackKind::Ext || value.ext_type() != timestamp_ext) {
        return std::nullopt;
    }
    const std::string_view bytes = value.ext_bytes();
    if (bytes.size() == 12) {
        return Timestamp{static_cast<std::int64_t>(big_endian(bytes.substr(4))), big_endian(bytes.substr(0, 4))};
    }
    if (bytes.size() != 4 && bytes.size() != 8) {
        return std::nullopt;
    }
    const std::uint64_t both = big_endian(bytes);
    return Timestamp{static_cast<std::int64_t>(both & ((std::uint64_t{1} << 34U) - 1)), both >> 34U};
}

std::string clock_text(Timestamp time) {
    const std::chrono::sys_seconds moment{std::chrono::seconds{time.seconds}};
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date{midnight};
    const std::chrono::hh_mm_ss clock{moment - midnight};
    std::string text =
        fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", int{date.year()}, unsigned{date.month()},
                    unsigned{date.day()}, clock.hours().count(), clock.minutes().count(), clock.seconds().count());
    if (time.nanoseconds != 0) {
        text += fmt::format(".{:09}", time.nanoseconds);
        text.erase(text.find_last_not_of('0') + 1);
    }
    return text;
}

} // namespace

bool is_time(PackValue value) {
    const std::optional<Timestamp> time = timestamp_of(value);
    return time && time->seconds >= first_second && time->seconds <= last_second && time->nanoseconds < 1'000'000'000;
}

bool is_zoned_time(PackValue value) {
    if (value.kind() != PackKind::Array || value.items().size() != 2 || !is_time(value.item(0))) {
        return false;
    }
    const PackValue minutes = value.item(1);
    if (minutes.kind() == PackKind::Unsigned ? minutes.as_unsigned() > most_offset_minutes
                                             : minutes.kind() != PackKind::Negative) {
        return false;
    }
    // Every zone is a whole number of quarter hours from UTC; another number is more likely a tuple's own.
    return minutes.as_signed() >= -most_offset_minutes && minutes.as_signed() % 15 == 0;
}

std::string time_text(PackValue value) {
    if (value.kind() != PackKind::Array) {
        return clock_text(timestamp_of(value).value()) + 'Z';
    }
    const std::int64_t minutes = value.item(1).as_signed();
    return clock_text(timestamp_of(value.item(0)).value()) + (minutes < 0 ? '-' : '+') +
           fmt::format("{:02}:{:02}", std::abs(minutes) / 60, std::abs(minutes) % 60);
}

bool is_guid(std::string_view bytes) {
    if (bytes.size() != 16) {
        return false;
    }
    const unsigned version = byte_at(bytes, 7) >> 4U;
    return (version >= 1 && version <= 8 && byte_at(bytes, 8) >> 6U == 2) ||
           bytes.find_first_not_of('\0') == std::string_view::npos;
}

std::string guid_text(std::string_view bytes) {
    // The first three groups are little-endian numbers.
    static constexpr std::array order{3, 2, 1, 0, -1, 5, 4, -1, 7, 6, -1, 8, 9, -1, 10, 11, 12, 13, 14, 15};
    static constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const int place : order) {
        if (place < 0) {
            text += '-';
        } else {
            const std::uint8_t byte = byte_at(bytes, static_cast<std::size_t>(place));
            text += {digits[byte >> 4U], digits[byte & 15U]};
        }
    }
    return text;
}

bool is_decimal(std::string_view bytes) {
    constexpr std::uint8_t most_decimals = 28;
    if (bytes.size() != 16 || big_endian(bytes.substr(0, 2)) != 0 || byte_at(bytes, 2) > most_decimals ||
        (byte_at(bytes, 3) & 0x7FU) != 0) {
        return false;
    }
    // Only the result of a division needs more than 64 bits, and that has many decimals.
    return big_endian(bytes.substr(4, 4)) == 0 || byte_at(bytes, 2) >= 16;
}

std::string decimal_text(std::string_view bytes) {
    // After the scale and sign come the high 32 bits of the number, then the low 64, both little-endian.
    __uint128_t number = 0;
    for (const std::size_t place : {7, 6, 5, 4, 15, 14, 13, 12, 11, 10, 9, 8}) {
        number = number << 8U | byte_at(bytes, place);
    }
    const std::size_t decimals = byte_at(bytes, 2);
    std::string text;
    for (; text.size() <= decimals || number != 0; number /= 10) {
        text.insert(0, 1, static_cast<char>('0' + number % 10));
    }
    if (decimals > 0) {
        text.insert(text.size() - decimals, 1, '.');
    }
    return byte_at(bytes, 3) != 0 ? '-' + text : text;
}

} // namespace oecs::detail
