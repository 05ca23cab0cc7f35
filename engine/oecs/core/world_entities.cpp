// Creating, cloning and destroying entities.

#include <oecs/core/state/link_rows.hpp>
#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/schema/value_copy.hpp>

#include <algorithm>
#include <unordered_map>

namespace oecs {

using detail::Pool;
using detail::State;
using detail::state_of;

namespace {

OECS_DETAIL_INLINE void remove_components(State& state, Entity entity) {
    using Order = detail::PoolDirectory::Order;
    const Order order = state.changes.has_subscribers() ? Order::ByName : Order::ByNameUnlessAllPlain;
    const bool at_once = can_remove_at_once(state);
    for (Pool* pool : state.tables.directory().pools_near(entity.id(), state.nearby, order)) {
        if (pool->ids().contains_reserved(entity.id())) {
            at_once && pool->is_plain() ? remove_at_once(state, *pool, entity) : remove_row(state, *pool, entity);
        }
    }
}

// Sources that die with it are added to `state.doomed`, so that a long chain needs no recursion.
OECS_DETAIL_APART void unlink_sources(State& state, Pool& pool, Entity target) {
    detail::ReverseIndex& links = *pool.links();
    std::vector<Entity>& sources = state.unlinked;
    const std::size_t count = links.count(target.id());
    sources.resize(std::max(sources.size(), count));
    links.write_sources(target.id(), state.tables.entities, sources.data());
    if (pool.type().destroy_with_target()) {
        std::remove_copy(sources.data(), sources.data() + count, std::back_inserter(state.doomed), Entity::singleton);
    }
    if (!links.is_simple()) [[unlikely]] {
        std::for_each_n(sources.data(), count, [&](Entity source) { drop_link(state, pool, source, target); });
        return;
    }
    const bool at_once = can_remove_at_once(state) && pool.type().is_trivial();
    std::size_t done = 0;
    try {
        for (; done < count; ++done) {
            at_once ? remove_at_once(state, pool, sources[done]) : remove_value(state, pool, sources[done]);
        }
    } catch (...) {
        while (done > 0) {
            links.unlink(sources[--done].id(), target.id());
        }
        throw;
    }
    links.unlink_all(target.id());
}

OECS_DETAIL_INLINE void destroy_one(State& state, Entity entity) {
    for (Pool* pool : state.tables.relationships()) {
        if (pool->links()->targets().contains(entity.id())) {
            unlink_sources(state, *pool, entity);
        }
    }
    remove_components(state, entity);
    note_entity(state, entity, ChangeKind::EntityRemoved);
    state.changes.forget_marks(entity.id());
    for (detail::LoopFrame* loop : state.loops) {
        loop->forget(entity.id());
    }
    state.tables.entities.destroy(entity.id());
}

OECS_DETAIL_APART void destroy_doomed(State& state) {
    for (std::size_t next = 0; next < state.doomed.size(); ++next) { // NOLINT(modernize-loop-convert): the list grows
        if (const Entity source = state.doomed[next]; state.tables.entities.is_alive(source)) {
            destroy_one(state, source);
        }
    }
}

[[noreturn]] OECS_DETAIL_COLD void refuse_singleton() {
    State::refuse("destroy", nullptr, to_string(Entity::singleton) + " carries the singletons; use remove_singleton");
}

// The entity and all that would be destroyed with it, parents first.
std::vector<Entity> family_of(const State& state, Entity root, std::unordered_map<Entity, std::size_t>& positions) {
    std::vector<Entity> family{root};
    positions[root] = 0;
    std::vector<Entity> children;
    for (std::size_t next = 0; next < family.size(); ++next) {
        children.clear();
        for (const Pool* pool : state.tables.relationships()) {
            if (pool->type().destroy_with_target()) {
                pool->links()->collect(family[next].id(), state.tables.entities, children);
            }
        }
        for (const Entity child : children) {
            if (child != Entity::singleton && positions.try_emplace(child, family.size()).second) {
                family.push_back(child);
            }
        }
    }
    return family;
}

} // namespace

OECS_DETAIL_FLATTEN Entity World::create() {
    State& state = state_of(*this);
    state.require_structure("create");
    const Entity entity = state.tables.entities.create();
    note_entity(state, entity, ChangeKind::EntityAdded);
    return entity;
}

bool detail::can_revive(const State& state, Entity entity) {
    const EntityTable& table = state.tables.entities;
    const std::uint32_t id = entity.id();
    return id >= EntityTable::first_id && id < table.end() && !table.alive().contains(id) && table.at(id) == entity;
}

bool detail::revive(State& state, Entity entity) {
    state.require_structure("create");
    if (!can_revive(state, entity)) {
        return false;
    }
    state.tables.entities.put(entity.id(), static_cast<std::uint8_t>(entity.version()), true);
    note_entity(state, entity, ChangeKind::EntityAdded);
    return true;
}

Entity World::create_with(Span<const TypeId> types) {
    for (const TypeId type : types) {
        if (const Pool& rows = state_of(*this).component_pool(type, "create"); rows.links() != nullptr) {
            State::refuse("create", &rows.type(), "a relationship has no default; add it with its target");
        }
    }
    const Entity entity = create();
    const auto complete = [&](TypeId type) {
        if (!has(entity, type)) {
            add(entity, type);
        }
    };
    try {
        for (const TypeId type : types) {
            schema().base(type) ? void(std::ranges::for_each(archetype(type), complete)) : complete(type);
        }
    } catch (...) {
        destroy(entity);
        throw;
    }
    return entity;
}

OECS_DETAIL_FLATTEN void World::destroy(Entity entity) {
    State& state = state_of(*this);
    state.require_structure("destroy");
    state.require_alive(entity, "destroy");
    if (entity == Entity::singleton) [[unlikely]] {
        refuse_singleton();
    }
    const detail::Hold hold{state};
    state.doomed.clear();
    destroy_one(state, entity);
    if (!state.doomed.empty()) [[unlikely]] {
        destroy_doomed(state);
    }
}

Entity World::find(std::uint32_t id) const {
    const detail::EntityTable& table = core_->tables.entities;
    return table.alive().contains(id) ? table.at(id) : Entity::null;
}

std::vector<Entity> World::clone(Entity entity, std::size_t count) {
    State& state = state_of(*this);
    state.require_structure("clone");
    state.require_alive(entity, "clone");
    if (entity == Entity::singleton) {
        State::refuse("clone", nullptr, to_string(entity) + " carries the singletons");
    }
    std::unordered_map<Entity, std::size_t> positions;
    const std::vector<Entity> family = family_of(state, entity, positions);
    if (count > (detail::EntityTable::max_entities - size()) / family.size()) {
        State::refuse("clone", nullptr,
                      std::to_string(count) + " copies of " + to_string(entity) +
                          " would pass the limit of 16,777,214 live entities");
    }
    std::vector<std::pair<std::size_t, Pool*>> parts;
    for (std::size_t member = 0; member < family.size(); ++member) {
        for (const TypeId type : components(family[member])) {
            if (type != detail::prefab_type) {
                parts.emplace_back(member, &state.tables.pool(type));
            }
        }
    }
    for (std::size_t i = 0; state.read_spy != nullptr && i < parts.size(); ++i) {
        state.read_spy->looks_up(*parts[i].second, family[parts[i].first], false);
    }

    std::vector<Entity> made;
    std::vector<Entity> roots;
    made.reserve(count * family.size());
    roots.reserve(count);
    const std::function<Entity(Entity)> within_copy = [&](Entity original) {
        const auto found = positions.find(original);
        return found != positions.end() ? made[made.size() - family.size() + found->second] : original;
    };
    try {
        while (roots.size() < count) {
            std::generate_n(std::back_inserter(made), family.size(), [&] { return create(); });
            const Entity* copies = &made[made.size() - family.size()];
            for (const auto& [member, rows] : parts) {
                const Type& type = rows->type();
                Value value{ValueView{type, rows->row(family[member].id())}};
                if (type.kind() == Kind::Managed) {
                    detail::apply_policy(type.copy_policy(), value.ref(), "clone");
                }
                if (type.ordered()) {
                    detail::unplace_if(value.ref(), [&](Entity target) { return !positions.contains(target); });
                }
                if (type.kind() != Kind::Managed || type.copy_policy() == CopyPolicy::Clone) {
                    detail::replace_entities(value.ref(), within_copy);
                }
                insert(*rows, copies[member], value.data(), "clone");
            }
            roots.push_back(copies[0]);
        }
    } catch (...) {
        for (const Entity copy : made) {
            if (is_alive(copy)) {
                destroy(copy);
            }
        }
        throw;
    }
    return roots;
}

void World::clear() {
    State& state = state_of(*this);
    state.require_structure("clear");
    {
        const detail::Hold hold{state};
        // Taking a long list of links apart one target at a time would move each of them again and again.
        for (Pool* links : state.tables.relationships()) {
            for (auto id = links->ids().next(0); links->type().many() && id != IdSet::none;
                 id = links->ids().next(id + 1)) {
                remove_row(state, *links, state.tables.entities.at(id));
            }
        }
        const IdSet& alive = state.tables.entities.alive();
        for (auto id = alive.next(detail::EntityTable::first_id); id != IdSet::none; id = alive.next(id + 1)) {
            state.doomed.clear();
            destroy_one(state, state.tables.entities.at(id));
        }
        remove_components(state, Entity::singleton);
    }
    state.progress.events.clear();
    if (state.listener != nullptr && state.progress.next_event > 0) {
        state.listener->events_dropped(state.progress.next_event);
    }
    commands().clear();
}

} // namespace oecs
