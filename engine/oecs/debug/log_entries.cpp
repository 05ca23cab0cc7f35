#include <oecs/debug/log_entries.hpp>

#include <oecs/host/scripts/script_status.hpp>
#include <oecs/schema/value_text.hpp>

#include <fmt/core.h>

namespace oecs {

std::string to_string(const Problem& problem) {
    const std::string when = fmt::format("tick {}: ", problem.tick);
    switch (problem.kind) {
    case ProblemKind::Command:
        return when + problem.source + " failed: " + problem.message;
    case ProblemKind::System:
        return when + "system " + quote(problem.source) + " failed and is disabled: " + problem.message;
    case ProblemKind::Subscriber:
        return when + "subscriber " + quote(problem.source) + " failed: " + problem.message;
    case ProblemKind::Load:
        return problem.source + ": warning: " + problem.message;
    case ProblemKind::Script:
        return to_string(Diagnostic{problem.file, problem.line, problem.column, problem.is_warning, problem.message});
    case ProblemKind::NotANumber:
    case ProblemKind::ForgottenMark:
        return when + problem.message +
               (problem.repeats == 0
                    ? ""
                    : fmt::format(" ({} times, up to tick {})", problem.repeats + 1, problem.last_tick));
    default:
        return when + problem.source + ": " + problem.message;
    }
}

} // namespace oecs
