#pragma once

#include <string>

namespace oecs::detail {

/// The stack of the exception being handled, as far as the engine's call of the system. It needs a ThrowTracing.
std::string system_stack();

} // namespace oecs::detail
