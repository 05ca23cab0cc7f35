#include <oecs/core/detail/delivery.hpp>

#include <oecs/core/detail/state.hpp>

namespace oecs::detail {

State& enlist(const std::weak_ptr<State>& world, const std::shared_ptr<Subscriber>& subscriber, SubscriptionInfo info) {
    const auto state = world.lock();
    if (!state) {
        throw Error{"subscribe: the world of this observable is gone"};
    }
    state->require_unrestricted("subscribe");
    if (info.name.empty()) {
        info.name = info.subject;
    }
    subscriber->writer = Writer{WriterKind::Subscriber, info.name};
    subscriber->info = std::move(info);
    subscriber->home = state.get();
    state->subscribers.push_back(subscriber);
    subscriber->active = true;
    return *state;
}

DeliveryScope::DeliveryScope(const Subscriber& subscriber)
    : state_(*subscriber.home), read_only_before_(state_.read_only) {
    if (state_.read_only != nullptr) {
        return;
    }
    if (subscriber.info.read_only) {
        state_.read_only = "a read-only subscriber is being called";
    } else {
        writer_.emplace(*state_.world, subscriber.writer);
    }
}

DeliveryScope::~DeliveryScope() {
    state_.read_only = read_only_before_;
}

} // namespace oecs::detail
