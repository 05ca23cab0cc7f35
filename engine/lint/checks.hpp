#pragma once

// The gameplay checks, apart from how a tool comes to run them.

#include <clang/Basic/Diagnostic.h>

#include <array>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
}

namespace oecs::lint {

enum class Check : unsigned char { Allocation, PlainField, Blocking, ManagedChange, ManagedUse };

/// In the order of Check.
inline constexpr std::array check_codes{"ENG0001", "ENG0002", "ENG0003", "ENG0004", "ENG0005"};

enum class Severity : unsigned char { Off, Warning, Error };

struct Finding {
    Check check;
    Severity severity;
    clang::SourceLocation place;
    std::string message;
    std::vector<clang::FixItHint> fixes{};
    /// If `place` is in a helper: the tick or system that reaches it.
    clang::SourceLocation note_place{};
    std::string note{};
};

/// At most one finding for each check and line, with the severities of the nearest `.oecs-lint`, and without those
/// that a NOLINT comment suppresses. A mistake in that file is reported as a compiler's error.
[[nodiscard]] std::vector<Finding> run_checks(clang::ASTContext& context);

} // namespace oecs::lint
