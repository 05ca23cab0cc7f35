#pragma once

// These functions convert between the engine's values and Qt's.

#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>

#include <QVariant>

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// An entity as QML holds it: "42:v3", "singleton", or "" for none.
QString toQt(oecs::Entity entity);
/// Reads an entity as QML holds it, or in any way in which the console writes one. Throws if `text` is none.
oecs::Entity toEntity(const oecs::World& world, const QString& text);
/// The first entity among a value's fields, at any depth of structs; or null.
oecs::Entity firstEntityIn(oecs::ValueView value);

struct TypePath {
    oecs::TypeId type;
    std::string within;
};
/// Splits "Body.centre.x" after the type's name. Throws if the world has no such type.
TypePath splitPath(const oecs::World& world, const QString& path);

/// A value as docs/game-views.md says that a view sees it.
QVariant toVariant(oecs::ValueView value);
/// Gives `to` a value that a view has made. A struct keeps the fields that are left out. Throws if `from` does not fit.
void assignVariant(const oecs::World& world, oecs::ValueRef to, const QVariant& from);
