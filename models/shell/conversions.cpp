#include "conversions.hpp"

#include <oecs/control/labels.hpp>
#include <oecs/core/world.hpp>
#include <oecs/types/error.hpp>

#include <QJSValue>
#include <QLocale>

#include <cmath>

namespace {

using oecs::Kind;

constexpr qint64 largestExact = qint64{1} << 53;

QVariant integerVariant(oecs::ValueView value) {
    const qint64 number = value.as_int();
    const bool exact = number <= largestExact && number >= (value.kind() == Kind::UInt64 ? 0 : -largestExact);
    return exact ? QVariant(number) : QVariant(toQt(oecs::to_field_text(value)));
}

QVariant variantAt(oecs::ValueView value, size_t depth) {
    if (depth > oecs::max_nesting) {
        return {};
    }
    QVariantMap members;
    QVariantList elements;
    switch (value.kind()) {
    case Kind::Bool:
        return value.as_bool();
    case Kind::Float:
    case Kind::Double:
        return value.as_double();
    case Kind::Entity:
        return toQt(value.as_entity());
    case Kind::Enum:
        if (value.type().is_flags() || value.type().find_enumerator(value.as_int()) != nullptr) {
            return toQt(oecs::to_field_text(value));
        }
        return integerVariant(value);
    case Kind::Variant:
        if (const oecs::ValueView held = value.element(0);
            held.kind() != Kind::Struct || !held.type().fields().empty()) {
            return QVariantMap{{toQt(value.type().fields()[value.alternative()].name), variantAt(held, depth + 1)}};
        }
        return toQt(oecs::to_field_text(value));
    case Kind::Struct:
        for (size_t index = 0; const oecs::Field& field : value.type().fields()) {
            members.insert(toQt(field.name), variantAt(value.field(index++), depth + 1));
        }
        return members;
    case Kind::Map:
        for (const auto& [key, entry] : value.entries()) {
            members.insert(toQt(oecs::to_field_text(key)), variantAt(entry, depth + 1));
        }
        return members;
    case Kind::Array:
    case Kind::List:
        for (size_t index = 0; index < value.size(); ++index) {
            elements << variantAt(value.element(index), depth + 1);
        }
        return elements;
    case Kind::Optional:
    case Kind::Managed:
        return value.size() == 0 ? QVariant::fromValue(nullptr) : variantAt(value.element(0), depth + 1);
    default:
        return oecs::is_text(value.kind()) ? QVariant(toQt(value.as_text())) : integerVariant(value);
    }
}

/// JavaScript has only doubles, so a whole one is spelt as an integer.
std::string scalarText(const QVariant& from) {
    if (from.typeId() != QMetaType::Double) {
        return from.toString().toStdString();
    }
    const double number = from.toDouble();
    const char format = number == std::floor(number) && std::abs(number) <= largestExact ? 'f' : 'g';
    return QString::number(number, format, QLocale::FloatingPointShortest).toStdString();
}

void assignElements(const oecs::World& world, oecs::ValueRef to, const QVariantList& from) {
    if (to.kind() == Kind::List) {
        to.clear();
    } else if (to.size() != static_cast<size_t>(from.size())) {
        throw oecs::Error(to.type().name() + " cannot take " + std::to_string(from.size()) + " elements");
    }
    for (size_t index = 0; const QVariant& element : from) {
        assignVariant(world, to.kind() == Kind::List ? to.append() : to.element(index++), element);
    }
}

void assignMembers(const oecs::World& world, oecs::ValueRef to, const QVariantMap& from) {
    if (to.kind() == Kind::Map) {
        to.clear();
    }
    for (const auto& [name, member] : from.asKeyValueRange()) {
        if (to.kind() == Kind::Map) {
            oecs::Value key(to.type().key());
            assignVariant(world, key.ref(), name);
            assignVariant(world, to.insert(key), member);
        } else {
            assignVariant(world, to.field(name.toStdString()), member);
        }
    }
}

} // namespace

QString toQt(oecs::Entity entity) {
    return !entity ? QString() : entity == oecs::Entity::singleton ? "singleton" : toQt(oecs::entity_text(entity));
}

oecs::Entity toEntity(const oecs::World& world, const QString& text) {
    return text.isEmpty() ? oecs::Entity::null : oecs::parse_entity(text.toStdString(), oecs::entity_resolver(world));
}

oecs::Entity firstEntityIn(oecs::ValueView value) {
    if (value.kind() == oecs::Kind::Entity) {
        return value.as_entity();
    }
    for (size_t i = 0; value.kind() == oecs::Kind::Struct && i < value.type().fields().size(); ++i) {
        if (const oecs::Entity entity = firstEntityIn(value.field(i))) {
            return entity;
        }
    }
    return {};
}

TypePath splitPath(const oecs::World& world, const QString& path) {
    return {world.schema().resolve(path.section('.', 0, 0).toStdString()), path.section('.', 1).toStdString()};
}

QVariant toVariant(oecs::ValueView value) {
    return variantAt(value, 0);
}

void assignVariant(const oecs::World& world, oecs::ValueRef to, const QVariant& from) {
    const Kind kind = to.kind();
    if (from.metaType() == QMetaType::fromType<QJSValue>()) {
        assignVariant(world, to, from.value<QJSValue>().toVariant());
    } else if (to.is_proxied()) {
        to.write_at_once([&](oecs::ValueRef saved) { assignVariant(world, std::move(saved), from); });
    } else if (kind == Kind::Variant && from.typeId() == QMetaType::QVariantMap && from.toMap().size() == 1) {
        const QVariantMap held = from.toMap();
        assignVariant(world, to.choose(to.type().field_index(held.firstKey().toStdString())), held.first());
    } else if (kind == Kind::Optional || kind == Kind::Managed) {
        if (from.isNull()) {
            to.clear();
        } else {
            assignVariant(world, to.size() == 0 ? to.append() : to.element(0), from);
        }
    } else if (from.typeId() == QMetaType::QVariantMap && (kind == Kind::Struct || kind == Kind::Map)) {
        assignMembers(world, to, from.toMap());
    } else if (from.typeId() == QMetaType::QVariantList && (kind == Kind::Array || kind == Kind::List)) {
        assignElements(world, to, from.toList());
    } else if (kind == Kind::Entity) {
        to.set_entity(toEntity(world, from.toString()));
    } else {
        oecs::parse_field_text(to, scalarText(from), oecs::entity_resolver(world));
    }
}
