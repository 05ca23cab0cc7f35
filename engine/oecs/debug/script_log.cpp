#include <oecs/debug/detail/script_log.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

void outdate(Log<Problem>& problems, const std::string& script) {
    for (std::uint64_t serial = problems.first_serial(); serial < problems.end_serial(); ++serial) {
        const Problem& problem = *problems.find(serial);
        if (problem.kind == ProblemKind::Script && !problem.is_outdated && problem.source == script) {
            problems.amend(serial)->is_outdated = true;
        }
    }
}

const ScriptStatus* same_verdict(const std::vector<ScriptStatus>& statuses, const ScriptStatus& status) {
    const auto found = std::ranges::find(statuses, status.file, &ScriptStatus::file);
    return found != statuses.end() && found->verdict == status.verdict ? &*found : nullptr;
}

} // namespace

void ScriptLog::update(std::vector<ScriptStatus> now, Log<Problem>& problems, std::uint64_t tick) {
    for (const ScriptStatus& old : statuses) {
        if (!old.diagnostics.empty() && same_verdict(now, old) == nullptr) {
            outdate(problems, old.file.filename());
        }
    }
    for (const ScriptStatus& status : now) {
        const ScriptStatus* old = same_verdict(statuses, status);
        for (const Diagnostic& found : status.diagnostics) {
            if (old == nullptr || std::ranges::find(old->diagnostics, found) == old->diagnostics.end()) {
                problems.add({.kind = ProblemKind::Script,
                              .tick = tick,
                              .source = status.file.filename(),
                              .message = found.message,
                              .stack = found.details,
                              .file = found.file,
                              .line = found.line,
                              .column = found.column,
                              .is_warning = found.is_warning});
            }
        }
    }
    statuses = std::move(now);
}

} // namespace oecs::detail
