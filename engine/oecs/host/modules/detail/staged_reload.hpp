#pragma once

#include <oecs/host/modules/detail/system_swap.hpp>
#include <oecs/host/reload.hpp>

#include <chrono>

namespace oecs::detail {

/// One reload of a world. All that can fail is done beside the world, which `commit` then changes in place.
class StagedReload {
public:
    /// Plans the types and posts what is pending. Throws unless the world is at rest and the types fit.
    StagedReload(World& world, Succession succession);
    StagedReload(const StagedReload&) = delete;
    StagedReload& operator=(const StagedReload&) = delete;
    /// Without a commit, the world is as it was.
    ~StagedReload();

    [[nodiscard]] const TypePlan& plan() const { return plan_; }
    [[nodiscard]] SystemSwap& systems() { return *systems_; }

    /// Calls `add_systems` while the world is empty and has the new types, as a game expects of a world that is about
    /// to be loaded. It is given the types of before. Then migrates copies of the values.
    void prepare(const std::function<void(const Schema& before)>& add_systems);
    /// The subscribers that `add_systems` made.
    [[nodiscard]] std::vector<std::weak_ptr<Subscriber>> newcomers() const;

    /// Puts what `prepare` has made into the world. `end_old_code` is called when the old systems are gone, while the
    /// world is whole and still has its old types.
    ReloadReport commit(const std::function<void()>& end_old_code);

private:
    /// The new rows of one type.
    struct Staged {
        TypeId from;
        std::unique_ptr<Pool> rows;
        bool as_it_stood;
    };

    void settle();
    void stage();
    void release_replaced_objects();
    void install_rows();
    void update_ledger();
    void announce();

    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    State& state_;
    TypePlan plan_;
    std::optional<SystemSwap> systems_;
    Converter converter_;
    ReloadReport report_;

    std::map<const Type*, CodeLedger::Version> versions_before_;
    std::vector<std::shared_ptr<Subscriber>> subscribers_before_;
    std::vector<Staged> staged_;
    std::vector<QueuedCommand> commands_;
    std::vector<std::vector<StoredEvent>> events_;
    /// The new types whose values the old code made.
    std::vector<const Type*> carried_;
    bool committed_ = false;
};

} // namespace oecs::detail
