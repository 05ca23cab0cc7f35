#pragma once

// The text that goes to a compiler, and what comes back.

#include <oecs/host/scripts/script_status.hpp>

#include <set>
#include <string_view>

namespace oecs::detail {

/// A script cut after the `#include` and `#define` lines that it begins with, which can be precompiled.
struct SplitScript {
    /// The leading `#include` and `#define` lines alone, so that comments and spacing between them do not count as a
    /// change.
    std::string preamble;
    /// The text after the preamble, and the whole text. Each begins with a `#line` that gives the script's own name and
    /// numbering.
    std::string body;
    std::string whole;
};

[[nodiscard]] SplitScript split_script(const std::filesystem::path& file, std::string_view text);

/// Reads what GCC or Clang printed, and puts errors first. A place in one of the `foreign` folders gives way to the
/// user's line that led there, and `script` stands in where there is none.
[[nodiscard]] std::vector<Diagnostic> parse_diagnostics(std::string_view output, const std::filesystem::path& script,
                                                        const std::vector<std::filesystem::path>& foreign);

/// The files that the first rule of a makefile depends on, as `-MMD` writes it.
[[nodiscard]] std::set<std::filesystem::path> parse_dependencies(std::string_view rule);

[[nodiscard]] bool is_within(const std::filesystem::path& file, const std::vector<std::filesystem::path>& folders);

} // namespace oecs::detail
