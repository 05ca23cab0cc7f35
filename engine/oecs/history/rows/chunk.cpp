#include <oecs/history/rows/chunk.hpp>

#include <oecs/history/rows/bytes.hpp>
#include <oecs/history/rows/detail/planes.hpp>
#include <oecs/history/rows/patch.hpp>

#include <algorithm>
#include <cstring>

namespace oecs::detail {

namespace {

// Up to this many rows, a chunk lists its ids with their versions, and holds whole values rather than planes.
constexpr std::uint32_t small_rows = 32;
constexpr std::size_t listed_bytes = 3;

template <class T> T load(std::string_view in, std::size_t offset) {
    if (offset > in.size() || sizeof(T) > in.size() - offset) {
        throw Error{"a chunk ends early"};
    }
    T value;
    std::memcpy(&value, in.data() + offset, sizeof value);
    return value;
}

void append_side(std::string& out, const RowCodec& codec, PackedRowsView side, std::uint32_t count) {
    if (codec.is_fixed()) {
        out.append(reinterpret_cast<const char*>(side.lanes), count * codec.width());
        return;
    }
    for (const std::string& text : Span<const std::string>{side.texts, count}) {
        append_text(out, text);
    }
}

// Returns how many rows the chunk has.
std::uint32_t begin_chunk(WriteGroup& group, const PageIds& ids, const std::uint8_t* versions) {
    const std::uint32_t count = ids.count();
    std::string& out = group.bytes;
    group.chunks.push_back({ids.page, count, out.size()});
    group.count += count;
    if (count <= small_rows) {
        char listed[small_rows * listed_bytes];
        char* next = listed;
        ids.for_each([&](std::uint32_t id) {
            *next++ = static_cast<char>(id);
            *next++ = static_cast<char>(id % Pool::page_ids >> 8U);
            *next++ = static_cast<char>(versions[id]);
        });
        out.append(listed, next);
    } else if (count < Pool::page_ids) {
        out += bytes_of(ids.words());
    }
    return count;
}

} // namespace

void write_patched_chunk(WriteGroup& group, const PageIds& ids, const std::uint8_t* versions,
                         std::string_view patches) {
    begin_chunk(group, ids, versions);
    group.bytes += patches;
}

void write_chunk(WriteGroup& group, const RowCodec& codec, const PageIds& ids, const std::uint8_t* versions,
                 PackedRowsView before, PackedRowsView after) {
    const std::uint32_t count = begin_chunk(group, ids, versions);
    std::string& out = group.bytes;
    const bool modifies = group.kind == ChangeKind::ComponentModified;
    const PackedRowsView last = is_removal(group.kind) ? before : after;
    if (codec.is_fixed() && count > small_rows) {
        write_planes(out, last.lanes, modifies ? before.lanes : nullptr, count, codec.width() / 4);
        return;
    }
    if (modifies) {
        append_side(out, codec, before, count);
    }
    append_side(out, codec, last, count);
}

ChunkReader::ChunkReader(const WriteGroup& group, const RowCodec& codec, std::size_t index)
    : codec_(codec), modifies_(group.kind == ChangeKind::ComponentModified), is_patched_(group.is_patched),
      count_(group.chunks[index].count), ids_{group.chunks[index].page} {
    const std::size_t begin = group.chunks[index].offset;
    const std::size_t end = index + 1 < group.chunks.size() ? group.chunks[index + 1].offset : group.bytes.size();
    values_ = std::string_view{group.bytes}.substr(begin, end - begin);
    if (count_ <= small_rows) {
        for (std::size_t i = 0; i < count_; ++i) {
            ids_.insert(load<std::uint16_t>(values_, i * listed_bytes));
            (void)load<std::uint8_t>(values_, i * listed_bytes + 2);
        }
        listed_ = values_.substr(0, count_ * listed_bytes);
        values_.remove_prefix(listed_.size());
    } else if (count_ < Pool::page_ids) {
        ids_ = {ids_.page, load<PageIds::Words>(values_, 0)};
        values_.remove_prefix(sizeof(PageIds::Words));
    } else {
        for (std::uint32_t i = 0; i < Pool::page_words; ++i) {
            ids_.insert_word(i, ~std::uint64_t{0});
        }
    }
    if (ids_.count() != count_) {
        throw Error{"a chunk has more rows than ids"};
    }
    if (codec.is_fixed() && !is_patched_ && !has_planes() &&
        values_.size() != count_ * codec.width() * (modifies_ ? 2 : 1)) {
        throw Error{"a chunk is not as long as its rows"};
    }
}

std::optional<std::size_t> ChunkReader::find(const WriteGroup& group, std::uint32_t id) {
    const auto found = std::ranges::lower_bound(group.chunks, id / Pool::page_ids, {}, &Chunk::page);
    if (found == group.chunks.end() || found->page != id / Pool::page_ids) {
        return std::nullopt;
    }
    return found - group.chunks.begin();
}

bool ChunkReader::has_planes() const {
    return codec_.is_fixed() && !is_patched_ && count_ > small_rows;
}

bool ChunkReader::is_relative() const {
    return is_patched_ || (modifies_ && has_planes());
}

std::uint32_t ChunkReader::version(std::uint32_t id) const {
    return listed_.empty() ? 0 : load<std::uint8_t>(listed_, ids_.count_before(id % Pool::page_ids) * listed_bytes + 2);
}

void ChunkReader::read_after(PackedRows& packed) const {
    const std::size_t bytes = count_ * codec_.width();
    if (codec_.is_fixed()) {
        // Each lane takes at least a byte, so no room is made for rows that the chunk cannot hold.
        if (values_.size() < codec_.width() / 4) {
            throw Error{"a chunk ends early"};
        }
        packed.make_room(bytes);
        if (has_planes()) {
            read_planes(values_, packed.lanes.data(), count_, codec_.width() / 4,
                        modifies_ ? PlaneUse::Add : PlaneUse::Set);
        } else {
            values_.copy(packed.bytes(), bytes, modifies_ ? bytes : 0);
        }
        return;
    }
    packed.texts.resize(count_);
    ByteReader rest{values_};
    for (std::uint32_t i = 0; modifies_ && i < count_; ++i) {
        rest.text();
    }
    for (std::string& text : packed.texts) {
        text = rest.text();
    }
}

void ChunkReader::read_row(std::uint32_t id, bool after, std::string& packed) const {
    const std::size_t index = ids_.count_before(id % Pool::page_ids);
    const std::size_t position = index + (modifies_ && after && !is_patched_ ? count_ : 0);
    if (has_planes()) {
        std::vector<std::uint32_t> lanes(codec_.width() / 4);
        packed.resize(codec_.width());
        packed.copy(reinterpret_cast<char*>(lanes.data()), packed.size());
        const PlaneUse use = !modifies_ ? PlaneUse::Set : (after ? PlaneUse::Add : PlaneUse::Subtract);
        read_plane_row(values_, lanes.data(), index, count_, lanes.size(), use);
        std::copy_n(reinterpret_cast<const char*>(lanes.data()), packed.size(), packed.data());
    } else if (codec_.is_fixed() && !is_patched_) {
        packed = values_.substr(position * codec_.width(), codec_.width());
    } else {
        ByteReader rest{values_};
        for (std::size_t i = 0; i < position; ++i) {
            rest.text();
        }
        is_patched_ ? apply_patch(packed, rest.text(), !after) : (void)(packed = rest.text());
    }
}

} // namespace oecs::detail
