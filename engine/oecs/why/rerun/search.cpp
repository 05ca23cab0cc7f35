// Which of the things that a step read decided one write? A few near the write are each tried at several other values.
// The rest are changed in groups, and a group that makes a difference is halved.

#include <oecs/why/rerun/detail/search.hpp>

#include <oecs/why/rerun/detail/deciders.hpp>

#include <set>

namespace oecs::detail {

namespace {

constexpr std::size_t most_tried_singly = 64;
/// More values than this in one column, such as the positions of a search, are a crowd.
constexpr std::size_t most_outside_a_crowd = 4;
constexpr std::size_t most_deciders_in_a_crowd = 100;
/// Any member of a crowd can be made the nearest or the least. So a far value tells something only if it makes a
/// difference for no more members than this.
constexpr std::size_t most_singled_out = 3;
constexpr std::size_t most_failures_in_a_crowd = 3;

Influence influence_of(TrialOutcome outcome) {
    return outcome == TrialOutcome::OtherValue ? Influence::Value : Influence::Whether;
}

bool makes_a_difference(std::optional<TrialOutcome> outcome) {
    return outcome == TrialOutcome::OtherValue || outcome == TrialOutcome::NotMade;
}

class InputSearch {
public:
    InputSearch(const Candidates& candidates, const Trial& trial)
        : candidates_(candidates), all_(candidates.all()), trial_(trial), is_settled_(all_.size()) {}

    std::vector<Decider> run() {
        const CandidateSet near = choose_near();
        std::ranges::for_each(near, [&](std::size_t leaf) { try_singly(leaf); });
        for (const Variation variation : {Variation::Up, Variation::Down}) {
            try_in_groups(open([](const Candidate& one) { return one.what == Candidate::What::Leaf; }), variation);
        }
        // In a count, taking a component from one entity and giving it to another would cancel out.
        try_presences(true);
        try_presences(false);
        for (const Variation variation : {Variation::High, Variation::Low}) {
            try_in_groups(open([](const Candidate& one) { return one.leaf.value && is_number(one.leaf.value.kind()); }),
                          variation);
        }
        try_in_groups(open(is_cache), Variation::Up);
        try_together(near);
        try_lives();
        return found_;
    }

    /// Whether some inputs could not be tried.
    bool is_unfinished = false;

private:
    /// What trying one variation in groups has found in each column.
    struct Column {
        std::size_t size = 0;
        std::vector<Decider> hits;
        std::size_t failures = 0;
    };

    std::optional<TrialOutcome> attempt(CandidateSet set, Variation variation) {
        std::ranges::sort(set);
        const std::optional<TrialOutcome> outcome = trial_(set, variation);
        is_unfinished = is_unfinished || !outcome;
        return outcome;
    }

    template <class Test> [[nodiscard]] CandidateSet open(Test test) const {
        CandidateSet set = candidates_.where(test);
        std::erase_if(set, [&](std::size_t index) { return is_settled_[index]; });
        return set;
    }

    void accept(const Decider& decider) {
        found_.push_back(decider);
        is_settled_[decider.candidate] = true;
        deciding_reads_.insert(all_[decider.candidate].read);
    }

    /// Returns those of some leaves that are in no crowd. An entity's own values are in none but within themselves.
    [[nodiscard]] CandidateSet without_crowds(CandidateSet leaves) const {
        const auto crowd_of = [&](std::size_t leaf) {
            return std::pair{all_[leaf].leaf.column,
                             candidates_.is_own(candidates_.read_of(leaf)) ? all_[leaf].read + 1 : 0};
        };
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> sizes;
        std::ranges::for_each(leaves, [&](std::size_t leaf) { ++sizes[crowd_of(leaf)]; });
        std::erase_if(leaves, [&](std::size_t leaf) { return sizes[crowd_of(leaf)] > most_outside_a_crowd; });
        std::ranges::stable_partition(leaves, [&](std::size_t leaf) { return crowd_of(leaf).second != 0; });
        leaves.resize(std::min(leaves.size(), most_tried_singly));
        return leaves;
    }

    [[nodiscard]] CandidateSet choose_near() const {
        return without_crowds(open([&](const Candidate& one) {
            const ReadValue& read = candidates_.reads()[one.read];
            return one.what == Candidate::What::Leaf && (read.is_near || candidates_.is_own(read));
        }));
    }

    void try_singly(std::size_t leaf) {
        is_settled_[leaf] = true;
        std::optional<Decider> best;
        bool always_fails = true;
        for (std::size_t i = 0; i < count_variations(all_[leaf].leaf.value); ++i) {
            const auto variation = static_cast<Variation>(i);
            const std::optional<TrialOutcome> outcome = attempt({leaf}, variation);
            always_fails = always_fails && outcome == TrialOutcome::Failed;
            if (makes_a_difference(outcome) && (!best || outcome == TrialOutcome::OtherValue)) {
                best = {leaf, influence_of(*outcome), variation};
            }
            if (best && (best->influence == Influence::Value || variation >= Variation::Low)) {
                break;
            }
        }
        if (best) {
            accept(*best);
        } else if (always_fails && all_[leaf].leaf.value.kind() == Kind::Entity &&
                   candidates_.is_own(candidates_.read_of(leaf))) {
            // The code cannot do without the very entity that the field names.
            accept({leaf, Influence::Whether});
        }
    }

    /// Looks for the members of `set` that make a difference by themselves. Returns whether the set as a whole may.
    bool halve(CandidateSet set, Variation variation, std::size_t most_hits, bool is_known_to_differ) {
        std::erase_if(set, [&](std::size_t index) {
            const Column& column = columns_[all_[index].leaf.column];
            return column.hits.size() > most_hits || column.failures >= most_failures_in_a_crowd;
        });
        if (set.empty()) {
            return true;
        }
        if (set.size() == 1 || !is_known_to_differ) {
            const std::optional<TrialOutcome> outcome = attempt(set, variation);
            if (!outcome || outcome == TrialOutcome::Same) {
                return !outcome;
            }
            if (Column& column = columns_[all_[set[0]].leaf.column]; set.size() == 1) {
                outcome == TrialOutcome::Failed ? void(++column.failures)
                                                : column.hits.push_back({set[0], influence_of(*outcome), variation});
                return true;
            }
        }
        // Columns are told apart first, since most of them make no difference at all.
        std::vector<CandidateSet::iterator> cuts;
        for (auto cut = set.begin() + 1; cut != set.end(); ++cut) {
            if (all_[*cut].leaf.column != all_[*(cut - 1)].leaf.column) {
                cuts.push_back(cut);
            }
        }
        const auto middle = cuts.empty() ? set.begin() + std::ssize(set) / 2 : cuts[cuts.size() / 2];
        const bool first_may = halve({set.begin(), middle}, variation, most_hits, false);
        halve({middle, set.end()}, variation, most_hits, !first_may);
        return true;
    }

    void try_in_groups(CandidateSet set, Variation variation) {
        columns_.clear();
        std::ranges::for_each(set, [&](std::size_t index) { ++columns_[all_[index].leaf.column].size; });
        // Small columns go first, so that a large one cannot use up the budget before them. Their order must not depend
        // on their numbers, which come from addresses.
        std::unordered_map<std::size_t, std::size_t> firsts;
        std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> order;
        for (const std::size_t index : set) {
            const std::size_t column = all_[index].leaf.column;
            order.emplace_back(columns_[column].size, firsts.try_emplace(column, index).first->second, index);
        }
        std::ranges::sort(order);
        std::ranges::transform(order, set.begin(), [](const auto& entry) { return std::get<2>(entry); });

        const bool is_far = variation > Variation::Down;
        const std::size_t most_hits = is_far ? most_singled_out : most_deciders_in_a_crowd;
        halve(std::move(set), variation, most_hits, false);
        for (const auto& [number, column] : columns_) {
            is_unfinished = is_unfinished || (!is_far && column.hits.size() > most_hits);
            if (!is_far || column.hits.size() <= most_hits) {
                std::ranges::for_each(column.hits, [&](const Decider& hit) { accept(hit); });
            }
        }
    }

    // The winner of a search may not feel a nudge, but is missed when it is taken away. Its values are then worth
    // trying.
    void try_presences(bool are_there) {
        const std::size_t before = found_.size();
        try_in_groups(open([&](const Candidate& one) {
                          const ReadValue& read = candidates_.reads()[one.read];
                          return one.what == Candidate::What::Presence && !deciding_reads_.contains(one.read) &&
                                 read.kind != CauseKind::Life && static_cast<bool>(read.value) == are_there;
                      }),
                      Variation::Up);
        std::set<std::size_t> missed;
        for (std::size_t i = before; i < found_.size(); ++i) {
            if (const Candidate& one = all_[found_[i].candidate];
                columns_[one.leaf.column].hits.size() <= most_singled_out) {
                missed.insert(one.read);
            }
        }
        const auto is_of_missed = [&](const Candidate& one) { return one.leaf.value && missed.contains(one.read); };
        std::ranges::for_each(without_crowds(open(is_of_missed)), [&](std::size_t leaf) { try_singly(leaf); });
    }

    // Neither side of `a || b` makes a difference alone while both are true.
    void try_together(CandidateSet leaves) {
        std::ranges::for_each(found_, [&](const Decider& found) { std::erase(leaves, found.candidate); });
        for (const Variation variation : {Variation::Up, Variation::High, Variation::Low}) {
            CandidateSet needed = leaves;
            if (needed.size() < 2 || !makes_a_difference(attempt(needed, variation))) {
                continue;
            }
            for (const std::size_t leaf : leaves) {
                CandidateSet fewer = needed;
                std::erase(fewer, leaf);
                needed = makes_a_difference(attempt(fewer, variation)) ? fewer : needed;
            }
            for (const std::size_t leaf : needed) {
                accept({leaf, Influence::Together, variation});
                std::erase(leaves, leaf);
            }
        }
    }

    // That an entity is alive goes without saying if one of its values decides.
    void try_lives() {
        std::set<Entity> known;
        std::ranges::for_each(deciding_reads_,
                              [&](std::size_t read) { known.insert(candidates_.reads()[read].entity); });
        try_in_groups(open([&](const Candidate& one) {
                          const ReadValue& read = candidates_.reads()[one.read];
                          return read.kind == CauseKind::Life && !known.contains(read.entity);
                      }),
                      Variation::Up);
    }

    const Candidates& candidates_;
    const std::vector<Candidate>& all_;
    const Trial& trial_;
    std::vector<bool> is_settled_;
    std::unordered_map<std::size_t, Column> columns_;
    std::vector<Decider> found_;
    std::set<std::size_t> deciding_reads_;
};

} // namespace

void find_deciding_inputs(const Candidates& candidates, const Trial& trial, RerunAnswer& answer) {
    InputSearch search{candidates, trial};
    report_deciders(candidates, search.run(), answer);
    answer.is_complete = !search.is_unfinished && !candidates.is_cut_short();
}

void find_input_not_finite(const Candidates& candidates, const Trial& trial, RerunAnswer& answer) {
    const CandidateSet suspects =
        candidates.where([](const Candidate& one) { return one.leaf.value && is_not_finite(one.leaf.value); });
    // Several may each be enough. The culprit is the first with which those before it spoil the value.
    const auto culprit = std::ranges::partition_point(suspects, [&](const std::size_t& first_healed) {
        const auto healed = suspects.begin() + (&first_healed - suspects.data());
        return trial({healed, suspects.end()}, Variation::Up) != TrialOutcome::Same;
    });
    if (culprit == suspects.begin()) {
        // The NaN may have lain in a cache, which cannot be looked into.
        const CandidateSet caches = candidates.where(is_cache);
        answer.is_complete =
            !candidates.is_cut_short() && (caches.empty() || trial(caches, Variation::Up) == TrialOutcome::Same);
        return;
    }
    const std::size_t found = *(culprit - 1);
    answer.inputs.push_back(candidates.describe(candidates.read_of(found), candidates.all()[found].leaf.field));
    answer.inputs.back().influence = Influence::Value;
}

} // namespace oecs::detail
