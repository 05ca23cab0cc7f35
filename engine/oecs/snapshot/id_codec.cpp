#include <oecs/snapshot/id_codec.hpp>

#include <oecs/schema/bytes.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <cstring>

namespace oecs::detail {
namespace {

constexpr std::size_t id_count = std::size_t{Entity::max_id} + 1;
constexpr std::size_t word_size = sizeof(std::uint64_t);
/// Fewer equal versions than this are not worth an item of their own.
constexpr std::size_t shortest_run = 16;

void check_id_count(std::uint64_t ids) {
    if (ids > id_count) {
        throw Error{"there are more ids than the limit of 16,777,214 entities allows"};
    }
}

void write_versions(PackWriter& out, Span<const std::uint8_t> versions) {
    const std::string_view all{reinterpret_cast<const char*>(versions.data()), versions.size()};
    std::string items;
    PackWriter item{items};
    std::size_t count = 0;
    std::size_t written = 0;
    const auto write_up_to = [&](std::size_t end) {
        if (end > written) {
            item.binary(all.substr(written, end - written));
            ++count;
        }
    };
    // Runs are sought a stride at a time, so that neither a long run nor a mixed stretch costs a branch for each id.
    const auto is_level = [&](std::size_t at, char version) {
        static_assert(shortest_run == 2 * word_size);
        const std::uint64_t level = static_cast<std::uint8_t>(version) * std::uint64_t{0x0101'0101'0101'0101};
        return at + shortest_run <= all.size() && value_at<std::uint64_t>(&all[at]) == level &&
               value_at<std::uint64_t>(&all[at + word_size]) == level;
    };
    for (std::size_t start = 0, end = 0; start < all.size(); start = std::max(end, start + shortest_run)) {
        end = start;
        while (is_level(end, all[start])) {
            end += shortest_run;
        }
        if (end > start) {
            write_up_to(start);
            item.array(2).unsigned_integer(end - start).unsigned_integer(versions[start]);
            ++count;
            written = end;
        }
    }
    write_up_to(all.size());
    out.array(count).packed(items);
}

std::vector<std::uint8_t> read_versions(PackValue from) {
    std::vector<std::uint8_t> versions;
    for (const PackValue item : from.items()) {
        if (item.kind() == PackKind::Array) {
            const std::uint64_t count = item.item(0).as_unsigned(UINT32_MAX);
            check_id_count(versions.size() + count);
            versions.insert(versions.end(), count,
                            static_cast<std::uint8_t>(item.item(1).as_unsigned(Entity::max_version)));
        } else {
            const std::string_view bytes = item.as_bytes();
            check_id_count(versions.size() + bytes.size());
            versions.insert(versions.end(), bytes.begin(), bytes.end());
        }
    }
    return versions;
}

} // namespace

void write_ids(PackWriter& out, const IdSet& ids) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> segments;
    ids.for_each_word([&](std::uint32_t index, std::uint64_t /*bits*/) {
        if (segments.empty() || segments.back().second != index) {
            segments.emplace_back(index, index);
        }
        ++segments.back().second;
    });
    out.array(segments.size());
    for (const auto& [first, end] : segments) {
        char* bytes = out.array(2).unsigned_integer(std::uint64_t{first} * 64).blank_binary((end - first) * word_size);
        for (std::uint32_t index = first; index < end; ++index, bytes += word_size) {
            const std::uint64_t bits = ids.word(index);
            std::memcpy(bytes, &bits, word_size);
        }
    }
}

IdSet read_ids(PackValue from) {
    IdSet ids;
    std::uint32_t index = 0;
    for (const PackValue segment : from.items()) {
        const std::uint64_t first = segment.item(0).as_unsigned(Entity::max_id);
        const std::string_view bytes = segment.item(1).as_bytes();
        if (first % 64 != 0 || first / 64 < index || bytes.size() % word_size != 0) {
            throw Error{"the ids from " + std::to_string(first) + " are out of order or not in whole words"};
        }
        check_id_count(first + bytes.size() * 8);
        index = static_cast<std::uint32_t>(first / 64);
        for (std::size_t at = 0; at < bytes.size(); at += word_size) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &bytes[at], word_size);
            ids.insert_word(index++, bits);
        }
    }
    return ids;
}

void write_entities(PackWriter& out, const EntityTable& entities) {
    write_versions(out.map(2).text("versions"), {entities.versions(), entities.end()});
    write_ids(out.text("alive"), entities.alive());
}

EntityTable read_entities(PackValue from) {
    EntityTable entities;
    entities.assign(read_versions(from.at("versions")), read_ids(from.at("alive")));
    return entities;
}

IndexBudget::IndexBudget(std::uint64_t max_bytes) : limit_(std::max<std::uint64_t>(max_bytes, max_pack_bytes)) {}

void IndexBudget::charge(const IdSet& ids) {
    constexpr std::uint64_t bytes_per_word = 16;
    std::uint32_t last = 0;
    ids.for_each_word([&](std::uint32_t index, std::uint64_t /*bits*/) { last = index; });
    spent_ += last * bytes_per_word;
    if (spent_ > limit_) {
        throw Error{"indexing the components takes more than the limit of " + std::to_string(limit_) + " bytes"};
    }
}

} // namespace oecs::detail
