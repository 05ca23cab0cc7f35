#pragma once

#include <models/shell/inspector.hpp>

#include <QStringList>

/// How much memory the open world's history may take, and which components it leaves out.
class HistorySettings : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Inspector* inspector MEMBER inspector_ NOTIFY changed)
    /// In MiB. It is remembered, and holds for every world.
    Q_PROPERTY(QString limit MEMBER limit_ NOTIFY changed)
    /// A sentence on what is kept now.
    Q_PROPERTY(QString use MEMBER use_ NOTIFY changed)
    Q_PROPERTY(QStringList types MEMBER types_ NOTIFY typesChanged)
    Q_PROPERTY(QStringList leftOut MEMBER leftOut_ NOTIFY changed)

public:
    using QObject::QObject;

    /// Gives the inspector's open world the remembered limit.
    static void applyRemembered(Inspector& inspector);

    /// Reads the properties anew.
    Q_INVOKABLE void reload();
    /// Returns why `text` is refused, or "".
    Q_INVOKABLE QString setLimit(const QString& text);
    Q_INVOKABLE void setRecorded(const QString& type, bool recorded);

Q_SIGNALS:
    void changed();
    void typesChanged();

private:
    Inspector* inspector_ = nullptr;
    QString limit_;
    QString use_;
    QStringList types_;
    QStringList leftOut_;
};
