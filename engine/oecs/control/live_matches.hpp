#pragma once

#include <oecs/control/text_query.hpp>
#include <oecs/core/id_set.hpp>

#include <chrono>

namespace oecs::detail {

/// The entities that match query text, as rows in ascending id, kept up from the world's observations in slices of
/// time. It takes under two bytes for each id. Rows change only in `update`, so a model can announce them.
class LiveMatches {
public:
    /// The net effect of an update, each list in ascending id. A reused id is in both.
    struct Delta {
        std::vector<Entity> removed;
        std::vector<Entity> added;
        /// Whether more than `most_listed` rows came or went, in which case the lists are left empty.
        bool many = false;

        [[nodiscard]] bool empty() const { return !many && removed.empty() && added.empty(); }
    };
    static constexpr std::size_t most_listed = 4096;

    /// The list has no rows until it is updated. `world` must outlive it.
    LiveMatches(World& world, TextQuery query);
    LiveMatches(const LiveMatches&) = delete;
    LiveMatches& operator=(const LiveMatches&) = delete;
    ~LiveMatches();

    [[nodiscard]] const TextQuery& query() const;

    /// Whether `update` has nothing to do.
    [[nodiscard]] bool settled() const;
    /// Whether every entity has been looked at once, so that the rows are whole, if perhaps behind.
    [[nodiscard]] bool searched() const;
    /// Looks at the entities not seen yet and those that posted changes have touched, also at the far end of a link,
    /// for about `budget` at most.
    Delta update(std::chrono::steady_clock::duration budget = std::chrono::steady_clock::duration::max());
    /// Has every entity looked at again, which finds writes that nobody marked.
    void recheck();

    [[nodiscard]] std::size_t size() const;
    /// Returns the ids of the entities that are rows.
    [[nodiscard]] const IdSet& ids() const;
    /// Returns the entity of a row. Throws unless `row < size()`.
    [[nodiscard]] Entity at(std::size_t row) const;
    [[nodiscard]] bool contains(Entity entity) const;
    /// How many rows have a lower id: the entity's row, or the one that it would take.
    [[nodiscard]] std::size_t rows_before(Entity entity) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace oecs::detail
