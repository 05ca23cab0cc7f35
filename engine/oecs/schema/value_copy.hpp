#pragma once

#include <oecs/schema/value.hpp>

namespace oecs::detail {

/// Writes the fields of `from` over those of `to`, and leaves the rest of `to` alone: its transient members, and the
/// identity and undescribed members of a managed object or system. The two have fields of the same layouts.
void assign_fields(ValueRef to, ValueView from);

/// A copy that shares nothing with `value`: a managed object becomes a new one with the same described fields.
Value detached_copy(ValueView value);

/// Replaces every Entity in `value`, at any depth and in map keys too, with what `replace` returns for it. Of the
/// entries whose keys become equal, the last is kept. Returns how many others there were.
std::size_t replace_entities(ValueRef value, const std::function<Entity(Entity)>& replace);

} // namespace oecs::detail
