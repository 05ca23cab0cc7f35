// How the Dock reads and stores layouts.

#include "dock.hpp"

#include <oecs/debug/session.hpp>

#include <QJsonDocument>
#include <QScopedValueRollback>

namespace {

constexpr const char* gameLayoutKey = "layout";
constexpr const char* namedLayouts = "layouts";

QString namedLayoutKey(const QString& name) {
    return namedLayouts + ('/' + name.toUtf8().toPercentEncoding());
}

} // namespace

QStringList Dock::layoutNames() const {
    QStringList names = inspector() ? inspector()->preferences()->keysIn(namedLayouts) : QStringList();
    for (QString& name : names) {
        name = QUrl::fromPercentEncoding(name.toUtf8());
    }
    return names;
}

void Dock::resetLayout() {
    adopt(DockLayout({}));
    sparesStored_ = false;
    stored_ = {};
    store();
}

void Dock::saveLayout(const QString& name) {
    const QByteArray json = QJsonDocument(layout_.toJson()).toJson(QJsonDocument::Compact);
    inspector()->preferences()->setValue(namedLayoutKey(name), QString::fromUtf8(json));
    Q_EMIT layoutNamesChanged();
}

void Dock::useLayout(const QString& name) {
    const QByteArray json = inspector()->preferences()->current(namedLayoutKey(name)).toString().toUtf8();
    if (const auto layout = DockLayout::fromJson(QJsonDocument::fromJson(json).object())) {
        adopt(*layout);
        store();
    } else {
        inspector()->notices()->show(Notices::Warning, tr("The layout \"%1\" cannot be read").arg(name));
    }
}

void Dock::forgetLayout(const QString& name) {
    inspector()->preferences()->remove(namedLayoutKey(name));
    Q_EMIT layoutNamesChanged();
}

void Dock::bind() {
    Q_EMIT layoutNamesChanged();
    if (!home_ || !session()) {
        return;
    }
    if (game_ != session()->game_name()) {
        game_ = session()->game_name();
        const GameMemory& memory = *inspector()->memory();
        const auto layout = DockLayout::fromJson(QJsonObject::fromVariantMap(memory.value(gameLayoutKey).toMap()));
        sparesStored_ = !layout && memory.has(gameLayoutKey);
        adopt(layout ? *layout : defaultLayout());
        stored_ = layout_.toJson();
    }
    if (sparesStored_) {
        inspector()->notices()->show(Notices::Warning,
                                     tr("This game's layout in %1 cannot be read, so the default is shown. The stored "
                                        "one stays as it is until you choose View › Layout › Reset layout.")
                                         .arg(inspector()->preferences()->file()));
    }
}

/// The settings of version 1.0 give the sizes of the three outer parts, for all games.
DockLayout Dock::defaultLayout() const {
    const Preferences& preferences = *inspector()->preferences();
    const DockLayout::Sizes usual;
    return DockLayout({preferences.length("splitters/entities", usual.left),
                       preferences.length("splitters/selection", usual.right),
                       preferences.length("splitters/logs", usual.bottom)});
}

void Dock::adopt(DockLayout layout) {
    {
        const QScopedValueRollback adopting(adopting_, true);
        layout_ = std::move(layout);
        const QStringList open = layout_.panels();
        for (const QString& id : panels_.ids()) {
            if (id != PanelSet::kindOf(id) && !open.contains(id)) {
                panels_.removeCopy(id);
            }
        }
        for (const QString& id : open) {
            if (!panels_.item(id)) {
                panels_.addCopy(id);
            }
        }
        for (const QString& kind : panels_.kinds()) {
            const bool isNew = !layout_.states.contains(kind) && !open.contains(kind);
            if (isNew && panels_.item(kind)->property("opensByDefault").toBool()) {
                openInPlace(kind);
            }
        }
        for (const QString& id : panels_.ids()) {
            panels_.setState(id, layout_.states.value(id).toObject());
            layout_.states[id] = panels_.stateOf(id);
        }
    }
    rearrange();
}

/// A layout that has not changed here is not written, as another window may have stored a newer one.
void Dock::store() {
    storing_.stop();
    if (const QJsonObject json = layout_.toJson(); session() && !sparesStored_ && json != stored_) {
        stored_ = json;
        inspector()->memory()->setValue(gameLayoutKey, json.toVariantMap());
    }
}
