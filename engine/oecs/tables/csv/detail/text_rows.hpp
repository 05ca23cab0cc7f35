#pragma once

#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// A store for rows of text, which takes about as many bytes as their file did.
class TextRows {
public:
    void add(const Table::Row& row);
    void for_each(const std::function<void(const Table::Row&)>& visit) const;
    /// Makes blocks of the rows so far that show only these columns, whose indices must rise.
    [[nodiscard]] std::vector<std::shared_ptr<const RowBlock>> blocks(const std::vector<std::size_t>& columns) const;

    struct Chunk;

private:
    std::vector<std::shared_ptr<Chunk>> chunks_;
};

} // namespace oecs::detail
