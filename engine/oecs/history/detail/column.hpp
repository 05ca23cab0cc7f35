#pragma once

#include <oecs/history/detail/chunk.hpp>

namespace oecs::detail {

/// The forms of one recorded type's rows at one moment.
class Column {
public:
    /// `form` outlasts it.
    explicit Column(const RowForm& form);

    [[nodiscard]] const RowForm& form() const { return form_; }
    [[nodiscard]] const Pool& rows() const { return rows_; }
    [[nodiscard]] const IdSet& ids() const { return rows_.ids(); }
    /// The form of a row that it has.
    [[nodiscard]] std::string_view at(std::uint32_t id) const;

    /// The forms of rows that it has, where they lie if they are a whole page, and otherwise copied to `buffer`.
    [[nodiscard]] FormsView view(const PageIds& ids, Forms& buffer) const;
    void read(const PageIds& ids, Forms& into) const;

    void insert(const PageIds& ids, FormsView forms);
    void overwrite(const PageIds& ids, FormsView forms);
    void erase(const PageIds& ids);
    /// Throws if the group does not follow from this column.
    void apply(const WriteGroup& group, Forms& buffer);
    void copy_from(const Column& other) { rows_.copy_from(other.rows_); }
    void tidy() { rows_.tidy(); }

    /// Fills an empty pool of a type with the same shape.
    void fill(Pool& pool) const;

private:
    const RowForm& form_;
    Pool rows_;
};

} // namespace oecs::detail
