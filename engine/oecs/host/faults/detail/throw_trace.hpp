#pragma once

#include <cstdint>
#include <exception>
#include <vector>

namespace oecs::detail {

/// While a ThrowTracing exists, every `throw` in the process notes its stack, which makes throwing about twice as slow.
class ThrowTracing {
public:
    ThrowTracing();
    ThrowTracing(const ThrowTracing&) = delete;
    ThrowTracing& operator=(const ThrowTracing&) = delete;
    ~ThrowTracing();
};

/// Returns the stack from which `exception` was thrown, on whichever thread, with the innermost frame first. It is
/// empty unless the exception is one of the last 64 that were thrown under a ThrowTracing.
[[nodiscard]] std::vector<std::uintptr_t> throw_addresses(const std::exception_ptr& exception);

} // namespace oecs::detail
