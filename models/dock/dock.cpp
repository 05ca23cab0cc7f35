#include "dock.hpp"

#include <QGuiApplication>
#include <QQuickWindow>
#include <QScreen>

Dock::Dock() {
    storing_.setSingleShot(true);
    storing_.setInterval(400);
    connect(&storing_, &QTimer::timeout, this, &Dock::store);
    connect(&panels_, &PanelSet::stateChanged, this, [this](const QString& id) {
        if (!adopting_) {
            layout_.states[id] = panels_.stateOf(id);
            storing_.start();
        }
    });
    connect(qGuiApp, &QGuiApplication::focusObjectChanged, this, [this](QObject* object) {
        focusItem_ = qobject_cast<QQuickItem*>(object);
        Q_EMIT focusItemChanged();
    });
}

Dock::~Dock() {
    store();
}

void Dock::start(QQuickItem* home, const QVariantMap& given) {
    home_ = home;
    panels_.makeAll(*this, *home, given);
    adopt(defaultLayout());
    bind();
    Q_EMIT started();
}

QQuickItem* Dock::find(const QString& name) {
    QQuickItem* best = nullptr;
    const auto rank = [this](QQuickItem* panel) { return panel ? 1 + isOpen(panel) + panel->isVisible() : 0; };
    for (const QString& id : panels_.ids()) {
        QQuickItem* panel = panels_.item(id);
        const QStringList names{PanelSet::kindOf(id), panel->property("title").toString()};
        if (names.contains(name, Qt::CaseInsensitive) && rank(panel) > rank(best)) {
            best = panel;
        }
    }
    return best;
}

QQuickItem* Dock::show(const QString& name) {
    QQuickItem* panel = find(name);
    raise(panel);
    return panel;
}

void Dock::raise(QQuickItem* panel) {
    const QString id = PanelSet::idOf(panel);
    if (!panels_.item(id)) {
        return;
    }
    if (!isOpen(panel)) {
        openInPlace(id);
    }
    lastRaised_ = id;
    layout_.raise(id);
    commit();
    if (QWindow* window = panel->window(); window && window->isVisible() && !window->isActive()) {
        window->raise();
        window->requestActivate();
    }
}

void Dock::close(QQuickItem* panel) {
    const QString id = PanelSet::idOf(panel);
    layout_.close(id);
    if (id != PanelSet::kindOf(id) && panels_.item(id)) {
        layout_.states.remove(id);
        panels_.removeCopy(id);
    }
    commit();
}

void Dock::duplicate(QQuickItem* panel, Qt::Edge side) {
    const QString original = PanelSet::idOf(panel);
    if (!isOpen(panel)) {
        return;
    }
    QString id = PanelSet::kindOf(original);
    for (int number = 2; layout_.groupOf(id); ++number) {
        id = PanelSet::kindOf(original) + '#' + QString::number(number);
    }
    if (!panels_.item(id) && !panels_.addCopy(id)) {
        inspector()->notices()->showBriefly(Notices::Error, tr("There are too many panels. Close one first"));
        return;
    }
    panels_.setState(id, panels_.stateOf(original));
    layout_.states[id] = panels_.stateOf(id);
    layout_.moveBeside(id, original, side);
    commit();
}

void Dock::toggleMaximised(QQuickItem* panel) {
    const QString id = PanelSet::idOf(panel);
    if (DockWindow* window = layout_.windowOf(id)) {
        layout_.raise(id);
        window->maximised = window->maximised.isEmpty() ? id : QString();
        commit();
    }
}

void Dock::moveInto(QQuickItem* panel, QQuickItem* member, QQuickItem* before) {
    layout_.moveInto(PanelSet::idOf(panel), PanelSet::idOf(member), PanelSet::idOf(before));
    commit();
}

void Dock::moveBeside(QQuickItem* panel, QQuickItem* member, Qt::Edge side) {
    layout_.moveBeside(PanelSet::idOf(panel), PanelSet::idOf(member), side);
    commit();
}

void Dock::moveToEdge(QQuickItem* panel, int window, Qt::Edge side, int size) {
    layout_.moveToEdge(PanelSet::idOf(panel), window, side, size);
    commit();
}

void Dock::popOut(QQuickItem* panel, QRect frame) {
    if (const QScreen* screen = QGuiApplication::screenAt(frame.topLeft())) {
        const QRect room = screen->availableGeometry();
        frame.moveRight(std::min(frame.right(), room.right()));
        frame.moveBottom(std::min(frame.bottom(), room.bottom()));
        frame.moveTopLeft({std::max(frame.left(), room.left()), std::max(frame.top(), room.top())});
    }
    layout_.popOut(PanelSet::idOf(panel), frame);
    commit();
}

void Dock::sendHome(QQuickItem* panel) {
    layout_.close(PanelSet::idOf(panel));
    raise(panel);
}

QVariantList Dock::otherWindows() {
    QVariantList ids;
    for (DockWindow& window : layout_.windows()) {
        if (window.id != DockLayout::mainWindow && !planOf(window, {}).groups().empty()) {
            ids << window.id;
        }
    }
    return ids;
}

QRect Dock::frameOf(int window) {
    const DockWindow* found = layout_.window(window);
    QRect frame = found ? found->frame : QRect();
    const QScreen* screen = QGuiApplication::screenAt(frame.center());
    const QRect room = (screen ? screen : QGuiApplication::primaryScreen())->availableGeometry();
    frame.setSize(frame.size().expandedTo({320, 200}).boundedTo(room.size()));
    if (!screen) {
        frame.moveCenter(room.center());
    }
    return frame;
}

void Dock::setFrame(int window, QRect frame) {
    if (DockWindow* found = layout_.window(window)) {
        found->frame = frame;
        storing_.start();
    }
}

void Dock::closeWindow(int window) {
    for (const QString& id : layout_.panels()) {
        if (layout_.windowOf(id)->id == window) {
            layout_.close(id);
            openInPlace(id);
        }
    }
    commit();
}

QVariantMap Dock::plan(int window, QSize size) {
    DockWindow empty;
    DockWindow* found = layout_.window(window);
    const DockPlan plan = planOf(found ? *found : empty, size);
    QVariantList groups;
    for (const auto& [box, tabs, current, covered] : plan.groups()) {
        groups << QVariantMap{{"box", box},
                              {"panels", itemsOf(tabs)},
                              {"current", QVariant::fromValue(panels_.item(current))},
                              {"covered", covered}};
    }
    QVariantList dividers;
    for (const auto& [box, vertical] : plan.dividers()) {
        dividers << QVariantMap{{"box", box}, {"vertical", vertical}};
    }
    return {{"groups", groups}, {"dividers", dividers}, {"maximised", plan.isMaximised()}};
}

void Dock::moveDivider(int window, QSize size, int divider, int position) {
    if (DockWindow* found = layout_.window(window)) {
        planOf(*found, size).moveDivider(divider, position);
        commit();
    }
}

void Dock::rearrange() {
    if (adopting_) {
        return;
    }
    QStringList inSight;
    for (DockWindow& window : layout_.windows()) {
        const DockPlan plan = planOf(window, {});
        for (const DockPlan::Group& group : plan.groups()) {
            if (!group.covered) {
                inSight << group.current;
            }
        }
    }
    for (const QString& id : panels_.ids()) {
        if (QQuickItem* panel = panels_.item(id); !inSight.contains(id)) {
            panel->setVisible(false);
            // Its window may be about to close. If it is not, the panel's group takes it back.
            if (panel->window() != home_->window()) {
                panel->setParentItem(home_);
            }
        }
    }
    revision_ = revision_ % std::numeric_limits<int>::max() + 1;
    const int revision = revision_;
    Q_EMIT changed();
    // A panel that is shown may change the layout, and that has then been arranged in full.
    for (qsizetype index = 0; index < inSight.size() && revision == revision_; ++index) {
        panels_.item(inSight[index])->setVisible(true);
    }
}

QVariantList Dock::itemsOf(const QStringList& ids) const {
    QVariantList items;
    for (const QString& id : ids) {
        items << QVariant::fromValue(panels_.item(id));
    }
    return items;
}

DockPlan Dock::planOf(DockWindow& window, QSize size) const {
    return {window, size, [this](const QString& id) -> std::optional<double> {
                const QQuickItem* panel = panels_.item(id);
                const bool shown = panel && panel->property("applies").toBool();
                return shown ? std::optional{panel->property("room").toDouble()} : std::nullopt;
            }};
}

void Dock::openInPlace(const QString& id) {
    const auto rank = [this](const QString& panel) { return panels_.kinds().indexOf(PanelSet::kindOf(panel)); };
    const QQuickItem* panel = panels_.item(id);
    layout_.open(id, panel ? panel->property("place").toString() : "centre",
                 [&](const QString& tab) { return rank(tab) > rank(id); });
}

void Dock::commit() {
    rearrange();
    storing_.start();
}
