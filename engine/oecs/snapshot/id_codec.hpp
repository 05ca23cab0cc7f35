#pragma once

// Sets of ids and the versions of ids, in forms whose size follows the live entities. See docs/formats.md.

#include <oecs/core/internal/entity_table.hpp>
#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>

namespace oecs::detail {

void write_ids(PackWriter& out, const IdSet& ids);
/// Reads what `write_ids` wrote. Throws for an id past the limit.
[[nodiscard]] IdSet read_ids(PackValue from);

void write_entities(PackWriter& out, const EntityTable& entities);
/// Reads what `write_entities` wrote. Throws if no world could have these entities.
[[nodiscard]] EntityTable read_entities(PackValue from);

/// A pool's index grows with its highest id, which a file states in a few bytes. This keeps the sum of the indices
/// within a snapshot's size limit.
class IndexBudget {
public:
    explicit IndexBudget(std::uint64_t max_bytes);
    /// Counts the index that a pool with these ids needs. Throws once the limit is passed.
    void charge(const IdSet& ids);

private:
    std::uint64_t limit_;
    std::uint64_t spent_ = 0;
};

} // namespace oecs::detail
