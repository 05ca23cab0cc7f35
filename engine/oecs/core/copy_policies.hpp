#pragma once

#include <oecs/schema/value.hpp>

namespace oecs {

/// Overrules, for one `World::copy_from`, the copy policies that managed types state in their OECS_OPTIONS.
class CopyPolicies {
public:
    /// A later call for the same type replaces an earlier one.
    template <Managed T> CopyPolicies& set(CopyPolicy policy) { return set(type_of<T>(), policy); }
    CopyPolicies& set(const Type& managed, CopyPolicy policy);

    /// The policy that was set or, failing that, the type's own.
    [[nodiscard]] CopyPolicy of(const Type& managed) const;

private:
    std::vector<std::pair<std::string, CopyPolicy>> policies_;
};

namespace detail {
/// Applies a policy to a row that shares its object with the original. The clone of a move-only object has its
/// described members, and defaults for the rest. Throws if the object's own `clone()` returns null.
void apply_policy(CopyPolicy policy, ValueRef row, const char* operation);
} // namespace detail

} // namespace oecs
