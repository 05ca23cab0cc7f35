#include <oecs/tables/master_memory/detail/compression.hpp>

#include <oecs/io/error_context.hpp>
#include <oecs/tables/master_memory/detail/container_header.hpp>

#include <fmt/core.h>
#include <lz4.h>

namespace oecs::detail {

namespace {

constexpr std::int8_t block_array_ext = 98;
constexpr std::int8_t block_ext = 99;
/// One byte of LZ4 lengthens a match by at most this much.
constexpr std::uint64_t greatest_ratio = 255;

struct Block {
    std::string_view bytes;
    std::uint64_t expanded_size;
};

/// Takes an integer off the front.
std::uint64_t take_size(std::string_view& bytes) {
    constexpr std::size_t longest_integer = 9;
    const PackDocument size{bytes.substr(0, longest_integer), PackDocument::Rest::Allowed};
    bytes.remove_prefix(size.size());
    return size.root().as_unsigned(LZ4_MAX_INPUT_SIZE);
}

bool starts_with_ext(std::string_view bytes) {
    const auto mark = static_cast<std::uint8_t>(bytes.empty() ? '\0' : bytes.front());
    return (mark >= 0xC7 && mark <= 0xC9) || (mark >= 0xD4 && mark <= 0xD8);
}

bool is_compressed(std::string_view bytes) {
    const std::optional<PackHeader> header = container_header(bytes);
    const bool has_items = header && header->kind == PackKind::Array && header->count > 0;
    return starts_with_ext(has_items ? bytes.substr(header->size) : bytes);
}

std::vector<Block> blocks_of(PackValue value) {
    const bool is_array = value.kind() == PackKind::Array;
    const PackValue ext = is_array ? value.item(0) : value;
    if (ext.ext_type() != (is_array ? block_array_ext : block_ext)) {
        throw Error{fmt::format("extension {:d} is not a known compression", ext.ext_type())};
    }
    std::string_view rest = ext.ext_bytes();
    if (!is_array) {
        const std::uint64_t size = take_size(rest);
        return {{rest, size}};
    }
    std::vector<Block> blocks;
    for (auto item = ++value.items().begin(); item != value.items().end(); ++item) {
        if (rest.empty()) {
            throw Error{"there are more blocks than sizes"};
        }
        blocks.push_back({(*item).as_bytes(), take_size(rest)});
    }
    if (!rest.empty()) {
        throw Error{"there are more sizes than blocks"};
    }
    return blocks;
}

} // namespace

ExpandedPack::ExpandedPack(std::string_view bytes, std::uint64_t used_bytes, std::uint64_t max_bytes) : bytes_(bytes) {
    if (!is_compressed(bytes)) {
        return;
    }
    const std::string damaged = "the compressed data is damaged";
    const std::vector<Block> blocks =
        with_context([&] { return std::string_view{damaged}; }, [&] { return blocks_of(PackDocument{bytes}.root()); });
    std::uint64_t total = 0;
    for (const Block& block : blocks) {
        if (block.bytes.size() > LZ4_MAX_INPUT_SIZE || block.expanded_size > block.bytes.size() * greatest_ratio) {
            throw Error{fmt::format("{}: {} bytes cannot expand to the {} that they declare", damaged,
                                    block.bytes.size(), block.expanded_size)};
        }
        total += block.expanded_size;
    }
    if (used_bytes + total > max_bytes) {
        throw Error{fmt::format("decompressed, the database is larger than the limit of {} bytes", max_bytes)};
    }
    // Left unwritten, so that the system gives memory only for what really comes out.
    expanded_ = std::make_unique_for_overwrite<char[]>(total);
    char* end = expanded_.get();
    for (const Block& block : blocks) {
        // Both sizes are at most LZ4_MAX_INPUT_SIZE, which an int holds. A block that ends early is no error to LZ4.
        const int size = static_cast<int>(block.expanded_size);
        if (LZ4_decompress_safe(block.bytes.data(), end, static_cast<int>(block.bytes.size()), size) != size) {
            throw Error{fmt::format("{}: LZ4 block {} does not expand to the {} bytes that it declares", damaged,
                                    &block - blocks.data() + 1, size)};
        }
        end += size;
    }
    bytes_ = {expanded_.get(), total};
}

} // namespace oecs::detail
