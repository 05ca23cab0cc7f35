#pragma once

#include <oecs/core/changes/change_store.hpp>
#include <oecs/core/state/matcher.hpp>

namespace oecs::detail {

/// Turns the world's batches into their net effect on one query.
class QueryWatch {
public:
    explicit QueryWatch(Query query);

    /// Every type that bears on the query.
    [[nodiscard]] const std::vector<TypeId>& types() const { return types_; }
    /// Whether its first batch, which brings the entities that already match, is still to come.
    [[nodiscard]] bool is_new() const { return new_; }

    /// Appends to `net` what `runs` amount to. `tables` are as they stand after the last of them.
    void digest(const WorldTables& tables, Span<const ChangeRun> runs, bool restored, ChangeStore& store,
                ChangeBatch& net);

private:
    [[nodiscard]] std::size_t position(TypeId type) const;
    void report_structure(const WorldTables& tables, const ChangeRun& run, std::size_t type, ChangeBatch& net);
    void report_component(const WorldTables& tables, const ChangeRun& run, std::uint64_t staying, std::size_t type,
                          ChangeBatch& net);

    Query query_;
    std::vector<TypeId> types_; ///< those of `with` and `any` first
    std::size_t reported_types_ = 0;
    bool new_ = true;
    IdSet members_;

    // For one batch.
    Matcher matcher_;
    IdSet destroyed_; ///< the members that the batch destroyed
    IdSet entered_;
    std::vector<IdSet> reported_; ///< for each reported type
};

} // namespace oecs::detail
