#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace oecs::detail {

/// What a shared library says about itself.
struct ElfFacts {
    /// The libraries that it links to, and the folders that it names for them.
    std::vector<std::string> needed;
    std::vector<std::string> search_path;
    /// The list of its static initialisers: how far that is from its start in memory, and how many bytes it has.
    std::uint64_t initialisers_at = 0;
    std::uint64_t initialisers_size = 0;

    /// A word that the loader fills with the address of a symbol from another library.
    struct Import {
        std::string symbol;
        /// The distance of the word from the library's start in memory.
        std::uint64_t at = 0;
        std::int64_t addend = 0;
    };
    /// These are listed only for a script, which links to no library and so does not say which version of a symbol it
    /// means.
    std::vector<Import> imports;
};

/// Whether these are the first bytes of an ELF file.
[[nodiscard]] bool is_elf(std::string_view bytes);

/// Checks, without running any of it, that `bytes` are a whole shared library for this machine and this oecs; if not,
/// throws the reason. Makes its GNU-unique symbols weak: they would be shared with its other versions, and would keep
/// it loaded for ever. Takes the working folder off its search path. Hides its static initialisers from the loader, so
/// the caller has to run them.
ElfFacts prepare_image(std::string& bytes);

} // namespace oecs::detail
