#pragma once

#include <oecs/systems/system.hpp>

namespace oecs {

namespace detail {
class Scheduler;
}

/// The systems of a world, in order, and the ticks that run them.
///
/// A tick is: drain; for each system, run, drain, post; then drain and post. A world may have several groups. One of
/// them, at first the oldest, counts its ticks, and only that one's place within a tick is saved.
class SystemGroup {
public:
    /// Snapshots tell groups apart by name. A second group with no name is called "group 2", and so on.
    explicit SystemGroup(World& world, std::string name = {});
    SystemGroup(const SystemGroup&) = delete;
    SystemGroup& operator=(const SystemGroup&) = delete;
    ~SystemGroup();

    /// Returns the group's world. Like most members, it throws if the world is gone.
    [[nodiscard]] World& world() const;
    [[nodiscard]] const std::string& name() const;

    // ---- Systems ----

    /// Adds a function, or an object with `run`, and returns the group's own copy; pass `std::ref(object)` to lend
    /// one instead. It may take `World&`, `Tick`, `Query`, `Singleton<T>` and what parameters.hpp offers, in any
    /// order. If the world was loaded with a system of this name, it takes over that one's state. Throws if the name
    /// is taken, if it would be a second writer of a single-writer type, or while the group is running.
    template <class S> auto& add(std::string name, S&& system, SystemOptions options = {}) {
        const auto held = detail::hold_system(std::forward<S>(system));
        add_body(std::move(name), detail::body_of(held), std::move(options));
        return *held;
    }
    template <class S> auto& add(std::string name, Phase phase, S&& system) {
        return add(std::move(name), std::forward<S>(system), {.phase = phase});
    }
    template <class S> auto& add(std::string name, Query query, S&& system) {
        return add(std::move(name), std::forward<S>(system), {.query = std::move(query)});
    }
    template <class S> auto& add(std::string name, Access access, S&& system) {
        return add(std::move(name), std::forward<S>(system), {.access = std::move(access)});
    }

    /// Adds a behaviour's system, or a default-constructed OECS_SYSTEM, under its type's short name.
    template <class T> decltype(auto) add(SystemOptions options = {}) {
        if constexpr (detail::HasRole<T, Role::Component>) {
            add(type_of<T>(), std::move(options));
        } else {
            const auto held = std::make_shared<T>();
            add_body(std::string{type_of<T>().short_name()}, detail::body_of(held), std::move(options));
            return *held;
        }
    }
    void add(const Type& behaviour, SystemOptions options = {});
    /// Adds those of these behaviours that it does not have yet, by phase and then by name. Other types are skipped.
    void add_behaviours(std::vector<const Type*> types);

    /// Removes a system. Returns false if there is none of that name.
    bool remove(std::string_view name);
    template <class T> bool remove() { return remove(name_of(type_of<T>())); }

    /// Counts the group's systems, disabled ones included.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] bool contains(std::string_view name) const;
    /// Describes the group's systems, in the order in which they run.
    [[nodiscard]] std::vector<SystemInfo> systems() const;

    /// These switch a system on or off, and say whether it is on. They throw if there is no system of that name.
    void set_enabled(std::string_view name, bool enabled);
    [[nodiscard]] bool is_enabled(std::string_view name) const;
    /// Views the fields of a system that OECS_SYSTEM describes. For any other system the view is empty.
    [[nodiscard]] ValueView state(std::string_view name) const;
    /// Calls `change` with a system's described fields, for writing. Throws if it has none.
    void patch_state(std::string_view name, const std::function<void(ValueRef)>& change);

    // ---- Running ----

    /// Runs a tick, and returns true when it has ended. If one is part done, it finishes that one instead, with the
    /// type and time that it began with. A system's exception abandons the tick, uncounted, unless errors are kept.
    bool run_timed(float delta_time);
    bool run_logical();

    /// These run as `run_timed` and `run_logical` do, but stop after one enabled system. They return true if that ended
    /// the tick.
    bool step_timed(float delta_time);
    bool step_logical();

    /// The system that runs next, if a tick is part done; otherwise empty.
    [[nodiscard]] const std::string& next_system() const;

    /// Runs any system now, outside the order and the tick count, as `system.run(world, arguments...)` or
    /// `system(world, arguments...)`; then drains and posts.
    template <class S, class... Arguments> void run(S&& system, Arguments&&... arguments) {
        std::string_view called = "system";
        if constexpr (detail::HasRole<S, Role::System>) {
            called = type_of<S>().short_name();
        }
        run_directly(called, [&] { detail::invoke_system(system, world(), std::forward<Arguments>(arguments)...); });
    }

    /// Makes this the group whose ticks `World::tick` counts. Throws in the middle of a tick, and if it only presents.
    void count_ticks();
    [[nodiscard]] bool counts_ticks() const;

    /// Says that the group only presents the game, as one that draws, plays sound or reads input does. It goes on
    /// running while an inspector has paused the game. It counts no ticks and neither drains nor posts, and snapshots
    /// and recordings hold nothing of its systems. Whatever those do change in the world is recorded as the program's
    /// own doing, so a replay agrees without the group. Throws in the middle of its tick.
    void set_presents(bool on);
    [[nodiscard]] bool presents() const;

    // ---- Errors ----

    /// From now on a system that throws is disabled, its error is kept, and the tick goes on. A save holds such a
    /// system as enabled. `trace` is called in the handler, on the thread that threw, and returns the exception's
    /// stack.
    void keep_errors(std::function<std::string()> trace = {});
    /// Lets exceptions reach the caller again, as they do at first.
    void throw_errors();
    /// Returns the errors that the group has kept.
    [[nodiscard]] const Log<SystemError>& errors() const;
    void clear_errors();

    // ---- Threads ----

    /// Sets how many threads the group uses. With more than one, systems that declare their access and do not conflict
    /// run side by side, and behaviours are split. The results are those of a serial run, unless a system throws: then
    /// what ran beside it has run too. 0 asks for one thread for each processor. Without oneTBB there is always one.
    void set_threads(unsigned count);
    [[nodiscard]] unsigned threads() const;

    /// Makes ReadOnlyLookups read a copy taken as each tick begins, so that their systems never wait for writers.
    void set_reads_previous_tick(bool on);
    [[nodiscard]] bool reads_previous_tick() const;

private:
    void add_body(std::string name, detail::SystemBody body, SystemOptions options);
    void run_directly(std::string_view name, const std::function<void()>& run);
    [[nodiscard]] std::string name_of(const Type& type) const;

    std::unique_ptr<detail::Scheduler> scheduler_;
};

} // namespace oecs
