#include <oecs/core/subscription.hpp>

#include <oecs/core/state/state.hpp>

namespace oecs {

std::string detail::exception_message() {
    try {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an exception that is not a std::exception";
    }
}

void detail::Subscriber::report_exception() const {
    home->subscriber_errors.add({info.name, exception_message(), home->progress.clock.tick});
}

Subscription& Subscription::operator=(Subscription&& other) noexcept {
    if (this != &other) {
        reset();
        subscriber_ = std::move(other.subscriber_);
    }
    return *this;
}

void Subscription::reset() noexcept {
    const auto subscriber = std::move(subscriber_);
    if (subscriber && subscriber->active) {
        delist(*subscriber);
        subscriber->leave();
    }
}

} // namespace oecs
