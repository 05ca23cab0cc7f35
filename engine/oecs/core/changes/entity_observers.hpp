#pragma once

#include <oecs/core/changes/change_subscriber.hpp>

#include <unordered_map>

namespace oecs::detail {

/// The subscribers that each observe one entity. They are found through the changes, so that none costs anything while
/// its entity is left alone.
class EntityObservers {
public:
    /// These say whether any subscriber may write, and whether any is the game's own and not a tool's.
    [[nodiscard]] bool any_writes() const { return writers_ > 0; }
    [[nodiscard]] bool any_of_game() const { return of_game_ > 0; }

    void add(const std::shared_ptr<ChangeSubscriber>& subscriber);
    void remove(const ChangeSubscriber& subscriber) noexcept;

    /// Whether a subscriber of the game's own will hear of the pending run at this index.
    [[nodiscard]] bool game_hears(const ChangeRun& run, std::size_t index) const;
    /// Appends to `recipients` the subscribers that `runs` have a change for, each with its batch made.
    void gather(Span<const ChangeRun> runs, bool tools_only,
                std::vector<std::shared_ptr<ChangeSubscriber>>& recipients);

    /// Lets the subscribers hear the next batch from its beginning.
    void restart(bool tools_only) noexcept;
    /// Keeps the pending runs before `start` from the subscribers that are tools.
    void start_tools_at(std::size_t start);

    /// The subscribers whose `start` may not be 0.
    std::vector<std::weak_ptr<ChangeSubscriber>> late;

private:
    /// Calls `visit(subscriber, bit)` for each subscriber whose entity is in the run.
    template <class Visit> void for_each_in(const ChangeRun& run, Visit visit) const;

    std::unordered_map<std::uint32_t, ChangeSubscriber::List> by_id_;
    /// The keys of `by_id_`, so that 64 changes which nobody observes are passed over at once.
    IdSet ids_;
    std::size_t writers_ = 0;
    std::size_t of_game_ = 0;
    std::uint64_t gatherings_ = 0;
};

} // namespace oecs::detail
