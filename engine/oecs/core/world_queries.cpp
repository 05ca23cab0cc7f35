// The questions that need no typed loop.

#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>

#include <bit>

namespace oecs {

using detail::Pool;
using detail::State;
using detail::state_of;

namespace {

void tell_spy_of_query(const State& state, const Query& query) {
    if (state.read_spy == nullptr) [[likely]] {
        return;
    }
    std::vector<TypeId> types = query.terms().with;
    types.insert(types.end(), query.terms().without.begin(), query.terms().without.end());
    for (const std::vector<TypeId>& group : query.terms().any) {
        types.insert(types.end(), group.begin(), group.end());
    }
    for (const TypeId type : types) {
        state.read_spy->surveys(state.tables.pool(type));
    }
}

// Calls `use(matcher)` with one borrowed from the loops' spare frames, so that asking allocates nothing.
template <class Use>
auto with_matcher(const World& world, const Query& query, Pool* also, const char* operation, Use use) {
    State& state = state_of(world);
    query.require_world(world, operation);
    auto& spare = state.restricted ? state.restricted_context(operation).spare_frames : state.spare_frames;
    if (spare.empty()) {
        spare.reserve(spare.capacity() + 1);
        spare.push_back(std::make_unique<detail::LoopFrame>());
    }
    detail::Matcher& matcher = spare.back()->matcher;
    matcher.reset(state.tables, query.terms(), {&also, also != nullptr ? 1U : 0U});
    if (query.terms().depends_on_system()) [[unlikely]] {
        state.require_unseen(matcher, query, operation);
    }
    return use(std::as_const(matcher));
}

} // namespace

bool World::matches(const Query& query, Entity entity) const {
    state_of(*this).require_alive(entity, "matches");
    return with_matcher(*this, query, nullptr, "matches",
                        [&](const auto& matcher) { return matcher.matches(entity.id()); });
}

std::size_t World::count(const Query& query) const {
    std::size_t total = 0;
    with_matcher(*this, query, nullptr, "count", [&](const auto& matcher) {
        matcher.for_each_word(
            [&](std::uint32_t, std::uint64_t bits) { total += static_cast<std::size_t>(std::popcount(bits)); });
    });
    tell_spy_of_query(state_of(*this), query);
    return total;
}

IdSet World::ids(const Query& query) const {
    IdSet found;
    with_matcher(*this, query, nullptr, "ids", [&](const auto& matcher) {
        matcher.for_each_word([&](std::uint32_t word, std::uint64_t bits) { found.insert_word(word, bits); });
    });
    tell_spy_of_query(state_of(*this), query);
    return found;
}

std::vector<Entity> World::entities(const Query& query) const {
    std::vector<Entity> found;
    for_each<>(query, [&](Entity entity) { found.push_back(entity); });
    tell_spy_of_query(state_of(*this), query);
    return found;
}

void World::mark_modified(const Query& query, TypeId type) {
    State& state = state_of(*this);
    Pool& rows = state.component_pool(type, "mark_modified");
    query.require_world(*this, "mark_modified");
    state.require_writable("mark_modified", &rows.type());
    state.require_declared(rows, true, "mark_modified");
    if (state.changes.wants(type) || state.listener != nullptr || state.progress.unseen.tracks(type) ||
        query.terms().depends_on_system()) {
        with_matcher(*this, query, &rows, "mark_modified", [&](const auto& matcher) {
            matcher.for_each_word([&](std::uint32_t word, std::uint64_t bits) { state.mark(rows, word, bits); });
        });
    }
}

void World::for_each_chunk(const Query& query, const std::vector<TypeId>& columns,
                           const std::function<void(EntitySpan, Span<const ValueView>)>& body) const {
    std::vector<Pool*> pools;
    for (const TypeId type : columns) {
        pools.push_back(&state_of(*this).component_pool(type, "for_each_chunk"));
        if (pools.back()->type().kind() == Kind::Managed) {
            State::refuse("for_each_chunk", &pools.back()->type(), "a managed component cannot be asked for as a span");
        }
    }
    std::vector<ValueView> first(pools.size());
    detail::Loop loop{*core_, query, {.operation = "for_each_chunk", .columns = pools, .locks_structure = true}};
    while (const detail::Rows* rows = loop.advance()) {
        const auto many = [&](std::size_t begin, std::size_t end) {
            for (std::size_t column = 0; column < pools.size(); ++column) {
                const Type& type = pools[column]->type();
                first[column] = {type, static_cast<const std::byte*>(rows->columns[column]) + begin * type.size()};
            }
            body({rows->first_id + static_cast<std::uint32_t>(begin), rows->versions + begin, end - begin}, first);
            return true;
        };
        visit_rows(*rows, many, [&](std::size_t row) { return many(row, row + 1); });
    }
}

} // namespace oecs
