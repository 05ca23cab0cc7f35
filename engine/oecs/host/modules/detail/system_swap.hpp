#pragma once

#include <oecs/host/modules/detail/type_plan.hpp>
#include <oecs/systems/scheduler.hpp>
#include <oecs/systems/system_group.hpp>

namespace oecs::detail {

/// The scheduler behind a group.
Scheduler& scheduler_of(const SystemGroup& group);

/// The systems that a world's groups will have after a reload. Until `retire`, the groups are as they were.
class SystemSwap {
public:
    explicit SystemSwap(State& state);

    // These three are called while the world has the planned types, and may throw.

    /// Replaces the behaviours of the code that leaves or is taken over, and drops its other systems.
    void follow(const Schema& before, const TypePlan& plan);
    /// Appends the behaviours that no group has, unless they were there before and someone removed them.
    void add_behaviours(Scheduler& group, const Schema& before, const TypePlan& plan);
    /// Puts a game's new systems first in its group. One that stays takes the place of a new one with its name.
    void lead_with(Scheduler& group, Scheduler::Slots fresh);

    /// Has the new systems take over the records of the old. Throws if the systems do not go together.
    void finish(const TypePlan& plan, Converter& converter);
    [[nodiscard]] std::vector<std::string> changes() const;

    /// Gives the swap up, and destroys the new systems.
    void discard() { groups_.clear(); }
    /// Empties the groups, and destroys the systems that go.
    void retire();
    /// Fills the groups with their next systems, once the world has its new types.
    void install();

private:
    struct Group {
        Scheduler* scheduler;
        std::vector<std::string> names_before;
        std::vector<SystemSlot*> next;
        /// The new systems and, after `retire`, those that stay.
        Scheduler::Slots owned;
    };

    Group& group_of(const Scheduler& scheduler);
    SystemSlot* make(Group& group, std::string name, const Type& behaviour, SystemOptions options);
    void check_single_writers(const Schema& schema) const;

    State& state_;
    std::vector<Group> groups_;
    /// The saved state of each live system, and of each that is known only from a load.
    std::vector<SystemRecord> records_;
};

} // namespace oecs::detail
