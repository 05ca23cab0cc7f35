#pragma once

// MessagePack-CSharp packs some C# values in ways of its own. These functions recognise them and turn them into text.

#include <oecs/io/pack_reader.hpp>

#include <string>

namespace oecs::detail {

/// Whether the value is a timestamp extension within the years 1 to 9999, as every DateTime is.
[[nodiscard]] bool is_time(PackValue value);
/// Whether the value is a DateTimeOffset: the time on the wall clock, and the minutes by which that is ahead of UTC.
[[nodiscard]] bool is_zoned_time(PackValue value);
/// Writes either kind of time as text: `2024-01-02T03:04:05.25Z`, or `2024-01-02T03:04:05+09:00`.
[[nodiscard]] std::string time_text(PackValue value);

/// Whether these are 16 bytes with the version and variant bits of a UUID, or Guid.Empty.
[[nodiscard]] bool is_guid(std::string_view bytes);
/// Writes a Guid as text: `00112233-4455-6677-8899-aabbccddeeff`.
[[nodiscard]] std::string guid_text(std::string_view bytes);

/// Whether these are 16 bytes laid out as a decimal of a likely size.
[[nodiscard]] bool is_decimal(std::string_view bytes);
/// Writes a decimal as text, such as `-12.50`.
[[nodiscard]] std::string decimal_text(std::string_view bytes);

} // namespace oecs::detail
