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
    /// May be called on any thread. Throws Error with the reason if it is not a whole shared library, was built for
    /// another oecs or processor, lacks a symbol, or describes its types wrongly. Only in the last case has any of
    /// its code run.
    [[nodiscard]] static std::shared_ptr<const Library> load(const std::filesystem::path& file);
    /// The same from the bytes of such a file. `name` is for messages.
    [[nodiscard]] static std::shared_ptr<const Library> load(std::string name, std::string bytes);

    /// Its path, or the name that it was given.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Module module() const { return module_; }
    /// Its described types, by name.
    [[nodiscard]] const std::vector<const Type*>& types() const { return types_; }
    [[nodiscard]] std::vector<GameInfo> games() const { return oecs::games(module_); }

    // ---- For the engine's own use ----

    /// Whether an address of code or data lies in this library.
    [[nodiscard]] bool contains(const void* address) const;
    /// Whether a file begins as a library or a program does.
    [[nodiscard]] static bool is_binary(const std::filesystem::path& file);
    /// How many are loaded.
    [[nodiscard]] static std::size_t count();

private:
    Library(std::string name, std::string bytes, const std::filesystem::path& folder);

    std::string name_;
    std::shared_ptr<const void> code_;
    Module module_ = Module::at(nullptr);
    std::vector<const Type*> types_;
};

} // namespace oecs
