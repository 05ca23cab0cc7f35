#include "dock_layout.hpp"

#include <QJsonArray>

namespace {

constexpr int layoutVersion = 1;
/// The weight of a part that stretches, which is about the length that it will have.
constexpr int stretchingSize = 600;

/// No id is used twice, so a window that is on the screen is never taken for one of another layout.
int newWindowId() {
    static int last = DockLayout::mainWindow;
    return ++last;
}

DockNode* findNode(DockNode& node, const std::function<bool(const DockNode&)>& wanted) {
    if (wanted(node)) {
        return &node;
    }
    for (DockNode& part : node.parts) {
        if (DockNode* found = findNode(part, wanted)) {
            return found;
        }
    }
    return nullptr;
}

DockNode* groupWith(DockNode& root, const QString& panel) {
    return findNode(root, [&](const DockNode& node) { return node.tabs.contains(panel); });
}

bool isVacant(const DockNode& node) {
    return node.isGroup() && node.tabs.isEmpty() && node.place.isEmpty();
}

/// Drops empty groups, and splits that have only one part.
void tidyNode(DockNode& node) {
    std::ranges::for_each(node.parts, tidyNode);
    std::erase_if(node.parts, isVacant);
    if (node.parts.size() == 1) {
        DockNode only = std::move(node.parts.front());
        only.size = node.size;
        only.stretches = node.stretches;
        node = std::move(only);
    }
}

bool isVertical(Qt::Edge side) {
    return side == Qt::TopEdge || side == Qt::BottomEdge;
}

bool isLeading(Qt::Edge side) {
    return side == Qt::TopEdge || side == Qt::LeftEdge;
}

/// Puts a split in the place of `node`, with `added` on that side of what was there.
void splitNode(DockNode& node, DockNode added, Qt::Edge side) {
    DockNode split{.vertical = isVertical(side), .size = node.size, .stretches = node.stretches};
    node.size = stretchingSize;
    node.stretches = true;
    split.parts.push_back(std::move(node));
    split.parts.insert(isLeading(side) ? split.parts.begin() : split.parts.end(), std::move(added));
    node = std::move(split);
}

QJsonObject nodeJson(const DockNode& node) {
    QJsonObject json{{"size", node.size}, {"stretches", node.stretches}};
    if (node.isGroup()) {
        json.insert("tabs", QJsonArray::fromStringList(node.tabs));
        json.insert("current", node.current);
        json.insert("place", node.place);
        return json;
    }
    QJsonArray parts;
    for (const DockNode& part : node.parts) {
        parts << nodeJson(part);
    }
    json.insert(node.vertical ? "column" : "row", parts);
    return json;
}

bool isLength(int pixels) {
    constexpr int largestDesktop = 65536;
    return pixels >= 0 && pixels <= largestDesktop;
}

/// `nodesLeft` bounds the size of the whole layout, and with it the depth.
bool readNode(const QJsonObject& json, DockNode& node, int& nodesLeft) {
    node.size = json["size"].toInt(-1);
    node.stretches = json["stretches"].toBool();
    node.vertical = json.contains("column");
    node.current = json["current"].toString();
    node.place = json["place"].toString();
    for (const auto& tab : json["tabs"].toArray()) {
        node.tabs << tab.toString();
    }
    nodesLeft -= 1 + static_cast<int>(node.tabs.size());
    if (nodesLeft < 0 || !isLength(node.size) || node.tabs.contains(QString())) {
        return false;
    }
    for (const auto& part : json[node.vertical ? "column" : "row"].toArray()) {
        if (!readNode(part.toObject(), node.parts.emplace_back(), nodesLeft)) {
            return false;
        }
    }
    return node.isGroup() ? json["tabs"].isArray() : node.tabs.isEmpty() && node.place.isEmpty();
}

} // namespace

const QStringList& DockLayout::places() {
    static const QStringList names{"left", "lowerLeft", "centre", "beside", "right", "details", "bottom"};
    return names;
}

DockLayout::DockLayout(Sizes sizes) {
    const auto fixed = [](const char* place, int size) { return DockNode{.place = place, .size = size}; };
    const auto wide = [](const char* place) {
        return DockNode{.place = place, .size = stretchingSize, .stretches = true};
    };
    const DockNode left{.parts = {wide("left"), fixed("lowerLeft", 160)}, .vertical = true, .size = sizes.left};
    const DockNode right{.parts = {wide("right"), fixed("details", 0)}, .vertical = true, .size = sizes.right};
    const DockNode upper{
        .parts = {left, wide("centre"), fixed("beside", 320), right}, .size = stretchingSize, .stretches = true};
    windows_.push_back({mainWindow, {.parts = {upper, fixed("bottom", sizes.bottom)}, .vertical = true}});
}

std::optional<DockLayout> DockLayout::fromJson(const QJsonObject& json) {
    constexpr int mostWindows = 64;
    int nodesLeft = 1024;
    const QJsonArray windows = json["windows"].toArray();
    if (json["version"] != layoutVersion || windows.isEmpty() || windows.size() > mostWindows ||
        !json["panels"].isObject()) {
        return {};
    }
    DockLayout layout(Sizes{});
    layout.states = json["panels"].toObject();
    layout.windows_.clear();
    for (const QJsonValue stored : windows) {
        const auto number = [&](int index) { return stored["frame"][index].toInt(); };
        if (!isLength(std::abs(number(0) / 2)) || !isLength(std::abs(number(1) / 2)) || !isLength(number(2)) ||
            !isLength(number(3))) {
            return {};
        }
        DockWindow window{.id = layout.windows_.empty() ? mainWindow : newWindowId(),
                          .frame = {number(0), number(1), number(2), number(3)},
                          .maximised = stored["maximised"].toString()};
        if (!readNode(stored["root"].toObject(), window.root, nodesLeft)) {
            return {};
        }
        layout.windows_.push_back(std::move(window));
    }
    layout.tidy();
    return layout.panels().removeDuplicates() == 0 ? std::optional{layout} : std::nullopt;
}

QJsonObject DockLayout::toJson() const {
    QJsonArray windows;
    for (const auto& [id, root, frame, maximised] : windows_) {
        windows << QJsonObject{{"root", nodeJson(root)},
                               {"frame", QJsonArray{frame.x(), frame.y(), frame.width(), frame.height()}},
                               {"maximised", maximised}};
    }
    return {{"version", layoutVersion}, {"windows", windows}, {"panels", states}};
}

DockWindow* DockLayout::window(int id) {
    const auto found = std::ranges::find(windows_, id, &DockWindow::id);
    return found == windows_.end() ? nullptr : &*found;
}

DockWindow* DockLayout::windowOf(const QString& panel) {
    const auto found = std::ranges::find_if(windows_, [&](DockWindow& in) { return groupWith(in.root, panel); });
    return found == windows_.end() ? nullptr : &*found;
}

DockNode* DockLayout::groupOf(const QString& panel) {
    DockWindow* in = windowOf(panel);
    return in ? groupWith(in->root, panel) : nullptr;
}

QStringList DockLayout::panels() {
    QStringList all;
    for (DockWindow& in : windows_) {
        findNode(in.root, [&](const DockNode& node) {
            all << node.tabs;
            return false;
        });
    }
    return all;
}

void DockLayout::open(const QString& panel, const QString& place,
                      const std::function<bool(const QString&)>& comesLater) {
    DockNode& root = windows_.front().root;
    DockNode* group = findNode(root, [&](const DockNode& node) { return node.isGroup() && node.place == place; });
    QStringList& tabs = (group ? group : findNode(root, &DockNode::isGroup))->tabs;
    tabs.insert(std::ranges::find_if(tabs, comesLater) - tabs.begin(), panel);
}

void DockLayout::close(const QString& panel) {
    take(panel);
    tidy();
}

void DockLayout::raise(const QString& panel) {
    if (DockNode* group = groupOf(panel)) {
        group->current = panel;
        QString& maximised = windowOf(panel)->maximised;
        maximised = group->tabs.contains(maximised) ? panel : QString();
    }
}

void DockLayout::moveInto(const QString& panel, const QString& member, const QString& before) {
    // A tab that is put before itself stays where it is.
    if (DockNode* group = groupOf(member); group && (before != panel || !group->tabs.contains(panel))) {
        take(panel);
        group->tabs.insert(std::ranges::find(group->tabs, before) - group->tabs.begin(), panel);
        tidy();
    }
    raise(panel);
}

void DockLayout::moveBeside(const QString& panel, const QString& member, Qt::Edge side) {
    if (DockNode* group = groupOf(member); group && group->tabs != QStringList{panel}) {
        take(panel);
        splitNode(*group, {.tabs = {panel}, .size = stretchingSize, .stretches = true}, side);
        tidy();
    }
    raise(panel);
}

void DockLayout::moveToEdge(const QString& panel, int window, Qt::Edge side, int size) {
    if (DockWindow* in = this->window(window)) {
        take(panel);
        splitNode(in->root, {.tabs = {panel}, .size = size}, side);
        tidy();
    }
    raise(panel);
}

void DockLayout::popOut(const QString& panel, QRect frame) {
    close(panel);
    windows_.push_back({newWindowId(), {.tabs = {panel}, .current = panel}, frame});
}

/// This leaves every node where it is, so pointers to them stay valid until tidy().
void DockLayout::take(const QString& panel) {
    if (DockWindow* in = windowOf(panel)) {
        groupOf(panel)->tabs.removeOne(panel);
        if (in->maximised == panel) {
            in->maximised.clear();
        }
    }
}

void DockLayout::tidy() {
    for (DockWindow& in : windows_) {
        tidyNode(in.root);
    }
    std::erase_if(windows_, [](const DockWindow& in) { return in.id != mainWindow && isVacant(in.root); });
}
