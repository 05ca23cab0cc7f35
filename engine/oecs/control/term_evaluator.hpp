#pragma once

#include <oecs/control/term.hpp>

#include <map>
#include <unordered_map>

namespace oecs::detail {

struct State;

/// Judges terms for the 64 ids of one word at a time. It remembers verdicts, so it must not outlast a change to the
/// world.
class Evaluator {
public:
    Evaluator(const World& world, const Labeller& labeller);

    /// Returns those of `among`, which are living ids of that word, for which the term holds.
    [[nodiscard]] std::uint64_t evaluate(const Term& term, std::uint32_t word, std::uint64_t among);
    [[nodiscard]] bool holds(const Term& term, Entity entity) {
        return evaluate(term, entity.id() / 64, IdSet::bit(entity.id())) != 0;
    }

    /// Appends the verdict on a term for a living entity, and those on its parts one level deeper.
    void explain(const Term& term, Entity entity, std::size_t depth, std::vector<TermVerdict>& verdicts);

private:
    [[nodiscard]] bool holds_at_far_end(const Term& term, Entity target);
    [[nodiscard]] std::string reason(const Term& term, Entity entity);
    /// Returns the entity that best shows why a Follow term holds or does not, or null if it leads to none.
    [[nodiscard]] Entity telling_target(const Term& term, Entity entity);

    const World& world_;
    State& state_;
    const Labeller& labeller_;
    /// The verdicts at the far ends of links that are followed further. Without them, a chain of n links with two
    /// targets each would be walked 2ⁿ times.
    std::map<const Term*, std::unordered_map<std::uint32_t, bool>> far_verdicts_;
};

/// Adds to `dependents` at least the ids for which the term's verdict can change when only the entities of `changed`
/// do.
void add_dependents(const Term& term, const WorldTables& tables, const IdSet& changed, IdSet& dependents);

} // namespace oecs::detail
