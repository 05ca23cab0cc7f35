#pragma once

#include <oecs/core/writer.hpp>
#include <oecs/schema/schema.hpp>

namespace oecs::detail {

/// Throws unless the schema has a run-time component of this name, whose place `next` can take.
void check_retype(const Schema& schema, const Type& next);

/// Gives a table's own component another layout, in which its rows keep their values by name. Pending changes are
/// posted first, and the rows then as a restored batch. A recorder hears of a load, whose writer names the type.
void retype(World& world, const Type& next);

/// The name of the type, if this is the writer of such a load; otherwise empty.
[[nodiscard]] std::string_view retyped_by(Writer writer);

} // namespace oecs::detail
