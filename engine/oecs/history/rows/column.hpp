#pragma once

#include <oecs/history/rows/chunk.hpp>

namespace oecs::detail {

/// The packed rows of one recorded type at one moment.
class Column {
public:
    /// Makes an empty column. `codec` must outlast it.
    explicit Column(const RowCodec& codec);

    [[nodiscard]] const RowCodec& codec() const { return codec_; }
    [[nodiscard]] const Pool& rows() const { return rows_; }
    [[nodiscard]] const IdSet& ids() const { return rows_.ids(); }
    /// The packed row of an id that the column has.
    [[nodiscard]] std::string_view at(std::uint32_t id) const;

    /// A view of packed rows that the column has. A whole page is viewed where it lies, and other rows are copied to
    /// `buffer`.
    [[nodiscard]] PackedRowsView view(const PageIds& ids, PackedRows& buffer) const;
    void read(const PageIds& ids, PackedRows& into) const;

    void insert(const PageIds& ids, PackedRowsView packed);
    void overwrite(const PageIds& ids, PackedRowsView packed);
    void patch(std::uint32_t id, std::string_view patch);
    /// Adds or replaces one row.
    void put(std::uint32_t id, std::string_view packed);
    void erase(const PageIds& ids);
    void erase(std::uint32_t id) { rows_.erase(id); }
    /// Makes a group's writes. Throws if the group does not follow from what the column holds.
    void apply(const WriteGroup& group, PackedRows& buffer);
    void copy_from(const Column& other) { rows_.copy_from(other.rows_); }
    void tidy() { rows_.tidy(); }

    /// Fills an empty pool of a type with the same shape.
    void fill(Pool& pool) const;

private:
    const RowCodec& codec_;
    Pool rows_;
};

} // namespace oecs::detail
