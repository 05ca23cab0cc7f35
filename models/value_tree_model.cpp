#include "value_tree_model.hpp"

#include "notices.hpp"
#include "presentation.hpp"

#include <oecs/schema/value_text.hpp>

#include <QRegularExpression>
#include <QSet>

namespace {

using oecs::Kind;

constexpr size_t pageLength = 100;
constexpr size_t longestEditedText = 4096;

/// What an optional or a managed pointer holds; itself if it is empty, or no such thing.
oecs::ValueView contents(oecs::ValueView value) {
    while ((value.kind() == Kind::Optional || value.kind() == Kind::Managed) && value.size() > 0) {
        value = value.element(0);
    }
    return value;
}

bool isContainer(Kind kind) {
    return kind == Kind::Array || kind == Kind::List || kind == Kind::Map;
}

QString fieldPath(const QString& parent, const std::string& name) {
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z_][A-Za-z0-9_]*"));
    const QString step =
        plain.match(toQt(name)).hasMatch() ? toQt(name) : toQt(oecs::to_json(oecs::ValueView::of(name)));
    return parent.isEmpty() ? step : parent + '.' + step;
}

} // namespace

ValueTreeModel::ValueTreeModel(QObject* parent)
    : RowModel({"path", "name", "typeName", "value", "editor", "choices", "link", "linkLabel", "depth", "heading",
                "expandable", "expanded"},
               parent) {}

void ValueTreeModel::toggle(int row) {
    if (row < 0 || row >= count()) {
        return;
    }
    const Node& node = nodes_[static_cast<size_t>(row)];
    if (node.isMore) {
        extraElements_[node.path.chopped(1)] += pageLength;
    } else if (node.expandable) {
        opened_[node.path] = !node.expanded;
    }
    refresh();
}

QString ValueTreeModel::commit(int row, const QString& text) {
    if (row < 0 || row >= count() || nodes_[static_cast<size_t>(row)].editor == NoEditor) {
        return tr("This row cannot be edited");
    }
    const Node node = nodes_[static_cast<size_t>(row)];
    QString error = inspector()->attempt([&](oecs::Session& session) {
        std::string typed = text.toStdString();
        if (node.isQuoted) {
            oecs::parse_value(oecs::ValueRef::of(typed), text.toStdString());
        }
        write(session, node.root, node.within.toStdString(), typed);
    });
    refresh();
    return error;
}

void ValueTreeModel::choose(int row, const QString& text) {
    if (const QString error = commit(row, text); !error.isEmpty()) {
        inspector()->notices()->showBriefly(Notices::Error, error);
    }
}

int ValueTreeModel::rowOf(const QString& path) const {
    const auto found = std::ranges::find(nodes_, path, &Node::path);
    return found == nodes_.end() ? -1 : static_cast<int>(found - nodes_.begin());
}

int ValueTreeModel::bind() {
    nodes_.clear();
    return 0;
}

void ValueTreeModel::catchUp() {
    const std::optional<std::vector<Root>> shown = roots();
    if (!shown) {
        return;
    }
    std::vector<Node> fresh;
    for (const Root& root : *shown) {
        const Node top{.root = root.id, .path = root.name, .name = root.name, .heading = true};
        if (root.hasHeading) {
            addValue(fresh, top, root.value);
        } else {
            addChildren(fresh, {.root = root.id, .path = root.name, .depth = -1}, root.value);
        }
    }
    adopt(std::move(fresh));
}

void ValueTreeModel::addValue(std::vector<Node>& nodes, Node node, oecs::ValueView value) const {
    constexpr size_t mostFieldsOpen = 8;
    const oecs::ValueView held = contents(value);
    node.typeName = toQt(value.type().name());
    if (held.kind() == Kind::Struct) {
        const size_t fields = held.type().fields().size();
        const bool isRelationship = held.type().role() == oecs::Role::Relationship;
        node.expandable = fields > 0;
        node.expanded = opened_.value(node.path, node.heading ? !isRelationship || fields > 2
                                                              : node.depth <= 1 && fields <= mostFieldsOpen);
        if (isRelationship) {
            linkTo(node, held.field(1).as_entity());
        }
    } else if (isContainer(held.kind())) {
        node.expandable = held.size() > 0;
        node.expanded = opened_.value(node.path, false);
    }
    node.expandable = node.expandable && node.depth < static_cast<int>(oecs::max_nesting);
    node.expanded = node.expanded && node.expandable;
    describe(node, held);
    nodes.push_back(node);
    if (node.expanded) {
        addChildren(nodes, node, held);
    }
}

void ValueTreeModel::addChildren(std::vector<Node>& nodes, const Node& parent, oecs::ValueView value) const {
    const auto child = [&](const QString& name, const QString& within) {
        const QString path = parent.path + (parent.within.isEmpty() ? "." : "") + within.mid(parent.within.size());
        return Node{.root = parent.root, .within = within, .path = path, .name = name, .depth = parent.depth + 1};
    };
    if (value.kind() == Kind::Struct) {
        const std::vector<oecs::Field>& fields = value.type().fields();
        // A relationship's source is the entity that has it.
        for (size_t i = value.type().role() == oecs::Role::Relationship ? 1 : 0; i < fields.size(); ++i) {
            addValue(nodes, child(toQt(fields[i].name), fieldPath(parent.within, fields[i].name)), value.field(i));
        }
        return;
    }
    const size_t shown = std::min(value.size(), pageLength + extraElements_.value(parent.path));
    const auto entries = value.kind() == Kind::Map ? value.entries() : decltype(value.entries()){};
    for (size_t i = 0; i < shown; ++i) {
        const QString step = '[' + (entries.empty() ? QString::number(i) : toQt(oecs::to_json(entries[i].first))) + ']';
        addValue(nodes, child(entries.empty() ? step : toQt(oecs::preview(entries[i].first)), parent.within + step),
                 entries.empty() ? value.element(i) : entries[i].second);
    }
    if (shown < value.size()) {
        nodes.push_back({.path = parent.path + '+',
                         .name = tr("%1 more").arg(value.size() - shown),
                         .depth = parent.depth + 1,
                         .isMore = true,
                         .expandable = true});
    }
}

void ValueTreeModel::describe(Node& node, oecs::ValueView value) const {
    const Kind kind = value.kind();
    if (kind == Kind::Struct) {
        node.value = node.expanded || !node.expandable || !node.link.isEmpty() ? QString() : toQt(oecs::preview(value));
    } else if (isContainer(kind)) {
        const QString length = value.size() == 1 ? tr("1 item") : tr("%1 items").arg(value.size());
        node.value = node.expanded || !node.expandable ? length : toQt(oecs::preview(value));
    } else if (kind == Kind::Managed || (oecs::is_text(kind) && value.as_text().size() > longestEditedText)) {
        node.value = toQt(oecs::preview(value));
    } else {
        // A line of text cannot show these, and would lose them.
        node.isQuoted =
            oecs::is_text(kind) && std::ranges::any_of(value.as_text(), [](unsigned char c) { return c < ' '; });
        node.value = toQt(node.isQuoted ? oecs::to_json(value) : oecs::to_field_text(value));
        node.editor = kind == Kind::Bool ? BoolEditor : kind == Kind::Enum ? ChoiceEditor : TextEditor;
    }
    if (kind == Kind::Entity) {
        linkTo(node, value.as_entity());
    }
    for (const oecs::Enumerator& enumerator : value.type().enumerators()) {
        node.choices << toQt(enumerator.name);
    }
}

void ValueTreeModel::linkTo(Node& node, oecs::Entity entity) const {
    node.link = toQt(entity);
    node.linkLabel = entity ? inspector()->label(entity) : QString();
}

void ValueTreeModel::adopt(std::vector<Node> fresh) {
    QSet<QString> wanted;
    for (const Node& node : fresh) {
        wanted.insert(node.path);
    }
    const auto stays = [&](const Node& node) { return wanted.contains(node.path); };
    for (auto gone = nodes_.begin(); (gone = std::find_if_not(gone, nodes_.end(), stays)) != nodes_.end();) {
        const auto end = std::find_if(gone, nodes_.end(), stays);
        removeAt(static_cast<int>(gone - nodes_.begin()), static_cast<int>(end - gone),
                 [&] { gone = nodes_.erase(gone, end); });
    }
    // The rows that stay are in the same order as before, so whatever lies between two of them is new.
    for (auto next = fresh.begin(); next != fresh.end();) {
        const auto place = nodes_.begin() + (next - fresh.begin());
        const auto end =
            place == nodes_.end() ? fresh.end() : std::ranges::find(next, fresh.end(), place->path, &Node::path);
        insertAt(static_cast<int>(next - fresh.begin()), static_cast<int>(end - next),
                 [&] { nodes_.insert(place, next, end); });
        next = end == fresh.end() ? end : end + 1;
    }
    nodes_ = std::move(fresh);
    resizeTo(static_cast<int>(nodes_.size()));
}

RowModel::Row ValueTreeModel::format(int row) const {
    if (static_cast<size_t>(row) >= nodes_.size()) {
        return {};
    }
    const Node& node = nodes_[static_cast<size_t>(row)];
    // Opening a row changes its summary, which is no change of the world's.
    return {.key = node.expanded ? node.path + '/' : node.path,
            .values = {node.path, node.name, node.typeName, node.value, static_cast<int>(node.editor), node.choices,
                       node.link, node.linkLabel, node.depth, node.heading, node.expandable, node.expanded},
            .fingerprint = qHashMulti(0, node.value, node.link)};
}
