// The verbs of relationships that name both ends of a link, or follow links.

#include <oecs/core/state/link_rows.hpp>
#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/schema/lifecycle.hpp>

#include <algorithm>
#include <cmath>

namespace oecs {

using detail::End;
using detail::LinkList;
using detail::Placing;
using detail::Pool;
using detail::State;
using detail::state_of;

namespace {

Pool& relationship_pool(const State& state, TypeId kind, const char* operation) {
    Pool& pool = state.component_pool(kind, operation);
    if (pool.links() == nullptr) {
        State::refuse(operation, nullptr, pool.type().name() + " is not a relationship");
    }
    return pool;
}

void tell_spy(const State& state, const Pool& pool, Entity source) {
    if (state.read_spy != nullptr) [[unlikely]] {
        state.read_spy->looks_up(pool, source, false);
    }
}

void tell_spy_of_sources(const State& state, const Pool& pool, Entity target) {
    std::vector<Entity> sources;
    pool.links()->collect(target.id(), state.tables.entities, sources);
    for (const Entity source : sources) {
        tell_spy(state, pool, source);
    }
}

const detail::ReverseIndex& links_to(const State& state, Entity target, TypeId kind, const char* operation) {
    const Pool& pool = relationship_pool(state, kind, operation);
    state.require_declared(pool, false, operation);
    state.require_alive(target, operation, &pool.type());
    if (state.read_spy != nullptr) [[unlikely]] {
        tell_spy_of_sources(state, pool, target);
    }
    return *pool.links();
}

LinkList links_from(const Pool& pool, Entity source) {
    return LinkList{ValueView{pool.type(), pool.row(source.id())}};
}

Placing placing_of(const Pool& pool, Entity source, Entity target) {
    const LinkList links = links_from(pool, source);
    return {target.id(), links.order(links.position(target)), source.id()};
}

} // namespace

Sources World::sources(Entity target, TypeId kind) const {
    links_to(state_of(*this), target, kind, "sources");
    return {*core_, core_->tables.pool(kind), target};
}

std::size_t World::count_sources(Entity target, TypeId kind) const {
    return links_to(state_of(*this), target, kind, "count_sources").count(target.id());
}

std::vector<Entity> World::descendants(Entity root, TypeId kind) const {
    const detail::ReverseIndex& links = links_to(state_of(*this), root, kind, "descendants");
    // If each entity has one target, the only one that a walk can meet twice is the root.
    const bool many = schema().type(kind).many();
    IdSet seen;
    std::vector<Entity> found;
    std::vector<Entity> waiting;
    const auto open = [&](Entity parent) {
        const auto before = static_cast<std::ptrdiff_t>(waiting.size());
        links.collect(parent.id(), core_->tables.entities, waiting);
        std::reverse(waiting.begin() + before, waiting.end());
    };
    for (open(root); !waiting.empty();) {
        const Entity next = waiting.back();
        waiting.pop_back();
        if (next != root && (!many || seen.insert(next.id()))) {
            found.push_back(next);
            open(next);
        }
    }
    for (std::size_t i = 0; state_of(*this).read_spy != nullptr && i < found.size(); ++i) {
        tell_spy(state_of(*this), core_->tables.pool(kind), found[i]);
    }
    return found;
}

std::vector<Entity> World::targets(Entity source, TypeId kind) const {
    return targets_in(relationship_pool(state_of(*this), kind, "targets"), source);
}

std::vector<Entity> World::targets_in(Pool& rows, Entity source) const {
    state_of(*this).require_declared(rows, false, "targets");
    state_of(*this).require_alive(source, "targets", &rows.type());
    tell_spy(state_of(*this), rows, source);
    return rows.contains(source.id()) ? links_from(rows, source).targets() : std::vector<Entity>{};
}

const void* World::find_link(Pool& rows, Entity source, Entity target, const char* operation) const {
    const State& state = state_of(*this);
    state.require_declared(rows, false, operation != nullptr ? operation : "try_read");
    tell_spy(state, rows, source);
    const void* found = state.tables.has(rows, source) ? links_from(rows, source).find(target).data() : nullptr;
    if (found == nullptr && operation != nullptr) {
        state.require_alive(source, operation, &rows.type());
        State::refuse(operation, &rows.type(), to_string(source) + " has no link to " + to_string(target));
    }
    return found;
}

ValueView World::try_read(Entity source, TypeId kind, Entity target) const {
    Pool& rows = relationship_pool(state_of(*this), kind, "try_read");
    const void* found = find_link(rows, source, target, nullptr);
    return found != nullptr ? ValueView{rows.type().link_type(), found} : ValueView{};
}

void* World::put_link(Pool& rows, Entity source, ValueRef link, OnConflict conflict, const char* operation) {
    State& state = state_of(*this);
    const Type& type = rows.type();
    if (conflict == OnConflict::Refuse) {
        state.require_structure(operation, &type);
    }
    const Entity target = end_of(link.type(), link.data(), End::Target);
    if (!type.many() || !state.tables.has(rows, source)) {
        Value row = detail::with_one_link(type, link);
        conflict == OnConflict::Refuse ? void(insert(rows, source, row.data(), operation))
                                       : put(rows, source, row.data(), operation);
        return links_from(rows, source)[0].data();
    }
    // The source's other links stay where they are, so that linking costs little however many there are.
    LinkList links = links_from(rows, source);
    const bool is_new = !links.find(target);
    if (!is_new && conflict == OnConflict::Refuse) {
        State::refuse(operation, &type,
                      to_string(source) + " already has a link to " + to_string(target) + "; use set to replace it");
    }
    Value one = detail::with_one_link(type, link);
    complete_links(state, rows, source, one.data(), operation);
    const Placing placing{target.id(), LinkList{one}.order(0), source.id()};
    const std::size_t index = links.position(target);
    marked_row(rows, source, operation);
    if (is_new) {
        rows.links()->enter(placing, source.version());
        try {
            links.insert(index);
        } catch (...) {
            rows.links()->leave(placing);
            throw;
        }
    } else if (const Placing before = placing_of(rows, source, target); before != placing) {
        rows.links()->place(placing);
        rows.links()->unplace(before);
    }
    detail::move_assign(type.link_type(), links[index].data(), LinkList{one}[0].data());
    return links[index].data();
}

void World::replace_link(Pool& rows, Entity source, Entity target, ValueRef link) {
    find_link(rows, source, target, "patch");
    if (!rows.type().many() || end_of(link.type(), link.data(), End::Target) == target) {
        put_link(rows, source, link, OnConflict::Replace, "patch");
        return;
    }
    Value row{ValueView{rows.type(), rows.row(source.id())}};
    const LinkList links{row};
    const std::size_t index = links.position(target);
    detail::move_assign(link.type(), links[index].data(), link.data());
    links.set_order(index, 0);
    put(rows, source, row.data(), "patch");
}

bool World::unlink(Entity source, TypeId kind, Entity target) {
    State& state = state_of(*this);
    state.require_structure("unlink", kind ? &schema().type(kind) : nullptr);
    Pool& rows = relationship_pool(state, kind, "unlink");
    state.require_alive(source, "unlink", &rows.type());
    if (find_link(rows, source, target, nullptr) == nullptr) {
        return false;
    }
    const detail::Hold hold{state};
    drop_link(state, rows, source, target);
    return true;
}

void World::move_before(Entity target, TypeId kind, Entity source, Entity next) {
    constexpr const char* operation = "move_before";
    State& state = state_of(*this);
    Pool& rows = relationship_pool(state, kind, operation);
    if (!rows.type().ordered()) {
        State::refuse(operation, &rows.type(), "it keeps no order; describe it with OECS_OPTIONS(.ordered = true)");
    }
    state.require_writable(operation, &rows.type());
    state.require_declared(rows, true, operation);
    find_link(rows, source, target, operation);
    find_link(rows, next ? next : source, target, operation);
    detail::ReverseIndex& index = *rows.links();
    const auto give_order = [&](Entity moved, double order) {
        if (const Placing before = placing_of(rows, moved, target); before.order != order) {
            marked_row(rows, moved, operation);
            index.place({target.id(), order, moved.id()});
            index.unplace(before);
            const LinkList links = links_from(rows, moved);
            links.set_order(links.position(target), order);
        }
    };
    // Each move halves a gap. When one has grown too narrow, the sources are numbered anew.
    constexpr double narrowest_gap = 0x1p-30;
    while (true) {
        const Placing high = next ? placing_of(rows, next, target) : Placing{target.id(), HUGE_VAL, 0};
        const Placing low = index.before(high);
        if (source == next || low.source == source.id()) {
            return;
        }
        const double order = next ? low.order + (high.order - low.order) / 2 : index.next_order(target.id());
        if (order - low.order >= narrowest_gap && high.order - order >= narrowest_gap) {
            give_order(source, order);
            return;
        }
        double number = 0;
        for (const Entity each : sources(target, kind)) {
            give_order(each, ++number);
        }
    }
}

} // namespace oecs
