#include "probe.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/field_path.hpp>

#include <bit>

std::optional<Probe> Probe::fromStored(const QVariant& stored) {
    const QVariantMap parts = stored.toMap();
    if (parts.contains("count")) {
        return Probe{{}, parts["count"].toString()};
    }
    try {
        const oecs::Entity entity = oecs::parse_entity(parts["entity"].toString().toStdString());
        return entity ? std::optional(Probe{entity, parts["field"].toString()}) : std::nullopt;
    } catch (const oecs::Error&) {
        return std::nullopt;
    }
}

QVariant Probe::stored() const {
    return entity ? QVariantMap{{"entity", toQt(entity)}, {"field", text}} : QVariantMap{{"count", text}};
}

QString Probe::title() const {
    return text.isEmpty() ? QObject::tr("All entities") : text;
}

oecs::ValueView partOf(oecs::ValueView component, const std::string& path) {
    try {
        return component ? oecs::FieldPath(component.type(), path).find(component) : component;
    } catch (const oecs::Error&) {
        return {};
    }
}

oecs::ValueView Probe::fieldIn(const oecs::World& world) const {
    try {
        const TypePath where = splitPath(world, text);
        return partOf(world.try_read(entity, where.type), where.within);
    } catch (const oecs::Error&) {
        return {};
    }
}

oecs::TextQuery Probe::queryIn(const oecs::World& world) const {
    return {world, text.toStdString(), oecs::UnknownNames::SearchLabels};
}

std::vector<oecs::TypeId> Probe::typesIn(const oecs::World& world) const {
    try {
        return entity ? std::vector{splitPath(world, text).type} : queryIn(world).named_types();
    } catch (const oecs::Error&) {
        return {};
    }
}

SlicedWork countMatches(oecs::TextQuery query, quint64& total) {
    for (size_t word = 0; word < query.word_count(); ++word) {
        total += static_cast<quint64>(std::popcount(query.match_word(word)));
        co_yield 64;
    }
}

bool LiveCount::isExact(const oecs::Session& session) const {
    return !work_.pending() && began_ == session.revision();
}

void LiveCount::update(const oecs::Session& session, const Probe& probe) {
    if (isExact(session)) {
        return;
    }
    try {
        if (!work_.pending()) {
            began_ = session.revision();
            total_ = 0;
            work_ = countMatches(probe.queryIn(session.world()), total_);
        }
        if (work_.run(std::chrono::milliseconds(1))) {
            value_ = total_;
            fault_.clear();
        }
    } catch (const oecs::Error& error) {
        const auto* placed = dynamic_cast<const oecs::TextError*>(&error);
        fault_ = QString::fromUtf8(placed ? placed->cause() : error.what());
        value_.reset();
        work_ = {};
    }
}
