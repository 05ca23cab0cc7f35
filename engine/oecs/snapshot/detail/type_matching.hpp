#pragma once

#include <oecs/schema/schema.hpp>

namespace oecs::detail {

/// Finds the present form of each saved type, and returns its id in `schema`, to which it is added if need be.
///
/// The candidates are the schema's own types, then the program's. They match by GUID or explicit id, else by name, else
/// by former name, and none is matched twice. A type with no match becomes a stand-in, unless its name now means
/// something else: then its id is empty.
[[nodiscard]] std::vector<TypeId> match_types(Schema& schema, const std::vector<const Type*>& saved);

/// Gives `schema` this very type, in place of a stand-in if it has one. Returns the id under the type's name.
TypeId admit(Schema& schema, const Type& type, bool stand_in);

} // namespace oecs::detail
