#pragma once

#include <QObject>
#include <QStringList>
#include <QVariantMap>
#include <QtQml/qqmlregistration.h>

/// What the window remembers between runs. Each change is written by itself, so several windows can share the file.
class Preferences : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.preferences")
    Q_PROPERTY(bool dark READ dark WRITE setDark NOTIFY darkChanged)
    /// The height of ordinary text in pixels, from 10 to 20.
    Q_PROPERTY(int fontSize READ fontSize WRITE setFontSize NOTIFY fontSizeChanged)

public:
    /// Keeps the preferences in the INI file `file`; if that is empty, nothing is read or written.
    explicit Preferences(QString file, QObject* parent = nullptr);

    const QString& file() const { return file_; }
    /// Says why the file cannot be read, or is "". Such a file is never written, and changes last until the window
    /// ends.
    const QString& problem() const { return problem_; }

    /// The value as this window knows it.
    QVariant value(const QString& key) const { return values_.value(key); }
    /// The value as it is stored now, which another window may have changed.
    QVariant current(const QString& key);
    /// The names that follow `group` and a slash in the keys that are stored now.
    QStringList keysIn(const QString& group);
    void setValue(const QString& key, const QVariant& value);
    void remove(const QString& key);
    /// These change the list as it is stored now, so that what other windows have added to it stays.
    void putFirst(const QString& key, const QString& item, qsizetype most = -1);
    void removeFrom(const QString& key, const QString& item);

    bool dark() const;
    void setDark(bool dark);
    int fontSize() const;
    void setFontSize(int pixels);

    /// A remembered size in pixels, or `fallback` if there is none that a screen could hold.
    Q_INVOKABLE int length(const QString& key, int fallback) const;
    Q_INVOKABLE void setLength(const QString& key, int pixels) { setValue(key, pixels); }

Q_SIGNALS:
    void darkChanged();
    void fontSizeChanged();
    void problemFound();

private:
    bool isReadable();
    bool isShared();
    QStringList storedListWithout(const QString& key, const QString& item);

    QString file_;
    QString problem_;
    QVariantMap values_;
};
