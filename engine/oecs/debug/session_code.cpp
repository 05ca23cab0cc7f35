// The members of Session that change its game's code.

#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/host/reload.hpp>

namespace oecs {

const GameInfo* Session::game() const {
    return parts_->target->game_code();
}

std::filesystem::path Session::module_path() const {
    return parts_->target->module_path();
}

FaultBarrier* Session::fault_barrier() {
    return parts_->target->fault_barrier();
}

ReloadReport Session::reload(const std::vector<CodeChange>& changes) {
    return parts_->reload([&] { return parts_->target->reload(changes); });
}

ReloadReport Session::reload(const GameInfo& next) {
    ReloadReport report = parts_->reload([&] { return parts_->target->reload(next); });
    if (Scripts* const watched = scripts()) {
        watched->retry_refused();
        poll_scripts();
    }
    return report;
}

Scripts* Session::watch_scripts(const std::filesystem::path& folder) {
    Scripts* const watched = parts_->target->watch_scripts(
        folder, [this](const std::vector<CodeChange>& changes) { return reload(changes); });
    if (watched != nullptr) {
        parts_->scripts.update({}, parts_->logs.problems, detail::log_tick(world()));
    }
    return watched;
}

Scripts* Session::scripts() const {
    return parts_->target->scripts();
}

bool Session::poll_scripts() {
    return parts_->poll_scripts();
}

const std::vector<ScriptStatus>& Session::script_statuses() const {
    return parts_->scripts.statuses;
}

} // namespace oecs
