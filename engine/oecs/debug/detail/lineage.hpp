#pragma once

#include <oecs/core/log.hpp>
#include <oecs/history/step.hpp>

#include <algorithm>
#include <map>

namespace oecs::detail {

/// Which generation of a timeline recorded each stretch of one history. A step's number and generation together name
/// it among all branches.
class Lineage {
public:
    /// From `moment` on, the steps are those of `generation`.
    void fork(Moment moment, std::uint64_t generation) {
        generations_.erase(generations_.lower_bound(moment), generations_.end());
        generations_[moment] = generation;
    }

    /// Leaves in `log` the entries of this history, in the order of their steps, and in `aside` those of others.
    /// Entries that `drop` holds for are in neither.
    template <class Entry, class Drop> void sort_out(Log<Entry>& log, std::vector<Entry>& aside, Drop drop) const {
        const auto belongs = [&](const Entry& entry) {
            const std::optional<Moment> step{entry.step};
            return !drop(entry) && (!step || std::prev(generations_.upper_bound(*step))->second == entry.generation);
        };
        if (std::ranges::all_of(log, belongs) && std::ranges::none_of(aside, belongs)) {
            return;
        }
        aside.insert(aside.end(), log.begin(), log.end());
        std::erase_if(aside, drop);
        const auto kept = std::stable_partition(aside.begin(), aside.end(), std::not_fn(belongs));
        std::stable_sort(kept, aside.end(), [](const Entry& a, const Entry& b) { return a.step < b.step; });
        log.clear();
        std::for_each(kept, aside.end(), [&](Entry& entry) { log.add(std::move(entry)); });
        aside.erase(kept, aside.end());
        aside.erase(aside.begin(),
                    aside.end() - static_cast<std::ptrdiff_t>(std::min(aside.size(), log.default_limit)));
    }

private:
    std::map<Moment, std::uint64_t> generations_{{0, 0}};
};

} // namespace oecs::detail
