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
    /// Its static initialisers: where their list is from its start in memory, and the bytes of that.
    std::uint64_t initialisers_at = 0;
    std::uint64_t initialisers_size = 0;
};

/// Whether these are the first bytes of an ELF file.
[[nodiscard]] bool is_elf(std::string_view bytes);

/// Checks, without running any of it, that `bytes` are a whole shared library for this machine and this oecs; if not,
/// throws the reason. Makes its GNU-unique symbols weak: they would be shared with its other versions, and would keep
/// it loaded for ever. Hides its static initialisers from the loader, so the caller has to run them.
ElfFacts prepare_image(std::string& bytes);

} // namespace oecs::detail
