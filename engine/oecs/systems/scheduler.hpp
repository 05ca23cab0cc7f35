#pragma once

#include <oecs/systems/system_slot.hpp>
#include <oecs/systems/workers.hpp>

#include <unordered_map>

namespace oecs::detail {

/// All that is behind a SystemGroup.
class Scheduler final : public SystemHost {
public:
    Scheduler(State& state, std::string name);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler();

    /// Returns the state of the group's world. Throws if the world is gone.
    [[nodiscard]] State& world() const;
    /// Returns the state of the group's world, but throws unless the group may be changed or run now.
    State& idle_world(const char* operation) const;

    void add(std::string name, SystemBody body, SystemOptions options);
    bool remove(std::string_view name);
    [[nodiscard]] SystemSlot* find(std::string_view name) const;
    /// Returns the system with that name. Throws if there is none, suggesting the nearest name.
    [[nodiscard]] SystemSlot& slot(std::string_view name, const char* operation) const;
    /// Returns the systems in the order in which they run. That is worked out when it is first needed after a change.
    [[nodiscard]] const std::vector<SystemSlot*>& order() const {
        if (order_.size() != added_.size()) [[unlikely]] {
            work_out_order();
        }
        return order_;
    }
    /// Whether one of its ticks is on the call stack.
    [[nodiscard]] bool is_running() const { return running_; }
    /// See `SystemGroup::set_presents`.
    void set_presents(bool on);
    [[nodiscard]] bool presents() const { return presents_; }
    void note_change(const SystemSlot& changed) const {
        if (state_.listener != nullptr && !presents_) {
            state_.listener->system_changes(changed);
        }
    }
    void replan();
    /// Drops what the world has kept for the terms `changed` and `added` of a system that is no more.
    void forget_unseen(const std::string& system) const;

    using Slots = std::vector<std::unique_ptr<SystemSlot>>;
    /// Returns the systems in the order in which they were added.
    [[nodiscard]] const Slots& slots() const { return added_; }
    /// Gives the group other systems, unchecked, and returns those that it had.
    Slots exchange_slots(Slots slots);
    /// Moves a system's record, if there is one, out of `records` and into the system.
    void take_over(SystemSlot& added, std::vector<SystemRecord>& records, Converter& converter) const;
    /// Drops the copy of the previous tick, which is taken again when it is next needed.
    void forget_previous() { previous().reset(); }

    /// Runs the rest of the tick, or one system of it, and returns whether the tick has ended. If no tick is part done,
    /// it begins `begin_with`.
    bool advance(Tick begin_with, bool one_system, const char* operation);
    /// What a call from the program does: `advance`, unless there is a driver.
    bool run(Tick begin_with, bool one_system, const char* operation) {
        return driver ? driver(begin_with, one_system, operation) : advance(begin_with, one_system, operation);
    }
    void run_directly(std::string_view name, const std::function<void()>& run);
    [[nodiscard]] Clock& clock();

    [[nodiscard]] const std::string& group_name() const override { return name_; }
    void export_records(std::vector<SystemRecord>& records) const override;
    std::function<void()> prepare_import(RunProgress& arriving, Converter& converter) override;

    /// Takes the program's calls in the place of `advance`, so that a debugger can hold a tick back or cut it short.
    std::function<bool(Tick begin_with, bool one_system, const char* operation)> driver;
    bool keeps_errors = false;
    /// Lets a tool keep the error of a system in a group that throws its errors. It is given the system's entry point.
    std::function<bool(const void* code)> keeps_error_in;
    std::function<std::string()> trace;
    Log<SystemError> errors;
    bool reads_previous = false;
    std::unique_ptr<Workers> workers;
    /// In a group that presents, these are the events that the world has dropped before the group saw them, by TypeId
    /// index. The world cannot keep them, or its state would depend on how often the game draws.
    std::vector<std::vector<StoredEvent>> missed_events;

private:
    void work_out_order() const;
    /// Lists a system under its name and the types that it writes, and works out what it may touch.
    void enrol(SystemSlot& system);
    void count_writes(const SystemSlot& system, int step) noexcept;
    /// Gives a renamed system, or each of them, the sets that are still under its former name.
    void claim_unseen(UnseenSets& unseen, const SystemSlot& renamed) const;
    void claim_unseen(UnseenSets& unseen) const;
    /// If this group counts the ticks, has the oldest other one that can do so take over.
    void pass_on_counting();
    void refuse_second_writer(const SystemSlot& added) const;
    [[nodiscard]] std::unique_ptr<WorldTables>& previous();
    void copy_previous();
    [[nodiscard]] std::size_t next_enabled(std::size_t position) const;
    /// Returns the group's clock, for callers who know that the world is still there.
    [[nodiscard]] Clock& live_clock() { return state_.counting_group == this ? state_.progress.clock : own_clock_; }
    /// Tells the clock that the system at that position is next or, if there is none, gives it a name that none has.
    void announce(std::size_t position);
    void gather_wave(std::size_t position, bool one_system);
    void widen_wave(std::size_t position);
    void run_parts(Tick tick);
    void run_side_by_side(Tick tick);
    void run_wave(std::size_t position, Tick tick);
    [[nodiscard]] bool can_run_bare(std::size_t position) const;
    /// Does what `run_wave` does, for system after system, until one needs more than to be called or leaves something
    /// to drain or post. Returns the position of the last that ran.
    std::size_t run_bare(std::size_t position, Tick tick);
    /// Keeps a system's error, or leaves it in `escaping` unless that has one already.
    void take_failure(SystemSlot& system, const SystemSlot::Part& failed, Tick tick, std::exception_ptr& escaping);
    /// Drains and posts, unless the group presents.
    void settle();
    void end_tick();
    void leave_tick() noexcept;

    std::weak_ptr<State> weak_state_;
    State& state_;
    std::string name_;
    std::vector<std::unique_ptr<SystemSlot>> added_;
    /// This is out of date whenever it is shorter than `added_`, and never while a tick runs.
    mutable std::vector<SystemSlot*> order_;
    mutable bool order_has_waits_ = false;
    std::unordered_map<std::string_view, SystemSlot*> by_name_;
    /// By TypeId index, this is above 0 for each type that one of the systems writes.
    std::vector<int> writer_counts_;
    bool running_ = false;
    bool presents_ = false;

    // Used while another group counts the ticks.
    Clock own_clock_;
    std::unique_ptr<WorldTables> own_previous_;

    /// What `announce` has last written in this call of `advance`, so that no name is copied twice.
    std::pair<Clock*, std::size_t> announced_;
    std::vector<std::size_t> wave_;
    std::vector<SystemSlot::Part*> parts_;
    FrameAllocator frame_; ///< serves the TempLists of commands and subscribers
};

/// The world's group of that name, or null.
Scheduler* find_group(const State& state, std::string_view name);

} // namespace oecs::detail
