#pragma once

#include <oecs/core/internal/pool.hpp>
#include <oecs/schema/convert.hpp>
#include <oecs/snapshot/detail/column_codec.hpp>

namespace oecs::detail {

/// Fills an empty pool from blocks that were written for the type `saved`.
class PoolReader {
public:
    PoolReader(Pool& pool, const Type& saved, ValueReader& values, Converter& converter);

    /// Adds a row for each of `ids`. Calls `advance` with the number of rows after each block.
    void read(const IdSet& ids, PackValue blocks, const std::function<void(std::size_t rows)>& advance);

private:
    void read_in_bulk(const Block& rows, PackValue block);
    void read_and_convert(const Block& rows, PackValue block);

    Pool& pool_;
    const Type& saved_;
    ValueReader& values_;
    Converter& converter_;
    bool same_shape_;
    ColumnCodec codec_;
    std::vector<char> scratch_;
};

} // namespace oecs::detail
