// The members of Session that watch scripts.

#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/host/reload.hpp>

namespace oecs {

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

void detail::SessionScripts::publish(std::vector<ScriptStatus> now, Journal& journal, std::uint64_t generation) {
    for (const ScriptStatus& old : statuses) {
        if (!old.diagnostics.empty() && same_verdict(now, old) == nullptr) {
            outdate(journal.problems, old.file.filename());
        }
    }
    for (const ScriptStatus& status : now) {
        const ScriptStatus* old = same_verdict(statuses, status);
        for (const Diagnostic& found : status.diagnostics) {
            if (old == nullptr || std::ranges::find(old->diagnostics, found) == old->diagnostics.end()) {
                journal.problems.add({.kind = ProblemKind::Script,
                                      .tick = journal.tick(),
                                      .source = status.file.filename(),
                                      .message = found.message,
                                      .stack = found.details,
                                      .generation = generation,
                                      .file = found.file,
                                      .line = found.line,
                                      .column = found.column,
                                      .is_warning = found.is_warning});
            }
        }
    }
    statuses = std::move(now);
}

std::optional<std::vector<ScriptStatus>> detail::SessionScripts::read(std::string_view report) {
    if (report == last_report) {
        return std::nullopt;
    }
    last_report = report;
    try {
        return unpack_statuses(report);
    } catch (const Error&) {
        return std::vector<ScriptStatus>{}; // the game has sent none, or none that can be believed
    }
}

Scripts* Session::watch_scripts(const std::filesystem::path& folder) {
    if (attachment() != nullptr) {
        if (!folder.empty()) {
            throw Error{"an attached game runs in its own process; have it call agent.watch_scripts"};
        }
        return nullptr;
    }
    ScriptOptions options;
    if (game() != nullptr) {
        options =
            script_options_of(module_path().empty() ? detail::binary_at(game()->module().detail()) : module_path());
    }
    if (!folder.empty()) {
        options.folder = folder;
    } else if (std::error_code gone; !std::filesystem::is_directory(options.folder, gone)) {
        return nullptr;
    }
    detail::SessionScripts& scripts = parts_->scripts;
    auto next = std::make_unique<Scripts>(systems(), std::move(options),
                                          [this](const std::vector<CodeChange>& changes) { return reload(changes); });
    if (scripts.watched) {
        scripts.watched->unload();
    }
    scripts.watched = std::move(next);
    scripts.revision = 0;
    scripts.publish({}, parts_->journal, 0);
    return scripts.watched.get();
}

Scripts* Session::scripts() const {
    return parts_->scripts.watched.get();
}

bool Session::poll_scripts() {
    return parts_->poll_scripts();
}

bool Session::Parts::poll_scripts() {
    std::optional<std::vector<ScriptStatus>> news;
    if (link) {
        news = scripts.read(link->report("scripts"));
    } else if (scripts.watched) {
        scripts.watched->poll(travel.in_past() || open.world().next_system().empty());
        if (std::exchange(scripts.revision, scripts.watched->revision()) != scripts.watched->revision()) {
            news = scripts.watched->statuses();
        }
    }
    if (news) {
        scripts.publish(std::move(*news), journal, travel.records() ? travel.timeline().generation() : 0);
    }
    return news.has_value();
}

const std::vector<ScriptStatus>& Session::script_statuses() const {
    return parts_->scripts.statuses;
}

} // namespace oecs
