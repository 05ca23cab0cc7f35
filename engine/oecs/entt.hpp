#pragma once

// Time travel for a game that is written on EnTT. See docs/entt.md. This header is C++17, and includes nothing of the
// engine.

#if __cplusplus < 201703L && !defined(OECS_ENTT_OFF)
#error "<oecs/entt.hpp> needs C++17 or newer"
#endif

#include <oecs/foreign/debugger.hpp>

#if __has_include(<entt/entity/registry.hpp>)
#include <entt/config/version.h>
#include <entt/entity/registry.hpp>
#elif __has_include(<entt/entt.hpp>)
#include <entt/entt.hpp>
#elif __has_include(<entt.hpp>)
#include <entt.hpp>
#elif !defined(ENTT_VERSION_MAJOR)
#error "<oecs/entt.hpp> cannot find EnTT: put it on the include path, or include it first"
#endif

#ifndef OECS_ENTT_OFF
#if !defined(ENTT_VERSION_MAJOR) || ENTT_VERSION_MAJOR * 100 + ENTT_VERSION_MINOR < 310
#error "oecs needs EnTT 3.10 or newer, because an older registry cannot list its pools"
#elif !defined(__GNUC__) || !defined(__linux__) || __SIZEOF_POINTER__ != 8
#error "oecs reads an EnTT game's types from DWARF, which takes g++ or clang on 64-bit Linux"
#elif !defined(__GLIBCXX__) || !_GLIBCXX_USE_CXX11_ABI || defined(_GLIBCXX_DEBUG)
#error "oecs knows the containers of libstdc++ only, and neither its old ABI nor _GLIBCXX_DEBUG"
#else
#include <oecs/foreign/entt_world.hpp>
#endif
#endif

namespace oecs {

/// What an EnTT debugger records, and what it lets an inspector do.
using EnttOptions = foreign::Options;

#ifndef OECS_ENTT_OFF

/// Lets the inspector attach to a registry, and records it.
///
///     oecs::EnttDebugger debugger{registry, "pacman"};
///     if (auto tick = debugger.tick()) {
///         movement(registry);
///         collide(registry);
///     }
///
/// Use it on the thread that runs the ticks. The registry must outlast it. It never throws: after a failure of its own
/// it says why on standard error, and the game goes on.
class EnttDebugger {
public:
    /// A tick or a system, which ends with this object's scope. A tick is false if the game is not to run it.
    class [[nodiscard]] Scope {
    public:
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            if (debugger_ != nullptr) {
                is_tick_ ? debugger_->end_tick() : debugger_->end_system();
            }
        }
        explicit operator bool() const { return debugger_ != nullptr; }

    private:
        friend class EnttDebugger;

        Scope(foreign::Debugger& debugger, float delta_time)
            : debugger_(debugger.begin_tick(this, delta_time) ? &debugger : nullptr), is_tick_(true) {}
        Scope(foreign::Debugger& debugger, std::string_view system) : debugger_(&debugger) {
            debugger.begin_system(system);
        }

        foreign::Debugger* debugger_;
        bool is_tick_ = false;
    };

    /// `name` is what the inspector lists the game as: 1 to 64 bytes with no `/`, `@` or control character.
    template <class Registry>
    EnttDebugger(Registry& registry, const std::string& name, const EnttOptions& options = {})
        : world_(std::make_unique<foreign::EnttWorld<Registry>>(registry)), debugger_(*world_, name, options) {}

    /// Serves the inspector, and begins a tick unless the game is paused. Call it in every frame. Each function that is
    /// called until the result goes out of scope is a system. Playback follows `delta_time`, in seconds, if it is
    /// given.
    Scope tick(float delta_time = -1) { return {debugger_, delta_time}; }
    /// Within a tick, makes the rest of the caller's scope a system with that name.
    Scope system(std::string_view name) { return {debugger_, name}; }

    /// Shows a further registry, which the inspector lists under that name. It shares this debugger's ticks and
    /// systems, and a pause in either holds both. It must last until `remove`, or as long as the debugger.
    template <class Registry> void add(Registry& registry, const std::string& name, const EnttOptions& options = {}) {
        debugger_.add(std::make_unique<foreign::EnttWorld<Registry>>(registry), name, options);
    }
    void remove(const std::string& name) { debugger_.remove(name); }

    /// A step or a breakpoint can stop the game between two systems. `frame` is then called some 60 times a second, to
    /// keep the game's window alive. Within it `tick` is false, so it may be the game's whole frame. It must not throw.
    void while_stopped(std::function<void()> frame) { debugger_.while_stopped(std::move(frame)); }

    /// Shows an object outside the registry as a singleton with that name, until `unwatch`. It must last that long, or
    /// as long as the debugger. A const object cannot be edited.
    template <class T> void watch(const std::string& name, T& object) {
        debugger_.watch(name, foreign::entt_source_of(object));
    }
    void unwatch(const std::string& name) { debugger_.watch(name, {}); }

    /// `filter` is asked about each edit before it is made, and returns why it is refused, or an empty string.
    void on_edit(foreign::EditFilter filter) { debugger_.on_edit(std::move(filter)); }

    /// Whether an inspector has paused the game.
    [[nodiscard]] bool is_paused() const { return debugger_.is_paused(); }
    /// Whether an inspector is attached to the game.
    [[nodiscard]] bool is_attached() const { return debugger_.is_attached(); }

    // ---- For the engine's own use ----

    [[nodiscard]] const World* mirror() const { return debugger_.mirror(); }

private:
    std::unique_ptr<foreign::Ecs> world_;
    foreign::Debugger debugger_;
};

#else

/// What is left of the debugger in a shipped game: every tick runs, and nothing else happens.
class EnttDebugger {
public:
    struct [[nodiscard]] Scope {
        ~Scope() {} // NOLINT(modernize-use-equals-default): with this, a scope is no unused variable
        explicit operator bool() const { return true; }
    };

    template <class Registry> EnttDebugger(Registry& /*registry*/, std::string_view /*name*/) {}
    template <class Registry>
    EnttDebugger(Registry& /*registry*/, std::string_view /*name*/, const EnttOptions& /*options*/) {}

    Scope tick(float /*delta_time*/ = -1) { return {}; }
    Scope system(std::string_view /*name*/) { return {}; }
    template <class Registry> void add(Registry& /*registry*/, std::string_view /*name*/) {}
    template <class Registry>
    void add(Registry& /*registry*/, std::string_view /*name*/, const EnttOptions& /*options*/) {}
    void remove(std::string_view /*name*/) {}
    template <class Frame> void while_stopped(Frame&& /*frame*/) {}
    template <class T> void watch(std::string_view /*name*/, T& /*object*/) {}
    void unwatch(std::string_view /*name*/) {}
    template <class Filter> void on_edit(Filter&& /*filter*/) {}
    [[nodiscard]] bool is_paused() const { return false; }
    [[nodiscard]] bool is_attached() const { return false; }
};

#endif

} // namespace oecs
