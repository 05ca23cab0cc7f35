#include <oecs/debug/detail/navigator.hpp>

#include <oecs/core/world.hpp>

namespace oecs::detail {

using Run = Target::Run;

Timeline& Navigator::timeline() const {
    if (target_.timeline() == nullptr) {
        throw Error{"this run is not being recorded, so it has no history"};
    }
    return *target_.timeline();
}

// A moment in the middle of the last drain or post leads only to the present.
bool Navigator::is_before_present() const {
    return in_past() && timeline().history().rest_from(timeline().moment()) != timeline().history().last();
}

void Navigator::go_to(Moment moment) {
    if (moment != timeline().moment()) {
        timeline().go_to(moment);
        ++moves_;
        stop_.reset();
        target_.moment_moved();
    }
}

void Navigator::in_the_present(const std::function<void()>& action) {
    ++moves_;
    if (!in_past()) {
        action();
        return;
    }
    const Moment shown = timeline().moment();
    const auto go_back = [&] { timeline().go_to(std::max(shown, timeline().history().first())); };
    timeline().go_to_present();
    try {
        action();
    } catch (...) {
        go_back();
        throw;
    }
    go_back();
}

void Navigator::rewind(Target::Rewind how, const oecs::Progress& progress) {
    timeline().recorder().flush();
    target_.require_ready();
    ++moves_;
    target_.rewind(std::move(how), progress);
    stop_if_hit();
}

void Navigator::resume() {
    is_before_present() ? rewind({}) : prepare_input([] {});
}

void Navigator::forget_stop() {
    stop_.reset();
    paused_at_.reset();
    next_hit_ = hits_.end_serial();
}

void Navigator::stop_if_hit() {
    if (!stop_) {
        stop_at_next_hit();
    }
}

bool Navigator::stop_at_next_hit() {
    next_hit_ = std::max(next_hit_, hits_.first_serial());
    const Hit* hit = hits_.find(next_hit_);
    if (hit == nullptr) {
        return false;
    }
    // Breakpoints that one step met make one stop.
    while (next_hit_ < hits_.end_serial() && hits_.find(next_hit_)->moment == hit->moment) {
        ++next_hit_;
    }
    go_to(std::max(hit->moment, timeline().history().first()));
    paused_at_ = timeline().moment();
    stop_ = *hit;
    return true;
}

bool Navigator::go_through_steps_taken(Run run) {
    const History& history = timeline().history();
    const std::uint64_t tick = target_.world().tick();
    bool ran_system = false;
    for (Moment number = timeline().moment(); number < history.last(); ++number) {
        ran_system = ran_system || history.step(number).kind == StepKind::System;
    }
    if (stop_at_next_hit()) {
        return false;
    }
    go_to(history.last());
    paused_at_.reset();
    return run == Run::Drain || (target_.world().tick() == tick && !(run == Run::Step && ran_system));
}

void Navigator::run(Run run, std::optional<float> delta_time) {
    if (in_past() && timeline().moment() == paused_at_ && !go_through_steps_taken(run)) {
        return;
    }
    if (in_past() && run == Run::Drain && target_.world().commands().empty()) {
        return;
    }
    prepare_input([] {});
    target_.run(run, delta_time);
    stop_if_hit();
}

void Navigator::prepare_input(const std::function<void()>& check) {
    target_.require_ready();
    if (in_past()) {
        const Moment shown = timeline().moment();
        const bool branches = is_before_present() && target_.traits().branches_on_input;
        if (is_before_present() && !branches && shown != paused_at_) {
            throw Error{"this is the past of a running game; go to the present, or resume the game from here"};
        }
        timeline().go_to(branches ? timeline().history().rest_from(shown) : timeline().history().last());
        try {
            check();
        } catch (...) {
            timeline().go_to(shown);
            throw;
        }
        if (branches) {
            rewind({});
        }
    }
    check();
    if (target_.timeline() != nullptr) {
        timeline().recorder().flush();
    }
    forget_stop();
    ++moves_;
}

void Navigator::finish_edit() {
    if (const Hit* hit = hits_.find(next_hit_); hit != nullptr && !stop_) {
        stop_ = *hit;
    }
    next_hit_ = hits_.end_serial();
}

} // namespace oecs::detail
