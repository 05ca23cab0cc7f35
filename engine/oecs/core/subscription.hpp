#pragma once

#include <oecs/core/writer.hpp>

#include <memory>
#include <string>

namespace oecs {

/// What is known about one subscription.
struct SubscriptionInfo {
    /// The name that `Observable::named` gave the subscription, or else its `subject`.
    std::string name{};
    /// What the subscription observes, such as `query Position, !Frozen`.
    std::string subject{};
    /// How many items the subscriber has been offered.
    std::uint64_t deliveries = 0;
    /// `Observable::read_only` sets the first of these flags, and `as_tool` sets both.
    bool read_only = false;
    bool tool = false;
};

/// A subscriber's exception.
struct SubscriberError {
    std::string subscriber;
    std::string message;
    /// The world's tick count when the subscriber threw.
    std::uint64_t tick = 0;
    /// Where the subscriber was, if it crashed under a FaultBarrier. It is empty if the subscriber only threw.
    std::string stack{};
};

namespace detail {

struct State;

/// What a Subscription and its world share.
struct Subscriber {
    Subscriber() = default;
    Subscriber(const Subscriber&) = delete;
    Subscriber& operator=(const Subscriber&) = delete;
    virtual ~Subscriber() = default;

    /// Takes the subscriber off the list of whatever it observes.
    virtual void leave() noexcept = 0;
    /// Adds the exception being handled to the world's subscriber errors.
    void report_exception() const;

    SubscriptionInfo info;
    Writer writer;
    /// A subscriber is active until it is cancelled or its world is gone.
    bool active = false;
    State* home = nullptr;
    /// Subscribers are numbered as they come, and are called in that order.
    std::uint64_t serial = 0;
    /// Its place in its world's list of all of them.
    std::size_t index = 0;
};

/// The message of the exception being handled.
std::string exception_message();

} // namespace detail

/// Keeps a subscriber subscribed. Dropping it stops deliveries at once, also inside a callback, and is safe after the
/// world is gone.
class [[nodiscard]] Subscription {
public:
    /// The default Subscription is not subscribed to anything.
    Subscription() = default;
    explicit Subscription(std::shared_ptr<detail::Subscriber> subscriber) : subscriber_(std::move(subscriber)) {}
    Subscription(Subscription&& other) noexcept = default;
    Subscription& operator=(Subscription&& other) noexcept;
    ~Subscription() { reset(); }

    /// Stops the deliveries, as dropping it would.
    void reset() noexcept;
    /// Whether deliveries go on. They end with `reset`, and with the world.
    [[nodiscard]] bool is_active() const { return subscriber_ && subscriber_->active; }

private:
    std::shared_ptr<detail::Subscriber> subscriber_;
};

} // namespace oecs
