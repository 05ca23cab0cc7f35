#include "change_text.hpp"

#include <models/shell/conversions.hpp>
#include <models/shell/inspector.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_text.hpp>

#include <QLocale>

namespace {

QString valueText(const Inspector& inspector, oecs::ValueView value) {
    if (value && value.kind() == oecs::Kind::Entity) {
        return inspector.label(value.as_entity());
    }
    return value ? toQt(oecs::preview(value)) : QStringLiteral("none");
}

QString changeText(const Inspector& inspector, const oecs::FieldChange& change) {
    return valueText(inspector, change.before) + " → " + valueText(inspector, change.after);
}

} // namespace

QString signOf(oecs::ChangeKind kind) {
    if (kind == oecs::ChangeKind::ComponentModified) {
        return "~";
    }
    return kind == oecs::ChangeKind::EntityAdded || kind == oecs::ChangeKind::ComponentAdded ? "+" : "−";
}

QString subjectOf(const oecs::World& world, const oecs::Type* type) {
    if (type == nullptr) {
        return Inspector::tr("entity");
    }
    const oecs::TypeId id = world.schema().find(type->name());
    return toQt(id ? world.schema().display_name(id) : type->short_name());
}

QString pathOf(const oecs::World& world, const oecs::Type* type, const std::string& field) {
    return type
               ? subjectOf(world, type) + toQt(oecs::detail::field_text(*type, field).substr(type->short_name().size()))
               : QString();
}

QString entitiesText(size_t count) {
    return count == 1 ? Inspector::tr("1 entity")
                      : Inspector::tr("%1 entities").arg(QLocale(QLocale::English).toString(qulonglong{count}));
}

QString targetsText(const Inspector& inspector, oecs::ValueView relationship) {
    constexpr size_t mostNamed = 6;
    const oecs::detail::LinkList links{relationship};
    QStringList labels;
    for (size_t i = 0; i < std::min(links.size(), mostNamed + 1); ++i) {
        labels << (i < mostNamed ? inspector.label(links.target(i)) : "…");
    }
    return "→ " + labels.join(", ");
}

ChangeText describeWrite(const Inspector& inspector, const oecs::Write& write) {
    constexpr size_t mostFields = 6;
    ChangeText text{write.entity, subjectOf(inspector.session()->world(), write.type)};
    if (write.type == nullptr || write.type->is_tag()) {
        return text;
    }
    if (write.kind != oecs::ChangeKind::ComponentModified) {
        const oecs::ValueView value = write.after ? write.after : write.before;
        if (write.type->role() == oecs::Role::Relationship) {
            const oecs::detail::LinkList links{value};
            text.target = links.size() == 1 ? links.target(0) : oecs::Entity::null;
            text.detail = targetsText(inspector, value);
        } else {
            text.detail = toQt(oecs::preview(value));
        }
        return text;
    }
    QStringList fields;
    for (const oecs::FieldChange& change : oecs::changed_fields(write.before, write.after, mostFields + 1)) {
        fields << (static_cast<size_t>(fields.size()) == mostFields
                       ? "…"
                       : toQt(change.field) + ": " + changeText(inspector, change));
    }
    text.detail = fields.join(", ");
    return text;
}

ChangeText describeField(const Inspector& inspector, const oecs::Write& write, size_t field) {
    const auto changes = write.kind == oecs::ChangeKind::ComponentModified
                             ? oecs::changed_fields(write.before, write.after, field + 1)
                             : std::vector<oecs::FieldChange>{};
    if (field >= changes.size()) {
        return describeWrite(inspector, write);
    }
    return {write.entity, pathOf(inspector.session()->world(), write.type, changes[field].field),
            changeText(inspector, changes[field])};
}
