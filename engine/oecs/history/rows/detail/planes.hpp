#pragma once

// Many packed rows of a fixed size as byte planes: one byte of one lane of every row. A small change to a number leaves
// its high planes empty or nearly so, and those take no room or little. Unlike a general compressor, this lets one row
// be read without the others, which is what the history of a field needs.

#include <cstdint>
#include <string>
#include <string_view>

namespace oecs::detail {

/// Appends the planes of `count` rows of `lanes` lanes each. Given `before`, it appends their differences from those
/// rows instead.
void write_planes(std::string& out, const std::uint32_t* rows, const std::uint32_t* before, std::size_t count,
                  std::size_t lanes);

enum class PlaneUse : std::uint8_t { Set, Add, Subtract };

/// Sets `rows` to what was written, or applies the differences to them. Throws if `in` is not exactly such planes.
void read_planes(std::string_view in, std::uint32_t* rows, std::size_t count, std::size_t lanes, PlaneUse use);
/// Reads the row at `index` alone. It checks nothing, so `in` must have been through `read_planes` or come from
/// `write_planes`.
void read_plane_row(std::string_view in, std::uint32_t* row, std::size_t index, std::size_t count, std::size_t lanes,
                    PlaneUse use);

} // namespace oecs::detail
