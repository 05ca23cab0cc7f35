#pragma once

// The records of a recording. See docs/formats.md.

#include <oecs/history/store/block.hpp>
#include <oecs/io/map_writer.hpp>
#include <oecs/io/pack_reader.hpp>

namespace oecs::detail {

inline constexpr int recording_version = 2;
/// The size of a record's head: an array's first byte, the body's size as a uint64 and its checksum as another.
inline constexpr std::size_t record_head_bytes = 19;
/// The size of the last record of a finished file, which says where the index is.
inline constexpr std::size_t trailer_bytes = record_head_bytes + 22;

/// The bytes that a recording of that version begins with.
[[nodiscard]] std::string recording_header(int version = recording_version);
/// Appends a record with that body.
void append_record(std::string& out, std::string_view body);
/// Appends the record that comes right before a block's bytes. Its size is the same whatever the head says.
void append_block_record(std::string& out, const BlockHead& head);
void append_trailer(std::string& out, std::uint64_t index_offset);

/// A block as an index lists it.
struct IndexedBlock {
    BlockHead head;
    std::uint64_t offset = 0;
};

/// Writes the keys `recorded` and `names`, with the types and names from those numbers on.
void write_types_and_names(std::string& body, MapWriter& map, const RecordedTypes& types, std::uint32_t first_type,
                           std::uint32_t first_name);
void read_types_and_names(PackValue body, std::size_t bytes, RecordedTypes& types);
void write_bookmarks(MapWriter& map, const std::vector<Bookmark>& bookmarks);
[[nodiscard]] std::vector<Bookmark> read_bookmarks(PackValue list);

[[nodiscard]] std::string torn_warning(std::uint64_t offset);

} // namespace oecs::detail
