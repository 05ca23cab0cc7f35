#include <oecs/snapshot/frame.hpp>

#include <oecs/io/checksum.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/file.hpp>
#include <oecs/io/pack_writer.hpp>

#include <algorithm>
#include <istream>

namespace oecs::detail {
namespace {

using namespace std::string_view_literals;

constexpr unsigned format_version = 2;
constexpr std::size_t longest_game_name = 1024;

// The frame is MessagePack with fixed places, so that it can be checked before anything is parsed.
constexpr auto six_entries = "\x86"sv;
constexpr auto size_key = "\xA4"
                          "size\xCF"sv;
constexpr auto header_key = "\xA6"
                            "header"sv;
constexpr auto checksum_key = "\xA8"
                              "checksum\xCF"sv;
constexpr std::size_t number_size = 8;
constexpr std::size_t version_place = six_entries.size() + snapshot_signature.size();
constexpr std::size_t size_place = version_place + 1 + size_key.size();
constexpr std::size_t prefix_size = size_place + number_size + header_key.size();
constexpr std::size_t suffix_size = checksum_key.size() + number_size;

void put_number(std::string& bytes, std::size_t place, std::uint64_t number) {
    for (std::size_t i = number_size; i-- > 0; number >>= 8U) {
        bytes[place + i] = static_cast<char>(number);
    }
}

std::uint64_t number_at(std::string_view bytes, std::size_t place) {
    std::uint64_t number = 0;
    for (const char byte : bytes.substr(place, number_size)) {
        number = number << 8U | static_cast<std::uint8_t>(byte);
    }
    return number;
}

[[noreturn]] void refuse_damage(const std::string& cause) {
    throw Error{"the snapshot is damaged: " + cause};
}

std::uint64_t declared_size(std::string_view bytes) {
    if (bytes.empty()) {
        throw Error{"it is empty"};
    }
    const bool could_be_one = bytes.starts_with(six_entries) && snapshot_signature.starts_with(bytes.substr(1));
    if (!starts_as_snapshot(bytes) && !could_be_one) {
        throw Error{"it is not an oecs snapshot"};
    }
    const unsigned version = bytes.size() > version_place ? static_cast<std::uint8_t>(bytes[version_place]) : 0;
    if (version > format_version && version < 0x80) {
        throw Error{"the snapshot has format version " + std::to_string(version) + ", and this program reads up to " +
                    std::to_string(format_version) + "; open it with a newer oecs"};
    }
    if (bytes.size() < prefix_size) {
        throw Error{"the snapshot is cut short after " + std::to_string(bytes.size()) + " bytes"};
    }
    const std::uint64_t size = number_at(bytes, size_place);
    if (version == 0 || version > format_version || !bytes.substr(version_place + 1).starts_with(size_key) ||
        size < prefix_size + suffix_size) {
        refuse_damage("its version or size is wrong");
    }
    return size;
}

std::string_view verified(std::string_view bytes, std::uint64_t max_bytes) {
    const std::uint64_t size = declared_size(bytes);
    check_snapshot_size(size, max_bytes);
    if (bytes.size() < size) {
        throw Error{"the snapshot is cut short after " + std::to_string(bytes.size()) + " of its " +
                    std::to_string(size) + " bytes"};
    }
    if (bytes.size() > size) {
        refuse_damage("more data follows its " + std::to_string(size) + " bytes");
    }
    const std::size_t covered = bytes.size() - number_size;
    if (checksum(bytes.substr(0, covered)) != number_at(bytes, covered)) {
        refuse_damage("its checksum does not match");
    }
    return bytes;
}

void check_game_name(std::string_view name) {
    if (name.size() > longest_game_name) {
        throw Error{"the game's name is longer than the limit of 1,024 bytes"};
    }
}

SnapshotHeader read_header(PackValue header) {
    check_game_name(header.at("game").as_bytes());
    return {std::string{header.at("game").as_bytes()},
            static_cast<std::uint32_t>(header.at("save_version").as_unsigned(UINT32_MAX)),
            header.at("tick").as_unsigned()};
}

} // namespace

void begin_frame(std::string& bytes, const SnapshotHeader& header) {
    check_game_name(header.game);
    bytes.append(six_entries).append(snapshot_signature).push_back(format_version);
    bytes.append(size_key).append(number_size, '\0').append(header_key);
    PackWriter out{bytes};
    out.map(3).text("game").text_or_binary(header.game);
    out.text("save_version").unsigned_integer(header.save_version).text("tick").unsigned_integer(header.tick);
    out.text("world");
}

void finish_frame(std::string& bytes) {
    bytes.append(checksum_key).append(number_size, '\0');
    put_number(bytes, size_place, bytes.size());
    const std::size_t covered = bytes.size() - number_size;
    put_number(bytes, covered, checksum({bytes.data(), covered}));
}

void check_snapshot_size(std::uint64_t size, std::uint64_t max_bytes) {
    if (size > max_bytes) {
        throw Error{"the snapshot takes more than the limit of " + std::to_string(max_bytes) + " bytes"};
    }
}

void report_progress(const LoadOptions& options, double done) {
    if (options.progress && !options.progress(done)) {
        throw Cancelled{};
    }
}

bool has_later_additions(std::string_view bytes) {
    return !bytes.starts_with(six_entries);
}

std::string read_frame(std::istream& in, const LoadOptions& options) {
    constexpr std::uint64_t step = std::uint64_t{16} << 20U;
    std::string bytes;
    append_from(in, prefix_size, bytes);
    const std::uint64_t size = declared_size(bytes);
    check_snapshot_size(size, options.max_bytes);
    bytes.reserve(std::min<std::uint64_t>(size, prefix_size + std::max<std::streamsize>(0, in.rdbuf()->in_avail())));
    for (std::size_t before = 0; before < bytes.size() && bytes.size() < size;) {
        before = bytes.size();
        report_progress(options, 0.5 * static_cast<double>(before) / static_cast<double>(size));
        append_from(in, std::min(step, size - before), bytes);
    }
    return bytes;
}

SnapshotHeader read_frame_header(std::istream& in) {
    std::string bytes;
    append_from(in, 4 * longest_game_name, bytes);
    declared_size(bytes);
    const std::string_view rest = std::string_view{bytes}.substr(prefix_size);
    return with_context([] { return "the snapshot's header is damaged"; },
                        [&] {
                            return read_header(PackDocument{rest, PackDocument::Rest::Allowed}.root());
                        });
}

Frame::Frame(std::string_view bytes, std::uint64_t max_bytes)
    : bytes_(verified(bytes, max_bytes)), document_(bytes_),
      header_(with_context([] { return "header"; }, [&] { return read_header(document_.root().at("header")); })) {}

} // namespace oecs::detail
