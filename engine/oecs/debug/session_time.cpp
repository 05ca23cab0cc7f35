// The members of Session that record and move through time.

#include <oecs/debug/detail/session_parts.hpp>

#include <fmt/core.h>

namespace oecs {

using Rewind = detail::Target::Rewind;

bool Session::is_recording() const {
    return parts_->target->timeline() != nullptr;
}

void Session::start_recording() {
    parts_->target->start_recording();
}

const Timeline& Session::timeline() const {
    return parts_->navigator.timeline();
}

const History& Session::history() const {
    return timeline().history();
}

void Session::set_history_limit(std::size_t max_bytes) {
    go_to_present();
    parts_->navigator.timeline().set_max_bytes(max_bytes);
}

void Session::leave_out(std::vector<std::string> types) {
    parts_->navigator.timeline().recorder().flush();
    go_to_present();
    parts_->target->leave_out(std::move(types));
}

std::vector<std::string> Session::left_out() const {
    return is_recording() ? parts_->target->left_out() : std::vector<std::string>{};
}

Moment Session::moment() const {
    return timeline().moment();
}

bool Session::in_past() const {
    return parts_->navigator.in_past();
}

void Session::go_to(Moment moment) {
    parts_->navigator.timeline().recorder().flush();
    parts_->navigator.go_to(moment);
}

void Session::go_to_tick(std::uint64_t tick) {
    const History& kept = history();
    const std::optional<Moment> end = kept.end_of_tick(tick);
    if (!end) {
        throw Error{fmt::format("tick {} is not in the history, which holds ticks {} to {}", tick,
                                kept.tick_at(kept.first()), kept.tick_at(kept.last()))};
    }
    go_to(*end);
}

void Session::go_to_present() {
    if (in_past()) {
        go_to(history().last());
    }
}

void Session::resume() {
    parts_->navigator.resume();
}

void Session::switch_to(std::uint64_t branch_number) {
    parts_->navigator.rewind({Rewind::Kind::SwitchTo, branch_number});
}

void Session::name_branch(std::uint64_t branch_number, std::string name) {
    parts_->navigator.timeline().name_branch(branch_number, std::move(name));
}

void Session::remove_branch(std::uint64_t branch_number) {
    parts_->navigator.timeline().remove_branch(branch_number);
}

void Session::set_bookmark(Moment moment, std::optional<std::string> note) {
    parts_->navigator.timeline().set_bookmark(moment, std::move(note));
}

void Session::amend(Moment command_step, Value replacement, const Progress& progress) {
    parts_->require_code();
    parts_->replay({Rewind::Kind::Amend, command_step, std::move(replacement)}, progress);
}

void Session::replay_from_here(const Progress& progress) {
    parts_->require_code();
    if (in_past()) {
        parts_->replay({Rewind::Kind::ReplayFromHere}, progress);
    }
}

} // namespace oecs
