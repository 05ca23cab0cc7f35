#pragma once

#include <QJsonArray>
#include <QObject>
#include <QVariant>
#include <QtQml/qqmlregistration.h>

#include <map>

class OpenWorld;
class Preferences;

/// What the window remembers for the open game, by key. A value is anything that JSON can hold, so a 64-bit integer
/// should be a string. Each write goes to the disk. With no world open, nothing is read or written.
class GameMemory : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.memory")

public:
    GameMemory(const OpenWorld& world, Preferences& preferences) : world_(world), preferences_(preferences) {}

    /// Whether anything is stored under that key, even if it cannot be read.
    bool has(const QString& key) const;
    /// The result is invalid if nothing that can be read is stored.
    Q_INVOKABLE QVariant value(const QString& key) const;
    Q_INVOKABLE void setValue(const QString& key, const QVariant& value);

    Q_INVOKABLE QVariantList list(const QString& key) const;
    /// Stores these items, followed by any that another window has added since list() was last called.
    Q_INVOKABLE void setList(const QString& key, const QVariantList& items);

private:
    QString settingOf(const QString& key) const;
    QJsonValue read(const QString& key) const;
    void write(const QString& key, const QJsonValue& value);

    const OpenWorld& world_;
    Preferences& preferences_;
    /// Each list as this window last knew it, by the name of its setting.
    mutable std::map<QString, QJsonArray> known_;
};
