#include "game_memory.hpp"

#include "open_world.hpp"
#include "preferences.hpp"

#include <oecs/debug/session.hpp>

#include <QJSValue>
#include <QJsonDocument>

bool GameMemory::has(const QString& key) const {
    return world_.session() && preferences_.current(settingOf(key)).isValid();
}

QVariant GameMemory::value(const QString& key) const {
    return read(key).toVariant();
}

void GameMemory::setValue(const QString& key, const QVariant& value) {
    const bool isScript = value.metaType() == QMetaType::fromType<QJSValue>();
    write(key, QJsonValue::fromVariant(isScript ? value.value<QJSValue>().toVariant() : value));
}

QVariantList GameMemory::list(const QString& key) const {
    return world_.session() ? (known_[settingOf(key)] = read(key).toArray()).toVariantList() : QVariantList();
}

void GameMemory::setList(const QString& key, const QVariantList& items) {
    if (!world_.session()) {
        return;
    }
    QJsonArray all = QJsonArray::fromVariantList(items);
    const QJsonArray before = std::exchange(known_[settingOf(key)], all);
    for (const QJsonValue item : read(key).toArray()) {
        if (!before.contains(item) && !all.contains(item)) {
            all << item;
        }
    }
    write(key, all);
}

QString GameMemory::settingOf(const QString& key) const {
    return "game-" + QByteArray::fromStdString(world_.session()->game_name()).toPercentEncoding() + '/' + key;
}

// Qt reads and writes only lists and objects as JSON, so a value is stored as a list of one.

QJsonValue GameMemory::read(const QString& key) const {
    const QString json = world_.session() ? preferences_.current(settingOf(key)).toString() : QString();
    return QJsonDocument::fromJson(json.toUtf8()).array().at(0);
}

void GameMemory::write(const QString& key, const QJsonValue& value) {
    if (world_.session() && value != read(key)) {
        QJsonArray one;
        one << value;
        preferences_.setValue(settingOf(key), QString::fromUtf8(QJsonDocument(one).toJson(QJsonDocument::Compact)));
    }
}
