#pragma once

#include <oecs/core/detail/state.hpp>
#include <oecs/schema/detail/loaded_code.hpp>

namespace oecs::detail {

/// The code that a reload takes away and the types that it brings.
struct Succession {
    std::vector<CodeRef> leaving;
    std::vector<const Type*> arriving;
    /// Whether they are the whole game's, which scripts give way to, rather than scripts'.
    bool is_game = false;
    /// The short names of the game's behaviours that were built from scripts which have changed since.
    std::vector<std::string> outdated_behaviours{};

    [[nodiscard]] bool leaves(const CodeRef& code) const;
};

/// The types that a world will have after a reload.
struct TypePlan {
    /// With the world's own TypeIds.
    Schema schema;
    /// The types whose values go to one with another name.
    std::map<TypeId, TypeId> renamed;
    /// The scripts that no longer fit the game are among those that leave.
    Succession succession;
    std::vector<std::string> warnings;

    [[nodiscard]] TypeId successor(TypeId id) const;
};

/// Throws if code that stays has another layout of a type that arrives.
TypePlan plan_types(const State& state, Succession succession);

/// What changed between two schemas, for a ReloadReport.
std::vector<std::string> describe_changes(const Schema& before, const TypePlan& plan);

} // namespace oecs::detail
