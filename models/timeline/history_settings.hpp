#pragma once

#include <models/shell/panel_model.hpp>

#include <QStringList>

/// How much memory the open world's history may take, and which components it leaves out.
class HistorySettings : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// The most memory that a history may take, in MiB. It is remembered, and holds for every world.
    Q_PROPERTY(QString limit MEMBER limit_ NOTIFY changed)
    /// A sentence on what is kept now.
    Q_PROPERTY(QString use MEMBER use_ NOTIFY changed)
    Q_PROPERTY(QStringList types MEMBER types_ NOTIFY typesChanged)
    Q_PROPERTY(QStringList leftOut MEMBER leftOut_ NOTIFY changed)

public:
    /// Reads the properties anew.
    Q_INVOKABLE void reload();
    /// Sets the limit. Returns why `text` is refused, or "".
    Q_INVOKABLE QString setLimit(const QString& text);
    Q_INVOKABLE void setRecorded(const QString& type, bool recorded);

Q_SIGNALS:
    void changed();
    void typesChanged();

private:
    /// Gives the open world the remembered limit.
    void bind() override;

    QString limit_;
    QString use_;
    QStringList types_;
    QStringList leftOut_;
};
