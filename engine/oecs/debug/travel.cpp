#include <oecs/debug/detail/travel.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/debug/detail/link.hpp>

namespace oecs::detail {

Travel::Travel(SystemGroup& systems, Journal& journal, Breakpoints& breakpoints, EditHistory& edits)
    : systems_(systems), world_(systems.world()), journal_(journal), breakpoints_(breakpoints), edits_(edits) {}

void Travel::start(std::optional<History> earlier) {
    if (records()) {
        return;
    }
    timeline_ = earlier ? std::make_unique<Timeline>(world_, std::move(*earlier)) : std::make_unique<Timeline>(world_);
    watch_timeline();
}

void Travel::follow(History first, Link& link) {
    link_ = &link;
    timeline_ = std::make_unique<Timeline>(world_, std::move(first), Followed{});
    timeline_->catch_up();
    watch_timeline();
}

void Travel::watch_timeline() {
    journal_.follow(*timeline_);
    timeline_->on_step([this](Moment number) { on_step(number); });
    timeline_->on_branch([this](Moment fork) { on_branch(fork); });
    timeline_->recorder().on_finding([this](const Finding& finding) {
        if (!exchanging_) {
            journal_.note(finding);
        }
    });
}

Timeline& Travel::timeline() const {
    if (!records()) {
        throw Error{"this run is not being recorded, so it has no history"};
    }
    return *timeline_;
}

void Travel::on_step(Moment number) {
    if (exchanging_ || link_ != nullptr) {
        return;
    }
    journal_.collect_errors();
    journal_.note_load(number);
    if (replaying_ && journal_.note_edit(number)) {
        edits_.note_edit(number);
    }
    breakpoints_.check_step(number, replaying_);
}

void Travel::on_branch(Moment fork) {
    exchanging_ = false;
    const std::uint64_t generation = timeline_->generation();
    lineages_[generation] = lineage_;
    if (target_) {
        lineage_ = lineages_[target_->first];
    }
    lineage_.fork(target_ ? target_->second : fork, generation);
    std::erase_if(lineages_, [&](const auto& known) {
        const std::vector<Branch>& branches = timeline_->branches();
        return std::ranges::find(branches, known.first, &Branch::number) == branches.end();
    });
    journal_.sort_out(lineage_);
    lineage_.sort_out(breakpoints_.hits_, hits_aside_, [](const Hit& /*hit*/) { return false; });
    next_hit_ = breakpoints_.hits_.end_serial();
    edits_.forget_from(fork);
    const History& history = timeline_->history();
    for (Moment number = std::max(fork, history.first()); number < history.last(); ++number) {
        if (is_hand_edit(history.step(number))) {
            edits_.note_edit(number);
        }
    }
    announced_ = {};
    breakpoints_.arm(true);
}

void Travel::change_history(const std::function<std::vector<std::string>()>& action) {
    timeline().recorder().flush();
    exchanging_ = true;
    const AtExit end{[this] {
        exchanging_ = replaying_ = false;
        target_.reset();
    }};
    ++moves_;
    for (const std::string& warning : action()) {
        journal_.problems.add({.kind = ProblemKind::Load,
                               .tick = journal_.tick(),
                               .source = "branch",
                               .message = warning,
                               .generation = timeline_->generation()});
    }
    stop_.reset();
    paused_at_.reset();
}

void Travel::go_to(Moment moment) {
    if (const Moment before = timeline().moment(); moment != before) {
        timeline_->go_to(moment);
        ++moves_;
        stop_.reset();
        breakpoints_.arm(false);
    }
}

void Travel::in_the_present(const std::function<void()>& action) {
    if (!in_past()) {
        action();
        return;
    }
    const Moment shown = timeline_->moment();
    const auto go_back = [&] { timeline_->go_to(std::max(shown, timeline_->history().first())); };
    timeline_->go_to_present();
    ++moves_;
    try {
        action();
    } catch (...) {
        go_back();
        throw;
    }
    go_back();
}

void Travel::switch_to(std::uint64_t branch_number) {
    const std::vector<Branch>& branches = timeline().branches();
    if (const auto found = std::ranges::find(branches, branch_number, &Branch::number); found != branches.end()) {
        target_.emplace(branch_number, found->history.last());
    }
    change_history([&] { return timeline_->switch_to(branch_number); });
}

void Travel::follow_branch(History next, Moment fork, std::uint64_t taken) {
    if (taken != 0) {
        target_.emplace(taken, next.last());
    }
    change_history([&] {
        timeline_->follow_branch(std::move(next), fork, taken);
        return std::vector<std::string>{};
    });
}

void Travel::forget_edits() {
    edits_.forget_from(0);
}

void Travel::stop_if_hit() {
    if (!stop_) {
        stop_at_next_hit();
    }
}

void Travel::note_hit(Hit hit) {
    const auto found = std::ranges::find(breakpoints_.all_, hit.breakpoint, &Breakpoint::id);
    if (found != breakpoints_.all_.end()) {
        breakpoints_.note(*found, std::move(hit));
    }
}

void Travel::give_up(std::uint64_t breakpoint, const std::string& reason) {
    if (std::ranges::count(breakpoints_.all_, breakpoint, &Breakpoint::id) > 0) {
        breakpoints_.give_up(breakpoints_.index_of(breakpoint), Error{reason});
    }
}

void Travel::leave_stop() {
    go_to(timeline_->history().last());
    stop_.reset();
    paused_at_.reset();
    next_hit_ = breakpoints_.hits_.end_serial();
}

void Travel::replay(const std::function<std::vector<std::string>()>& action) {
    timeline().recorder().flush();
    replaying_ = true;
    next_hit_ = breakpoints_.hits_.end_serial();
    change_history(action);
    timeline_->recorder().flush();
    journal_.collect_errors();
    stop_at_next_hit();
}

bool Travel::stop_at_next_hit() {
    const Log<Hit>& hits = breakpoints_.hits_;
    next_hit_ = std::max(next_hit_, hits.first_serial());
    const Hit* hit = hits.find(next_hit_);
    if (hit == nullptr) {
        return false;
    }
    // Breakpoints that one step met make one stop.
    while (has_new_hit() && hits.find(next_hit_)->moment == hit->moment) {
        ++next_hit_;
    }
    go_to(std::max(hit->moment, timeline_->history().first()));
    paused_at_ = timeline_->moment();
    stop_ = *hit;
    return true;
}

bool Travel::prepare_run(Run run) {
    if (in_past() && timeline_->moment() == paused_at_) {
        const History& history = timeline_->history();
        const std::uint64_t tick = world_.tick();
        bool ran_system = false;
        for (Moment number = timeline_->moment(); number < history.last(); ++number) {
            ran_system = ran_system || history.step(number).kind == StepKind::System;
        }
        if (stop_at_next_hit()) {
            return false;
        }
        go_to(history.last());
        paused_at_.reset();
        if (run != Run::Drain && (world_.tick() != tick || (run == Run::Step && ran_system))) {
            return false;
        }
    }
    if (in_past() && run == Run::Drain && world_.commands().empty()) {
        return false;
    }
    prepare_input([] {});
    return true;
}

void Travel::announce_next_system() {
    std::string system = world_.next_system();
    const auto stops_before_system = [](const Breakpoint& breakpoint) {
        return breakpoint.enabled && breakpoint.condition.kind == Condition::Kind::System;
    };
    if (system.empty() && std::ranges::any_of(breakpoints_.all(), stops_before_system)) {
        const std::vector<SystemInfo> all = systems_.systems();
        const auto first = std::ranges::find_if(all, &SystemInfo::enabled);
        system = first == all.end() ? "" : first->name;
    }
    if (std::pair next{world_.tick(), system}; next != announced_) {
        announced_ = std::move(next);
        breakpoints_.check_next_system(system);
    }
}

void Travel::run(Run run, std::optional<float> delta_time) {
    const auto step = [&] {
        const bool ended = delta_time ? systems_.step_timed(*delta_time) : systems_.step_logical();
        if (!ended && breakpoints_.any_enabled()) {
            announce_next_system();
        }
        return ended;
    };
    if (run == Run::Drain) {
        world_.execute_commands();
        world_.post_changes();
    } else if (run == Run::Step) {
        step();
    } else if (!breakpoints_.any_enabled()) {
        delta_time ? systems_.run_timed(*delta_time) : systems_.run_logical();
    } else {
        announce_next_system();
        while (!has_new_hit() && !step()) {
        }
    }
    journal_.collect_errors();
    stop_at_next_hit();
}

void Travel::prepare_input(const std::function<void()>& check) {
    if (link_ != nullptr) {
        link_->require_ready();
        const History& history = timeline_->history();
        if (timeline_->moment() != paused_at_ && history.rest_from(timeline_->moment()) != history.last()) {
            throw Error{"this is the past of an attached game; go to the present, or resume the game from here"};
        }
        go_to(history.last());
    } else if (in_past()) {
        const Moment shown = timeline_->moment();
        timeline_->go_to(timeline_->history().rest_from(shown));
        try {
            check();
        } catch (...) {
            timeline_->go_to(shown);
            throw;
        }
        change_history([&] { return timeline_->resume(); });
    }
    check();
    if (records()) {
        timeline_->recorder().flush();
    }
    stop_.reset();
    paused_at_.reset();
    next_hit_ = breakpoints_.hits_.end_serial();
    breakpoints_.arm(false);
}

// The world stays in the present, so that the next edit of a drag does not branch.
void Travel::finish_input() {
    if (const Hit* hit = breakpoints_.hits_.find(next_hit_)) {
        stop_ = *hit;
    }
    next_hit_ = breakpoints_.hits_.end_serial();
}

} // namespace oecs::detail
