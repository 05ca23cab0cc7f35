#pragma once

#include <oecs/systems/game.hpp>

#include <filesystem>

namespace oecs {

/// A game module or a compiled script, loaded from a private copy in memory. Its file may be rebuilt meanwhile, and
/// any number of its versions can be loaded at once, because `games()` and `described_types()` see none of them.
///
/// It is unloaded when the last of these is gone: this object, a GameInfo of it, a TypeRef or Value of one of its
/// types, a system with its code, and a world that uses it.
class Library {
public:
    /// Loads a library's file, on any thread. Throws Error with the reason if it is not a whole shared library, was
    /// built for another oecs or processor, lacks a symbol, links to a library that cannot be used, fails in a static
    /// initialiser, or describes its types wrongly. Only in the last two cases has any of its own code run.
    [[nodiscard]] static std::shared_ptr<const Library> load(const std::filesystem::path& file);
    /// Loads a library from the bytes of its file. `name` is what messages call it.
    [[nodiscard]] static std::shared_ptr<const Library> load(std::string name, std::string bytes);

    /// The library's path, or the name that it was given.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Module module() const { return module_; }
    /// The types that the library describes, in the order of their names.
    [[nodiscard]] const std::vector<const Type*>& types() const { return types_; }
    [[nodiscard]] std::vector<GameInfo> games() const { return oecs::games(module_); }

    // ---- For the engine's own use ----

    /// Whether an address of code or data lies in this library.
    [[nodiscard]] bool contains(const void* address) const;
    /// Whether a file begins as a library or a program does.
    [[nodiscard]] static bool is_binary(const std::filesystem::path& file);
    /// How many libraries are loaded in this process.
    [[nodiscard]] static std::size_t count();

private:
    Library(std::string name, std::string bytes, const std::filesystem::path& folder);

    std::string name_;
    std::shared_ptr<const void> code_;
    Module module_ = Module::at(nullptr);
    std::vector<const Type*> types_;
};

} // namespace oecs
