#include <oecs/core/changes/entity_observers.hpp>

namespace oecs::detail {

void EntityObservers::add(const std::shared_ptr<ChangeSubscriber>& subscriber) {
    // All that may throw comes first.
    ChangeSubscriber::List one{subscriber};
    if (subscriber->start != 0) {
        late.push_back(subscriber);
    }
    const std::uint32_t id = subscriber->entity.id();
    ids_.reserve(id);
    ChangeSubscriber::List& of_id = by_id_[id];

    subscriber->place = one.begin();
    of_id.splice(of_id.end(), one);
    ids_.insert_reserved(id);
    writers_ += subscriber->info.read_only ? 0 : 1;
    of_game_ += subscriber->info.tool ? 0 : 1;
}

void EntityObservers::remove(const ChangeSubscriber& subscriber) noexcept {
    writers_ -= subscriber.info.read_only ? 0 : 1;
    of_game_ -= subscriber.info.tool ? 0 : 1;
    const auto of_id = by_id_.find(subscriber.entity.id());
    of_id->second.erase(subscriber.place);
    if (of_id->second.empty()) {
        ids_.erase_reserved(of_id->first);
        by_id_.erase(of_id);
    }
}

template <class Visit> void EntityObservers::for_each_in(const ChangeRun& run, Visit visit) const {
    IdSet::for_each_bit(run.word(), run.bits() & ids_.word(run.word()), [&](std::uint32_t id) {
        const Entity changed = run.at(id % 64).entity;
        for (const auto& subscriber : by_id_.at(id)) {
            if (subscriber->entity == changed) {
                visit(subscriber, IdSet::bit(id));
            }
        }
    });
}

bool EntityObservers::game_hears(const ChangeRun& run, std::size_t index) const {
    bool heard = false;
    for_each_in(run, [&](const auto& subscriber, std::uint64_t /*bit*/) {
        heard = heard || (!subscriber->info.tool && subscriber->start <= index);
    });
    return heard;
}

void EntityObservers::gather(Span<const ChangeRun> runs, bool tools_only,
                             std::vector<std::shared_ptr<ChangeSubscriber>>& recipients) {
    ++gatherings_;
    for (std::size_t index = 0; !by_id_.empty() && index < runs.size(); ++index) {
        const ChangeRun& run = runs[index];
        for_each_in(run, [&](const auto& subscriber, std::uint64_t bit) {
            if (index < subscriber->start || (tools_only && !subscriber->info.tool)) {
                return;
            }
            if (std::exchange(subscriber->gathering, gatherings_) != gatherings_) {
                subscriber->own.clear();
                subscriber->batch = &subscriber->own;
                recipients.push_back(subscriber);
            }
            subscriber->own.push_back(run.narrowed(bit, run.kind()));
        });
    }
}

void EntityObservers::restart(bool tools_only) noexcept {
    for (auto& listed : late) {
        if (const auto subscriber = listed.lock(); subscriber && (!tools_only || subscriber->info.tool)) {
            subscriber->start = 0;
            listed.reset();
        }
    }
    std::erase_if(late, [](const auto& listed) { return listed.expired(); });
}

void EntityObservers::start_tools_at(std::size_t start) {
    for (const auto& [id, of_id] : by_id_) {
        for (const auto& subscriber : of_id) {
            if (subscriber->info.tool && std::exchange(subscriber->start, start) == 0 && start != 0) {
                late.push_back(subscriber);
            }
        }
    }
}

} // namespace oecs::detail
