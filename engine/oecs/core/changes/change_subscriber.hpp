#pragma once

#include <oecs/core/changes/query_watch.hpp>
#include <oecs/core/observable.hpp>

#include <list>
#include <optional>

namespace oecs::detail {

/// A subscriber to a world's changes. It observes one component, one query, one entity or, with none of those, all.
struct ChangeSubscriber final : Subscriber {
    using List = std::list<std::shared_ptr<ChangeSubscriber>>;

    void leave() noexcept override;

    TypeId component;
    std::optional<QueryWatch> query;
    Entity entity;
    Receiver<Change> receiver;
    /// The first pending run that came after it subscribed.
    std::size_t start = 0;
    /// What it is about to be given, which is `own` unless it can share the world's batch.
    const ChangeBatch* batch = nullptr;
    ChangeBatch own;

    /// If it observes an entity, this is its place among the observers of that id.
    List::iterator place{};
    /// The last of the EntityObservers' gatherings that found a change for it.
    std::uint64_t gathering = 0;
};

} // namespace oecs::detail
