#include <oecs/control/edit.hpp>

#include <oecs/control/edit_rows.hpp>
#include <oecs/control/labels.hpp>
#include <oecs/control/link_edits.hpp>
#include <oecs/core/state/retype.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/systems/system_group.hpp>

#include <algorithm>
#include <set>

namespace oecs::detail {

namespace {

using Action = Edit::Action;

const QueuedCommand* find_pending(const World& world, std::uint64_t id) {
    const auto pending = world.commands().pending();
    const auto* found = std::ranges::find(pending, id, &QueuedCommand::serial);
    return found == pending.end() ? nullptr : found;
}

class Checker {
public:
    Checker(const SystemGroup& systems, const Edits& edits) : systems_(systems), world_(systems.world()) {
        for (const Edit& edit : edits) {
            if (edit.action == Action::Create) {
                for_each_subject(edit, [&](Entity entity) { created_.insert(created_.end(), entity); });
            }
            has_change_ = has_change_ || (edit.action == Action::Change && !edit.many);
        }
        if (created_.size() > EntityTable::max_entities - world_.size()) {
            throw Error{"that would pass the limit of 16,777,214 live entities"};
        }
    }

    void check(const Edit& edit) {
        if (!edit.many) {
            check_one(edit);
        } else if (const Type* type = row_type(edit)) {
            check_layout(world_.schema().find(type->name()), *type);
            for_each_edit(world_, edit, [&](const Edit& one) {
                one.action == Action::Relink ? check_relink(one) : check_write(one);
            });
        } else {
            for_each_subject(edit, [&](Entity entity) {
                if (!entity || entity == Entity::singleton) {
                    check_one({.action = edit.action, .entity = entity});
                }
            });
        }
    }

private:
    /// Against the layout that `id`, if the world has it, will have after the edits so far.
    void check_layout(TypeId id, const Type& type) const {
        const Type& own = id ? world_.schema().type(id) : type;
        const auto retyped = retyped_.find(own.name());
        if (!same_layout(retyped != retyped_.end() ? *retyped->second : own, type)) {
            throw Error{type.name() + " has changed its fields since"};
        }
    }

    void check_one(const Edit& edit) {
        if (edit.type && edit.after) {
            check_layout(edit.type, edit.after.type());
        }
        switch (edit.action) {
        case Action::Destroy:
            if (edit.entity == Entity::singleton) {
                throw Error{"the singleton entity cannot be destroyed"};
            }
            [[fallthrough]];
        case Action::Remove:
            require(edit.entity);
            break;
        case Action::Put:
        case Action::Change:
            check_write(edit);
            break;
        case Action::Relink:
            check_relink(edit);
            break;
        case Action::Retype:
            check_retype(world_.schema(), edit.after.type());
            retyped_[edit.after.type().name()] = &edit.after.type();
            break;
        case Action::ChangeSystem:
            if (const ValueView state = system_state(systems_, edit.system);
                !FieldPath{state.type(), edit.path}.find(state)) {
                throw Error{"the system " + quote(edit.system) + " has no " + edit.path};
            }
            break;
        case Action::EnableSystem:
        case Action::DisableSystem:
            (void)systems_.is_enabled(edit.system);
            break;
        case Action::Dequeue:
            if (find_pending(world_, edit.command_id) == nullptr || !dequeued_.insert(edit.command_id).second) {
                throw Error{"that command is no longer pending"};
            }
            break;
        case Action::Create:
        case Action::Revert:
        case Action::Enqueue:
            break;
        }
    }

    // A target that is gone is no fault here.
    void check_relink(const Edit& edit) {
        if (const std::string fault =
                edit.after.type().role() == Role::Relationship ? LinkList{edit.after}.fault() : "";
            !fault.empty()) {
            throw Error{edit.after.type().name() + ": " + fault};
        }
        note_put(edit);
    }

    void note_put(const Edit& edit) {
        if (has_change_) {
            put_.emplace(edit.entity, edit.type);
        }
    }

    void require(Entity entity) const {
        if (!created_.contains(entity)) {
            require_alive(world_, entity);
        }
    }

    void check_write(const Edit& edit) {
        require(edit.entity);
        // An import brings types that the world has yet to meet.
        const auto name = [&] {
            return edit.type ? std::string{world_.schema().display_name(edit.type)} : edit.after.type().name();
        };
        if (edit.action == Action::Put) {
            note_put(edit);
        } else if (!edit.after.type().many() && !world_.has(edit.entity, edit.type) &&
                   !put_.contains({edit.entity, edit.type})) {
            throw Error{to_string(edit.entity) + " has no " + name()};
        }
        if (edit.after.type().role() == Role::Relationship) {
            check_links(edit, name(), [this](Entity target) { require(target); });
        }
    }

    const SystemGroup& systems_;
    const World& world_;
    std::set<Entity> created_;
    std::set<std::uint64_t> dequeued_;
    bool has_change_ = false;
    std::set<std::pair<Entity, TypeId>> put_;
    std::map<std::string_view, const Type*> retyped_;
};

class Applier {
public:
    Applier(SystemGroup& systems, Edits& inverse) : systems_(systems), world_(systems.world()), inverse_(inverse) {}

    /// Applies one edit or many, turning the handles that are keys of `created`.
    void apply(const Edit& edit, const EntityMap& created) {
        const Type* type = edit.many ? row_type(edit) : nullptr;
        if (type != nullptr && !world_.schema().find(type->name())) {
            world_.register_type(*type);
        }
        EditPacker packer;
        const std::size_t before = inverse_.size();
        for_each_edit(world_, edit, [&](Edit& one) {
            remap(one, created);
            apply(one);
            for (; edit.many && inverse_.size() > before; inverse_.pop_back()) {
                packer.add(std::move(inverse_.back()));
            }
        });
        packer.finish(inverse_);
    }

private:
    void apply(const Edit& edit) {
        if (edit.entity && !world_.is_alive(edit.entity)) {
            return; // It died with its parent, or is the end of a Relink.
        }
        switch (edit.action) {
        case Action::Destroy:
            destroy(edit.entity);
            break;
        case Action::Relink:
            if (edit.after.type().many()) {
                change(edit);
            } else if (!world_.has(edit.entity, edit.type)) {
                put(edit);
            }
            break;
        case Action::Put:
            put(edit);
            break;
        case Action::Change:
            change(edit);
            break;
        case Action::Remove:
            if (world_.has(edit.entity, edit.type)) {
                note_old_value(edit.entity, edit.type, Action::Put);
                world_.remove(edit.entity, edit.type);
            }
            break;
        case Action::ChangeSystem:
            systems_.patch_state(edit.system, [&](ValueRef state) {
                merge_change(FieldPath{state.type(), edit.path}.at(state), edit.before, edit.after);
            });
            note_reversed(edit);
            break;
        case Action::EnableSystem:
        case Action::DisableSystem:
            systems_.set_enabled(edit.system, edit.action == Action::EnableSystem);
            inverse_.push_back(
                {.action = edit.action == Action::EnableSystem ? Action::DisableSystem : Action::EnableSystem,
                 .system = edit.system});
            break;
        case Action::Enqueue:
            world_.commands().enqueue(edit.after);
            inverse_.push_back({.action = Action::Dequeue, .command_id = state_of(world_).last_command});
            break;
        case Action::Dequeue:
            inverse_.push_back({.action = Action::Enqueue, .after = find_pending(world_, edit.command_id)->value});
            world_.commands().remove(edit.command_id);
            break;
        case Action::Retype:
            inverse_.push_back({.action = Action::Retype,
                                .after = Value{world_.schema().type(world_.type_id(edit.after.type().name()))}});
            retype(world_, edit.after.type());
            break;
        case Action::Create:
        case Action::Revert:
            break;
        }
    }

    void note_old_value(Entity entity, TypeId type, Action action) {
        // A managed object is shared, not copied, so that the very same one comes back.
        inverse_.push_back(
            {.action = action, .entity = entity, .type = type, .after = Value{world_.read(entity, type)}});
    }

    void note_reversed(Edit edit) {
        std::swap(edit.before, edit.after);
        inverse_.push_back(std::move(edit));
    }

    void put(const Edit& edit) {
        Value value = edit.after;
        if (value.type().role() == Role::Relationship &&
            !LinkList{value}.erase_if([&](Entity target) { return !world_.is_alive(target); })) {
            return;
        }
        if (world_.has(edit.entity, edit.type)) {
            note_old_value(edit.entity, edit.type, Action::Put);
        } else {
            inverse_.push_back({.action = Action::Remove, .entity = edit.entity, .type = edit.type});
        }
        world_.set(edit.entity, std::move(value));
    }

    void change(const Edit& edit) {
        if (edit.after.type().many()) {
            inverse_.push_back(change_links(world_, edit));
            return;
        }
        const ValueView current = world_.try_read(edit.entity, edit.type);
        if (!current) {
            return;
        }
        Value next = detached_copy(current);
        merge_change(next.ref(), edit.before, edit.after);
        if (next.type().ordered()) {
            // The world may choose the link's new place, so the inverse is made from what it stored.
            Value old{current};
            world_.set(edit.entity, std::move(next));
            inverse_.push_back(
                {Action::Change, edit.entity, edit.type, Value{world_.read(edit.entity, edit.type)}, std::move(old)});
            return;
        }
        if (!equal(next, current)) {
            world_.patch(edit.entity, edit.type, [&](ValueRef value) { assign_fields(value, next); });
        }
        note_reversed(edit);
    }

    void destroy(Entity root) {
        std::vector<Entity> family{root};
        std::set<Entity> seen{root, Entity::singleton};
        for (std::size_t i = 0; i < family.size(); ++i) {
            const Entity member = family[i];
            inverse_.push_back({.action = Action::Create, .entity = member});
            for (const TypeId type : world_.components(member)) {
                const bool link = world_.schema().type(type).role() == Role::Relationship;
                note_old_value(member, type, link ? Action::Relink : Action::Put);
            }
            for (const Pool* kind : state_of(world_).tables.relationships()) {
                for (const Entity source : world_.sources(member, kind->id())) {
                    Value link{world_.try_read(source, kind->id(), member)};
                    inverse_.push_back({.action = Action::Relink,
                                        .entity = source,
                                        .type = kind->id(),
                                        .after = with_one_link(kind->type(), link.ref())});
                    if (kind->type().destroy_with_target() && seen.insert(source).second) {
                        family.push_back(source);
                    }
                }
            }
        }
        world_.destroy(root);
    }

    SystemGroup& systems_;
    World& world_;
    Edits& inverse_;
};

} // namespace

void merge_change(ValueRef to, ValueView before, ValueView after) {
    if (equal(before, after)) {
        return;
    }
    const Kind kind = to.kind();
    if (to.is_proxied()) {
        to.write_at_once([&](ValueRef saved) { merge_change(std::move(saved), before, after); });
    } else if (kind == Kind::Struct) {
        for (std::size_t i = 0; i < to.type().fields().size(); ++i) {
            merge_change(to.field(i), before.field(i), after.field(i));
        }
    } else if (to.lines_up_with(before) && to.lines_up_with(after)) {
        for (std::size_t i = 0; i < to.size(); ++i) {
            merge_change(to.element(i), before.element(i), after.element(i));
        }
    } else {
        assign_fields(to, after);
    }
}

void check_edits(const SystemGroup& systems, const Edits& edits) {
    Checker checker{systems, edits};
    for (const Edit& edit : edits) {
        checker.check(edit);
    }
}

Applied apply_edits(SystemGroup& systems, const Edits& edits, bool are_inverse) {
    const WriterScope scope{systems.world(), {WriterKind::Edit, "inspector"}};
    Applied applied;
    Applier applier{systems, applied.inverse};
    auto next = edits.begin();
    for (; next != edits.end() && next->action == Action::Retype; ++next) {
        applier.apply(*next, {});
    }
    bool many = false;
    for (const Edit& edit : edits) {
        if (edit.action == Action::Create) {
            for_each_subject(edit, [&](Entity entity) { applied.created.try_emplace(applied.created.end(), entity); });
            many = many || edit.many;
        }
    }
    // Those that can have their old handles take them first, so that no new entity takes one of their ids.
    for (auto& [old, made] : applied.created) {
        made = revive(state_of(systems.world()), old) ? old : Entity::null;
    }
    EditPacker destructions;
    for (auto& [old, made] : applied.created) {
        made = made ? made : systems.world().create();
        Edit destruction{.action = Action::Destroy, .entity = made};
        many ? destructions.add(std::move(destruction)) : applied.inverse.push_back(std::move(destruction));
    }
    destructions.finish(applied.inverse);
    for (; next != edits.end(); ++next) {
        if (next->action != Action::Create) {
            applier.apply(*next, applied.created);
        }
    }
    std::ranges::reverse(applied.inverse);
    if (are_inverse) {
        // A load may have brought an entity back already, and then the world's references are to that one.
        EntityMap replaced = applied.created;
        std::erase_if(replaced, [&](const auto& entry) { return systems.world().is_alive(entry.first); });
        remap_world(systems.world(), replaced);
    }
    return applied;
}

EntityMap renamed_among(EntityMap created) {
    std::erase_if(created, [](const auto& entry) { return entry.first == entry.second; });
    return created;
}

std::uint64_t send_command(World& world, Value command, std::string_view sender) {
    const WriterScope scope{world, {WriterKind::Edit, sender}};
    const std::uint64_t serial = state_of(world).last_command + 1;
    world.commands().enqueue(std::move(command));
    return serial;
}

ValueView system_state(const SystemGroup& systems, std::string_view system) {
    ValueView state = systems.state(system);
    if (!state) {
        throw Error{"the system " + quote(system) + " describes no state; see OECS_SYSTEM"};
    }
    return state;
}

std::vector<Entity> living_subjects(const World& world, const Edits& edits) {
    std::vector<Entity> entities;
    for (const Edit& edit : edits) {
        for_each_subject(edit, [&](Entity entity) {
            if (world.is_alive(entity)) {
                entities.push_back(entity);
            }
        });
    }
    std::ranges::sort(entities);
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
    return entities;
}

Value independent_copy(ValueView value) {
    const auto* operations = value.kind() == Kind::Managed ? value.type().detail().container : nullptr;
    if (operations == nullptr || operations->clone == nullptr || value.size() == 0) {
        return detached_copy(value);
    }
    Value copy{value.type()};
    operations->clone(value.type(), copy.data(), value.data());
    return copy;
}

} // namespace oecs::detail
