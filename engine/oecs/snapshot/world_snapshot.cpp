#include <oecs/snapshot/world_snapshot.hpp>

#include <oecs/core/world.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/snapshot/detail/source.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/snapshot/world_reader.hpp>

#include <algorithm>
#include <set>

namespace oecs {
namespace {

template <class Source> WorldSnapshot read(Source& source, const LoadOptions& options) {
    return detail::with_frame(source, options, [&](const detail::Frame& frame) {
        return WorldSnapshot{frame, options};
    });
}

template <class Visit> void for_each_entity(const WorldSnapshot& snapshot, Visit visit) {
    visit(snapshot.singletons);
    std::ranges::for_each(snapshot.entities, visit);
}

/// In the order they are met, which unlike that of their addresses is the same in every run.
std::vector<const Type*> checked_types(const WorldSnapshot& snapshot) {
    std::vector<const Type*> types;
    std::set<const Type*> seen;
    const auto note = [&](const Type& type, bool fits, const char* wanted) {
        if (!fits) {
            throw Error{type.name() + " is not a " + wanted};
        }
        if (seen.insert(&type).second) {
            types.push_back(&type);
        }
    };
    for_each_entity(snapshot, [&](const EntitySnapshot& entity) {
        for (const ComponentEntry& entry : entity.components) {
            note(entry.value.type(), entry.value.type().is_component(), "component");
        }
    });
    for (const Value& command : snapshot.pending_commands) {
        note(command.type(), command.type().role() == Role::Command, "command");
    }
    return types;
}

detail::EntityTable listed_entities(const WorldSnapshot& snapshot, const detail::EntityTable& known) {
    IdSet listed;
    for_each_entity(snapshot, [&](const EntitySnapshot& each) {
        if (!known.is_alive(each.entity) || !listed.insert(each.entity.id())) {
            throw Error{to_string(each.entity) + " is listed twice, or is not of this snapshot"};
        }
    });
    detail::EntityTable entities;
    entities.assign({known.versions(), known.versions() + known.end()}, std::move(listed));
    return entities;
}

// `links` has one link. It takes over from `old` its place, and if it is `many`, the links to other targets.
void keep_other_links(ValueRef links, ValueView old) {
    Value converted{links.type()};
    detail::Converter{}.convert(converted.ref(), old);
    const detail::LinkList kept{converted};
    detail::LinkList all{links};
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (kept.target(i) == all.target(0)) {
            all.set_order(0, kept.order(i));
        } else if (links.type().many()) {
            all.insert(all.size()).assign(kept[i]);
        }
    }
}

} // namespace

const ComponentEntry* EntitySnapshot::find(std::string_view type_name) const {
    auto found = std::ranges::find(components, type_name, &ComponentEntry::type_name);
    if (found == components.end()) {
        found = std::ranges::find(components, type_name,
                                  [](const ComponentEntry& entry) { return entry.value.type().short_name(); });
    }
    return found == components.end() ? nullptr : &*found;
}

ComponentEntry* EntitySnapshot::find(std::string_view type_name) {
    return const_cast<ComponentEntry*>(std::as_const(*this).find(type_name));
}

void EntitySnapshot::set(Value value) {
    const auto found = std::ranges::find(components, value.type().name(), &ComponentEntry::type_name);
    if (const Type& stored = value.type().stored_type(); &stored != &value.type()) {
        Value links = detail::with_one_link(stored, value.ref());
        if (found != components.end() && found->value.type().role() == Role::Relationship) {
            keep_other_links(links.ref(), found->value);
        }
        value = std::move(links);
    }
    (found == components.end() ? components.emplace_back() : *found).value = std::move(value);
}

bool EntitySnapshot::remove(std::string_view type_name) {
    const ComponentEntry* found = find(type_name);
    if (found != nullptr) {
        components.erase(components.begin() + (found - components.data()));
    }
    return found != nullptr;
}

WorldSnapshot::WorldSnapshot(const World& world)
    : WorldSnapshot(detail::Frame{save_to_bytes(world), default_max_snapshot_bytes}, {}) {}

WorldSnapshot::WorldSnapshot(const std::filesystem::path& path, const LoadOptions& options)
    : WorldSnapshot(read(path, options)) {}

WorldSnapshot::WorldSnapshot(std::istream& in, const LoadOptions& options) : WorldSnapshot(read(in, options)) {}

WorldSnapshot::WorldSnapshot(const detail::Frame& frame, const LoadOptions& options)
    : header(frame.header()), bytes_(std::make_shared<std::string>(frame.bytes())) {
    World unused;
    detail::WorldReader reader{unused, frame, options};
    reader.keep_saved_types();
    reader.read_tables();
    reader.read_commands();

    detail::Contents& contents = reader.contents();
    ids_ = std::make_shared<detail::EntityTable>(contents.tables.entities);
    entities.reserve(ids_->size());
    ids_->alive().for_each([&](std::uint32_t id) {
        EntitySnapshot& each = id == Entity::singleton.id() ? singletons : entities.emplace_back();
        each.entity = ids_->at(id);
        for (const detail::Pool* pool : contents.tables.pools_of(id)) {
            each.components.push_back({Value{ValueView{pool->type(), pool->row(id)}}});
        }
    });
    for (QueuedCommand& command : contents.progress.commands) {
        pending_commands.push_back(std::move(command.value));
    }
}

const EntitySnapshot* WorldSnapshot::find(Entity entity) const {
    if (entity == Entity::singleton) {
        return &singletons;
    }
    const auto found = std::ranges::lower_bound(entities, entity, {}, &EntitySnapshot::entity);
    return found != entities.end() && found->entity == entity ? &*found : nullptr;
}

EntitySnapshot* WorldSnapshot::find(Entity entity) {
    return const_cast<EntitySnapshot*>(std::as_const(*this).find(entity));
}

EntitySnapshot& WorldSnapshot::create() {
    if (ids_.use_count() > 1) {
        ids_ = std::make_shared<detail::EntityTable>(*ids_);
    }
    const Entity entity = ids_->create();
    return *entities.insert(std::ranges::lower_bound(entities, entity, {}, &EntitySnapshot::entity), {entity});
}

std::vector<std::string> detail::restore_snapshot(World& world, const WorldSnapshot& snapshot) {
    const LoadOptions unlimited{.max_bytes = UINT64_MAX}; // the bytes have passed the caller's limit already
    const Frame frame{*snapshot.bytes_, unlimited.max_bytes};
    WorldReader reader{world, frame, unlimited};
    reader.match_types(checked_types(snapshot));
    detail::Contents& contents = reader.contents();
    contents.tables.entities = listed_entities(snapshot, *snapshot.ids_);
    for_each_entity(snapshot, [&](const EntitySnapshot& each) {
        for (const ComponentEntry& entry : each.components) {
            reader.add_component(each.entity, entry.value);
        }
    });
    contents.tables.finish();
    for (const Value& command : snapshot.pending_commands) {
        reader.add_command(command);
    }
    reader.read_progress(snapshot.header);
    return reader.commit();
}

std::vector<std::string> load(World& world, const WorldSnapshot& snapshot) {
    detail::require_at_rest(world, "load");
    return detail::with_context([] { return "load"; }, [&] { return detail::restore_snapshot(world, snapshot); });
}

} // namespace oecs
