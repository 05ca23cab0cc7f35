#pragma once

// Many values of one type as a block of columns, one for each field. See docs/formats.md.

#include <oecs/snapshot/pieces.hpp>
#include <oecs/snapshot/value_codec.hpp>

namespace oecs::detail {

/// The most rows in a block.
inline constexpr std::size_t block_rows = 4096;

/// Consecutive ids, whose values are neighbours in memory.
struct Run {
    std::uint32_t first_id;
    std::uint32_t count;
    char* rows;
};

/// The rows of one block.
struct Block {
    std::vector<Run> runs;
    std::size_t size = 0;
};

/// Gathers runs into blocks, and hands each to `visit` as it fills.
class BlockCutter {
public:
    /// `stride` is the distance between the rows of a run.
    BlockCutter(std::size_t stride, std::function<void(const Block&)> visit)
        : stride_(stride), visit_(std::move(visit)) {}

    void add(Run run);
    /// Hands over the last block, if it has any rows.
    void flush();

private:
    std::size_t stride_;
    std::function<void(const Block&)> visit_;
    Block block_;
};

/// Writes and reads blocks of one component type. A field made of numbers alone is packed as binary data.
class ColumnCodec {
public:
    /// `type` must outlive it.
    explicit ColumnCodec(const Type& type);

    void write(PackWriter& out, const Block& rows) const;

    /// Throws, naming the field, unless the block has the columns of `count` rows. Ask before making room for them.
    void check(PackValue block, std::size_t count) const;
    /// Overwrites the fields of the values at `rows` from a checked block, except a relationship's `source`, which is
    /// not stored. Throws, naming the field, if a value does not fit. The type must have no proxies.
    void read(const Block& rows, PackValue block, ValueReader& values) const;

    /// False for a tag, which needs no blocks.
    [[nodiscard]] bool has_columns() const { return !columns_.empty(); }
    /// Whether `read` overwrites every byte of a value, so that it need not be constructed first.
    [[nodiscard]] bool fills_rows() const;
    /// The bytes that one row takes in the packed columns.
    [[nodiscard]] std::size_t packed_bytes() const;

private:
    struct Column {
        const Field* field = nullptr; ///< null for the one column of a managed type
        const Type* type = nullptr;
        std::size_t offset = 0;
        bool is_stored = true;
        std::size_t width = 0; ///< of a row, if the column is packed
        std::vector<Piece> pieces{};
        std::vector<std::size_t> bools{}; ///< places in a packed row
    };

    /// Returns false if the column cannot be packed.
    static bool plan(Column& column);
    void write_column(PackWriter& out, const Column& column, const Block& rows) const;
    void read_packed(const Column& column, const Block& rows, std::string_view bytes) const;
    void read_values(const Column& column, const Block& rows, PackValue list, ValueReader& values) const;
    [[nodiscard]] std::string name_of(const Column& column) const;

    const Type& type_;
    std::vector<Column> columns_;
};

} // namespace oecs::detail
