#pragma once

#include <oecs/history/timeline.hpp>
#include <oecs/remote/protocol.hpp>
#include <oecs/systems/system_group.hpp>

namespace oecs::detail {

/// Gives a mirror world groups, systems and subscribers that have no code, and are as the game says its own are.
class StandIns {
public:
    /// `unnamed` is the world's only group so far, and outlasts it.
    explicit StandIns(SystemGroup& unnamed) : unnamed_(unnamed), chosen_(&unnamed) {}

    /// Takes the body of a `systems` message. The timeline shows its present, and has caught up.
    void update(PackValue body, Timeline& timeline);

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    [[nodiscard]] SystemGroup& chosen() const { return *chosen_; }
    /// Throws if the game has no such group.
    void choose(std::string_view name);

private:
    SystemGroup& group_named(std::string_view name);
    void update_subscriptions(PackValue listed);

    SystemGroup& unnamed_;
    std::vector<std::unique_ptr<SystemGroup>> named_;
    std::vector<std::string> names_;
    SystemGroup* chosen_;
    std::vector<std::pair<std::shared_ptr<Subscriber>, Subscription>> subscribers_;
};

} // namespace oecs::detail
