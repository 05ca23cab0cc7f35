#pragma once

// Copying between worlds, whose TypeIds differ. `ids` gives the destination's TypeId for each index of the source's.

#include <oecs/core/state/contents.hpp>

namespace oecs::detail {

/// Gives `into` the types and bases of `from`, and returns `ids`. Another layout under a name that `into` knows is an
/// error, unless `overrule` is set or that type is a stand-in.
std::vector<TypeId> merge_schema(Schema& into, const Schema& from, bool overrule);

/// Replaces the entities and rows of `into` with copies of those of `from`. Managed objects end up shared.
void copy_tables(WorldTables& into, const WorldTables& from, const std::vector<TypeId>& ids);
void copy_progress(RunProgress& into, const RunProgress& from, const Schema& schema, const std::vector<TypeId>& ids);

} // namespace oecs::detail
