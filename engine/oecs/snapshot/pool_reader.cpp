#include <oecs/snapshot/pool_reader.hpp>

#include <oecs/snapshot/type_table.hpp>

namespace oecs::detail {

PoolReader::PoolReader(Pool& pool, const Type& saved, ValueReader& values, Converter& converter)
    : pool_(pool), saved_(saved), values_(values), converter_(converter), same_shape_(same_shape(pool.type(), saved)),
      codec_(same_shape_ ? pool.type() : saved) {}

void PoolReader::read(const IdSet& ids, PackValue blocks, const std::function<void(std::size_t)>& advance) {
    const std::size_t count = ids.count();
    const std::size_t expected = codec_.has_columns() ? (count + block_rows - 1) / block_rows : 0;
    if (blocks.items().size() != expected) {
        throw Error{saved_.name() + ": expected " + std::to_string(expected) + " blocks, found " +
                    std::to_string(blocks.items().size())};
    }
    if (!codec_.has_columns()) {
        ids.for_each([&](std::uint32_t id) { pool_.insert_default(id); });
        advance(count);
        return;
    }
    auto next = blocks.items().begin();
    for_each_block(ids, [&](Span<const std::uint32_t> block_ids) {
        const PackValue block = *next;
        ++next;
        codec_.check(block, block_ids.size());
        values_.charge(saved_, block_ids.size());
        rows_.resize(block_ids.size());
        if (!same_shape_) {
            read_and_convert(block_ids, block);
        } else if (codec_.fills_rows()) {
            read_in_bulk(block_ids, block);
        } else {
            read_in_place(block_ids, block);
        }
        advance(block_ids.size());
    });
}

void PoolReader::read_in_bulk(Span<const std::uint32_t> ids, PackValue block) {
    const std::size_t size = pool_.type().size();
    scratch_.resize(ids.size() * size);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        rows_[i] = &scratch_[i * size];
    }
    codec_.read(rows_, block, values_);
    for (std::size_t first = 0, end = 0; first < ids.size(); first = end) {
        while (end < ids.size() && ids[end] - ids[first] == end - first) {
            ++end;
        }
        pool_.insert_run(ids[first], static_cast<std::uint32_t>(end - first), rows_[first]);
    }
}

void PoolReader::read_in_place(Span<const std::uint32_t> ids, PackValue block) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        rows_[i] = pool_.insert_default(ids[i]);
    }
    codec_.read(rows_, block, values_);
}

void PoolReader::read_and_convert(Span<const std::uint32_t> ids, PackValue block) {
    std::vector<Value> old(ids.size(), Value{saved_});
    for (std::size_t i = 0; i < ids.size(); ++i) {
        rows_[i] = old[i].data();
    }
    codec_.read(rows_, block, values_);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        converter_.convert({pool_.type(), pool_.insert_default(ids[i])}, old[i]);
    }
}

} // namespace oecs::detail
