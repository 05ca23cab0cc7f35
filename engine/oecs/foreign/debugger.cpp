#include <oecs/foreign/debugger.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/foreign/detail/call_tracer.hpp>
#include <oecs/foreign/detail/served_world.hpp>

#include <algorithm>
#include <cstdio>
#include <list>
#include <thread>

namespace oecs::foreign {

/// Follows the game's loop through its ticks and systems for all its worlds, and holds it while an inspector wants
/// that.
class Debugger::Parts final : CallTracer::Listener {
public:
    Parts(Debugger& debugger, Ecs& ecs, const std::string& name, const Options& options)
        : debugger_(debugger), tracer_(ecs, add(ecs, name, options).world.mirror().debug_info(), *this) {}

    /// A world, with its ECS unless that is the first.
    struct Entry {
        template <class... Arguments>
        explicit Entry(Arguments&&... arguments) : world(std::forward<Arguments>(arguments)...) {}

        std::unique_ptr<Ecs> ecs;
        ServedWorld world;
    };

    EditFilter filter;
    std::function<void()> while_stopped;
    bool has_failed = false;
    /// Whether `while_stopped` is running, in which there are no ticks and no systems.
    bool is_calling_back = false;

    Entry& add(Ecs& ecs, const std::string& name, const Options& options) {
        if (any([&](const ServedWorld& world) { return world.name() == name; })) {
            throw Error{"it has a world of that name already"};
        }
        return worlds_.emplace_back(ecs, name, options, filter, [this] { each(&ServedWorld::cut_run_short); });
    }

    void remove(const std::string& name) {
        worlds_.remove_if([&](const Entry& entry) { return entry.ecs && entry.world.name() == name; });
    }

    [[nodiscard]] Mirror& first_mirror() { return worlds_.front().world.mirror(); }
    [[nodiscard]] bool is_paused() const {
        return any([](const ServedWorld& world) { return world.agent().is_paused(); });
    }
    [[nodiscard]] bool is_attached() const {
        return any([](const ServedWorld& world) { return world.agent().is_attached(); });
    }

    bool begin_tick(const void* frame, float delta_time) {
        if (is_calling_back) {
            return false;
        }
        if (ticks_open_ > 0) {
            ++ticks_open_;
            return true;
        }
        each(&ServedWorld::serve, true);
        if (is_held()) {
            return false;
        }
        ticks_open_ = 1;
        each(&ServedWorld::begin_tick, delta_time);
        is_traced_ = any(&ServedWorld::is_traced);
        if (is_traced_) {
            tracer_.start(frame);
        }
        return true;
    }

    void end_tick() {
        if (ticks_open_ == 0 || --ticks_open_ > 0) {
            return;
        }
        if (std::exchange(is_traced_, false)) {
            tracer_.stop();
        }
        if (!running_.empty()) {
            running_.clear();
            each(&ServedWorld::end_system);
        }
        each(&ServedWorld::end_tick);
    }

    void begin_system(std::string_view name, bool is_by_hand) {
        if (!is_traced_ || is_calling_back) {
            return;
        }
        is_by_hand ? tracer_.hold() : void();
        if (!running_.empty()) {
            each(&ServedWorld::end_system);
        }
        running_.emplace_back(name.empty() ? "(unnamed)" : name);
        each(&ServedWorld::reach_system, running_.back());
        each(&ServedWorld::end_run_if_due);
        if (is_held()) {
            wait_while_held();
        }
        each(&ServedWorld::begin_system);
    }

    void end_system(bool is_by_hand) {
        if (running_.empty() || is_calling_back) {
            return;
        }
        is_by_hand ? tracer_.release() : void();
        each(&ServedWorld::end_system);
        running_.pop_back();
        if (!running_.empty()) {
            each(&ServedWorld::continue_system, running_.back());
        }
    }

private:
    template <class Action, class... Arguments> void each(Action action, const Arguments&... arguments) {
        for (Entry& entry : worlds_) {
            std::invoke(action, entry.world, arguments...);
        }
    }
    template <class Test> [[nodiscard]] bool any(Test test) const {
        return std::ranges::any_of(worlds_, test, &Entry::world);
    }

    [[nodiscard]] bool is_held() const { return is_paused() && !any(&ServedWorld::wants_to_run); }

    // The game's thread is in the middle of its tick, and can only wait here.
    void wait_while_held() {
        using Clock = std::chrono::steady_clock;
        constexpr std::chrono::milliseconds nap{2};
        constexpr std::chrono::milliseconds frame{15};
        each(&ServedWorld::suspend);
        each(&ServedWorld::serve, false);
        for (Clock::time_point drawn_at{}; is_held();) {
            const bool draws = while_stopped && Clock::now() - drawn_at >= frame;
            if (draws) {
                drawn_at = Clock::now();
                is_calling_back = true;
                const detail::AtExit end{[&] { is_calling_back = false; }};
                std::function{while_stopped}(); // a copy, since it may replace itself
            } else {
                std::this_thread::sleep_for(nap);
            }
            each(&ServedWorld::serve, draws);
        }
        each(&ServedWorld::resume);
    }

    void function_begins(std::string_view name) noexcept override {
        debugger_.guarded([&](Parts& /*parts*/) { begin_system(name, false); });
    }
    void function_ends() noexcept override {
        debugger_.guarded([&](Parts& /*parts*/) { end_system(false); });
    }

    Debugger& debugger_;
    std::list<Entry> worlds_;
    CallTracer tracer_;

    /// A tick that is begun within another is part of that one.
    int ticks_open_ = 0;
    bool is_traced_ = false;
    /// The names of the systems that are running, outermost first.
    std::vector<std::string> running_;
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

void Debugger::add(std::unique_ptr<Ecs> ecs, const std::string& name, const Options& options) {
    guarded([&](Parts& parts) {
        try {
            Parts::Entry& added = parts.add(*ecs, name, options);
            added.ecs = std::move(ecs);
        } catch (const Error& error) {
            std::fprintf(stderr, "oecs: the debugger does not show %s: %s\n", name.c_str(), error.what());
        }
    });
}

// A world has to be let go even after a failure, since it is about to end.
void Debugger::remove(const std::string& name) {
    if (const CallTracer::Pause pause; parts_) {
        parts_->remove(name);
    }
}

void Debugger::while_stopped(std::function<void()> frame) {
    guarded([&](Parts& parts) { parts.while_stopped = std::move(frame); });
}

void Debugger::watch(const std::string& name, const Source& value) {
    guarded([&](Parts& parts) { parts.first_mirror().watch(name.empty() ? "Watched" : name, value); });
}

void Debugger::on_edit(EditFilter filter) {
    guarded([&](Parts& parts) { parts.filter = std::move(filter); });
}

bool Debugger::begin_tick(const void* frame, float delta_time) {
    if (parts_ && parts_->has_failed && !parts_->is_calling_back) {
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
    return parts_ && !parts_->has_failed && parts_->is_paused();
}

bool Debugger::is_attached() const {
    return parts_ && !parts_->has_failed && parts_->is_attached();
}

const World* Debugger::mirror() const {
    return parts_ && !parts_->has_failed ? &parts_->first_mirror().world() : nullptr;
}

} // namespace oecs::foreign
