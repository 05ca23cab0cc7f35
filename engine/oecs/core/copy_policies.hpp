#pragma once

#include <oecs/schema/value.hpp>

namespace oecs {

/// Overrules, for one `World::copy_from`, the copy policies that managed types state in their OECS_OPTIONS.
class CopyPolicies {
public:
    template <Managed T> CopyPolicies& set(CopyPolicy policy) { return set(type_of<T>(), policy); }
    CopyPolicies& set(const Type& managed, CopyPolicy policy);

    [[nodiscard]] CopyPolicy of(const Type& managed) const;

private:
    std::vector<std::pair<std::string, CopyPolicy>> policies_;
};

namespace detail {
/// Applies a policy to a row that shares its object with the original. Throws if the object cannot be cloned, or its
/// clone is null.
void apply_policy(CopyPolicy policy, ValueRef row, const char* operation);
} // namespace detail

} // namespace oecs
