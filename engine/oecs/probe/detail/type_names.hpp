#pragma once

// Compilers spell one type in several ways: in __PRETTY_FUNCTION__, in debug information and in symbols.

#include <string>
#include <string_view>
#include <vector>

namespace oecs::detail {

/// Returns the parts of a qualified name, without unnamed and inline namespaces or the function that it is local to.
[[nodiscard]] std::vector<std::string> name_parts(std::string_view name);

/// Whether `pretty`, which may leave out default template arguments, names the type that is spelled out in `full`.
[[nodiscard]] bool names_same_type(std::string_view pretty, std::string_view full);

/// Returns a demangled function's name without its result, its parameters and any unnamed namespace.
[[nodiscard]] std::string bare_function_name(std::string_view signature);

} // namespace oecs::detail
