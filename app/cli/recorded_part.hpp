#pragma once

// The arguments ENTITY and Type.field of the subcommands that read a recording.

#include <oecs/history/history.hpp>
#include <oecs/schema/field_path.hpp>

#include <map>

namespace oecs::cli {

/// A component or a field of one. The type has a path for each of its recorded shapes that has the field.
struct Part {
    std::string type;
    std::map<const Type*, FieldPath> paths;
};

/// These read the two arguments. They throw unless the history has such an entity, or such a component and field.
Entity find_entity(const History& history, const std::string& text);
Part find_part(const History& history, const std::string& text);

} // namespace oecs::cli
