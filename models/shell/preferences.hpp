#pragma once

#include <QObject>
#include <QStringList>
#include <QVariantMap>
#include <QtQml/qqmlregistration.h>

/// What the window remembers between runs.
class Preferences : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.preferences")
    Q_PROPERTY(bool dark READ dark WRITE setDark NOTIFY darkChanged)

public:
    /// Keeps the preferences in the INI file `file`; if that is empty, nothing is read or written.
    explicit Preferences(QString file, QObject* parent = nullptr);

    QVariant value(const QString& key) const { return values_.value(key); }
    void setValue(const QString& key, const QVariant& value);
    /// These change the list as it is stored now, so that what other windows have added to it stays.
    void putFirst(const QString& key, const QString& item, qsizetype most = -1);
    void removeFrom(const QString& key, const QString& item);

    bool dark() const;
    void setDark(bool dark);

    /// A remembered size in pixels, or `fallback` if there is none that a screen could hold.
    Q_INVOKABLE int length(const QString& key, int fallback) const;
    Q_INVOKABLE void setLength(const QString& key, int pixels) { setValue(key, pixels); }

Q_SIGNALS:
    void darkChanged();

private:
    QStringList storedListWithout(const QString& key, const QString& item) const;

    QString file_;
    QVariantMap values_;
};
