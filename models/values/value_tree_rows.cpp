// What each row of a ValueTreeModel shows.

#include "value_kinds.hpp"
#include "value_tree_model.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/schema/compare.hpp>

namespace {

using oecs::Kind;
using Values = std::vector<oecs::ValueView>;

constexpr size_t longestEditedText = 4096;

template <class Part> bool differ(const Values& all, Part part) {
    return std::any_of(all.begin() + 1, all.end(), [&](oecs::ValueView other) {
        const oecs::ValueView first = contents(all[0]);
        const oecs::ValueView held = contents(other);
        return !held || held.kind() != first.kind() || !oecs::equal(part(first), part(held));
    });
}

int abilitiesOf(oecs::ValueView value) {
    const oecs::ValueView held = contents(value);
    const bool grows = held.kind() == Kind::List || held.kind() == Kind::Map;
    return ValueTreeModel::CanCopy | (held.kind() == Kind::List ? ValueTreeModel::CanAppend : 0) |
           (held.kind() == Kind::Map ? ValueTreeModel::CanInsert : 0) |
           (isHolder(held.kind()) ? ValueTreeModel::CanFill : 0) |
           ((grows || isHolder(value.kind())) && value.size() > 0 ? ValueTreeModel::CanEmpty : 0);
}

ValueTreeModel::Editor editorOf(oecs::ValueView value) {
    const Kind kind = value.kind();
    switch (kind) {
    case Kind::Bool:
        return ValueTreeModel::BoolEditor;
    case Kind::Enum:
    case Kind::Variant:
        return value.type().is_flags() ? ValueTreeModel::TextEditor : ValueTreeModel::ChoiceEditor;
    case Kind::Entity:
        return ValueTreeModel::EntityEditor;
    case Kind::Struct:
        return isVector(value.type()) ? ValueTreeModel::VectorEditor : ValueTreeModel::NoEditor;
    default:
        if (isContainer(kind) || kind == Kind::Managed ||
            (oecs::is_text(kind) && value.as_text().size() > longestEditedText)) {
            return ValueTreeModel::NoEditor;
        }
        return oecs::is_number(kind) ? ValueTreeModel::NumberEditor : ValueTreeModel::TextEditor;
    }
}

bool hasRowsBelow(const oecs::ValueView& value) {
    if (value.kind() == Kind::Variant) {
        return value.element(0).kind() != Kind::Struct || !value.element(0).type().fields().empty();
    }
    return isContainer(value.kind()) ? value.size() > 0
                                     : !value.type().fields().empty() || !singleFlags(value.type()).empty();
}

QString editedText(const oecs::ValueView& value) {
    if (needsQuotes(value)) {
        return toQt(oecs::quote(value.as_text()));
    }
    return toQt(oecs::is_text(value.kind()) ? std::string(value.as_text()) : oecs::to_field_text(value));
}

/// For a value with no editor of its own.
QString summary(oecs::ValueView value, bool expanded) {
    if (value.kind() == Kind::Struct && (expanded || value.type().fields().empty())) {
        return {};
    }
    if (isContainer(value.kind()) && (expanded || value.size() == 0)) {
        return value.size() == 1 ? ValueTreeModel::tr("1 item") : ValueTreeModel::tr("%1 items").arg(value.size());
    }
    return toQt(oecs::preview(value));
}

} // namespace

struct ValueTreeModel::Look {
    QString name;
    QString typeName{};
    QString value{};
    Editor editor = NoEditor;
    QStringList choices{};
    QStringList parts{};
    int mixed = 0;
    int abilities = 0;
    oecs::Entity link{};
    bool expandable = false;
};

bool ValueTreeModel::isReadOnly(oecs::ValueView value) const {
    return standsForUnreadable(contents(std::move(value))) && inspector()->isMirror();
}

void ValueTreeModel::describeFlag(Look& look, quint64 flag, const Values& all) {
    const auto on = std::ranges::count_if(all, [&](const oecs::ValueView& value) {
        const oecs::ValueView held = contents(value);
        return held && held.kind() == Kind::Enum && (held.as_uint() & flag) != 0;
    });
    look.editor = BoolEditor;
    look.mixed = on > 0 && on < std::ssize(all) ? 1 : 0;
    look.value = look.mixed != 0 ? "" : (on > 0 ? "true" : "false");
}

void ValueTreeModel::describe(Look& look, const Node& node, const Values& all) const {
    const oecs::ValueView held = contents(all[0]);
    const oecs::Type& type = held.type();
    look.abilities = abilitiesOf(all[0]) | (node.heading || node.container ? CanRemove : 0);
    // A link needs a target, so it is added through the panel's list of components.
    if (held.kind() == Kind::List && isLink(type.element()) && node.within == "links") {
        look.abilities &= ~CanAppend;
    }
    look.typeName = toQt(all[0].type().name());
    if (!node.heading && isReadOnly(held)) {
        look.abilities |= ReadOnly;
        look.mixed = differ(all, std::identity()) ? 1 : 0;
        if (look.mixed == 0) {
            look.value = held.kind() == Kind::Struct ? toQt(oecs::preview(held.field(0))) : editedText(held);
        }
        return;
    }
    look.expandable = node.depth < static_cast<int>(oecs::max_nesting) && hasRowsBelow(held);
    const bool expanded = look.expandable && node.open;
    const bool keepsEditor = type.is_flags() || held.kind() == Kind::Variant;
    look.editor = (expanded && !keepsEditor) || node.heading ? NoEditor : editorOf(held);

    if (held.kind() == Kind::Variant) {
        for (const oecs::Field& alternative : type.fields()) {
            look.choices << toQt(alternative.name);
        }
        const auto holdsOther = [&](const oecs::ValueView& value) {
            const oecs::ValueView other = contents(value);
            return !other || other.kind() != Kind::Variant || other.alternative() != held.alternative();
        };
        look.mixed = std::ranges::any_of(all, holdsOther) ? 1 : 0;
        look.value = look.mixed != 0 ? QString() : toQt(type.fields()[held.alternative()].name);
        return;
    }
    if (look.editor == VectorEditor) {
        for (size_t i = 0; i < type.fields().size(); ++i) {
            const bool mixed = differ(all, [i](oecs::ValueView vector) { return vector.field(i); });
            look.choices << toQt(type.fields()[i].name);
            look.parts << (mixed ? QString() : toQt(oecs::to_field_text(held.field(i))));
            look.mixed |= mixed ? 1 << i : 0;
        }
        return;
    }
    for (const oecs::Enumerator& enumerator : type.enumerators()) {
        look.choices << toQt(enumerator.name);
    }
    const bool isRelationship = isLink(type);
    const auto shown = [&](oecs::ValueView value) { return isRelationship ? value.field(1) : value; };
    if ((!expanded || keepsEditor || isRelationship) && differ(all, shown)) {
        look.mixed = 1;
    } else if (isRelationship) {
        look.link = held.field(1).as_entity();
    } else if (look.editor == NoEditor) {
        look.value = summary(held, expanded);
    } else {
        look.value = editedText(held);
        look.link = look.editor == EntityEditor ? held.as_entity() : oecs::Entity::null;
    }
}

RowModel::Row ValueTreeModel::format(int row) const {
    const Node* node = nodeAt(row);
    if (!node) {
        return {};
    }
    const Values all = partsAt(*node, node->isMore ? 1 : std::numeric_limits<size_t>::max());
    const bool gone = all.empty() || !all[0];
    if (gone && node->lastSeen) {
        return *node->lastSeen;
    }
    Look look{.name = node->name};
    if (!gone && node->isMore) {
        const size_t length = contents(all[0]).size();
        look = {.name = tr("%1 more").arg(length - std::min(length, node->place)), .expandable = true};
    } else if (!gone && node->flag != 0) {
        describeFlag(look, node->flag, all);
    } else if (!gone) {
        describe(look, *node, all);
    }
    if (const auto root = std::ranges::find(roots_, node->root, &Root::id);
        node->heading && root != roots_.end() && !root->note.isEmpty()) {
        look.value = root->note;
        look.link = {};
    }
    const bool expanded = look.expandable && node->open;
    const QString link = toQt(look.link);
    // Opening a row changes its summary, which is no change of the world's.
    return node->lastSeen.emplace(Row{.key = expanded ? node->path + '/' : node->path,
                                      .roles = {{"path", node->path},
                                                {"name", look.name},
                                                {"typeName", look.typeName},
                                                {"value", look.value},
                                                {"editor", static_cast<int>(look.editor)},
                                                {"choices", look.choices},
                                                {"parts", look.parts},
                                                {"mixed", look.mixed},
                                                {"abilities", look.abilities},
                                                {"link", link},
                                                {"linkLabel", look.link ? inspector()->label(look.link) : QString()},
                                                {"depth", node->depth},
                                                {"heading", node->heading},
                                                {"expandable", look.expandable},
                                                {"expanded", expanded}},
                                      .fingerprint = qHashMulti(0, look.value, look.parts, link)});
}
