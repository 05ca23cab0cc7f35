#pragma once

#include <oecs/schema/module.hpp>

#include <mutex>
#include <unordered_map>

namespace oecs::detail {

/// The Types that have been built from one body of code's descriptions.
struct CompiledTypes {
    std::unordered_map<const TypeDescription*, const Type*> known;
    std::vector<std::shared_ptr<TypeStore>> stores;
    /// What module.cpp has made of its rows.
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

    /// To be called before any of its code runs, once a shared_ptr holds it.
    void enlist();
    /// To be called once it is unloaded, and before it is destroyed.
    void delist();

    /// Called with `mutex()` locked.
    [[nodiscard]] virtual bool contains(const void* address) const = 0;
    /// For messages.
    [[nodiscard]] virtual const std::string& name() const = 0;

    /// Guards the list of them and all CompiledTypes. No share of a library is let go while it is locked.
    static std::recursive_mutex& mutex();
    /// The one that has this address, or null. The caller has locked `mutex()`.
    static LoadedCode* find(const void* address);
    /// Its own, or given null those of the code that stays for as long as the program does.
    static CompiledTypes& types_of(LoadedCode* code);
    static std::size_t count();

private:
    CompiledTypes types_;
};

/// Keeps a library loaded.
using CodeRef = std::shared_ptr<const LoadedCode>;

/// The library that this address of code or constant data is in. Null for code that is never unloaded.
CodeRef code_at(const void* address);
/// The same for a type's description. Null for a run-time type too.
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

/// `sizeof` the C++ type that a compiled type describes, which for a managed component is that of its object.
std::size_t declared_size(const Type& type);

} // namespace oecs::detail
