#pragma once

// Many values of one type as a block of columns, one for each field. See docs/formats.md.

#include <oecs/core/id_set.hpp>
#include <oecs/snapshot/value_codec.hpp>
#include <oecs/types/span.hpp>

namespace oecs::detail {

/// The most rows in a block.
inline constexpr std::size_t block_rows = 4096;

/// Writes and reads blocks of one component type. A field made of numbers alone is packed as binary data.
class ColumnCodec {
public:
    /// `type` must outlive it.
    explicit ColumnCodec(const Type& type);

    /// `rows` are the addresses of the values.
    void write(PackWriter& out, Span<const void* const> rows) const;

    /// Throws, naming the field, unless the block has the columns of `count` rows. Ask before making room for them.
    void check(PackValue block, std::size_t count) const;
    /// Overwrites the fields of the values at `rows` from a checked block, except a relationship's `source`, which is
    /// not stored. Throws, naming the field, if a value does not fit.
    void read(Span<void* const> rows, PackValue block, ValueReader& values) const;

    /// False for a tag, which needs no blocks.
    [[nodiscard]] bool has_columns() const { return !columns_.empty(); }
    /// Whether `read` overwrites every byte of a value, so that it need not be constructed first.
    [[nodiscard]] bool fills_rows() const;
    /// The bytes that one row takes in the packed columns.
    [[nodiscard]] std::size_t packed_bytes() const;

private:
    /// Bytes that are neighbours both in memory and in the column.
    struct Piece {
        std::size_t offset;
        std::size_t size;
    };
    struct Column {
        const Field* field = nullptr; ///< null for the one column of a managed type
        const Type* type = nullptr;
        std::size_t offset = 0;
        bool is_stored = true;
        std::size_t width = 0; ///< of a row, if the column is packed
        std::vector<Piece> pieces{};
        std::vector<std::size_t> bools{}; ///< places in a packed row
    };

    static bool plan(Column& column, const Type& type, std::size_t offset);
    static void write_column(PackWriter& out, const Column& column, Span<const void* const> rows);
    static void read_packed(const Column& column, Span<void* const> rows, std::string_view bytes);
    static void read_values(const Column& column, Span<void* const> rows, PackValue list, ValueReader& values);
    [[nodiscard]] std::string name_of(const Column& column) const;

    const Type& type_;
    std::vector<Column> columns_;
};

/// Calls `visit(ids)` with the ids of each block in turn.
template <class Visit> void for_each_block(const IdSet& ids, Visit visit) {
    std::vector<std::uint32_t> block;
    ids.for_each([&](std::uint32_t id) {
        block.push_back(id);
        if (block.size() == block_rows) {
            visit(Span<const std::uint32_t>{block});
            block.clear();
        }
    });
    if (!block.empty()) {
        visit(Span<const std::uint32_t>{block});
    }
}

} // namespace oecs::detail
