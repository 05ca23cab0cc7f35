#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/host/modules/succession.hpp>
#include <oecs/schema/loaded_code.hpp>

namespace oecs::detail {

/// The types that a world will have after a reload.
struct TypePlan {
    /// The types, each under the TypeId that it has in the world.
    Schema schema;
    /// The types whose values go to one with another name.
    std::map<TypeId, TypeId> renamed;
    /// The code that comes and goes. Scripts that no longer fit the game have been added to what leaves.
    Succession succession;
    std::vector<std::string> warnings;

    [[nodiscard]] TypeId successor(TypeId id) const;
};

/// Works out the types that a world will have, and changes nothing. Throws if code that stays has another layout of a
/// type that arrives.
TypePlan plan_types(const State& state, Succession succession);

/// What changed between two schemas, for a ReloadReport.
std::vector<std::string> describe_changes(const Schema& before, const TypePlan& plan);

} // namespace oecs::detail
