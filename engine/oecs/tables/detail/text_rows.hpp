#pragma once

#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// Gathers rows of text, in about as many bytes as their file took.
class TextRows {
public:
    void add(const Table::Row& row);
    void for_each(const std::function<void(const Table::Row&)>& visit) const;
    /// Blocks of the rows so far, which show only these columns, in rising order.
    [[nodiscard]] std::vector<std::shared_ptr<const RowBlock>> blocks(const std::vector<std::size_t>& columns) const;

    struct Chunk;

private:
    std::vector<std::shared_ptr<Chunk>> chunks_;
};

} // namespace oecs::detail
