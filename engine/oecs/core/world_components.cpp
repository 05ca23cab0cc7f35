// Adding, finding, changing and removing components.

#include <oecs/core/state/link_rows.hpp>
#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/schema/lifecycle.hpp>

namespace oecs {

using detail::End;
using detail::Pool;
using detail::State;
using detail::state_of;

namespace {

[[noreturn]] OECS_DETAIL_COLD void refuse_present(const Pool& pool, Entity entity, const char* operation) {
    State::refuse(operation, &pool.type(),
                  to_string(entity) + " already has " + std::string{pool.type().short_name()} +
                      "; use set to replace it");
}

OECS_DETAIL_INLINE void require_absent(const State& state, const Pool& pool, Entity entity, const char* operation) {
    state.require_structure(operation, &pool.type());
    state.require_alive(entity, operation, &pool.type());
    if (pool.contains(entity.id())) [[unlikely]] {
        refuse_present(pool, entity, operation);
    }
}

// If the change cannot be stored, the row goes again.
OECS_DETAIL_INLINE void note_added(State& state, Pool& pool, Entity entity) {
    detail::UnseenSets& unseen = state.progress.unseen;
    try {
        if (unseen.tracks(pool.id())) [[unlikely]] {
            unseen.note_added(pool.id(), entity.id());
        }
        if (state.changes.wants(pool.id())) {
            state.changes.add(
                {.entity = entity, .kind = ChangeKind::ComponentAdded, .type = pool.id(), .writer = state.writer});
        }
    } catch (...) {
        if (unseen.tracks(pool.id())) {
            unseen.note_removed(pool.id(), entity.id());
        }
        if (pool.links() != nullptr) {
            unindex_links(pool, entity.id(), pool.row(entity.id()));
        }
        pool.erase(entity.id());
        throw;
    }
}

// Whether a row can come or go with nobody to tell but subscribers. `insert_blank` and `erase` do that themselves, and
// hand all else over whole, so that they need hardly any stack frame.
OECS_DETAIL_INLINE bool is_routine(const State& state, const Pool& pool, Entity entity) {
    return state.structure_is_open() && state.listener == nullptr && pool.is_ready_for(entity.id()) &&
           !state.progress.unseen.tracks(pool.id());
}

OECS_DETAIL_APART OECS_DETAIL_FLATTEN void* insert_any_blank(State& state, Pool& rows, Entity entity,
                                                             const char* operation) {
    require_absent(state, rows, entity, operation);
    touch_structure(state, rows, entity);
    void* added = rows.insert_blank(entity.id());
    note_added(state, rows, entity);
    return added;
}

OECS_DETAIL_APART OECS_DETAIL_FLATTEN bool erase_any(State& state, Pool& rows, Entity entity, const char* operation) {
    state.require_structure(operation, &rows.type());
    state.require_alive(entity, operation, &rows.type());
    if (!rows.contains(entity.id())) {
        return false;
    }
    if (rows.is_plain() && can_remove_at_once(state)) {
        remove_at_once(state, rows, entity);
    } else {
        const detail::Hold hold{state};
        remove_row(state, rows, entity);
    }
    return true;
}

// Most relationships are simple, and have the short ways below. The others go through link_rows.hpp.
bool has_link_rows(const Pool& pool) {
    return pool.links() != nullptr && !pool.links()->is_simple();
}

void* insert_links(State& state, Pool& rows, Entity entity, void* value, const char* operation) {
    complete_links(state, rows, entity, value, operation);
    touch_structure(state, rows, entity);
    void* added = rows.insert_moved(entity.id(), value);
    try {
        index_links(rows, entity.id(), added);
    } catch (...) {
        rows.erase(entity.id());
        throw;
    }
    note_added(state, rows, entity);
    return added;
}

void refuse_relationship(const Pool& pool, const char* operation) {
    if (pool.links() != nullptr) {
        State::refuse(operation, &pool.type(),
                      "a relationship is read-only through a reference; use read, set or patch");
    }
}

ValueRef refer(const Pool& pool, void* row) {
    return row != nullptr ? ValueRef{pool.type(), row} : ValueRef{};
}

Pool& pool_for(State& state, ValueView value, const char* operation) {
    if (!value.type().stored_type().is_component()) {
        State::refuse(operation, nullptr, value.type().name() + " is not a component");
    }
    return state.bind(value.type());
}

} // namespace

OECS_DETAIL_APART void detail::remove_value(State& state, Pool& pool, Entity entity) {
    // Without a loop, nobody can be left with a reference, and a trivial value has no destructor to wait for.
    const bool waits = !pool.type().is_trivial() || (!state.loops.empty() && pool.type().size() > 0);
    if (waits && state.leftovers.size() == state.leftovers.capacity()) {
        state.leftovers.reserve(state.leftovers.size() * 2 + 16);
    }
    touch_structure(state, pool, entity);
    note_removal(state, pool, entity);
    if (waits) {
        state.leftovers.push_back(pool.detach(entity.id()));
    } else {
        pool.erase(entity.id());
    }
}

OECS_DETAIL_APART void detail::remove_row(State& state, Pool& pool, Entity entity) {
    if (has_link_rows(pool)) [[unlikely]] {
        remove_links(state, pool, entity);
        return;
    }
    const Entity target = pool.links() != nullptr ? end_of(pool.type(), pool.row(entity.id()), End::Target) : Entity{};
    remove_value(state, pool, entity);
    if (target) {
        pool.links()->unlink(entity.id(), target.id());
    }
}

void detail::release_objects(State& state) {
    state.progress.previous.reset();
    for (std::uint32_t index = 0; index < state.tables.pool_count(); ++index) {
        Pool& pool = state.tables.pool(TypeId{index});
        if (pool.type().kind() != Kind::Managed) {
            continue;
        }
        for (auto id = pool.ids().next(0); id != IdSet::none; id = pool.ids().next(id + 1)) {
            const Hold hold{state};
            state.leftovers.reserve(state.leftovers.size() + 1);
            state.leftovers.push_back(pool.detach(id));
            restamp(state);
        }
    }
}

OECS_DETAIL_APART void* World::checked_row(Pool& rows, Entity entity, bool writes, const char* operation) const {
    State& state = state_of(*this);
    state.require_declared(rows, writes, operation != nullptr ? operation : (writes ? "try_get" : "try_read"));
    if (state.read_spy != nullptr) [[unlikely]] {
        state.read_spy->looks_up(rows, entity, writes);
    }
    void* found = state.tables.find(rows, entity, rows.type().size());
    if (found == nullptr && operation != nullptr) {
        state.require_alive(entity, operation, &rows.type());
        const std::string name{rows.type().short_name()};
        State::refuse(operation, &rows.type(),
                      entity == Entity::singleton ? "the world has no singleton " + name
                                                  : to_string(entity) + " has no " + name);
    }
    if (found != nullptr && writes) {
        state.touch(rows, entity.id() / 64, IdSet::bit(entity.id()));
    }
    return found;
}

OECS_DETAIL_FLATTEN void* World::marked_row(Pool& rows, Entity entity, const char* operation) {
    State& state = state_of(*this);
    if (!state.tables.has(rows, entity) || state.supervised || state.read_only != nullptr) [[unlikely]] {
        state.require_writable(operation, &rows.type());
        void* found = checked_row(rows, entity, true, operation);
        state.mark(rows, entity.id() / 64, IdSet::bit(entity.id()));
        return found;
    }
    if (state.progress.unseen.tracks(rows.id())) [[unlikely]] {
        state.progress.unseen.note_marked(rows.id(), entity.id() / 64, IdSet::bit(entity.id()), state.writer);
    }
    if (state.changes.wants(rows.id())) {
        state.changes.add_mark(entity, rows.id(), state.writer);
    }
    return rows.row(entity.id());
}

OECS_DETAIL_FLATTEN void* World::insert_blank(Pool& rows, Entity entity, const char* operation) {
    State& state = state_of(*this);
    if (!is_routine(state, rows, entity) || rows.ids().contains_reserved(entity.id()) || !is_alive(entity))
        [[unlikely]] {
        return insert_any_blank(state, rows, entity, operation);
    }
    if (state.changes.wants(rows.id())) {
        if (!state.changes.has_room()) [[unlikely]] {
            return insert_any_blank(state, rows, entity, operation);
        }
        state.changes.add({entity, ChangeKind::ComponentAdded, false, rows.id(), state.writer, nullptr});
    }
    restamp(state);
    return rows.insert_ready(entity.id());
}

void* World::put_blank(Pool& rows, Entity entity, const char* operation) {
    return core_->tables.has(rows, entity) ? marked_row(rows, entity, operation)
                                           : insert_blank(rows, entity, operation);
}

void* World::insert(Pool& rows, Entity entity, void* value, const char* operation) {
    State& state = state_of(*this);
    require_absent(state, rows, entity, operation);
    if (has_link_rows(rows)) [[unlikely]] {
        return insert_links(state, rows, entity, value, operation);
    }
    const Entity target =
        rows.links() != nullptr ? checked_target(state, rows.type(), entity, value, operation) : Entity{};
    touch_structure(state, rows, entity);
    void* added = rows.insert_moved(entity.id(), value);
    if (target) {
        set_end(rows.type(), added, End::Source, entity);
        try {
            rows.links()->link(entity, target.id());
        } catch (...) {
            rows.erase(entity.id());
            throw;
        }
    }
    note_added(state, rows, entity);
    return added;
}

void World::put(Pool& rows, Entity entity, void* value, const char* operation) {
    State& state = state_of(*this);
    const Type& type = rows.type();
    if (!rows.contains(entity.id()) || !is_alive(entity)) {
        insert(rows, entity, value, operation);
        return;
    }
    if (has_link_rows(rows)) [[unlikely]] {
        complete_links(state, rows, entity, value, operation);
        void* found = marked_row(rows, entity, operation);
        reindex_links(rows, entity.id(), found, value);
        detail::move_assign(type, found, value);
        return;
    }
    const Entity target = rows.links() != nullptr ? checked_target(state, type, entity, value, operation) : Entity{};
    if (target) {
        set_end(type, value, End::Source, entity);
    }
    void* found = marked_row(rows, entity, operation);
    if (const Entity before = target ? end_of(type, found, End::Target) : target; before != target) {
        rows.links()->retarget(entity, before.id(), target.id());
    }
    // The old object goes only when the row is whole again, because its destructor may use the world.
    const Value replaced = type.kind() == Kind::Managed ? Value{ValueView{type, found}} : Value{};
    detail::move_assign(type, found, value);
}

OECS_DETAIL_FLATTEN bool World::erase(Pool& rows, Entity entity, const char* operation) {
    State& state = state_of(*this);
    if (!is_routine(state, rows, entity) || !rows.is_plain() || !state.loops.empty() || !state.tables.has(rows, entity))
        [[unlikely]] {
        return erase_any(state, rows, entity, operation);
    }
    if (state.changes.wants(rows.id())) {
        if (!state.changes.has_room_for_removal(rows)) [[unlikely]] {
            return erase_any(state, rows, entity, operation);
        }
        state.changes.add_removal(entity, rows, state.writer);
    }
    restamp(state);
    rows.erase_ready(entity.id());
    return true;
}

void World::add(Entity entity, TypeId type) {
    Pool& rows = state_of(*this).component_pool(type, "add");
    Value value{rows.type()};
    if (rows.type().kind() == Kind::Managed) {
        value.ref().append();
    }
    insert(rows, entity, value.data(), "add");
}

void World::add(Entity entity, ValueView value) {
    add(entity, Value{value});
}

void World::add(Entity entity, Value&& value) {
    Pool& rows = pool_for(state_of(*this), value, "add");
    value.type().is_component() ? insert(rows, entity, value.data(), "add")
                                : put_link(rows, entity, value.ref(), OnConflict::Refuse, "add");
}

void World::set(Entity entity, ValueView value) {
    set(entity, Value{value});
}

void World::set(Entity entity, Value&& value) {
    Pool& rows = pool_for(state_of(*this), value, "set");
    value.type().is_component() ? put(rows, entity, value.data(), "set")
                                : void(put_link(rows, entity, value.ref(), OnConflict::Replace, "set"));
}

bool World::remove(Entity entity, TypeId type) {
    return erase(state_of(*this).component_pool(type, "remove"), entity, "remove");
}

bool World::has(Entity entity, TypeId type) const {
    return state_of(*this).component_pool(type, "has").contains(entity.id()) && is_alive(entity);
}

ValueRef World::get(Entity entity, TypeId type) {
    Pool& rows = state_of(*this).component_pool(type, "get");
    refuse_relationship(rows, "get");
    return refer(rows, checked_row(rows, entity, true, "get"));
}

ValueRef World::try_get(Entity entity, TypeId type) {
    Pool& rows = state_of(*this).component_pool(type, "try_get");
    refuse_relationship(rows, "try_get");
    return refer(rows, checked_row(rows, entity, true, nullptr));
}

ValueView World::read(Entity entity, TypeId type) const {
    Pool& rows = state_of(*this).component_pool(type, "read");
    return {rows.type(), checked_row(rows, entity, false, "read")};
}

ValueView World::try_read(Entity entity, TypeId type) const {
    Pool& rows = state_of(*this).component_pool(type, "try_read");
    const void* found = checked_row(rows, entity, false, nullptr);
    return found != nullptr ? ValueView{rows.type(), found} : ValueView{};
}

void World::patch(Entity entity, TypeId type, const std::function<void(ValueRef)>& change) {
    Pool& rows = state_of(*this).component_pool(type, "patch");
    if (rows.links() == nullptr) {
        change(refer(rows, marked_row(rows, entity, "patch")));
        return;
    }
    Value copy{ValueView{rows.type(), checked_row(rows, entity, false, "patch")}};
    const Value before = rows.type().ordered() ? copy : Value{};
    change(copy.ref());
    detail::unplace_retargeted(before, copy.ref());
    put(state_of(*this).component_pool(type, "patch"), entity, copy.data(), "patch");
}

void World::mark_modified(Entity entity, TypeId type) {
    marked_row(state_of(*this).component_pool(type, "mark_modified"), entity, "mark_modified");
}

std::vector<TypeId> World::components(Entity entity) const {
    const State& state = state_of(*this);
    state.require_alive(entity, "components");
    std::vector<TypeId> types;
    for (const Pool* rows : state.tables.pools_of(entity.id())) {
        types.push_back(rows->id());
    }
    return types;
}

std::vector<TypeId> World::tags(Entity entity) const {
    state_of(*this).require_alive(entity, "tags");
    std::vector<TypeId> types = components(entity);
    std::erase_if(types, [&](TypeId type) { return !schema().type(type).is_tag(); });
    return types;
}

} // namespace oecs
