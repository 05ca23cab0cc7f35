#include <oecs/snapshot/detail/pool_reader.hpp>

#include <oecs/snapshot/type_table.hpp>

#include <bit>

namespace oecs::detail {
namespace {

/// The same rows as runs of one, each at the address that `place(id)` returns.
template <class Place> Block one_by_one(const Block& rows, Place place) {
    Block placed{{}, rows.size};
    placed.runs.reserve(rows.size);
    for (const Run run : rows.runs) {
        for (std::uint32_t id = run.first_id; id < run.first_id + run.count; ++id) {
            placed.runs.push_back({id, 1, static_cast<char*>(place(id))});
        }
    }
    return placed;
}

void add_runs(BlockCutter& blocks, const IdSet& ids) {
    Run run{0, 0, nullptr};
    ids.for_each_word([&](std::uint32_t index, std::uint64_t bits) {
        while (bits != 0) {
            const std::uint32_t bit = lowest_bit(bits);
            if (run.first_id + run.count != index * 64 + bit) {
                blocks.add(std::exchange(run, {index * 64 + bit, 0, nullptr}));
            }
            run.count += static_cast<std::uint32_t>(std::countr_one(bits >> bit));
            bits &= bits + IdSet::bit(bit); // the carry clears the lowest run of ones
        }
    });
    blocks.add(run);
    blocks.flush();
}

} // namespace

PoolReader::PoolReader(Pool& pool, const Type& saved, ValueReader& values, Converter& converter)
    : pool_(pool), saved_(saved), values_(values), converter_(converter),
      same_shape_(!pool.type().detail().has_proxies && same_shape(pool.type(), saved)),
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
    BlockCutter cutter{0, [&](const Block& rows) {
                           const PackValue block = *next;
                           ++next;
                           codec_.check(block, rows.size);
                           values_.charge(saved_, rows.size);
                           if (!same_shape_) {
                               read_and_convert(rows, block);
                           } else if (codec_.fills_rows()) {
                               read_in_bulk(rows, block);
                           } else {
                               codec_.read(one_by_one(rows, [&](std::uint32_t id) { return pool_.insert_default(id); }),
                                           block, values_);
                           }
                           advance(rows.size);
                       }};
    add_runs(cutter, ids);
}

void PoolReader::read_in_bulk(const Block& rows, PackValue block) {
    const std::size_t size = pool_.type().size();
    scratch_.resize(rows.size * size);
    codec_.read({{{0, static_cast<std::uint32_t>(rows.size), scratch_.data()}}, rows.size}, block, values_);
    const char* from = scratch_.data();
    for (const Run run : rows.runs) {
        pool_.insert_run(run.first_id, run.count, from);
        from += run.count * size;
    }
}

void PoolReader::read_and_convert(const Block& rows, PackValue block) {
    std::vector<Value> old(rows.size, Value{saved_});
    const Block placed = one_by_one(rows, [next = old.data()](std::uint32_t /*id*/) mutable { return next++->data(); });
    codec_.read(placed, block, values_);
    for (const Run run : placed.runs) {
        converter_.convert({pool_.type(), pool_.insert_default(run.first_id)}, {saved_, run.rows});
    }
}

} // namespace oecs::detail
