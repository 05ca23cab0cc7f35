#include <oecs/foreign/debugger.hpp>

#include <oecs/core/foreign.hpp>
#include <oecs/foreign/detail/call_tracer.hpp>
#include <oecs/foreign/detail/edits.hpp>
#include <oecs/foreign/detail/tick_steps.hpp>
#include <oecs/probe/write_catcher.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/agent/plugin.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <thread>

namespace oecs::foreign {

/// Stands between the game's loop and an agent on the mirror. The game runs its ticks itself, so an inspector's request
/// to tick or step waits until the game has got there.
class Debugger::Parts final : public detail::AgentPlugin, CallTracer::Listener {
public:
    Parts(Debugger& debugger, Ecs& ecs, const std::string& name, const Options& options)
        : debugger_(debugger), mirror_(world_, ecs, options), tracer_(ecs, mirror_.debug_info(), *this),
          catcher_(world_, std::bind_front(&Mirror::locate, &mirror_)) {
        AgentOptions given;
        given.history_bytes = options.history_bytes;
        given.file = options.file;
        if (options.history_bytes > 0 || !options.file.empty()) {
            mirror_.update_all();
        }
        // The agent is a member, and so needs no share of its plug-in.
        agent_.emplace(world_, systems_, name, given, std::shared_ptr<AgentPlugin>{std::shared_ptr<void>{}, this});
    }

    ~Parts() override {
        tracer_.stop();
        steps_.abandon();
        agent_.reset();
    }

    [[nodiscard]] const Agent& agent() const { return *agent_; }
    [[nodiscard]] Mirror& mirror() { return mirror_; }

    EditFilter filter;
    bool has_failed = false;

    bool begin_tick(const void* frame, float delta_time) {
        if (ticks_open_ > 0) {
            ++ticks_open_;
            return true;
        }
        if (is_recorded()) {
            agent_->is_paused() ? mirror_.update_all() : steps_.catch_up();
        }
        agent_->poll();
        if (is_held()) {
            catcher_.follow();
            return false;
        }
        ticks_open_ = 1;
        is_traced_ = is_recorded();
        if (is_traced_) {
            const bool is_timed = delta_time >= 0 && std::isfinite(delta_time);
            steps_.begin_tick(is_timed ? Tick{TickType::Timed, delta_time} : Tick{});
            catcher_.follow();
            tracer_.start(frame);
        }
        return true;
    }

    void end_tick() {
        if (ticks_open_ == 0 || --ticks_open_ > 0) {
            return;
        }
        if (!std::exchange(is_traced_, false)) {
            ++detail::state_of(world_).progress.clock.tick;
            return;
        }
        tracer_.stop();
        if (!running_.empty()) {
            running_.clear();
            steps_.end_system();
        }
        steps_.end_tick();
        catcher_.follow();
        if (run_) {
            run_->ended = true;
        }
        if (agent_->is_attached()) {
            agent_->poll();
        }
    }

    void begin_system(std::string_view name, bool is_by_hand) {
        if (!is_traced_) {
            return;
        }
        is_by_hand ? tracer_.hold() : void();
        if (!running_.empty()) {
            steps_.end_system();
        }
        running_.emplace_back(name.empty() ? "(unnamed)" : name);
        steps_.reach_system(running_.back());
        stop_if_wanted();
        catcher_.follow();
        steps_.begin_system(false);
    }

    void end_system(bool is_by_hand) {
        if (running_.empty()) {
            return;
        }
        is_by_hand ? tracer_.release() : void();
        steps_.end_system();
        running_.pop_back();
        if (!running_.empty()) {
            steps_.reach_system(running_.back());
            catcher_.follow();
            steps_.begin_system(true);
        }
    }

private:
    /// An inspector's request to tick or step.
    struct Request {
        bool one_system = false;
        bool has_begun_system = false;
        bool has_hit = false;
        /// Once the game has got there, this says whether its tick has ended.
        std::optional<bool> ended{};
    };

    [[nodiscard]] bool is_recorded() const { return detail::state_of(world_).listener != nullptr; }
    [[nodiscard]] bool is_held() const { return agent_->is_paused() && (!run_ || run_->ended); }

    // The game's thread is in the middle of its tick, and can only wait here.
    void stop_if_wanted() {
        constexpr std::chrono::milliseconds nap{2};
        const bool steps_into_it = run_ && run_->one_system && !run_->has_begun_system;
        for (const Breakpoint& breakpoint : breakpoints_) {
            if (!steps_into_it && breakpoint.condition.kind == Condition::Kind::System &&
                breakpoint.condition.subject == running_.back()) {
                stop_before(breakpoint.id, running_.back());
                note_hit();
            }
        }
        if (run_ && (run_->has_hit || (run_->one_system && run_->has_begun_system))) {
            run_->ended = false;
        }
        if (is_held()) {
            steps_.suspend();
            for (agent_->poll(); is_held(); agent_->poll()) {
                std::this_thread::sleep_for(nap);
            }
            steps_.resume();
        }
        if (run_) {
            run_->has_begun_system = true;
        }
    }

    void note_hit() {
        if (run_) {
            run_->has_hit = true;
        }
    }

    void function_begins(std::string_view name) noexcept override {
        debugger_.guarded([&](Parts& /*parts*/) { begin_system(name, false); });
    }
    void function_ends() noexcept override {
        debugger_.guarded([&](Parts& /*parts*/) { end_system(false); });
    }

    // ---- As the agent's plug-in ----

    void set_attended(bool attended) override {
        if (attended && !is_attended_) {
            mirror_.update_all();
        }
        if (!attended) {
            run_.reset();
        }
        is_attended_ = attended;
    }

    void watch(const std::vector<Breakpoint>& breakpoints) override {
        breakpoints_ = breakpoints;
        catcher_.watch(breakpoints);
    }

    void explain(Hit& hit) override {
        note_hit();
        catcher_.explain(hit);
    }

    bool admits(std::string_view kind) override {
        const std::string ecs = detail::foreign_ecs(world_);
        if (kind == "tick" || kind == "step") {
            run_ = run_.value_or(Request{.one_system = kind == "step"});
            return run_->ended.has_value();
        }
        if (kind == "replay" || kind == "send") {
            throw Error{"a game on " + ecs + " has no commands, and its inputs are not recorded, so it cannot replay"};
        }
        if (kind == "load" && detail::forbids_resuming(world_)) {
            throw Error{
                "the game may keep state outside " + ecs +
                ", so it goes on only from the present; if it keeps none, give its debugger {.can_resume = true}"};
        }
        if (kind == "load" && ticks_open_ > 0) {
            throw Error{"the game is stopped in the middle of a tick; finish that tick first"};
        }
        if (kind == "edit" || kind == "save" || kind == "load") {
            mirror_.update_all();
        }
        return true;
    }

    std::optional<bool> take_run() override { return run_ ? std::exchange(run_, std::nullopt)->ended : std::nullopt; }

    detail::Applied edit(SystemGroup& /*systems*/, const detail::Edits& edits, bool /*are_inverse*/) override {
        return edit_game(mirror_, edits, filter);
    }

    void loaded(std::vector<std::string>& warnings) override {
        restore_game(mirror_, warnings);
        if (detail::Clock& clock = detail::state_of(world_).progress.clock; !clock.next_system.empty()) {
            warnings.push_back("the rest of that tick, from " + clock.next_system + " on, is not run");
            clock = {.tick = clock.tick};
        }
    }

    Debugger& debugger_;
    World world_;
    SystemGroup systems_{world_};
    Mirror mirror_;
    TickSteps steps_{mirror_, systems_};
    CallTracer tracer_;
    detail::WriteCatcher catcher_;
    std::vector<Breakpoint> breakpoints_;
    std::optional<Request> run_;

    /// A tick that is begun within another is part of that one.
    int ticks_open_ = 0;
    bool is_traced_ = false;
    /// The names of the systems that are running, outermost first.
    std::vector<std::string> running_;
    std::optional<Agent> agent_;
};

template <class Action> void Debugger::guarded(Action action) noexcept {
    if (!parts_ || parts_->has_failed) {
        return;
    }
    const CallTracer::Pause pause;
    try {
        action(*parts_);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs: the debugger has stopped, and the game goes on without it: %s\n", error.what());
        parts_->has_failed = true;
    }
}

Debugger::Debugger(Ecs& ecs, const std::string& name, const Options& options) {
    const CallTracer::Pause pause;
    try {
        parts_ = std::make_unique<Parts>(*this, ecs, name, options);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs: the game runs without its debugger: %s\n", error.what());
    }
}

Debugger::~Debugger() {
    const CallTracer::Pause pause;
    parts_.reset();
}

void Debugger::watch(const std::string& name, const Source& value) {
    guarded([&](Parts& parts) { parts.mirror().watch(name.empty() ? "Watched" : name, value); });
}

void Debugger::on_edit(EditFilter filter) {
    guarded([&](Parts& parts) { parts.filter = std::move(filter); });
}

bool Debugger::begin_tick(const void* frame, float delta_time) {
    if (parts_ && parts_->has_failed) {
        const CallTracer::Pause pause;
        parts_.reset();
    }
    bool runs = true;
    guarded([&](Parts& parts) { runs = parts.begin_tick(frame, delta_time); });
    return runs;
}

void Debugger::end_tick() {
    guarded([](Parts& parts) { parts.end_tick(); });
}

void Debugger::begin_system(std::string_view name) {
    guarded([&](Parts& parts) { parts.begin_system(name, true); });
}

void Debugger::end_system() {
    guarded([](Parts& parts) { parts.end_system(true); });
}

bool Debugger::is_paused() const {
    return parts_ && !parts_->has_failed && parts_->agent().is_paused();
}

bool Debugger::is_attached() const {
    return parts_ && !parts_->has_failed && parts_->agent().is_attached();
}

const World* Debugger::mirror() const {
    return parts_ && !parts_->has_failed ? &parts_->mirror().world() : nullptr;
}

} // namespace oecs::foreign
