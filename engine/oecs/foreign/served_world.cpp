#include <oecs/foreign/detail/served_world.hpp>

#include <oecs/core/foreign.hpp>
#include <oecs/foreign/detail/edits.hpp>

#include <cmath>
#include <cstdio>

namespace oecs::foreign {

namespace {

AgentOptions agent_options_of(const Options& options) {
    if (options.light) {
        std::fputs("oecs: the game is recorded in full and not light, because a light recording runs the game's ticks "
                   "again, which only an oecs game allows\n",
                   stderr);
    }
    const bool keeps_anyway = options.light && options.history_bytes == 0 && options.file.empty();
    // What is left out never reaches the mirror.
    return {.history_bytes = keeps_anyway ? options.max_bytes : options.history_bytes,
            .backlog_bytes = options.backlog_bytes,
            .max_message_bytes = options.max_message_bytes,
            .message_timeout = options.message_timeout,
            .max_bytes = options.max_bytes,
            .file = options.file};
}

} // namespace

ServedWorld::ServedWorld(Ecs& ecs, const std::string& name, const Options& options, const EditFilter& filter,
                         std::function<void()> on_hit)
    : name_(name), filter_(filter), on_hit_(std::move(on_hit)), mirror_(world_, ecs, options),
      catcher_(world_, std::bind_front(&Mirror::locate, &mirror_)) {
    const AgentOptions given = agent_options_of(options);
    if (given.history_bytes > 0 || !given.file.empty()) {
        mirror_.update_all();
    }
    // The agent is a member, and so needs no share of its plug-in.
    agent_.emplace(world_, systems_, name, given, std::shared_ptr<AgentPlugin>{std::shared_ptr<void>{}, this});
}

ServedWorld::~ServedWorld() {
    steps_.abandon();
    agent_.reset();
}

void ServedWorld::cut_run_short() {
    if (run_) {
        run_->has_hit = true;
    }
}

void ServedWorld::serve(bool may_have_changed) {
    if (may_have_changed && is_recorded()) {
        agent_->is_paused() || is_in_tick_ ? mirror_.update_all() : steps_.catch_up();
    }
    agent_->poll();
    catcher_.follow();
}

void ServedWorld::begin_tick(float delta_time) {
    is_in_tick_ = true;
    is_traced_ = is_recorded();
    if (is_traced_) {
        const bool is_timed = delta_time >= 0 && std::isfinite(delta_time);
        steps_.begin_tick(is_timed ? Tick{TickType::Timed, delta_time} : Tick{});
    }
}

void ServedWorld::end_tick() {
    if (!std::exchange(is_in_tick_, false)) {
        return; // it was added during the tick
    }
    if (std::exchange(is_traced_, false)) {
        steps_.end_tick();
        catcher_.follow();
    } else {
        ++detail::state_of(world_).progress.clock.tick;
    }
    if (run_) {
        run_->ended = true;
    }
    if (agent_->is_attached()) {
        serve(false);
    }
}

void ServedWorld::reach_system(const std::string& system) {
    if (is_traced_) {
        steps_.reach_system(system);
    }
    const bool steps_into_it = run_ && run_->one_system && !run_->has_begun_system;
    for (const Breakpoint& breakpoint : breakpoints_) {
        if (!steps_into_it && breakpoint.condition.kind == Condition::Kind::System &&
            breakpoint.condition.subject == system) {
            stop_before(breakpoint.id, system);
            on_hit_();
        }
    }
}

void ServedWorld::end_run_if_due() {
    if (run_ && (run_->has_hit || (run_->one_system && run_->has_begun_system))) {
        run_->ended = false;
    }
}

void ServedWorld::suspend() {
    steps_.suspend();
}

void ServedWorld::resume() {
    if (is_traced_) {
        steps_.resume();
    }
}

void ServedWorld::begin_system() {
    if (run_) {
        run_->has_begun_system = true;
    }
    if (is_traced_) {
        catcher_.follow();
        steps_.begin_system(false);
    }
}

void ServedWorld::end_system() {
    if (is_traced_) {
        steps_.end_system();
    }
}

void ServedWorld::continue_system(const std::string& system) {
    if (is_traced_) {
        steps_.reach_system(system);
        catcher_.follow();
        steps_.begin_system(true);
    }
}

void ServedWorld::set_attended(bool attended) {
    if (attended && !is_attended_) {
        mirror_.update_all();
    }
    if (!attended) {
        run_.reset();
    }
    is_attended_ = attended;
}

void ServedWorld::watch(const std::vector<Breakpoint>& breakpoints) {
    breakpoints_ = breakpoints;
    catcher_.watch(breakpoints);
}

void ServedWorld::explain(Hit& hit) {
    on_hit_();
    catcher_.explain(hit);
}

bool ServedWorld::admits(std::string_view kind) {
    const std::string ecs = detail::foreign_ecs(world_);
    if (kind == "tick" || kind == "step") {
        run_ = run_.value_or(Request{.one_system = kind == "step"});
        return run_->ended.has_value();
    }
    if (kind == "replay" || kind == "send") {
        throw Error{"a game on " + ecs + " has no commands, and its inputs are not recorded, so it cannot replay"};
    }
    if (kind == "load" && detail::forbids_resuming(world_)) {
        throw Error{"the game may keep state outside " + ecs +
                    ", so it goes on only from the present; if it keeps none, give its debugger {.can_resume = true}"};
    }
    if (kind == "load" && is_in_tick_) {
        throw Error{"the game is stopped in the middle of a tick; finish that tick first"};
    }
    if (kind == "edit" || kind == "save" || kind == "load") {
        mirror_.update_all();
    }
    return true;
}

std::optional<bool> ServedWorld::take_run() {
    return run_ ? std::exchange(run_, std::nullopt)->ended : std::nullopt;
}

detail::Applied ServedWorld::edit(SystemGroup& /*systems*/, const detail::Edits& edits, bool /*are_inverse*/) {
    return edit_game(mirror_, edits, [&](Edit asked) {
        asked.world = name_;
        return filter_ ? filter_(asked) : "";
    });
}

void ServedWorld::loaded(std::vector<std::string>& warnings) {
    restore_game(mirror_, warnings);
    if (detail::Clock& clock = detail::state_of(world_).progress.clock; !clock.next_system.empty()) {
        warnings.push_back("the rest of that tick, from " + clock.next_system + " on, is not run");
        clock = {.tick = clock.tick};
    }
}

} // namespace oecs::foreign
