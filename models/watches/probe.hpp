#pragma once

#include <models/shell/sliced_work.hpp>

#include <oecs/control/text_query.hpp>

#include <QVariant>

namespace oecs {
class Session;
}

/// What a watch or a plot shows: a part of one entity, or the number of entities that match a query. It holds only
/// names, so it can be read in any world, and before the types that it names have arrived.
struct Probe {
    /// The entity is null for a count.
    oecs::Entity entity;
    /// A path such as `Health.hp`, or query text in which unknown words search labels.
    QString text;

    /// These two convert to and from what a game's memory holds. Whatever is no probe gives nothing.
    static std::optional<Probe> fromStored(const QVariant& stored);
    QVariant stored() const;

    QString title() const;
    /// The part of the entity, which is no value if the world has no such entity, component or part.
    oecs::ValueView fieldIn(const oecs::World& world) const;
    /// The query of a count. Throws if it does not fit the world's types.
    oecs::TextQuery queryIn(const oecs::World& world) const;
    /// The types that it reads, which are none if it does not fit the world.
    std::vector<oecs::TypeId> typesIn(const oecs::World& world) const;

    bool operator==(const Probe&) const = default;
};

/// The part of a component at that path, or no value if this version of its type has no such part.
oecs::ValueView partOf(oecs::ValueView component, const std::string& path);

/// Adds the query's matches to `total`, a few thousand entities at a time.
SlicedWork countMatches(oecs::TextQuery query, quint64& total);

/// The count of a query in the open world. A large world is counted over several frames, so it costs none much.
class LiveCount {
public:
    LiveCount() = default;
    LiveCount(const LiveCount&) = delete;
    LiveCount& operator=(const LiveCount&) = delete;

    /// Counts for a slice of time, unless the count is exact.
    void update(const oecs::Session& session, const Probe& probe);

    /// The last count that was finished, if any. The world may have moved while it was made, or since.
    std::optional<quint64> value() const { return value_; }
    /// Why the query cannot be counted, or "".
    const QString& fault() const { return fault_; }
    /// Whether value() and fault() are those of the world as it is.
    bool isExact(const oecs::Session& session) const;

private:
    SlicedWork work_;
    quint64 total_ = 0;
    /// The session's revision when the last count began.
    std::optional<quint64> began_;
    std::optional<quint64> value_;
    QString fault_;
};
