#pragma once

#include <oecs/host/modules/detail/elf_image.hpp>

#include <filesystem>

namespace oecs::detail {

/// Opens the library at `path` as `dlopen` does, and keeps the libraries that it links to loaded for good. `folder` is
/// what `$ORIGIN` in its search path stands for. The caller lets only one thread in at a time.
///
/// Throws Error with the reason if the loader refuses it, if loading a library that it links to would end this
/// program, or if such a library is no longer the build that this program has loaded.
[[nodiscard]] void* open_with_linked_libraries(const std::string& path, const ElfFacts& facts,
                                               const std::filesystem::path& folder);

/// Returns whether a library is loaded. If it is, it can no longer be unloaded.
bool keep_if_loaded(const std::string& library);

} // namespace oecs::detail
