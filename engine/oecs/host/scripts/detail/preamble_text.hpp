#pragma once

// A precompiled header spares the compiler only the parsing of a preamble. With these texts, the code of the types
// that the preamble describes is made once too.

#include <string>
#include <string_view>

namespace oecs::detail {

/// Returns the source of an object file that has the code of the preamble's described types, and registers them.
[[nodiscard]] std::string descriptions_text(std::string_view preamble);
/// Returns the preamble as a header for scripts that are linked with that object file, in which the describing macros
/// only declare.
[[nodiscard]] std::string declarations_text(std::string_view preamble);

} // namespace oecs::detail
