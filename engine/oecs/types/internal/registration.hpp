#pragma once

#include <oecs/types/description.hpp>

/// Names all that a module and its program must agree on: the layouts and inline code of the engine's headers, and the
/// standard library's. Its number is the project's major and minor version.
#define OECS_DETAIL_ABI "1.1" OECS_DETAIL_ABI_CONTAINERS OECS_DETAIL_ABI_STRINGS
#if defined(_GLIBCXX_DEBUG)
#define OECS_DETAIL_ABI_CONTAINERS " with _GLIBCXX_DEBUG"
#else
#define OECS_DETAIL_ABI_CONTAINERS ""
#endif
#if defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#define OECS_DETAIL_ABI_STRINGS " with _GLIBCXX_USE_CXX11_ABI=0"
#else
#define OECS_DETAIL_ABI_STRINGS ""
#endif

#if defined(__ELF__)
// Every object file carries it as a note, which outlives stripping and can be read without running any code.
__asm__(".pushsection .note.oecs, \"a\", %note\n"
        ".balign 4\n"
        ".long 5, 2f - 1f, 1\n"
        ".asciz \"oecs\"\n"
        ".balign 4\n"
        "1: .ascii \"" OECS_DETAIL_ABI "\"\n"
        "2: .balign 4\n"
        ".popsection");
#endif

namespace oecs::detail {

/// The address of this variable identifies the program or shared library that the code was linked into.
OECS_DETAIL_PER_MODULE inline char module_anchor = 0;

/// A file that is built into a module, such as a game's view.
struct FileDescription {
    const char* name;
    const char* data;
    size_t size;
};

struct GameDescription;

/// A type as one source file saw it. This tells two types of one name apart, even after the linker has merged their
/// descriptions.
struct Sighting {
    /// Where the describing macro stands.
    const char* file = nullptr;
    int line = 0;
    size_t size = 0;
    /// The macro's arguments, as text.
    const char* spelling = nullptr;
    /// The default value, or null if that is no constant.
    const void* defaults = nullptr;

    bool operator==(const Sighting&) const = default;
};

// These two are static so that each source file has its own, which the linker cannot merge.
template <class T> static const T local_defaults_of = T();
template <class T> static constexpr const void* local_defaults() {
#if !defined(OECS_DETAIL_RELOADED)
    if constexpr (HasConstantDefaults<T>) {
        return __builtin_addressof(local_defaults_of<T>);
    }
#endif
    return nullptr;
}

/// One row of a module's table. It is listed from when the module is loaded until it is unloaded.
class Registration {
public:
    Registration(const void* owner, Describe describe, const Sighting& seen) noexcept;
    Registration(const void* owner, const GameDescription& described) noexcept;
    Registration(const void* owner, const FileDescription& described) noexcept;
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration();

    /// Calls `visit(context, row)` for the rows of all loaded modules, in no particular order.
    static void visit_all(void (*visit)(void* context, const Registration& row), void* context);
    /// Returns a number that changes whenever a row comes or goes.
    static uint64_t revision();

    const void* module;
    Describe type = nullptr;
    Sighting sighting;
    const GameDescription* game = nullptr;
    const FileDescription* file = nullptr;

private:
    void link() noexcept;

    Registration* previous_ = nullptr;
    Registration* next_ = nullptr;
};

} // namespace oecs::detail
