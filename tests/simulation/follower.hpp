#pragma once

#include "real.hpp"

namespace simulation {

/// A subscriber that keeps its own picture from what it hears, as a view would. It checks the batches whose order is
/// not promised: those of loads, rewinds, imports and undo.
class Follower {
public:
    /// A tool also follows the world into the past.
    Follower(const Real& real, const Interest& interest, bool tool, const Rows& rows)
        : real_(real), interest_(interest), tool_(tool), kept_(interest.query ? Rows{} : seen_in(rows)) {
        const oecs::Observable<oecs::Change> source = real.observe(interest);
        subscription_ = (tool ? source.as_tool() : source.read_only()).subscribe([this](const oecs::Change& change) {
            fits_ = take(change) && fits_;
        });
    }
    Follower(const Follower&) = delete;
    Follower& operator=(const Follower&) = delete;

    [[nodiscard]] bool is_tool() const { return tool_; }
    /// Whether every change fitted what it had heard before, and together they lead to these rows.
    [[nodiscard]] bool agrees_with(const Rows& rows) const { return fits_ && kept_ == seen_in(rows); }

private:
    [[nodiscard]] Row narrowed(Row row) const {
        const Parts wanted = interest_.component ? bit(*interest_.component)
                             : interest_.query   ? interest_.query->with
                                                 : ~0U;
        for (const Part part : parts) {
            (wanted & bit(part)) == 0 ? row.erase(part) : void();
        }
        row.stops = row.queue = {};
        // Writes to it need not be marked.
        row.has(Part::Bulky) ? row.set(Part::Bulky, 0) : void();
        return row;
    }

    [[nodiscard]] Rows seen_in(const Rows& rows) const {
        Rows seen;
        for (const auto& [entity, row] : rows) {
            if (interest_.component ? row.has(*interest_.component)
                : interest_.entity  ? entity == interest_.entity
                                    : !interest_.query || interest_.query->match(entity, row)) {
                seen.emplace_hint(seen.end(), entity, narrowed(row));
            }
        }
        return seen;
    }

    bool take(const oecs::Change& change) {
        const Entity entity = change.entity;
        if (change.kind == ChangeKind::EntityAdded) {
            return kept_.emplace(entity, interest_.query ? narrowed(real_.row_of(entity)) : Row{}).second;
        }
        if (change.kind == ChangeKind::EntityRemoved) {
            const auto gone = kept_.extract(entity);
            return gone && (interest_.query || gone.mapped().present == 0);
        }
        const Part part = *real_.part_of(change.type);
        const bool is_known = interest_.component || kept_.contains(entity);
        Row& row = kept_[entity];
        const bool fits = interest_.query || row.has(part) != (change.kind == ChangeKind::ComponentAdded);
        change.kind == ChangeKind::ComponentRemoved ? row.erase(part) : row.set(part, real_.row_of(entity).at(part));
        row = narrowed(row);
        interest_.component&& row.present == 0 ? void(kept_.erase(entity)) : void();
        return is_known && fits;
    }

    const Real& real_;
    Interest interest_;
    bool tool_;
    Rows kept_;
    bool fits_ = true;
    oecs::Subscription subscription_;
};

} // namespace simulation
