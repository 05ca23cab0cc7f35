#pragma once

#include <oecs/control/text_query.hpp>
#include <oecs/io/progress.hpp>

#include <iosfwd>

namespace oecs {

/// Writes the JSON of a world as it goes, an entity to a line: `game`, `tick`, `singletons`, `entities` (those that
/// match, in ascending id) and `pending_commands`. Stops early if `out` fails. Throws Cancelled.
void write_world_json(std::ostream& out, const World& world, std::string_view game, const TextQuery& query,
                      const Progress& progress = {});

/// A list of entities as they are in the JSON of a world, which `Editor::paste` reads.
[[nodiscard]] std::string entities_json(const World& world, const std::vector<Entity>& entities);

/// `{"game::Health": {"value": 7}}`, which `Editor::paste_onto` reads.
[[nodiscard]] std::string component_json(const World& world, Entity entity, TypeId type);

} // namespace oecs
