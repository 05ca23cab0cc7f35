#include <oecs/core/state/copying.hpp>

#include <oecs/core/state/structure.hpp>

#include <algorithm>

namespace oecs {

namespace detail {

std::vector<TypeId> merge_schema(Schema& into, const Schema& from, bool overrule) {
    std::vector<TypeId> ids;
    ids.reserve(from.size());
    for (std::uint32_t index = 0; index < from.size(); ++index) {
        const Type& type = from.type(TypeId{index});
        const bool stand_in = from.is_stand_in(TypeId{index});
        TypeId id = into.find(type.name());
        if (!id) {
            id = into.add(type, stand_in);
        } else if (overrule || into.is_stand_in(id)) {
            into.replace(id, type, stand_in);
        } else {
            check_compatible(into.type(id), type);
        }
        ids.push_back(id);
    }
    for (std::uint32_t index = 0; index < into.size(); ++index) {
        into.set_base(TypeId{index}, {});
    }
    for (std::uint32_t index = 0; index < from.size(); ++index) {
        if (const TypeId base = from.base(TypeId{index})) {
            into.set_base(ids[index], ids[base.index()]);
        }
    }
    return ids;
}

void copy_tables(WorldTables& into, const WorldTables& from, const std::vector<TypeId>& ids) {
    for (std::uint32_t index = 0; index < into.pool_count(); ++index) {
        into.pool(TypeId{index}).clear();
    }
    into.entities = from.entities;
    for (std::uint32_t index = 0; index < from.pool_count(); ++index) {
        into.pool(ids[index]).copy_from(from.pool(TypeId{index}));
    }
    into.tidy();
}

void copy_progress(RunProgress& into, const RunProgress& from, const Schema& schema, const std::vector<TypeId>& ids) {
    into.game = from.game;
    into.save_version = from.save_version;
    into.clock = from.clock;
    into.commands = from.commands;
    into.next_event = from.next_event;
    into.systems = from.systems;
    into.unseen = {};
    for (const auto& set : from.unseen.all()) {
        into.unseen.put(ids[set->type.index()], set->since, set->system, set->ids);
    }
    std::ranges::for_each(into.events, &std::vector<StoredEvent>::clear);
    for (std::size_t index = 0; index < from.events.size(); ++index) {
        if (!from.events[index].empty()) {
            into.events.resize(schema.size());
            into.events[ids[index].index()] = from.events[index];
        }
    }
    into.previous.reset();
    if (from.previous && !from.clock.next_system.empty()) {
        into.previous = std::make_unique<WorldTables>();
        into.previous->add_pools(schema);
        copy_tables(*into.previous, *from.previous, ids);
    }
}

} // namespace detail

namespace {

using detail::State;

// Whether the last copy's TypeIds still serve, so that this one needs no new memory.
bool has_same_types(const Schema& schema, const Schema& source, const std::vector<TypeId>& ids) {
    if (ids.size() != source.size()) {
        return false;
    }
    std::size_t bases = 0;
    for (std::uint32_t index = 0; index < source.size(); ++index) {
        const TypeId base = source.base(TypeId{index});
        if (&schema.type(ids[index]) != &source.type(TypeId{index}) ||
            schema.base(ids[index]) != (base ? ids[base.index()] : base)) {
            return false;
        }
        bases += base ? 1 : 0;
    }
    for (std::uint32_t index = 0; index < schema.size(); ++index) {
        bases -= schema.base(TypeId{index}) ? 1 : 0;
    }
    return bases == 0;
}

bool clones_objects(const State& source, const CopyPolicies& policies) {
    for (std::uint32_t index = 0; index < source.tables.pool_count(); ++index) {
        const detail::Pool& pool = source.tables.pool(TypeId{index});
        if (pool.size() > 0 && pool.type().kind() == Kind::Managed && policies.of(pool.type()) == CopyPolicy::Clone) {
            return true;
        }
    }
    return false;
}

void fill(detail::WorldTables& tables, detail::RunProgress& progress, const Schema& schema, const State& source,
          const std::vector<TypeId>& ids, const CopyPolicies& policies) {
    copy_tables(tables, source.tables, ids);
    copy_progress(progress, source.progress, schema, ids);
    for (const detail::SystemHost* group : source.groups) {
        group->export_records(progress.systems);
    }
    for (const TypeId id : ids) {
        const detail::Pool& pool = tables.pool(id);
        if (pool.type().kind() == Kind::Managed) {
            const CopyPolicy policy = policies.of(pool.type());
            pool.ids().for_each([&](std::uint32_t row) {
                detail::apply_policy(policy, {pool.type(), pool.row(row)}, "copy_from");
            });
        }
    }
}

} // namespace

void World::copy_from(const World& source, const CopyPolicies& policies) {
    if (&source == this) {
        throw Error{"copy_from: a world cannot be copied onto itself"};
    }
    detail::require_at_rest(*this, "copy_from");
    detail::require_at_rest(source, "copy_from", true);
    State& state = detail::state_of(*this);
    const State& from = detail::state_of(source);
    if (from.holds > 0) {
        throw Error{"copy_from: this cannot be done inside a query loop"};
    }
    detail::Converter converter;
    // A clone may fail, and subscribers must be told the difference. With neither, the old contents need not be kept
    // until the new are whole.
    if (!state.changes.has_subscribers() && state.listener == nullptr && state.groups.empty() &&
        has_same_types(state.schema, from.schema, state.copied_ids) && !clones_objects(from, policies)) {
        try {
            release_objects(state);
            restamp(state);
            fill(state.tables, state.progress, state.schema, from, state.copied_ids, policies);
        } catch (...) {
            detail::restore(*this, detail::Contents{*this}, converter, "copy_from");
            throw;
        }
        for (QueuedCommand& command : state.progress.commands) {
            command.serial = ++state.last_command;
        }
        return;
    }
    detail::Contents contents{*this};
    state.copied_ids.clear();
    std::vector<TypeId> ids = detail::merge_schema(contents.schema, from.schema, false);
    contents.tables.add_pools(contents.schema);
    fill(contents.tables, contents.progress, contents.schema, from, ids, policies);
    detail::restore(*this, std::move(contents), converter, "copy_from");
    state.copied_ids = std::move(ids);
}

} // namespace oecs
