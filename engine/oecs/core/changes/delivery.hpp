#pragma once

// What the sources of changes, command reports and events have in common.

#include <oecs/core/observable.hpp>

#include <algorithm>
#include <functional>
#include <optional>

namespace oecs::detail {

/// Puts a subscriber on its world's list of all of them. Throws if the world is gone or cannot take one now.
State& enlist(const std::weak_ptr<State>& world, const std::shared_ptr<Subscriber>& subscriber, SubscriptionInfo info);
/// Takes a subscriber off that list, in constant time.
void delist(Subscriber& subscriber) noexcept;

/// Makes a subscriber the world's writer, or the world read-only, while it is called.
class DeliveryScope {
public:
    explicit DeliveryScope(const Subscriber& subscriber);
    DeliveryScope(const DeliveryScope&) = delete;
    DeliveryScope& operator=(const DeliveryScope&) = delete;
    ~DeliveryScope();

    /// Runs `body`, which calls the subscriber. If the world's guard cuts that short, it is the subscriber's error.
    template <class Body> void run(const Body& body) const { is_guarded_ ? run_guarded(std::cref(body)) : body(); }

private:
    void run_guarded(const std::function<void()>& body) const;

    const Subscriber& subscriber_;
    State& state_;
    bool is_guarded_;
    const char* read_only_before_;
    std::optional<WriterScope> writer_;
};

template <class Item> void deliver(Subscriber& subscriber, const Receiver<Item>& receiver, const Batch<Item>& batch) {
    if (!subscriber.active || batch.empty()) {
        return;
    }
    const DeliveryScope scope{subscriber};
    subscriber.info.deliveries += batch.size();
    const auto call = [&](const auto& callback, const auto&... arguments) {
        try {
            callback(arguments...);
        } catch (...) {
            subscriber.report_exception();
        }
    };
    scope.run([&] {
        if (receiver.batch) {
            call(receiver.batch, batch);
            return;
        }
        for (auto it = batch.begin(), end = batch.end(); it != end && subscriber.active; ++it) {
            call(receiver.item, *it);
        }
        if (receiver.done && subscriber.active) {
            call(receiver.done);
        }
    });
}

/// A source whose items are delivered as they happen, without waiting for a post. What a subscriber causes is
/// delivered after the item that it is handling.
template <class Item> class Feed {
public:
    [[nodiscard]] bool has_subscribers() const { return !subscribers_.empty(); }

    /// The items that subscribers are being called with, and how many later ones wait for their turn.
    [[nodiscard]] const Batch<Item>& delivering() const { return current_; }
    [[nodiscard]] std::size_t count_waiting() const { return waiting_.size(); }

    Observable<Item> observe(std::weak_ptr<State> world, std::string subject) {
        auto connect = [this, world = std::move(world)](Receiver<Item> receiver, SubscriptionInfo info) {
            auto subscriber = std::make_shared<Member>();
            subscriber->feed = this;
            subscriber->receiver = std::move(receiver);
            subscriber->missed = waiting_.size();
            enlist(world, subscriber, std::move(info));
            subscribers_.push_back(subscriber);
            return Subscription{subscriber};
        };
        return Observable<Item>{std::move(connect), {.subject = std::move(subject)}};
    }

    /// Throws if subscribers have already caused a million items in reply to one.
    void require_room(const char* operation) const {
        if (replies_ >= max_replies) {
            throw Error{std::string{operation} +
                        ": subscribers have answered one report with the limit of 1,000,000 more"};
        }
    }

    void publish(const Item& item) {
        waiting_.push_back(item);
        if (publishing_) {
            ++replies_;
            return;
        }
        publishing_ = true;
        try {
            while (!waiting_.empty()) {
                std::swap(waiting_, current_);
                recipients_ = subscribers_;
                for (const auto& subscriber : recipients_) {
                    subscriber->take(current_);
                }
                current_.clear();
            }
        } catch (...) {
            finish();
            throw;
        }
        finish();
    }

private:
    static constexpr std::size_t max_replies = 1'000'000;

    struct Member : Subscriber {
        void leave() noexcept override {
            std::erase_if(feed->subscribers_, [this](const auto& other) { return other.get() == this; });
        }
        void take(const Batch<Item>& items) {
            Batch<Item> later;
            const auto skipped = static_cast<std::ptrdiff_t>(std::min(std::exchange(missed, 0), items.size()));
            if (skipped > 0) {
                std::for_each(items.begin() + skipped, items.end(), [&](const Item& item) { later.push_back(item); });
            }
            deliver(*this, receiver, skipped > 0 ? later : items);
        }
        Feed* feed = nullptr;
        /// How many of the waiting items are from before it subscribed.
        std::size_t missed = 0;
        Receiver<Item> receiver;
    };

    void finish() noexcept {
        current_.clear();
        recipients_.clear();
        replies_ = 0;
        publishing_ = false;
    }

    std::vector<std::shared_ptr<Member>> subscribers_;
    std::vector<std::shared_ptr<Member>> recipients_;
    Batch<Item> waiting_;
    Batch<Item> current_;
    std::size_t replies_ = 0;
    bool publishing_ = false;
};

} // namespace oecs::detail
