#pragma once

#include <string>

namespace oecs::detail {

/// A copy with no spare capacity. A growing history spends a third of its time being given new memory a page at a
/// time, so where the system allows, a large copy asks for all its pages at once.
std::string fresh_copy(const std::string& bytes);

} // namespace oecs::detail
