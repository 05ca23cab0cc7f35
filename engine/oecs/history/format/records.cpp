#include <oecs/history/format/records.hpp>

#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/rows/bytes.hpp>
#include <oecs/io/checksum.hpp>
#include <oecs/io/signatures.hpp>

namespace oecs::detail {

namespace {

void append_uint64(std::string& out, std::uint64_t number) {
    out += '\xCF';
    for (int shift = 56; shift >= 0; shift -= 8) {
        out += static_cast<char>(number >> static_cast<unsigned>(shift));
    }
}

template <class Binary> void append_binary_record(std::string& out, std::string_view key, const Binary& value) {
    std::string body;
    MapWriter{body}.key(key).binary(bytes_of(value));
    append_record(out, body);
}

} // namespace

std::string recording_header(int version) {
    std::string header{recording_magic};
    header += static_cast<char>(version);
    return header;
}

void append_record(std::string& out, std::string_view body) {
    append_uint64(out += '\x93', body.size());
    append_uint64(out, checksum(body));
    out += body;
}

void append_block_record(std::string& out, const BlockHead& head) {
    append_binary_record(out, "block", head);
}

void append_trailer(std::string& out, std::uint64_t index_offset) {
    append_binary_record(out, "index_at", index_offset);
}

void write_types_and_names(std::string& body, MapWriter& map, const RecordedTypes& types, std::uint32_t first_type,
                           std::uint32_t first_name) {
    map.key("first").array(2).unsigned_integer(first_type).unsigned_integer(first_name);
    map.key("recorded").array(types.size() - first_type);
    for (; first_type < types.size(); ++first_type) {
        write_type_record(body, types.codec(first_type).type());
    }
    for (PackWriter& out = map.key("names").array(types.name_count() - first_name); first_name < types.name_count();) {
        write_writer(out, types.name(first_name++));
    }
}

void read_types_and_names(PackValue body, std::size_t bytes, RecordedTypes& types) {
    if (const PackValue first = body.at("first");
        first.item(0).as_unsigned() != types.size() || first.item(1).as_unsigned() != types.name_count()) {
        throw Error{"some of its types are lost"};
    }
    for (const PackValue record : body.at("recorded").items()) {
        add_type_record(types, record, bytes);
    }
    for (const PackValue name : body.at("names").items()) {
        if (const std::uint32_t expected = types.name_count(); types.number(read_writer(name)) != expected) {
            throw Error{"a name is listed twice"};
        }
    }
}

void write_bookmarks(MapWriter& map, const std::vector<Bookmark>& bookmarks) {
    PackWriter& out = map.key("bookmarks").array(bookmarks.size());
    for (const Bookmark& bookmark : bookmarks) {
        out.array(2).unsigned_integer(bookmark.moment).text_or_binary(bookmark.note);
    }
}

std::vector<Bookmark> read_bookmarks(PackValue list) {
    std::vector<Bookmark> bookmarks;
    for (const PackValue item : list.items()) {
        bookmarks.push_back({item.item(0).as_unsigned(), std::string{item.item(1).as_bytes()}});
    }
    return bookmarks;
}

std::string torn_warning(std::uint64_t offset) {
    return "the recording ends in the middle of a step, at byte " + std::to_string(offset) +
           "; all before that was read";
}

} // namespace oecs::detail
