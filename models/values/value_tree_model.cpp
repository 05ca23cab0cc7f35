// Which rows there are. value_tree_rows.cpp says what each shows, and value_tree_edits.cpp changes them.

#include "value_tree_model.hpp"

#include "value_kinds.hpp"
#include <models/shell/conversions.hpp>

#include <QRegularExpression>
#include <QSet>

namespace {

using oecs::Kind;

constexpr size_t pageLength = 100;

QString fieldPath(const QString& parent, const std::string& name) {
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z_][A-Za-z0-9_]*"));
    const QString step =
        plain.match(toQt(name)).hasMatch() ? toQt(name) : toQt(oecs::to_json(oecs::ValueView::of(name)));
    return parent.isEmpty() ? step : parent + '.' + step;
}

using Entries = std::vector<std::pair<oecs::ValueView, oecs::ValueView>>;

/// The keys and values of a map, or the first targets and links of a `many` relationship. Other lists have no keys.
Entries keyedElements(oecs::ValueView container, const QString& within, size_t most) {
    Entries entries = container.kind() == Kind::Map ? container.entries() : Entries{};
    if (within == "links" && container.kind() == Kind::List && container.type().element().stored_type().many()) {
        for (size_t i = 0; i < most; ++i) {
            entries.emplace_back(container.element(i).field(1), container.element(i));
        }
    }
    return entries;
}

bool startsOpen(const oecs::Type& type, int depth, bool heading) {
    constexpr size_t mostFieldsOpen = 8;
    if (isHolder(type.kind())) {
        return startsOpen(type.element(), depth, heading);
    }
    const size_t fields = type.fields().size();
    if (heading) {
        return !isLink(type) || fields > (type.ordered() ? 3U : 2U);
    }
    if (type.kind() == Kind::List) {
        return depth == 1 && isLink(type.element());
    }
    if (type.kind() == Kind::Variant || type.is_flags()) {
        return depth <= 1 && singleFlags(type).size() <= mostFieldsOpen;
    }
    return type.kind() == Kind::Struct && depth <= 1 && fields <= mostFieldsOpen && !isVector(type);
}

} // namespace

ValueTreeModel::ValueTreeModel(QObject* parent)
    : RowModel({"path", "name", "typeName", "value", "editor", "choices", "parts", "mixed", "abilities", "link",
                "linkLabel", "depth", "heading", "expandable", "expanded"},
               parent) {}

const ValueTreeModel::Node* ValueTreeModel::nodeAt(int row) const {
    return row >= 0 && static_cast<size_t>(row) < nodes_.size() ? &nodes_[static_cast<size_t>(row)] : nullptr;
}

void ValueTreeModel::toggle(int row) {
    const Node* node = nodeAt(row);
    if (!node || !get(row, "expandable").toBool()) {
        return;
    }
    if (node->isMore) {
        extraElements_[node->path.chopped(1)] += pageLength;
    } else {
        opened_[node->path] = !node->open;
    }
    stale_ = true;
    refresh();
}

void ValueTreeModel::open(int row) {
    if (const Node* node = nodeAt(row)) {
        opened_[node->path] = true;
        stale_ = true;
    }
}

int ValueTreeModel::rowOf(const QString& path) const {
    const auto found = std::ranges::find(nodes_, path, &Node::path);
    return found == nodes_.end() ? -1 : static_cast<int>(found - nodes_.begin());
}

int ValueTreeModel::bind() {
    endDrag();
    nodes_.clear();
    shapes_.clear();
    stale_ = true;
    return 0;
}

std::vector<oecs::ValueView> ValueTreeModel::partsAt(const Node& node, size_t most) const {
    std::vector<oecs::ValueView> parts = values(node.root, most);
    if (!parts.empty() && (!node.way || &node.way->root() != &parts[0].type())) {
        try {
            node.way.emplace(parts[0].type(), node.within.toStdString());
        } catch (const std::exception&) {
            // The type has changed under the rows, which the next frame makes again.
            return {};
        }
    }
    for (oecs::ValueView& part : parts) {
        part = node.way->find(part); // NOLINT(bugprone-unchecked-optional-access): set above
    }
    return parts;
}

size_t ValueTreeModel::elementsShown(const Node& node, oecs::ValueView container) const {
    return std::min(container.size(), pageLength + extraElements_.value(node.path));
}

size_t ValueTreeModel::shapeOf(const Node& node, oecs::ValueView value) const {
    const oecs::ValueView held = contents(value);
    if (held && held.kind() == Kind::Variant) {
        return qHashMulti(2, &held.type(), held.alternative());
    }
    if (!held || !isContainer(held.kind())) {
        return held ? qHash(&held.type()) : 0;
    }
    const size_t shown = elementsShown(node, held);
    size_t hash = qHashMulti(1, shown, shown < held.size());
    const Entries entries = keyedElements(held, node.within, shown);
    for (size_t i = 0; i < std::min(shown, entries.size()); ++i) {
        hash = qHash(toQt(oecs::to_json(entries[i].first)), hash);
    }
    return hash;
}

bool ValueTreeModel::keepsShape(const std::vector<Root>& shown) const {
    if (stale_ || !std::ranges::equal(shown, roots_, {}, &Root::name, &Root::name)) {
        return false;
    }
    for (size_t i = 0; i < shown.size(); ++i) {
        if (&values(shown[i].id, 1).at(0).type() != rootTypes_[i].get()) {
            return false;
        }
    }
    return std::ranges::all_of(shapes_, [this](const Shape& shape) {
        const std::vector<oecs::ValueView> now = partsAt(shape.node, 1);
        return !now.empty() && shapeOf(shape.node, now[0]) == shape.hash;
    });
}

void ValueTreeModel::catchUp() {
    std::optional<std::vector<Root>> shown = roots();
    if (!shown) {
        return;
    }
    const bool same = keepsShape(*shown);
    roots_ = std::move(*shown);
    if (same) {
        return;
    }
    stale_ = false;
    shapes_.clear();
    rootTypes_.clear();
    std::vector<Node> fresh;
    for (const Root& root : roots_) {
        const oecs::ValueView value = values(root.id, 1).at(0);
        rootTypes_.push_back(value.type().share());
        if (root.hasHeading) {
            addValue(fresh, {.root = root.id, .path = root.name, .name = root.name, .heading = true}, value);
        } else {
            addChildren(fresh, {.root = root.id, .path = root.name, .depth = -1}, value);
        }
    }
    adopt(std::move(fresh));
}

void ValueTreeModel::addValue(std::vector<Node>& nodes, Node node, oecs::ValueView value) {
    node.open = node.depth < static_cast<int>(oecs::max_nesting) && (node.heading || !isReadOnly(value)) &&
                opened_.value(node.path, startsOpen(value.type(), node.depth, node.heading));
    nodes.push_back(node);
    if (!node.open) {
        return;
    }
    if (value.kind() != Kind::Struct) {
        shapes_.push_back({node, shapeOf(node, value)});
    }
    const oecs::ValueView held = contents(value);
    if (held.kind() == Kind::Struct || held.kind() == Kind::Variant || held.type().is_flags() ||
        isContainer(held.kind())) {
        addChildren(nodes, node, held);
    }
}

void ValueTreeModel::addChildren(std::vector<Node>& nodes, const Node& parent, oecs::ValueView value) {
    const auto child = [&](const QString& name, const QString& within) {
        const QString path = parent.path + (parent.within.isEmpty() ? "." : "") + within.mid(parent.within.size());
        return Node{.root = parent.root, .within = within, .path = path, .name = name, .depth = parent.depth + 1};
    };
    if (value.type().is_flags()) {
        for (const oecs::Enumerator* flag : singleFlags(value.type())) {
            nodes.push_back({.root = parent.root,
                             .within = parent.within,
                             .path = parent.path + '|' + toQt(flag->name),
                             .name = toQt(flag->name),
                             .depth = parent.depth + 1,
                             .flag = oecs::detail::bits_of(value.type(), flag->value)});
        }
        return;
    }
    if (value.kind() == Kind::Variant) {
        const std::string& name = value.type().fields()[value.alternative()].name;
        Node held = child(toQt(name), fieldPath(parent.within, name));
        // The chooser already names the alternative, so a struct's fields stand right below it.
        if (value.element(0).kind() == Kind::Struct) {
            held.depth = parent.depth;
            addChildren(nodes, held, value.element(0));
        } else {
            addValue(nodes, std::move(held), value.element(0));
        }
        return;
    }
    if (value.kind() == Kind::Struct) {
        const std::vector<oecs::Field>& fields = value.type().fields();
        // A relationship's source is the entity that has it.
        for (size_t i = isLink(value.type()) ? 1 : 0; i < fields.size(); ++i) {
            addValue(nodes, child(toQt(fields[i].name), fieldPath(parent.within, fields[i].name)), value.field(i));
        }
        return;
    }
    const size_t shown = elementsShown(parent, value);
    const Entries entries = keyedElements(value, parent.within, shown);
    for (size_t i = 0; i < shown; ++i) {
        const QString step = '[' + (entries.empty() ? QString::number(i) : toQt(oecs::to_json(entries[i].first))) + ']';
        Node element = child(entries.empty() ? step : toQt(oecs::preview(entries[i].first)), parent.within + step);
        element.place = i;
        if (value.kind() != Kind::Array) {
            element.container = parent.within;
        }
        addValue(nodes, std::move(element), entries.empty() ? value.element(i) : entries[i].second);
    }
    if (shown < value.size()) {
        nodes.push_back({.root = parent.root,
                         .within = parent.within,
                         .place = shown,
                         .path = parent.path + '+',
                         .depth = parent.depth + 1,
                         .isMore = true});
    }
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
