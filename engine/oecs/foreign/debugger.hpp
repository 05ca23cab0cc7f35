#pragma once

#include <oecs/foreign/ecs.hpp>

#include <chrono>
#include <memory>

namespace oecs {
class World;
}

namespace oecs::foreign {

/// What a debugger records, and what it lets an inspector do. All but `can_resume` are the agent's options. The file
/// comes first, so that a game in C++17 can write `{"run.oecsrec"}`.
struct Options {
    /// If a file is given, the game is recorded from the start, and into it.
    std::string file{};
    /// How much history to keep while nobody is attached. With 0 and no file, nothing is read until somebody is.
    std::size_t history_bytes = 0;
    /// Components that are neither read nor shown, by short or qualified name.
    std::vector<std::string> left_out{};
    /// Lets an inspector put the game back to a moment of its past. Set it only if the world and what is watched hold
    /// all the state that the game's rules depend on.
    bool can_resume = false;
    /// How much memory the history of a game that is recorded to a file may take.
    std::size_t max_bytes = std::size_t{512} << 20U;
    /// This is refused, because a light recording runs the game's ticks again. Standard error says so, and the game is
    /// recorded in full.
    bool light = false;
    /// How much may wait for a slow inspector, and how large and how slow one of its messages may be.
    std::size_t backlog_bytes = std::size_t{16} << 20U;
    std::uint32_t max_message_bytes = 0xFFFF'FFFF;
    std::chrono::milliseconds message_timeout{10'000};
};

/// One change that an inspector asks for.
struct Edit {
    enum class Action : std::uint8_t { Create, Destroy, Add, Change, Remove };

    Action action = Action::Change;
    /// It is null for a singleton, and for an entity that is yet to be created.
    Handle entity = null_handle;
    /// The component's name as the inspector has it, with its namespaces. It is empty for Create and Destroy.
    std::string_view component{};
    /// The name under which the inspector lists the world that is edited.
    std::string_view world{};
};

/// Returns why an edit is refused, or nothing to allow it.
using EditFilter = std::function<std::string(const Edit& edit)>;

/// Shows a world of another ECS to the inspector and the recorder, through a mirror world that follows it. An adapter
/// wraps it; `EnttDebugger` says what each member does. It never throws: after a failure of its own it says why on
/// standard error and does no more.
class Debugger {
public:
    /// The ECS must outlast the debugger.
    Debugger(Ecs& ecs, const std::string& name, const Options& options);
    Debugger(const Debugger&) = delete;
    Debugger& operator=(const Debugger&) = delete;
    ~Debugger();

    /// Shows a further world, which ticks and pauses with the first, until it is removed by its name.
    void add(std::unique_ptr<Ecs> ecs, const std::string& name, const Options& options);
    void remove(const std::string& name);
    /// Shows `value.object` as a singleton of that name, in the place of any other. A null object ends that.
    void watch(const std::string& name, const Source& value);
    void on_edit(EditFilter filter);
    void while_stopped(std::function<void()> frame);

    /// Returns false if the game is paused. `frame` is an address in the stack frame of the function that calls the
    /// systems. A `delta_time` below 0 makes it a logical tick.
    bool begin_tick(const void* frame, float delta_time);
    void end_tick();
    void begin_system(std::string_view name);
    void end_system();

    [[nodiscard]] bool is_paused() const;
    [[nodiscard]] bool is_attached() const;
    /// Returns the first world's mirror, or null after a failure. It follows the game only while that is recorded.
    [[nodiscard]] const World* mirror() const;

private:
    class Parts;
    template <class Action> void guarded(Action action) noexcept;

    std::unique_ptr<Parts> parts_;
};

} // namespace oecs::foreign
