#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oecs::detail {

/// Returns `; did you mean "column"?` for the known name nearest to `name`, or nothing if none is near.
std::string did_you_mean(std::string_view name, const std::vector<std::string_view>& known);

} // namespace oecs::detail
