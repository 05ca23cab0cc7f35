// The members of Session that change its code.

#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/host/reload.hpp>

namespace oecs {

ReloadReport Session::Parts::reload(const std::function<ReloadReport()>& action) {
    ReloadReport report;
    travel.in_the_present([&] {
        report = action();
        editor.history_->follow_types();
    });
    ++runs;
    open.note_losses(report.warnings);
    for (const std::string& warning : report.warnings) {
        journal.problems.add(journal.stamped(Problem{ProblemKind::Load, journal.tick(), "reload", warning}, true));
    }
    return report;
}

const GameInfo* Session::game() const {
    return parts_->open.game() != nullptr ? &parts_->open.game()->info() : nullptr;
}

const std::filesystem::path& Session::module_path() const {
    return parts_->open.module_path;
}

ReloadReport Session::reload(const std::vector<CodeChange>& changes) {
    if (attachment() != nullptr) {
        throw Error{"reload: this world is the mirror of a running game, whose code is in its own process"};
    }
    return parts_->reload([&] { return oecs::reload(systems(), changes); });
}

ReloadReport Session::reload(const GameInfo& next) {
    if (game() == nullptr) {
        throw Error{"reload: this world has no game; open it again with --game"};
    }
    ReloadReport report = parts_->reload([&] { return oecs::reload(*parts_->open.game(), next); });
    if (Scripts* const watched = scripts()) {
        watched->retry_refused();
        poll_scripts();
    }
    return report;
}

} // namespace oecs
