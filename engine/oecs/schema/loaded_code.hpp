#pragma once

#include <oecs/schema/module.hpp>

#include <mutex>
#include <unordered_map>

namespace oecs::detail {

/// The Types that have been built from one body of code's descriptions.
struct CompiledTypes {
    std::unordered_map<const TypeDescription*, const Type*> known;
    std::vector<std::shared_ptr<TypeStore>> stores;
    /// module.cpp keeps its table of this code's described types here.
    std::shared_ptr<void> table;
};

/// A library that may be unloaded. It owns its Types, and a share of one of them is a share of it. Its rows are
/// found through its Module alone, so that any number of versions can be loaded at once.
class LoadedCode : public std::enable_shared_from_this<LoadedCode> {
public:
    LoadedCode() = default;
    LoadedCode(const LoadedCode&) = delete;
    LoadedCode& operator=(const LoadedCode&) = delete;
    virtual ~LoadedCode() = default;

    /// Adds the library to the list of loaded code. Call it before any of the library's code runs, once a shared_ptr
    /// holds this object.
    void enlist();
    /// Takes the library off that list. Call it once the library is unloaded, and before this object is destroyed.
    void delist();

    /// Whether the address lies in this library. It is called with `mutex()` locked.
    [[nodiscard]] virtual bool contains(const void* address) const = 0;
    /// Returns the name by which messages refer to the library.
    [[nodiscard]] virtual const std::string& name() const = 0;

    /// This mutex guards the list of loaded code and all CompiledTypes. No share of a library is let go while it is
    /// locked.
    static std::recursive_mutex& mutex();
    /// Returns the library that contains this address, or null. The caller has locked `mutex()`.
    static LoadedCode* find(const void* address);
    /// Returns the types of that library or, given null, those of the code that stays for as long as the program does.
    static CompiledTypes& types_of(LoadedCode* code);
    static std::size_t count();

private:
    CompiledTypes types_;
};

/// Keeps a library loaded.
using CodeRef = std::shared_ptr<const LoadedCode>;

/// Returns the library that this address of code or constant data is in, or null for code that is never unloaded.
CodeRef code_at(const void* address);
/// Returns the library that describes a type, or null for a run-time type and for code that is never unloaded.
CodeRef code_of(const Type& type);

/// What a Registration says, copied so that it can be read while others come and go.
struct RegisteredRow {
    const void* module;
    Describe type;
    Sighting sighting;
    const GameDescription* game;
    const FileDescription* file;

    friend bool operator==(const RegisteredRow&, const RegisteredRow&) = default;
};

/// The rows of the library that `address` is in, newest first. For any other address, those of all code that is
/// never unloaded.
std::vector<RegisteredRow> rows_near(const void* address);

/// Returns the size of the C++ type that a compiled type describes, which for a managed component is that of its
/// object.
std::size_t declared_size(const Type& type);

} // namespace oecs::detail
