#include <oecs/history/rows/column.hpp>

#include <oecs/history/rows/bytes.hpp>
#include <oecs/history/rows/patch.hpp>
#include <oecs/schema/type_builder.hpp>

namespace oecs::detail {

namespace {

TypeRef holder_of(const RowCodec& codec) {
    return codec.is_fixed() ? array_of(type_of<std::uint32_t>(), codec.width() / 4) : type_of<std::string>().share();
}

std::string& text_at(const Pool& rows, std::uint32_t id) {
    return *static_cast<std::string*>(rows.row(id));
}

} // namespace

Column::Column(const RowCodec& codec) : codec_(codec), rows_(*holder_of(codec), {}, nullptr) {}

std::string_view Column::at(std::uint32_t id) const {
    return codec_.is_fixed() ? std::string_view{static_cast<const char*>(rows_.row(id)), codec_.width()}
                             : text_at(rows_, id);
}

PackedRowsView Column::view(const PageIds& ids, PackedRows& buffer) const {
    if (const void* straight = rows_.straight_row(ids.first_id());
        straight != nullptr && codec_.is_fixed() && ids.is_full()) {
        return PackedRowsView{straight};
    }
    read(ids, buffer);
    return buffer;
}

void Column::read(const PageIds& ids, PackedRows& into) const {
    if (!codec_.is_fixed()) {
        into.texts.clear();
        ids.for_each([&](std::uint32_t id) { into.texts.push_back(text_at(rows_, id)); });
        return;
    }
    into.make_room(ids.count() * codec_.width());
    char* next = into.bytes();
    ids.for_each_run(rows_, [&](std::uint32_t id, std::uint32_t count) {
        copy_bytes(next, rows_.row(id), count * codec_.width());
        next += count * codec_.width();
    });
}

void Column::insert(const PageIds& ids, PackedRowsView packed) {
    if (!codec_.is_fixed()) {
        ids.for_each([&](std::uint32_t id) { rows_.insert_copy(id, packed.texts++); });
        return;
    }
    ids.for_each_run([&](std::uint32_t id, std::uint32_t count) {
        rows_.insert_run(id, count, packed.lanes);
        packed.lanes += count * codec_.width() / 4;
    });
}

void Column::overwrite(const PageIds& ids, PackedRowsView packed) {
    if (!codec_.is_fixed()) {
        ids.for_each([&](std::uint32_t id) { text_at(rows_, id) = *packed.texts++; });
        return;
    }
    ids.for_each_run(rows_, [&](std::uint32_t id, std::uint32_t count) {
        copy_bytes(rows_.row(id), packed.lanes, count * codec_.width());
        packed.lanes += count * codec_.width() / 4;
    });
}

void Column::patch(std::uint32_t id, std::string_view patch) {
    codec_.is_fixed() ? apply_patch(static_cast<char*>(rows_.row(id)), codec_.width(), patch)
                      : apply_patch(text_at(rows_, id), patch);
}

void Column::put(std::uint32_t id, std::string_view packed) {
    if (codec_.is_fixed() && packed.size() != codec_.width()) {
        throw Error{"a value of " + codec_.type().name() + " has the wrong size"};
    }
    void* row = rows_.contains(id) ? rows_.row(id) : rows_.insert_default(id);
    codec_.is_fixed() ? (void)packed.copy(static_cast<char*>(row), packed.size()) : (void)(text_at(rows_, id) = packed);
}

void Column::erase(const PageIds& ids) {
    ids.for_each([&](std::uint32_t id) { rows_.erase(id); });
}

void Column::apply(const WriteGroup& group, PackedRows& buffer) {
    for (std::size_t index = 0; index < group.chunks.size(); ++index) {
        const ChunkReader chunk{group, codec_, index};
        const PageIds& ids = chunk.ids();
        if (!(is_addition(group.kind) ? ids & rows_.ids() : ids - rows_.ids()).empty()) {
            throw Error{"a write to " + codec_.type().name() + " does not follow from the steps before it"};
        }
        if (is_removal(group.kind)) {
            erase(ids);
            continue;
        }
        if (group.is_patched) {
            ByteReader patches{chunk.values()};
            ids.for_each([&](std::uint32_t id) { patch(id, patches.text()); });
            continue;
        }
        if (chunk.is_relative()) {
            read(ids, buffer);
        }
        chunk.read_after(buffer);
        is_addition(group.kind) ? insert(ids, buffer) : overwrite(ids, buffer);
    }
    tidy();
}

void Column::fill(Pool& pool) const {
    const RowCodec target{pool.type()};
    if (target.takes_any_bytes() || (pool.type().size() == 0 && pool.type().is_trivial())) {
        rows_.for_each_run(
            [&](std::uint32_t id, std::uint32_t count, const void* packed) { pool.insert_run(id, count, packed); });
    } else {
        ids().for_each([&](std::uint32_t id) { target.unpack(at(id), pool.insert_default(id)); });
    }
}

} // namespace oecs::detail
