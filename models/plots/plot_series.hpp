#pragma once

#include <oecs/history/history.hpp>

#include <deque>

namespace oecs {
class Session;
}

/// One number at the ends of the latest ticks of a session's present history.
class PlotSeries {
public:
    static constexpr std::size_t capacity = 10'000;

    struct Sample {
        oecs::Moment moment = 0;
        std::uint64_t tick = 0;
        /// The value is absent where the entity had no such field.
        std::optional<double> value{};
    };

    /// Plots a field. It is read from the history, so the ticks before now are there too. `type` is a qualified name.
    PlotSeries(oecs::Entity entity, std::string type, std::string field)
        : entity_(entity), type_(std::move(type)), field_(std::move(field)) {}
    /// Plots a query's count, which is known only for the ticks at which `update` is called.
    explicit PlotSeries(std::string query) : query_(std::move(query)) {}

    /// The entity whose field is plotted, or null for a count.
    oecs::Entity entity() const { return entity_; }
    /// The samples, in ascending tick.
    const std::deque<Sample>& samples() const { return samples_; }
    /// The exact value at the moment shown; empty if there is none.
    std::string now(const oecs::Session& session) const;

    void update(const oecs::Session& session);

private:
    std::optional<double> valueIn(oecs::ValueView component) const;
    oecs::ValueView fieldIn(oecs::ValueView component) const;
    oecs::ValueView component(const oecs::World& world) const;
    void count(const oecs::Session& session);
    void readForwards(const oecs::History& history);
    void readBackwards(const oecs::Session& session);
    void add(const Sample& sample);

    oecs::Entity entity_;
    std::string type_;
    std::string field_;
    std::string query_;
    std::deque<Sample> samples_;
    std::uint64_t generation_ = 0;
    /// How far the history has been read, and the value then.
    std::optional<oecs::Moment> readTo_;
    std::optional<double> latest_;
    /// The session's revision when it was last counted.
    std::optional<std::uint64_t> countedAt_;
};
