// Finds out for which system a query's terms `changed` and `added` are meant, and what that system has yet to see.

#include <oecs/core/state/state.hpp>

namespace oecs::detail {

const IdSet& State::unseen_ids(const Query& query, TypeId type, Since since, const char* operation) {
    const Pool& pool = tables.pool(type);
    RunContext* const beside_others = restricted ? &restricted_context(operation) : nullptr;
    // A command or subscriber that a system sets off is no part of that system.
    const bool alone = turn.system != nullptr && writer == turn.writer && read_only == nullptr;
    const SystemName* system = beside_others != nullptr ? beside_others->system : alone ? turn.system : query.system();
    if (system == nullptr) {
        refuse(operation, nullptr,
               std::string{since_names.at(static_cast<std::size_t>(since))} + '<' +
                   std::string{pool.type().short_name()} +
                   "> means since this system last ran, so only a system can ask it, in a tick of its group; elsewhere "
                   "use observe_component");
    }
    if (beside_others != nullptr || alone) {
        require_declared(pool, false, operation);
    }
    if (const UnseenSet* set = progress.unseen.find(type, since, *system)) {
        return set->ids;
    }
    if (beside_others == nullptr && alone) {
        UnseenSet& first = progress.unseen.put(type, since, *system, pool.ids(), presenting);
        first.running = writer;
        return first.ids;
    }
    // Systems that run side by side share the sets, so this one's is made when they have finished.
    if (const std::pair term{type, since};
        beside_others != nullptr && std::ranges::count(beside_others->first_asked, term) == 0) {
        beside_others->first_asked.push_back(term);
    }
    return pool.ids();
}

void State::require_unseen(Matcher& matcher, const Query& query, const char* operation) {
    for (const TypeId type : query.terms().changed) {
        matcher.require(unseen_ids(query, type, Since::Changed, operation));
    }
    for (const TypeId type : query.terms().added) {
        matcher.require(unseen_ids(query, type, Since::Added, operation));
    }
}

void RunContext::commit_first_asked(State& state) const {
    for (const auto& [type, since] : first_asked) {
        state.progress.unseen.put(type, since, *system, state.tables.pool(type).ids(), state.presenting).running =
            writer;
    }
}

} // namespace oecs::detail
