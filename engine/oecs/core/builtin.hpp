#pragma once

// The components that every world knows.

#include <oecs/schema/internal/std_fields.hpp>
#include <oecs/types/describe.hpp>

namespace oecs {

/// Labels an entity in the inspector.
struct Name {
    std::string text;
};
OECS_COMPONENT(Name, text);

/// Makes an entity a template for `World::clone`. It matches only queries that ask for prefabs.
struct Prefab {};
OECS_COMPONENT(Prefab);

} // namespace oecs
