#include <oecs/snapshot/detail/column_codec.hpp>

#include <oecs/io/avx2.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/schema/lifecycle.hpp>

#include <algorithm>
#include <bit>

namespace oecs::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "packed columns are copied as they lie in memory");

/// Keeps a packed column well under the limit for one binary value.
constexpr std::size_t widest_packed_row = 4096;

/// Calls `action` with `size`, as a constant if it is a usual one, so that a memcpy of it becomes one move.
template <class Action> void with_size(std::size_t size, Action action) {
    const auto attempt = [&]<std::size_t... usual>(std::index_sequence<usual...>) {
        return ((size == usual && (action(std::integral_constant<std::size_t, usual>{}), true)) || ...);
    };
    if (!attempt(std::index_sequence<4, 8, 1, 2, 12, 16>{})) {
        action(size);
    }
}

template <class Visit> void for_each_row(const Block& rows, std::size_t stride, Visit visit) {
    for (const Run run : rows.runs) {
        char* row = run.rows;
#if defined(__GNUC__)
#pragma GCC unroll 4
#endif
        for (std::uint32_t i = 0; i < run.count; ++i) {
            visit(row + i * stride);
        }
    }
}

void check_size(std::size_t found, std::size_t expected, const char* what) {
    if (found != expected) {
        throw Error{"expected " + std::to_string(expected) + ' ' + what + ", found " + std::to_string(found)};
    }
}

} // namespace

void BlockCutter::add(Run run) {
    while (run.count > 0) {
        const auto taken = static_cast<std::uint32_t>(std::min<std::size_t>(run.count, block_rows - block_.size));
        block_.runs.push_back({run.first_id, taken, run.rows});
        block_.size += taken;
        run = {run.first_id + taken, run.count - taken, run.rows + taken * stride_};
        if (block_.size == block_rows) {
            flush();
        }
    }
}

void BlockCutter::flush() {
    if (block_.size > 0) {
        visit_(block_);
        block_.runs.clear();
        block_.size = 0;
    }
}

ColumnCodec::ColumnCodec(const Type& type) : type_(type) {
    if (type.kind() == Kind::Managed) {
        columns_.push_back({.type = &type});
    }
    for (const Field& field : type.fields()) {
        const bool is_stored = type.role() != Role::Relationship || type.many() || !columns_.empty();
        const Column unpacked{&field, field.type, field.offset, is_stored};
        Column packed = unpacked;
        columns_.push_back(is_stored && plan(packed) ? packed : unpacked);
    }
}

bool ColumnCodec::plan(Column& column) {
    return all_leaves(*column.type, column.offset, [&](const Type& leaf, std::size_t offset) {
        if (leaf.kind() == Kind::Bool) {
            column.bools.push_back(column.width);
        }
        append_piece(column.pieces, {offset, leaf.size()});
        column.width += leaf.size();
        return (leaf.kind() <= Kind::Enum || leaf.kind() == Kind::Chars) && column.width <= widest_packed_row;
    });
}

bool ColumnCodec::fills_rows() const {
    return type_.is_trivial() && packed_bytes() == type_.size();
}

std::size_t ColumnCodec::packed_bytes() const {
    std::size_t bytes = 0;
    for (const Column& column : columns_) {
        bytes += column.width;
    }
    return bytes;
}

std::string ColumnCodec::name_of(const Column& column) const {
    return column.field != nullptr ? type_.name() + '.' + column.field->name : type_.name();
}

void ColumnCodec::write(PackWriter& out, const Block& rows) const {
    out.array(columns_.size());
    for (const Column& column : columns_) {
        with_context([&] { return name_of(column); }, [&] { write_column(out, column, rows); });
    }
}

void ColumnCodec::write_column(PackWriter& out, const Column& column, const Block& rows) const {
    if (!column.is_stored) {
        out.nil();
        return;
    }
    const Proxy proxy = column.field != nullptr ? column.field->proxy : Proxy{};
    const auto in_row = [&](const char* row) { return ValueView{}.part(*column.type, proxy, row + column.offset); };
    if (column.width == 0) {
        out.array(rows.size);
        for_each_row(rows, type_.size(), [&](const char* row) { write_value(out, in_row(row)); });
        return;
    }
    char* start = out.blank_binary(rows.size * column.width);
    if (proxy || column.type->detail().has_proxies) {
        for_each_row(rows, type_.size(), [&](const char* row) { start = pack_leaves(in_row(row), start); });
        return;
    }
    if constexpr (avx2::is_built) {
        if (has_wide_vectors && column.width == 4 && column.pieces.size() == 1 && rows.size >= 16 * rows.runs.size()) {
            for (const Run run : rows.runs) {
                avx2::gather_words(start, run.rows + column.pieces[0].offset, type_.size(), run.count);
                start += std::size_t{run.count} * 4;
            }
            return;
        }
    }
    for (const Piece piece : column.pieces) {
        with_size(piece.size, [&](auto size) {
            for_each_row(rows, type_.size(), [size, piece, to = start, width = column.width](const char* row) mutable {
                std::memcpy(to, row + piece.offset, size);
                to += width;
            });
        });
        start += piece.size;
    }
}

void ColumnCodec::check(PackValue block, std::size_t count) const {
    with_context([&] { return type_.name(); }, [&] { check_size(block.items().size(), columns_.size(), "columns"); });
    const Column* next = columns_.data();
    for (const PackValue data : block.items()) {
        const Column& column = *next++;
        with_context([&] { return name_of(column); },
                     [&] {
                         if (column.width > 0) {
                             check_size(data.as_bytes().size(), count * column.width, "bytes");
                         } else if (column.is_stored) {
                             check_size(data.items().size(), count, "values");
                         }
                     });
    }
}

void ColumnCodec::read(const Block& rows, PackValue block, ValueReader& values) const {
    const Column* next = columns_.data();
    for (const PackValue data : block.items()) {
        const Column& column = *next++;
        const auto read_column = [&] {
            column.width > 0 ? read_packed(column, rows, data.as_bytes()) : read_values(column, rows, data, values);
        };
        if (column.is_stored) {
            with_context([&] { return name_of(column); }, read_column);
        }
    }
}

void ColumnCodec::read_packed(const Column& column, const Block& rows, std::string_view bytes) const {
    for (const std::size_t place : column.bools) {
        for (std::size_t at = place; at < bytes.size(); at += column.width) {
            if (bytes[at] != 0 && bytes[at] != 1) {
                throw Error{"a bool is neither 0 nor 1"};
            }
        }
    }
    const char* start = bytes.data();
    for (const Piece piece : column.pieces) {
        with_size(piece.size, [&](auto size) {
            for_each_row(rows, type_.size(), [size, piece, from = start, width = column.width](char* row) mutable {
                std::memcpy(row + piece.offset, from, size);
                from += width;
            });
        });
        start += piece.size;
    }
}

void ColumnCodec::read_values(const Column& column, const Block& rows, PackValue list, ValueReader& values) const {
    auto next = list.items().begin();
    for_each_row(rows, type_.size(), [&](char* row) {
        values.read({*column.type, row + column.offset}, *next);
        ++next;
    });
}

} // namespace oecs::detail
