#include <oecs/core/changes/delivery.hpp>

#include <oecs/core/state/canvas.hpp>
#include <oecs/core/state/guard.hpp>
#include <oecs/core/state/state.hpp>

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
    subscriber->serial = ++state->last_subscriber;
    subscriber->index = state->subscribers.size();
    state->subscribers.push_back(subscriber);
    subscriber->active = true;
    return *state;
}

void delist(Subscriber& subscriber) noexcept {
    auto& all = subscriber.home->subscribers;
    subscriber.active = false;
    all.back()->index = subscriber.index;
    std::swap(all[subscriber.index], all.back());
    all.pop_back();
}

DeliveryScope::DeliveryScope(const Subscriber& subscriber)
    : subscriber_(subscriber), state_(*subscriber.home), is_guarded_(state_.guard != nullptr && !subscriber.info.tool),
      read_only_before_(state_.read_only) {
    if (state_.read_only != nullptr) {
        open_subscriber_canvas(state_, nullptr);
    } else if (subscriber.info.read_only) {
        state_.read_only = "a read-only subscriber is being called";
        open_subscriber_canvas(state_, subscriber.info.tool ? nullptr : &subscriber.writer);
    } else {
        writer_.emplace(*state_.world, subscriber.writer);
    }
}

void DeliveryScope::run_guarded(const std::function<void()>& body) const {
    try {
        state_.guard->run({state_, GuardedCall::Kind::System, nullptr, body});
    } catch (const Error& fault) {
        state_.subscriber_errors.add(
            {subscriber_.info.name, fault.what(), state_.progress.clock.tick, state_.guard->current_stack()});
    }
}

DeliveryScope::~DeliveryScope() {
    state_.read_only = read_only_before_;
    if (!writer_) {
        close_canvas();
    }
}

} // namespace oecs::detail
