#pragma once

// Moving values from one version of a type to another, while the world goes on.

#include <oecs/core/writer.hpp>
#include <oecs/schema/convert.hpp>
#include <oecs/schema/schema.hpp>

#include <functional>

namespace oecs::detail {

/// Throws unless the schema has a run-time component of this name, whose place `next` can take.
void check_retype(const Schema& schema, const Type& next);

/// Gives a table's own component another layout, in which its rows keep their values by name. Pending changes are
/// posted first, and the rows then as a restored batch. A recorder hears of a load, whose writer names the type.
/// `complete` is given each row once it has the new layout, before anyone hears of it.
void retype(World& world, const Type& next, const std::function<void(Entity, ValueRef)>& complete = {});

/// The name of the type, if this is the writer of such a load; otherwise empty.
[[nodiscard]] std::string_view retyped_by(Writer writer);

/// Returns a copy of one value in another version of its type. `converter` gathers what is lost.
[[nodiscard]] Value migrated(const Type& to, ValueView from, Converter& converter);

/// A copy of a value that was kept from before a reload, or read from a recording, in the type of that name that the
/// world has now. So a command from a log runs today's code. Any other value is just copied.
[[nodiscard]] Value in_current_type(const World& world, ValueView value);

} // namespace oecs::detail
