#pragma once

#include <models/shell/sliced_work.hpp>

#include <oecs/schema/schema.hpp>

#include <QtGlobal>

#include <map>

/// How many entities have just these components, for each set that any has. The types are in the order of their ids.
/// Past a limit on the number of sets, one whose only type is null counts all the rest.
using Census = std::map<std::vector<oecs::TypeId>, quint64>;

/// Fills `census`, which starts empty, leaving out the singletons. If the world changes meanwhile, the result is partly
/// of the old one. Both outlive the work.
SlicedWork takeCensus(const oecs::World& world, Census& census);

/// Query text for the entities of one set, which denies as many other components as tell it from the rest.
std::string queryFor(const oecs::Schema& schema, const Census& census, const std::vector<oecs::TypeId>& types);
