#include <oecs/remote/edit_codec.hpp>

#include <oecs/control/edit_rows.hpp>
#include <oecs/core/state/retype.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/format/step_names.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/snapshot/type_table.hpp>
#include <oecs/systems/system_group.hpp>

namespace oecs::detail {

namespace {

using Action = Edit::Action;

constexpr auto actions = std::to_array<std::pair<Action, std::string_view>>({
    {Action::Create, "create"},
    {Action::Destroy, "destroy"},
    {Action::Put, "put"},
    {Action::Relink, "relink"},
    {Action::Change, "change"},
    {Action::Remove, "remove"},
    {Action::ChangeSystem, "change_system"},
    {Action::EnableSystem, "enable_system"},
    {Action::DisableSystem, "disable_system"},
    {Action::Enqueue, "enqueue"},
    {Action::Dequeue, "dequeue"},
    {Action::Revert, "revert"},
    {Action::Retype, "retype"},
});

std::string_view action_name(Action action) {
    const auto found = std::ranges::find(actions, action, &decltype(actions)::value_type::first);
    if (found == actions.end()) {
        throw Error{"this edit cannot be made in an attached game"};
    }
    return found->second;
}

Action action_named(std::string_view name) {
    const auto found = std::ranges::find(actions, name, &decltype(actions)::value_type::second);
    if (found == actions.end()) {
        throw Refusal{"this game knows no edit \"" + std::string{name.substr(0, 64)} + '"'};
    }
    return found->first;
}

} // namespace

const std::string& RequestWriter::name_of(const Type& type) {
    types_.emplace(type.name(), &type);
    return type.name();
}

void RequestWriter::write_typed(PackWriter& out, ValueView value) {
    write_value(out.array(2).text_or_binary(name_of(value.type())), value);
}

void RequestWriter::write_edits(std::string& out, const Schema& schema, const Edits& edits) {
    PackWriter{out}.array(edits.size());
    for (const Edit& edit : edits) {
        MapWriter map{out};
        map.key("action").text(action_name(edit.action));
        if (edit.many) {
            if (const Type* type = edit.type ? &schema.type(edit.type) : row_type(edit)) {
                map.key("type").text_or_binary(name_of(*type));
            }
            write_value(map.key("rows"), edit.after);
            continue;
        }
        if (edit.entity) {
            write_entity(map.key("entity"), edit.entity);
        }
        if (edit.action != Action::ChangeSystem && (edit.after || edit.type)) {
            map.key("type").text_or_binary(name_of(edit.after ? edit.after.type() : schema.type(edit.type)));
        }
        if (edit.before) {
            write_value(map.key("before"), edit.before);
        }
        if (edit.after) {
            write_value(map.key("after"), edit.after);
        }
        if (!edit.system.empty()) {
            map.key("system").text_or_binary(edit.system);
            map.key("path").text_or_binary(edit.path);
        }
        if (edit.command_id != 0) {
            map.key(edit.action == Action::Revert ? "request" : "command").unsigned_integer(edit.command_id);
        }
        if (edit.original) {
            write_entity(map.key("original"), edit.original);
        }
    }
}

void RequestWriter::write_types(std::string& out, MapWriter& body) const {
    body.list("types", types_, [&](PackWriter& /*out*/, const auto& type) { write_type_record(out, *type.second); });
}

RequestReader::RequestReader(World& world, const Message& request) : world_(world), values_(request.size()) {
    if (const auto records = request.body().find("types")) {
        for (const PackValue record : records->items()) {
            TypeRef type = read_type_record(record, request.size());
            defined_[type->name()] = type;
        }
    }
}

TypeId RequestReader::type_named(PackValue name) {
    const std::string_view text = name.as_bytes();
    if (const auto known = checked_.find(text); known != checked_.end()) {
        return known->second;
    }
    return checked_[std::string{text}] = refusing([&] {
               const auto defined = defined_.find(text);
               if (defined == defined_.end()) {
                   return world_.type_id(text);
               }
               // The program may have code for a type that its world has yet to use.
               const Type* described = world_.schema().find(text) ? nullptr : find_described_type(text);
               const TypeId own = described != nullptr ? world_.register_type(*described) : world_.schema().find(text);
               if (own && !same_shape(world_.schema().type(own), *defined->second)) {
                   throw Error{defined->first + " has other fields in the game"};
               }
               return own ? own : world_.register_type(*defined->second);
           });
}

Value RequestReader::read_typed(PackValue from, Role role) {
    const Type& type = world_.schema().type(type_named(from.item(0)));
    if (type.role() != role) {
        throw Refusal{"a value of " + type.name() + " does not belong here"};
    }
    return values_.read(type, from.item(1));
}

Edit RequestReader::read_many(Edit::Action action, PackValue from) {
    Edit edit{.action = action, .many = true};
    const Type* values = nullptr;
    if (action >= Action::Put) {
        const auto retyped = retyped_.find(from.at("type").as_bytes());
        const TypeId id =
            retyped != retyped_.end() ? world_.schema().find(retyped->first) : type_named(from.at("type"));
        const Type& type = retyped != retyped_.end() ? *retyped->second : world_.schema().type(id);
        if (!type.is_component() || (type.kind() == Kind::Managed && action != Action::Remove)) {
            throw Refusal{type.name() + " is not a plain component"};
        }
        action == Action::Remove ? void(edit.type = id) : void(values = &type);
    }
    edit.after = values_.read(*rows_type(action, values), from.at("rows"));
    return edit;
}

Edit RequestReader::read_edit(PackValue from, const SystemGroup& systems) {
    Edit edit{.action = action_named(from.at("action").as_text())};
    if (edit.action <= Action::Remove && from.find("rows")) {
        return read_many(edit.action, from);
    }
    const Type* type = nullptr;
    switch (edit.action) {
    case Action::Create:
    case Action::Destroy:
        edit.entity = read_entity(from.at("entity"));
        break;
    case Action::Put:
    case Action::Relink:
    case Action::Change:
    case Action::Remove:
        edit.entity = read_entity(from.at("entity"));
        edit.type = type_named(from.at("type"));
        type = &world_.schema().type(edit.type);
        if (!type->is_component()) {
            throw Refusal{type->name() + " is not a component"};
        }
        break;
    case Action::ChangeSystem:
        edit.path = text_at(from, "path");
        edit.system = from.at("system").as_bytes();
        type = refusing([&] {
            const ValueView state = system_state(systems, edit.system);
            const ValueView part = FieldPath{state.type(), edit.path}.find(state);
            return part ? &part.type() : throw Error{"the system \"" + edit.system + "\" has no " + edit.path};
        });
        break;
    case Action::EnableSystem:
    case Action::DisableSystem:
        edit.system = from.at("system").as_bytes();
        break;
    case Action::Enqueue:
        type = &world_.schema().type(type_named(from.at("type")));
        if (type->role() != Role::Command) {
            throw Refusal{type->name() + " is not a command"};
        }
        break;
    case Action::Retype: {
        const auto defined = defined_.find(from.at("type").as_bytes());
        if (defined == defined_.end()) {
            throw Refusal{"a retype needs the definition of its type"};
        }
        refusing([&] { check_retype(world_.schema(), *defined->second); });
        type = retyped_.insert(*defined).first->second.get();
        break;
    }
    case Action::Dequeue:
    case Action::Revert:
        edit.command_id = from.at(edit.action == Action::Revert ? "request" : "command").as_unsigned();
        break;
    }
    if (edit.action == Action::Change || edit.action == Action::ChangeSystem) {
        edit.before = values_.read(*type, from.at("before"));
    }
    if (type != nullptr && edit.action != Action::Remove) {
        edit.after = values_.read(*type, from.at("after"));
    }
    const auto original = edit.action == Action::Put ? from.find("original") : std::nullopt;
    if (const ValueView model = original ? world_.try_read(read_entity(*original), edit.type) : ValueView{}) {
        Value copy = independent_copy(model);
        assign_fields(copy.ref(), edit.after);
        edit.after = std::move(copy);
    }
    return edit;
}

Edits RequestReader::read_edits(PackValue from, const SystemGroup& systems) {
    Edits edits;
    for (const PackValue item : from.items()) {
        edits.push_back(read_edit(item, systems));
    }
    return edits;
}

} // namespace oecs::detail
