#include <oecs/snapshot/world_reader.hpp>

#include <oecs/core/world.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/loaded_code.hpp>
#include <oecs/schema/type_store.hpp>
#include <oecs/snapshot/detail/pool_reader.hpp>
#include <oecs/snapshot/detail/type_matching.hpp>
#include <oecs/systems/game.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace oecs::detail {
namespace {

template <class Action> auto in_part(const char* name, Action action) {
    return with_context([name] { return name; }, action);
}

Role family(const Type& type) {
    return type.is_component() ? Role::Component : type.role();
}

} // namespace

// A second store, because a value that its own type's store held would keep that store alive for ever.
TypeRef with_defaults(const Value& defaults) {
    if (defaults.type().kind() != Kind::Struct) {
        return defaults.type().share();
    }
    TypeData data = defaults.type().detail();
    data.size = 0;
    for (std::size_t i = 0; i < data.fields.size(); ++i) {
        data.fields[i].initial = std::make_shared<const Value>(defaults.view().field(i));
    }
    const auto store = std::make_shared<TypeStore>();
    const Type& type = store->add(std::move(data));
    store->finish();
    return type.share();
}

WorldReader::WorldReader(World& world, const Frame& frame, const LoadOptions& options)
    : world_(world), frame_(frame), options_(options),
      types_(in_part("types", [&] { return TypeTable{frame.world().at("types")}; })), values_(frame.bytes().size()),
      budget_(options.max_bytes), contents_(world) {
    in_part("schema", [&] { read_schema(); });
}

void WorldReader::read_schema() {
    for (const PackValue entry : frame_.world().at("schema").items()) {
        const Type& type = types_.at(entry.at("type"));
        with_context(
            [&] { return type.name(); },
            [&] {
                if (type.role() == Role::Value || type.role() == Role::System || saved_.contains(type.name())) {
                    throw Error{"it is listed twice, or is no component, command or event"};
                }
                const auto base = entry.find("base");
                by_definition_[&type] = &(saved_[type.name()] = {with_defaults(values_.read(type, entry.at("default"))),
                                                                 base ? &types_.at(*base) : nullptr});
            });
    }
    for (const auto& [name, entry] : saved_) {
        if (entry.base != nullptr && (!by_definition_.contains(entry.base) || entry.base->role() != Role::Component ||
                                      entry.type->role() != Role::Component)) {
            throw Error{entry.type->name() + " cannot be based on " + entry.base->name()};
        }
    }
}

void WorldReader::match_types(const std::vector<const Type*>& added) {
    std::vector<const Type*> types;
    for (const auto& [name, entry] : saved_) {
        types.push_back(entry.type.get());
    }
    const std::vector<TypeId> ids = detail::match_types(contents_.schema, types);
    const TypeId* next = ids.data();
    for (auto& [name, entry] : saved_) {
        entry.id = *next++;
    }
    for (const Type* type : added) {
        const auto known = saved_.find(type->name());
        if (type->is_compiled()) {
            added_[type] = admit(contents_.schema, *type, false);
        } else if (known == saved_.end() || !same_shape(*known->second.type, *type)) {
            added_[type] = detail::match_types(contents_.schema, {type}).front();
        }
    }
    settle_types();
}

void WorldReader::keep_saved_types() {
    contents_.schema = {};
    for (auto& [name, entry] : saved_) {
        entry.id = contents_.schema.add(*entry.type, true);
    }
    settle_types();
}

void WorldReader::settle_types() {
    Schema& schema = contents_.schema;
    std::vector<std::pair<TypeId, TypeId>> registered;
    for (const TypeId id : schema.ids()) {
        if (schema.base(id) && !schema.is_stand_in(id)) {
            registered.emplace_back(id, schema.base(id));
        }
        schema.set_base(id, {});
    }
    for (auto& [name, entry] : saved_) {
        entry.same_shape = entry.id && same_shape(schema.type(entry.id), *entry.type);
        if (entry.id && entry.base != nullptr) {
            schema.set_base(entry.id, by_definition_.at(entry.base)->id);
        }
    }
    // An archetype that today's code has registered is kept, unless the snapshot says otherwise.
    for (const auto& [id, base] : registered) {
        TypeId root = base;
        while (schema.base(root)) {
            root = schema.base(root);
        }
        if (!schema.base(id) && root != id) {
            schema.set_base(id, base);
        }
    }
    contents_.tables.add_pools(schema);
}

WorldReader::Saved& WorldReader::saved(PackValue number, Role role) {
    const Type& type = types_.at(number);
    const auto found = by_definition_.find(&type);
    if (found == by_definition_.end() || family(type) != role) {
        throw Error{type.name() + " is not in the schema, or does not belong here"};
    }
    found->second->has_values = true;
    return *found->second;
}

TypeId WorldReader::id_of(const Type& type) {
    if (const auto added = added_.find(&type); added != added_.end()) {
        if (!added->second || contents_.schema.type(added->second).role() != type.role()) {
            throw Error{"the name " + type.name() + " belongs to another kind of type"};
        }
        return added->second;
    }
    Saved& entry = saved_.at(type.name());
    entry.has_values = true;
    return entry.id;
}

Value WorldReader::read_value(const Saved& from, PackValue value) {
    const Type& type = contents_.schema.type(from.id);
    Value read = with_context([&] { return from.type->name(); },
                              [&] { return values_.read(from.same_shape ? type : *from.type, value); });
    if (from.same_shape) {
        return read;
    }
    Value converted{type};
    converter_.convert(converted.ref(), read);
    return converted;
}

void WorldReader::read_tables() {
    read_tables(contents_.tables, frame_.world());
}

void WorldReader::read_tables(WorldTables& tables, PackValue from) {
    tables.entities = in_part("entities", [&] { return read_entities(from.at("entities")); });
    const PackRange<PackValue> components = in_part("components", [&] { return from.at("components").items(); });
    const double share = (1 - done_) * 0.9 / static_cast<double>(std::max<std::size_t>(components.size(), 1));
    std::set<const Saved*> seen;
    for (const PackValue component : components) {
        const Saved& entry = *in_part("components", [&] { return &saved(component.at("type"), Role::Component); });
        const auto [ids, blocks] =
            with_context([&] { return entry.type->name(); },
                         [&] {
                             if (!seen.insert(&entry).second) {
                                 throw Error{"its values are there twice"};
                             }
                             return std::pair{read_ids(component.at("ids")), component.at("blocks")};
                         });
        budget_.charge(ids);
        if (entry.id) {
            const double share_of_row = share / static_cast<double>(std::max<std::size_t>(ids.count(), 1));
            PoolReader{tables.pool(entry.id), *entry.type, values_, converter_}.read(
                ids, blocks, [&](std::size_t rows) {
                    report_progress(options_, done_ += share_of_row * static_cast<double>(rows));
                });
        }
    }
    tables.finish();
}

void WorldReader::add_component(Entity entity, ValueView value) {
    const Type& type = value.type();
    WorldTables& tables = contents_.tables;
    const TypeId id = id_of(type);
    // As when an entity is destroyed, a link goes with its target.
    const Value links = type.role() == Role::Relationship ? Value{value} : Value{};
    if (!id || (links && !LinkList{links}.erase_if([&](Entity target) { return !tables.entities.is_alive(target); }))) {
        return;
    }
    Pool& pool = tables.pool(id);
    if (pool.contains(entity.id())) {
        throw Error{to_string(entity) + " has " + pool.type().name() + " twice"};
    }
    converter_.convert({pool.type(), pool.insert_default(entity.id())}, links ? links.view() : value);
}

void WorldReader::add_command(ValueView value) {
    if (const TypeId id = id_of(value.type())) {
        Value converted{contents_.schema.type(id)};
        converter_.convert(converted.ref(), value);
        contents_.progress.commands.push_back({.value = std::move(converted)});
    }
}

void WorldReader::read_commands() {
    in_part("commands", [&] {
        for (const PackValue command : frame_.world().at("commands").items()) {
            if (const Saved& entry = saved(command.item(0), Role::Command); entry.id) {
                contents_.progress.commands.push_back({.value = read_value(entry, command.item(1))});
            }
        }
    });
}

void WorldReader::read_progress(const SnapshotHeader& header) {
    RunProgress& progress = contents_.progress;
    progress.game = header.game;
    progress.save_version = header.save_version;
    progress.clock.tick = header.tick;
    in_part("events", [&] { read_events(); });
    in_part("systems", [&] { read_systems(); });
    in_part("open_tick", [&] { read_open_tick(frame_.world().at("open_tick")); });
}

void WorldReader::read_events() {
    RunProgress& progress = contents_.progress;
    progress.next_event = frame_.world().at("next_event").as_unsigned(INT64_MAX);
    std::uint64_t least = 0;
    for (const PackValue event : frame_.world().at("events").items()) {
        const std::uint64_t serial = event.item(2).as_unsigned();
        if (serial < least || serial >= progress.next_event) {
            throw Error{"the serial " + std::to_string(serial) + " is out of order"};
        }
        least = serial + 1;
        if (const Saved& entry = saved(event.item(0), Role::Event); entry.id) {
            progress.events.resize(contents_.schema.size());
            progress.events[entry.id.index()].push_back({serial, read_value(entry, event.item(1))});
        }
    }
}

void WorldReader::read_systems() {
    RunProgress& progress = contents_.progress;
    for (const PackValue system : frame_.world().at("systems").items()) {
        SystemRecord record{std::string{system.at("group").as_bytes()}, std::string{system.at("name").as_bytes()},
                            system.at("enabled").as_bool(), system.at("next_event").as_unsigned(progress.next_event)};
        if (const auto faulted = system.find("faulted")) {
            record.faulted = faulted->as_bool() && !record.enabled;
        }
        if (const auto state = system.find("state")) {
            record.state = with_context([&] { return record.name; },
                                        [&] { return values_.read(types_.at(state->item(0)), state->item(1)); });
        }
        if (const auto unseen = system.find("unseen")) {
            with_context([&] { return record.name; }, [&] { read_unseen({record.group, record.name}, *unseen); });
        }
        progress.systems.push_back(std::move(record));
    }
}

void WorldReader::read_unseen(const SystemName& system, PackValue from) {
    for (const PackValue set : from.items()) {
        const Saved& entry = saved(set.item(0), Role::Component);
        const auto term = std::ranges::find(since_names, set.item(1).as_text());
        if (term == since_names.end()) {
            throw Error{"what a system has yet to see is either changed or added"};
        }
        const IdSet ids = read_ids(set.item(2));
        budget_.charge(ids);
        if (entry.id) {
            contents_.progress.unseen.put(entry.id, static_cast<Since>(term - since_names.begin()), system, ids);
        }
    }
}

void WorldReader::read_open_tick(PackValue from) {
    if (from.is_nil()) {
        return;
    }
    RunProgress& progress = contents_.progress;
    progress.clock.next_system = from.at("next_system").as_bytes();
    progress.clock.type = from.at("timed").as_bool() ? TickType::Timed : TickType::Logical;
    progress.clock.delta_time = from.at("delta_time").as_float();
    if (!(progress.clock.delta_time >= 0) || std::isinf(progress.clock.delta_time)) {
        throw Error{"its time is negative or not finite"};
    }
    if (progress.clock.next_system.empty()) {
        throw Error{"it names no system"};
    }
    if (const auto previous = from.find("previous")) {
        progress.previous = std::make_unique<WorldTables>();
        progress.previous->add_pools(contents_.schema);
        read_tables(*progress.previous, *previous);
    }
}

std::vector<std::string> WorldReader::commit() {
    // Without its game a snapshot is all stand-ins, and that is no news.
    const auto is_from_library = [&](TypeId id) { return code_of(world_.schema().type(id)) != nullptr; };
    const bool has_code = world_.game() == contents_.progress.game &&
                          (find_game(world_.game()) || std::ranges::any_of(world_.schema().ids(), is_from_library));
    std::vector<std::string> warnings;
    for (const auto& [name, entry] : saved_) {
        if (entry.has_values && !entry.id) {
            warnings.push_back(entry.type->name() +
                               ": its name or GUID now means another type, so its values are dropped");
        } else if (entry.has_values && has_code && contents_.schema.is_stand_in(entry.id)) {
            warnings.push_back(entry.type->name() + ": the game has no such type, so it is kept as it was saved");
        }
    }
    report_progress(options_, 1);
    restore(world_, std::move(contents_), converter_, "load", &warnings);
    return warnings;
}

} // namespace oecs::detail
