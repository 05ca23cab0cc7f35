#pragma once

#include <oecs/core/pool.hpp>
#include <oecs/schema/convert.hpp>
#include <oecs/snapshot/column_codec.hpp>

namespace oecs::detail {

/// Fills an empty pool from blocks that were written for the type `saved`.
class PoolReader {
public:
    PoolReader(Pool& pool, const Type& saved, ValueReader& values, Converter& converter);

    /// Adds a row for each of `ids`. Calls `advance` with the number of rows after each block.
    void read(const IdSet& ids, PackValue blocks, const std::function<void(std::size_t rows)>& advance);

private:
    void read_in_bulk(Span<const std::uint32_t> ids, PackValue block);
    void read_in_place(Span<const std::uint32_t> ids, PackValue block);
    void read_and_convert(Span<const std::uint32_t> ids, PackValue block);

    Pool& pool_;
    const Type& saved_;
    ValueReader& values_;
    Converter& converter_;
    bool same_shape_;
    ColumnCodec codec_;
    std::vector<void*> rows_;
    std::vector<std::byte> scratch_;
};

} // namespace oecs::detail
