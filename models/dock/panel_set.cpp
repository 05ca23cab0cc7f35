#include "panel_set.hpp"

#include "dock_layout.hpp"

#include <QDir>
#include <QQmlComponent>
#include <QQmlEngine>
#include <QQmlProperty>

namespace {

constexpr QLatin1StringView panelFolder(":/qt/qml/Oecs/Window/");
constexpr QLatin1StringView panelSuffix("Panel.qml");

/// JavaScript's lists and objects become Qt's.
QVariant plainProperty(const QObject& object, const QString& name) {
    const QVariant value = object.property(qPrintable(name));
    return value.metaType() == QMetaType::fromType<QJSValue>() ? value.value<QJSValue>().toVariant() : value;
}

bool declaresPanel(const QFileInfo& info) {
    QFile file(info.filePath());
    return file.open(QIODevice::ReadOnly) && file.readAll().contains("\nPanel {");
}

} // namespace

void PanelSet::makeAll(QObject& owner, QQuickItem& home, const QVariantMap& given) {
    owner_ = &owner;
    home_ = &home;
    given_ = given;
    for (const QFileInfo& file : QDir(panelFolder).entryInfoList({"?*" + panelSuffix})) {
        if (const QString kind = file.fileName().chopped(panelSuffix.size()); declaresPanel(file) && make(kind)) {
            kinds_ << kind;
        }
    }
    const auto rank = [this](const QString& kind) {
        const QQuickItem* panel = item(kind);
        return std::pair(DockLayout::places().indexOf(panel->property("place").toString()),
                         panel->property("order").toInt());
    };
    std::ranges::stable_sort(kinds_, {}, rank);
}

QStringList PanelSet::ids() const {
    QStringList all;
    for (const auto& [id, made] : panels_) {
        all << id;
    }
    return all;
}

QQuickItem* PanelSet::item(const QString& id) const {
    const auto found = panels_.find(id);
    return found == panels_.end() ? nullptr : found->second.item;
}

bool PanelSet::addCopy(const QString& id) {
    constexpr size_t mostPanels = 64;
    const QQuickItem* first = item(kindOf(id));
    return first && first->property("repeatable").toBool() && panels_.size() < mostPanels && make(id);
}

void PanelSet::removeCopy(const QString& id) {
    QQuickItem* panel = item(id);
    panels_.erase(id);
    panel->disconnect(this);
    panel->setVisible(false);
    panel->deleteLater();
}

bool PanelSet::make(const QString& id) {
    QQmlEngine* engine = qmlEngine(owner_);
    QQmlComponent component(engine, QUrl("qrc" + panelFolder + kindOf(id) + panelSuffix));
    auto* panel =
        component.isReady() ? qobject_cast<QQuickItem*>(component.beginCreate(engine->rootContext())) : nullptr;
    if (!panel) {
        qWarning().noquote() << "cannot make the panel" << id << component.errorString();
        return false;
    }
    panel->setParent(owner_);
    panel->setParentItem(home_);
    QVariantMap wanted{{"panelId", id}};
    for (const auto& [name, value] : given_.asKeyValueRange()) {
        if (const QQmlProperty property(panel, name); property.isWritable()) {
            // A panel that needs only the actions of time travel says so by the type of its `actions`.
            const bool ofTime = QByteArrayView(property.propertyTypeName()).startsWith("TimeActions");
            wanted.insert(name, ofTime ? given_["actions"].value<QObject*>()->property("time") : value);
        }
    }
    component.setInitialProperties(panel, wanted);
    component.completeCreate();
    if (component.isError() || !DockLayout::places().contains(panel->property("place").toString())) {
        qWarning().noquote() << "the panel" << id << "lacks a property or a known place" << component.errorString();
    }
    panels_[id] = {panel, {}};
    panels_[id].initialState = stateOf(id);
    for (const QString& name : panels_[id].initialState.keys()) {
        if (!QQmlProperty(panel, name).connectNotifySignal(this, SLOT(noteChange()))) {
            qWarning().noquote() << "the panel" << id << "has no property" << name << "to remember";
        }
    }
    return true;
}

QJsonObject PanelSet::stateOf(const QString& id) const {
    QJsonObject state;
    for (const QString& name : plainProperty(*item(id), "remembered").toStringList()) {
        state.insert(name, QJsonValue::fromVariant(plainProperty(*item(id), name)));
    }
    return state;
}

void PanelSet::setState(const QString& id, const QJsonObject& state) {
    const Made made = panels_.at(id);
    // They are set in the order that the panel gives, since one may depend on another.
    for (const QString& name : plainProperty(*made.item, "remembered").toStringList()) {
        const QJsonValue initial = made.initialState[name];
        const bool fits = state.contains(name) && (initial.isNull() || state[name].type() == initial.type());
        const QJsonValue wanted = fits ? state[name] : initial;
        if (wanted != QJsonValue::fromVariant(plainProperty(*made.item, name))) {
            const bool isVar = QQmlProperty(made.item, name).propertyMetaType() == QMetaType::fromType<QVariant>();
            made.item->setProperty(qPrintable(name), isVar
                                                         ? QVariant::fromValue(qmlEngine(owner_)->toScriptValue(wanted))
                                                         : wanted.toVariant());
        }
    }
}
