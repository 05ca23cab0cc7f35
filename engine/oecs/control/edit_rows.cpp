#include <oecs/control/edit_rows.hpp>

#include <oecs/core/state/retype.hpp>
#include <oecs/core/world.hpp>
#include <oecs/schema/lifecycle.hpp>
#include <oecs/schema/loaded_code.hpp>
#include <oecs/schema/type_builder.hpp>

namespace oecs::detail {

namespace {

// The fields of a row. It has the first one, two or three.
constexpr std::size_t entity_field = 0;
constexpr std::size_t after_field = 1;
constexpr std::size_t before_field = 2;

// Null unless a reload has replaced it. An import's change of a layout is undone by an edit of its own.
const Type* reloaded(const World& world, const Type* old) {
    const TypeId id = old != nullptr ? world.schema().find(old->name()) : TypeId{};
    const Type* now = id ? &world.schema().type(id) : nullptr;
    return now != nullptr && now != old && now->role() == old->role() && (code_of(*now) || code_of(*old)) ? now
                                                                                                          : nullptr;
}

void follow_rows(const World& world, Edit& many, const Type& now) {
    Value moved{*rows_type(many.action, &now)};
    const ValueView rows = many.after;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const ValueRef row = moved.ref().append();
        row.field(entity_field).assign(rows.element(i).field(entity_field));
        for (std::size_t field = after_field; field < row.type().fields().size(); ++field) {
            row.field(field).assign(in_current_type(world, rows.element(i).field(field)));
        }
    }
    many.after = std::move(moved);
}

} // namespace

TypeRef rows_type(Edit::Action action, const Type* values) {
    TypeBuilder row = TypeBuilder::structure("oecs::EditRow").field("entity", type_of<Entity>());
    if (values != nullptr) {
        row.field("after", *values);
    }
    if (values != nullptr && action == Edit::Action::Change) {
        row.field("before", *values);
    }
    return list_of(*row.build());
}

ValueRef EditPacker::rows_of(Edit::Action action, TypeId id, const Type* type) {
    const auto [place, is_new] = places_.try_emplace({action, id, type}, edits_.size());
    if (is_new) {
        edits_.push_back({.action = action, .type = id, .after = Value{*rows_type(action, type)}, .many = true});
    }
    return edits_[place->second].after.ref();
}

void EditPacker::add(Edit::Action action, Entity entity, TypeId type, ValueView before, ValueRef after) {
    if (after && after.kind() == Kind::Managed) {
        // It cannot be a field.
        edits_.push_back({action, entity, type, before ? Value{before} : Value{}, Value{after}});
        return;
    }
    const ValueRef row = rows_of(action, after ? TypeId{} : type, after ? &after.type() : nullptr).append();
    row.field(entity_field).set_entity(entity);
    if (after) {
        move_assign(after.type(), row.field(after_field).data(), after.data());
    }
    if (before) {
        row.field(before_field).assign(before);
    }
}

void EditPacker::add_type(const Type& type) {
    rows_of(Edit::Action::Put, {}, &type);
}

void EditPacker::finish(Edits& edits) {
    edits.insert(edits.end(), std::make_move_iterator(edits_.begin()), std::make_move_iterator(edits_.end()));
    *this = {};
}

const Type* row_type(const Edit& many) {
    const std::vector<Field>& fields = many.after.type().element().fields();
    return fields.size() > after_field ? fields[after_field].type : nullptr;
}

void follow_types(const World& world, Edits& edits) {
    for (Edit& edit : edits) {
        if (const Type* now = edit.many ? reloaded(world, row_type(edit)) : nullptr) {
            follow_rows(world, edit, *now);
        }
        for (Value* value : {&edit.before, &edit.after}) {
            if (*value && reloaded(world, &value->type()) != nullptr) {
                *value = in_current_type(world, *value);
            }
        }
    }
}

void for_each_subject(const Edit& edit, const std::function<void(Entity)>& visit) {
    if (!edit.many) {
        visit(edit.entity);
        return;
    }
    const ValueView rows = edit.after;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        visit(rows.element(i).field(entity_field).as_entity());
    }
}

void for_each_edit(const World& world, const Edit& edit, const std::function<void(Edit&)>& visit) {
    if (!edit.many) {
        Edit copy = edit;
        visit(copy);
        return;
    }
    const Type* given = row_type(edit);
    Edit one{.action = edit.action, .type = given != nullptr ? world.schema().find(given->name()) : edit.type};
    const ValueView rows = edit.after;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const ValueView row = rows.element(i);
        one.entity = row.field(entity_field).as_entity();
        if (given != nullptr) {
            one.after = Value{row.field(after_field)};
        }
        if (edit.action == Edit::Action::Change) {
            one.before = Value{row.field(before_field)};
        }
        visit(one);
    }
}

} // namespace oecs::detail
