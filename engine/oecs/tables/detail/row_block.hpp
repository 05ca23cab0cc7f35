#pragma once

#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// Some of a table's rows. An import lets go of each block as soon as it has converted it.
class RowBlock {
public:
    virtual ~RowBlock() = default;

    [[nodiscard]] virtual std::size_t size() const = 0;
    /// Calls `visit` for each row in order, and returns false as soon as that does.
    virtual bool for_each(const std::function<bool(const Table::Row&)>& visit) const = 0;
};

} // namespace oecs::detail
