#pragma once

#include <oecs/schema/type.hpp>
#include <oecs/types/internal/registration.hpp>

namespace oecs {

/// A file built into a module, such as a game's view.
struct ModuleFile {
    std::string_view name;
    std::string_view content;
};

/// The table that the describing macros of one program or shared library have filled.
class Module {
public:
    /// Returns the module's described types, in the order of their names. Throws if two different types have one name,
    /// GUID or id.
    [[nodiscard]] std::vector<const Type*> types() const;
    /// Returns the module's built-in files, in the order of their names.
    [[nodiscard]] std::vector<ModuleFile> files() const;
    /// Returns the content of the built-in file of that name. Throws if there is none.
    [[nodiscard]] std::string_view file(std::string_view name) const;

    friend bool operator==(Module, Module) = default;

    // ---- For the engine's own use ----

    static Module at(const void* anchor) {
        Module module;
        module.anchor_ = anchor;
        return module;
    }
    [[nodiscard]] const void* detail() const { return anchor_; }

private:
    // A constructor from a pointer would make `world.adopt({&type})` ambiguous.
    Module() = default;

    const void* anchor_ = nullptr;
};

/// The module that the caller is linked into.
OECS_DETAIL_PER_MODULE inline Module this_module() {
    return Module::at(&detail::module_anchor);
}

// The next two see the modules that the program is linked with, and none that it has loaded as a Library.

/// The type that any module describes under this qualified name, or null. Throws if they disagree about it.
const Type* find_described_type(std::string_view qualified_name);

/// The types of all modules, by name. A name appears once for each layout it has. Faulty types are left out.
std::vector<const Type*> described_types();

namespace detail {
/// Throws if a module that describes `type` has another type with its name, GUID or id.
void check_unique(const Type& type);
/// Throws if the two are different types of one name, or have different names but one GUID or id.
void check_compatible(const Type& a, const Type& b);
/// Takes two types of one name from different modules, and throws if one is private to a file that the other is not in.
void check_same_file(const Type& a, const Type& b);
/// Whether `type` is `saved` under a new name, going by GUID, explicit id or former name.
bool is_successor(const Type& type, const Type& saved);
} // namespace detail

} // namespace oecs
