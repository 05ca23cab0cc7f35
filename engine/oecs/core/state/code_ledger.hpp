#pragma once

#include <oecs/schema/type.hpp>

#include <map>

namespace oecs::detail {

/// What a world knows about the code that uses it, which decides what a reload may change. It outlasts the world's
/// values, whose destructors may be in the libraries that it holds.
struct CodeLedger {
    /// One module's description of a type.
    struct Version {
        TypeRef type;
        /// Whether that module's code has reached this world by the type's C++ name.
        bool is_named = false;
        /// Whether the module is a script of this world.
        bool is_scripted = false;
    };

    /// Returns the entry for a module's description of a type, after adding it if it is new.
    Version& version_of(const Type& type) { return versions.try_emplace(&type, Version{type.share()}).first->second; }

    std::map<const Type*, Version> versions;
    /// Libraries that have been replaced, and that values may still point into.
    std::vector<std::shared_ptr<const void>> outlived_code;
};

} // namespace oecs::detail
