#pragma once

// Many edits of one action and type, held as one. See `Edit::many`.

#include <oecs/control/edit.hpp>

namespace oecs::detail {

/// Gathers edits of entities into one for each action and type, in the order in which those first came. That is for
/// edits whose order does not matter otherwise.
class EditPacker {
public:
    /// Takes a copy of `before`, and moves from `after`. Either may be empty.
    void add(Edit::Action action, Entity entity, TypeId type, ValueView before, ValueRef after);
    void add(Edit edit) { add(edit.action, edit.entity, edit.type, edit.before, edit.after.ref()); }
    /// Adds a Put of no rows, which only makes the type known.
    void add_type(const Type& type);

    /// Moves all that was gathered to the end of `edits`.
    void finish(Edits& edits);

private:
    ValueRef rows_of(Edit::Action action, TypeId id, const Type* type);

    Edits edits_;
    std::map<std::tuple<Edit::Action, TypeId, const Type*>, std::size_t> places_;
};

/// The type of `after` in an edit of many: a list of structs of an entity and, as far as the action needs them, the
/// values after and before.
[[nodiscard]] TypeRef rows_type(Edit::Action action, const Type* values);

/// The type of the values in an edit of many; null if they have none.
[[nodiscard]] const Type* row_type(const Edit& many);

/// Calls `visit` with the entity of an edit, or with each of many.
void for_each_subject(const Edit& edit, const std::function<void(Entity)>& visit);

/// Calls `visit` with a copy of an edit, or with each of many.
void for_each_edit(const World& world, const Edit& edit, const std::function<void(Edit&)>& visit);

/// Moves the values in `edits` to the versions of their types that the world has after a reload.
void follow_types(const World& world, Edits& edits);

} // namespace oecs::detail
