#pragma once

#include <oecs/debug/session.hpp>

namespace oecs::cli {

/// Compiles the scripts in a folder, and returns when they are all in the session's world. Throws if one is not,
/// because the run would not be of the code that was asked for.
void load_scripts(Session& session, const std::string& folder);

} // namespace oecs::cli
