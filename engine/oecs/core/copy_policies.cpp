#include <oecs/core/copy_policies.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/schema/value_copy.hpp>

#include <algorithm>

namespace oecs {

CopyPolicies& CopyPolicies::set(const Type& managed, CopyPolicy policy) {
    if (managed.kind() != Kind::Managed) {
        throw Error{"CopyPolicies::set: " + managed.name() + " is not a managed component"};
    }
    policies_.emplace(policies_.begin(), managed.name(), policy);
    return *this;
}

CopyPolicy CopyPolicies::of(const Type& managed) const {
    const auto found = std::ranges::find(policies_, managed.name(), &decltype(policies_)::value_type::first);
    return found != policies_.end() ? found->second : managed.copy_policy();
}

void detail::apply_policy(CopyPolicy policy, ValueRef row, const char* operation) {
    if (policy == CopyPolicy::Skip) {
        row.clear();
    }
    if (policy != CopyPolicy::Clone || row.size() == 0) {
        return;
    }
    const Type& type = row.type();
    if (type.detail().container->clone == nullptr) {
        row.assign(detached_copy(row));
        return;
    }
    type.detail().container->clone(type, row.data(), row.data());
    if (row.size() == 0) {
        State::refuse(operation, nullptr, type.name() + "::clone returned null");
    }
}

} // namespace oecs
