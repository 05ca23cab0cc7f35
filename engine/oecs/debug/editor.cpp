#include <oecs/debug/editor.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/debug/detail/paste.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/systems/system_group.hpp>

#include <algorithm>
#include <set>

namespace oecs {

namespace {

using detail::Edit;
using detail::Edits;
using Action = Edit::Action;
using Direction = detail::EditHistory::Direction;
using Entities = Editor::Entities;

constexpr std::size_t longest_text = 200;

/// Refuses a dead one, and drops repeats.
Entities living(const World& world, Entities entities) {
    std::set<Entity> seen;
    std::erase_if(entities, [&](Entity entity) {
        detail::require_alive(world, entity);
        return !seen.insert(entity).second;
    });
    return entities;
}

const Type& component_type(const World& world, TypeId id) {
    const Type& type = world.schema().type(id);
    if (!type.is_component()) {
        throw Error{type.name() + " is not a component"};
    }
    return type;
}

const Type& relationship_type(const World& world, TypeId id) {
    const Type& type = world.schema().type(id);
    if (type.role() != Role::Relationship) {
        throw Error{type.name() + " is not a relationship"};
    }
    return type;
}

std::string name_of(const World& world, TypeId type) {
    return quote_name(world.schema().display_name(type));
}

std::string subject_of(const Edits& edits) {
    if (edits.front().entity != edits.back().entity) {
        std::set<Entity> entities;
        std::ranges::for_each(edits, [&](const Edit& edit) { entities.insert(edit.entity); });
        return std::to_string(entities.size()) + " entities";
    }
    return detail::owner_text(edits.front().entity);
}

/// Appends ` path=value` for each part that differs.
void append_differences(std::string& text, const std::string& path, ValueView before, ValueView after) {
    if (text.size() > longest_text || equal(before, after)) {
        return;
    }
    const Kind kind = after.kind();
    if (after.type().many() && detail::LinkList{before}.targets() == detail::LinkList{after}.targets()) {
        const detail::LinkList links{after};
        for (std::size_t i = 0; i < links.size(); ++i) {
            append_differences(text, "links[" + entity_text(links.target(i)) + ']', detail::LinkList{before}[i],
                               links[i]);
        }
    } else if (after.type().many()) {
        text += " links=" + preview(after.field(0), longest_text);
    } else if (kind == Kind::Struct) {
        for (std::size_t i = 0; i < after.type().fields().size(); ++i) {
            append_differences(text, path + (path.empty() ? "" : ".") + quote_name(after.type().fields()[i].name),
                               before.field(i), after.field(i));
        }
    } else if (kind != Kind::Variant && after.lines_up_with(before)) {
        for (std::size_t i = 0; i < after.size(); ++i) {
            append_differences(text, kind <= Kind::List ? path + '[' + std::to_string(i) + ']' : path,
                               before.element(i), after.element(i));
        }
    } else {
        text += ' ' + path + '=' + preview(after, longest_text);
    }
}

/// As a console line has it: `Health.value=7`.
std::string change_text(const std::string& name, ValueView before, ValueView after) {
    std::string differences;
    append_differences(differences, "", before, after);
    return name + (differences.starts_with(" =") ? "" : ".") + detail::shorten(differences.substr(1), longest_text);
}

/// Adds an edit that gives the entity this value, unless it has it already.
void add_write(Edits& edits, const World& world, Entity entity, TypeId type, Value value) {
    if (value.type().role() == Role::Relationship) {
        detail::set_source(value.ref(), entity);
    }
    const ValueView current = world.try_read(entity, type);
    if (!current) {
        edits.push_back({.action = Action::Put, .entity = entity, .type = type, .after = std::move(value)});
    } else if (!equal(current, value)) {
        edits.push_back({Action::Change, entity, type, detail::detached_copy(current), std::move(value)});
    }
}

/// Adds an edit that gives the entity those links of a `many` relationship that it lacks, if there are any.
void add_links(Edits& edits, const World& world, Entity entity, TypeId type, Value links) {
    const auto has = [&](Entity target) { return static_cast<bool>(world.try_read(entity, type, target)); };
    if (detail::LinkList{links}.size() == 0) {
        throw Error{name_of(world, type) + " needs a target"};
    }
    if (detail::LinkList{links}.erase_if(has)) {
        edits.push_back({Action::Change, entity, type, Value{links.type()}, std::move(links)});
    }
}

/// Gives each link of an ordered relationship the place that it has in `current`, or has it go last if it is new.
void keep_places(ValueView current, ValueRef value) {
    if (!value.type().ordered()) {
        return;
    }
    const detail::LinkList links{value};
    for (std::size_t i = 0; i < links.size(); ++i) {
        const ValueView old = current ? ValueView{detail::LinkList{current}.find(links.target(i))} : ValueView{};
        links.set_order(i, old ? old.field("source_order").as_double() : 0);
    }
}

Entities create_from(detail::EditHistory& history, const std::string& text, std::vector<detail::PastedEntity> sources,
                     bool copies = false) {
    Edits edits;
    detail::EntityMap within;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        edits.push_back({.action = Action::Create, .entity = detail::placeholder(i)});
        if (sources[i].original) {
            within.emplace(sources[i].original, detail::placeholder(i));
        }
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (auto& [type, value] : sources[i].components) {
            if (value.type().ordered()) {
                detail::unplace_if(value.ref(), [&](Entity target) { return !within.contains(target); });
            }
            detail::remap(value, within);
            edits.push_back({.action = Action::Put,
                             .entity = detail::placeholder(i),
                             .type = type,
                             .after = std::move(value),
                             .original = copies ? sources[i].original : Entity::null});
        }
    }
    Entities made;
    if (!edits.empty()) {
        for (const auto& entry : history.perform(text, edits)) {
            made.push_back(entry.second);
        }
    }
    return made;
}

} // namespace

bool Editor::set(const Entities& entities, TypeId type, std::string_view path, std::string_view text) {
    const EntityResolver resolve = entity_resolver(target_.world());
    return change(entities, type, path, [&](ValueRef part) { parse_field_text(part, text, resolve); });
}

bool Editor::change(const Entities& entities, TypeId type, std::string_view path, const Change& how) {
    const World& world = target_.world();
    const FieldPath part{component_type(world, type), path, entity_resolver(world)};
    Edits edits;
    for (const Entity entity : living(world, entities)) {
        const ValueView current = world.try_read(entity, type);
        if (!current) {
            throw Error{to_string(entity) + " has no " + name_of(world, type)};
        }
        Value next = detail::detached_copy(current);
        how(part.at(next.ref()));
        detail::unplace_retargeted(current, next.ref());
        if (!equal(current, next)) {
            edits.push_back({Action::Change, entity, type, detail::detached_copy(current), std::move(next)});
        }
    }
    if (!edits.empty()) {
        history_.perform("set " + subject_of(edits) + ' ' +
                             change_text(name_of(world, type), edits[0].before, edits[0].after),
                         edits);
    }
    return !edits.empty();
}

void Editor::add(const Entities& entities, TypeId type, const Change& fill) {
    const World& world = target_.world();
    Value value{component_type(world, type)};
    if (value.type().kind() == Kind::Managed) {
        value.ref().append();
    }
    std::string fields;
    if (fill) {
        const Value untouched = detail::detached_copy(value);
        fill(value.ref());
        append_differences(fields, "", untouched, value);
    }
    Edits edits;
    for (const Entity entity : living(world, entities)) {
        if (value.type().many()) {
            add_links(edits, world, entity, type, value);
        } else if (!world.has(entity, type)) {
            add_write(edits, world, entity, type, detail::detached_copy(value));
        }
    }
    if (edits.empty()) {
        throw Error{(entities.size() == 1 ? to_string(entities[0]) : "each of them") + " already has " +
                    (value.type().many() ? "that link of " : "") + name_of(world, type)};
    }
    history_.perform("add " + subject_of(edits) + ' ' + name_of(world, type) + detail::shorten(fields, longest_text),
                     edits);
}

bool Editor::link(const Entities& entities, TypeId relationship, Entity target) {
    const World& world = target_.world();
    const Type& type = relationship_type(world, relationship);
    Edits edits;
    for (const Entity entity : living(world, entities)) {
        const ValueView current = type.many() ? ValueView{} : world.try_read(entity, relationship);
        Value link = current ? Value{current} : Value{type.link_type()};
        link.ref().field(1).set_entity(target);
        Value value = detail::with_one_link(type, link.ref());
        keep_places(current, value.ref());
        type.many() ? add_links(edits, world, entity, relationship, value)
                    : add_write(edits, world, entity, relationship, std::move(value));
    }
    if (!edits.empty()) {
        history_.perform(
            "link " + subject_of(edits) + ' ' + name_of(world, relationship) + " -> " + entity_text(target), edits);
    }
    return !edits.empty();
}

bool Editor::unlink(const Entities& entities, TypeId relationship, Entity target) {
    const World& world = target_.world();
    const Type& type = relationship_type(world, relationship);
    Edits edits;
    for (const Entity entity : living(world, entities)) {
        if (Value link{world.try_read(entity, relationship, target)}; link && type.many()) {
            edits.push_back(
                {Action::Change, entity, relationship, detail::with_one_link(type, link.ref()), Value{type}});
        } else if (link) {
            edits.push_back({.action = Action::Remove, .entity = entity, .type = relationship});
        }
    }
    if (!edits.empty()) {
        history_.perform(
            "remove " + subject_of(edits) + ' ' + name_of(world, relationship) + " -> " + entity_text(target), edits);
    }
    return !edits.empty();
}

bool Editor::remove(const Entities& entities, TypeId type) {
    const World& world = target_.world();
    Edits edits;
    for (const Entity entity : living(world, entities)) {
        if (world.has(entity, type)) {
            edits.push_back({.action = Action::Remove, .entity = entity, .type = type});
        }
    }
    if (!edits.empty()) {
        history_.perform("remove " + subject_of(edits) + ' ' + name_of(world, type), edits);
    }
    return !edits.empty();
}

Entity Editor::create(Entity destroyed) {
    if (destroyed && !detail::can_revive(detail::state_of(target_.world()), destroyed)) {
        throw Error{entity_text(destroyed) +
                    " cannot come back: only a destroyed entity can, until its id is used again"};
    }
    const Entity name = destroyed ? destroyed : detail::placeholder(0);
    return history_.perform("create", {{.action = Action::Create, .entity = name}}).at(name);
}

Entities Editor::duplicate(const Entities& entities) {
    const World& world = target_.world();
    std::vector<detail::PastedEntity> copies;
    for (const Entity entity : living(world, entities)) {
        if (entity == Entity::singleton) {
            throw Error{"the singleton entity cannot be duplicated"};
        }
        copies.push_back({.original = entity});
        for (const TypeId type : world.components(entity)) {
            copies.back().components.emplace_back(type, detail::independent_copy(world.read(entity, type)));
        }
    }
    const std::string subject =
        copies.size() == 1 ? entity_text(entities[0]) : std::to_string(copies.size()) + " entities";
    return create_from(history_, "duplicate " + subject, std::move(copies), true);
}

void Editor::destroy(const Entities& entities) {
    Edits edits;
    for (const Entity entity : living(target_.world(), entities)) {
        edits.push_back({.action = Action::Destroy, .entity = entity});
    }
    if (!edits.empty()) {
        history_.perform("destroy " + subject_of(edits), edits);
    }
}

Entities Editor::paste(std::string_view json) {
    return create_from(history_, "paste", detail::read_pasted(target_.world(), json));
}

bool Editor::paste_onto(const Entities& entities, std::string_view json) {
    const World& world = target_.world();
    Edits edits;
    for (const Entity entity : living(world, entities)) {
        std::vector<detail::PastedEntity> pasted = detail::read_pasted(world, json, entity);
        if (pasted.size() != 1) {
            throw Error{"the text holds " + std::to_string(pasted.size()) + " entities, and one is needed"};
        }
        for (auto& [type, value] : pasted[0].components) {
            keep_places(world.try_read(entity, type), value.ref());
            add_write(edits, world, entity, type, std::move(value));
        }
    }
    if (!edits.empty()) {
        history_.perform("paste onto " + subject_of(edits), edits);
    }
    return !edits.empty();
}

bool Editor::set_system_state(std::string_view system, std::string_view path, std::string_view text) {
    const EntityResolver resolve = entity_resolver(target_.world());
    return change_system_state(system, path, [&](ValueRef part) { parse_field_text(part, text, resolve); });
}

bool Editor::change_system_state(std::string_view system, std::string_view path, const Change& how) {
    const ValueView state = detail::system_state(target_.systems(), system);
    const FieldPath part{state.type(), path, entity_resolver(target_.world())};
    if (part.empty() || !part.find(state)) {
        throw Error{quote(path) + " is not a part of the state of the system " + quote(system)};
    }
    Edit edit{.action = Action::ChangeSystem,
              .before = Value{part.find(state)},
              .system = std::string{system},
              .path = part.text()};
    edit.after = edit.before;
    how(edit.after.ref());
    if (equal(edit.before, edit.after)) {
        return false;
    }
    history_.perform("set system " + part.text_after(system) + '=' + preview(edit.after, longest_text), {edit});
    return true;
}

bool Editor::set_system_enabled(std::string_view system, bool enabled) {
    if (target_.systems().is_enabled(system) == enabled) {
        return false;
    }
    history_.perform(
        (enabled ? "enable system " : "disable system ") + quote_name(system),
        {{.action = enabled ? Action::EnableSystem : Action::DisableSystem, .system = std::string{system}}});
    return true;
}

void Editor::remove_command(std::uint64_t serial) {
    const CommandEntry* entry = commands_.find(serial);
    // In the past, the queue holds commands that have run since.
    if (entry == nullptr || !entry->value || (entry->status != CommandStatus::Enqueued && !history_.in_past())) {
        throw Error{"that command is no longer pending"};
    }
    history_.perform("remove command " + command_line(target_.world(), entry->value, longest_text),
                     {{.action = Action::Dequeue, .command_id = entry->queue_serial}});
}

void Editor::begin_group() {
    history_.set_grouping(true);
}

void Editor::end_group() {
    history_.set_grouping(false);
}

std::string Editor::undo_text() const {
    return history_.next_text(Direction::Undo);
}

std::string Editor::redo_text() const {
    return history_.next_text(Direction::Redo);
}

Entities Editor::undo() {
    return history_.take_back(Direction::Undo);
}

Entities Editor::redo() {
    return history_.take_back(Direction::Redo);
}

} // namespace oecs
