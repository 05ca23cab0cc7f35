#pragma once

#include <oecs/core/change.hpp>
#include <oecs/core/internal/at_exit.hpp>
#include <oecs/core/subscription.hpp>

namespace oecs {

namespace detail {

/// Where a source sends each batch: whole to `batch` if that is set, and otherwise to `item`, one by one, and then
/// calls `done` if that is set.
template <class Item> struct Receiver {
    std::function<void(const Item&)> item{};
    std::function<void()> done{};
    std::function<void(const Batch<Item>&)> batch{};
};

} // namespace detail

/// A stream of items from a world. It does nothing until it is subscribed to, which throws if the world is gone.
template <class Item> class Observable {
public:
    /// Calls `callback` for each item from now on. If it throws, that goes to `World::subscriber_errors`, and the
    /// deliveries go on.
    Subscription subscribe(std::function<void(const Item&)> callback) const {
        return connect_({.item = std::move(callback)}, info_);
    }

    /// Calls `callback` once for each batch that is not empty.
    Subscription subscribe_batch(std::function<void(const Batch<Item>&)> callback) const {
        auto gathered = std::make_shared<Batch<Item>>();
        const auto done = [gathered, callback] {
            const detail::AtExit end{[&] { gathered->clear(); }};
            if (!gathered->empty()) {
                callback(*gathered);
            }
        };
        return connect_({[gathered](const Item& item) { gathered->push_back(item); }, done, std::move(callback)},
                        info_);
    }

    /// Returns a source of the items for which `keep` returns true.
    template <class Keep> [[nodiscard]] Observable filter(Keep keep) const {
        return derive<Item>([keep = std::move(keep)](const Item& item, const auto& next) mutable {
            if (keep(item)) {
                next(item);
            }
        });
    }

    /// Returns a source of what `convert` makes of each item.
    template <class Convert> [[nodiscard]] auto map(Convert convert) const {
        using Result = std::remove_cvref_t<std::invoke_result_t<Convert&, const Item&>>;
        return derive<Result>(
            [convert = std::move(convert)](const Item& item, const auto& next) mutable { next(convert(item)); });
    }

    /// Returns this source with a name for its subscriptions, which errors and the inspector show.
    [[nodiscard]] Observable named(std::string name) const {
        Observable copy = *this;
        copy.info_.name = std::move(name);
        return copy;
    }

    /// Promises that its subscribers do not change the world, which then refuses them. Systems that wake only such
    /// subscribers can run side by side, so these may see the writes of a later system early.
    [[nodiscard]] Observable read_only() const {
        Observable copy = *this;
        copy.info_.read_only = true;
        return copy;
    }

    /// Returns this source for a tool, whose subscribers are read-only and are no part of the game. A forgotten mark
    /// that only they would have heard of is not reported as a problem.
    [[nodiscard]] Observable as_tool() const {
        Observable copy = read_only();
        copy.info_.tool = true;
        return copy;
    }

    // ---- For the engine's own use ----

    using Connect = std::function<Subscription(detail::Receiver<Item>, SubscriptionInfo)>;

    explicit Observable(Connect connect, SubscriptionInfo info = {})
        : connect_(std::move(connect)), info_(std::move(info)) {}

private:
    template <class Result, class Pass> [[nodiscard]] Observable<Result> derive(Pass pass) const {
        auto connect = [source = connect_, pass = std::move(pass)](detail::Receiver<Result> next,
                                                                   SubscriptionInfo info) {
            auto item = [pass = pass, to = std::move(next.item)](const Item& given) mutable { pass(given, to); };
            return source({std::move(item), std::move(next.done)}, std::move(info));
        };
        return Observable<Result>{std::move(connect), info_};
    }

    Connect connect_;
    SubscriptionInfo info_;
};

} // namespace oecs
