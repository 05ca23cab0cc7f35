#pragma once

// How changes are put into words.

#include <oecs/history/step.hpp>

#include <QString>

class Inspector;

struct ChangeText {
    oecs::Entity entity{};
    /// `Health.value`, `Health` or `entity`.
    QString subject{};
    /// `10 → 7`, or the value that came or went.
    QString detail{};
    /// Where a relationship points, or pointed until it was removed.
    oecs::Entity target{};
};

/// +, − or ~.
QString signOf(oecs::ChangeKind kind);
/// As the world spells it, if it still has that type; `entity` for none.
QString subjectOf(const oecs::World& world, const oecs::Type* type);
/// `1 entity`, `1,000 entities`.
QString entitiesText(size_t count);

/// A whole write on one line, with the first few of its fields.
ChangeText describeWrite(const Inspector& inspector, const oecs::Write& write);
/// One of the fields that it changed; the whole write if it has no such field.
ChangeText describeField(const Inspector& inspector, const oecs::Write& write, size_t field);
