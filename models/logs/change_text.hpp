#pragma once

// These functions put the world's changes into words.

#include <oecs/history/step.hpp>

#include <QString>

class Inspector;

struct ChangeText {
    oecs::Entity entity{};
    /// What was written: `Health.value`, `Health` or `entity`.
    QString subject{};
    /// How it changed: `10 → 7`, or the value that came or went.
    QString detail{};
    /// Where a relationship points, or pointed until it was removed.
    oecs::Entity target{};
};

/// The sign of a change: + for an addition, − for a removal and ~ for a modification.
QString signOf(oecs::ChangeKind kind);
/// A type's name as the world spells it, if it still has that type; `entity` for no type.
QString subjectOf(const oecs::World& world, const oecs::Type* type);
/// A part of a component as the world spells it, such as `Health.value`; "" for no type.
QString pathOf(const oecs::World& world, const oecs::Type* type, const std::string& field);
/// A number of entities in words: `1 entity`, `1,000 entities`.
QString entitiesText(size_t count);

/// A whole write on one line, with the first few of its fields.
ChangeText describeWrite(const Inspector& inspector, const oecs::Write& write);
/// One of the fields that a write changed, on one line; the whole write if it has no such field.
ChangeText describeField(const Inspector& inspector, const oecs::Write& write, size_t field);
/// Says where a relationship points, as in `→ Ann, Bob`.
QString targetsText(const Inspector& inspector, oecs::ValueView relationship);
