#pragma once

#include <QJsonObject>
#include <QQuickItem>

#include <map>

/// Makes the panels, and reads and sets what each remembers. A panel's kind is the name of its QML file without
/// "Panel.qml". The first panel of each kind always exists, and its id is the kind; a further one has an id like
/// "Table#2". qml/dock/Panel.qml describes the properties that this class reads.
class PanelSet : public QObject {
    Q_OBJECT

public:
    /// Makes a panel of every kind, as children of `owner`. Each gets those of `given` that it has a property for.
    void makeAll(QObject& owner, QQuickItem& home, const QVariantMap& given);

    /// The ids of the first panels, by place and then by order.
    const QStringList& kinds() const { return kinds_; }
    QStringList ids() const;
    static QString kindOf(const QString& id) { return id.section('#', 0, 0); }
    static QString idOf(const QQuickItem* panel) { return panel ? panel->property("panelId").toString() : QString(); }
    /// Null if there is none.
    QQuickItem* item(const QString& id) const;

    /// Makes a further panel. It gives false if that kind cannot be opened twice, or there are too many panels.
    bool addCopy(const QString& id);
    void removeCopy(const QString& id);

    QJsonObject stateOf(const QString& id) const;
    /// A property that `state` lacks, or has a value of another type for, goes back to its initial value.
    void setState(const QString& id, const QJsonObject& state);

Q_SIGNALS:
    void stateChanged(const QString& id);

private Q_SLOTS:
    void noteChange() { Q_EMIT stateChanged(idOf(qobject_cast<QQuickItem*>(sender()))); }

private:
    struct Made {
        QQuickItem* item;
        QJsonObject initialState;
    };

    bool make(const QString& id);

    QObject* owner_ = nullptr;
    QQuickItem* home_ = nullptr;
    QVariantMap given_;
    QStringList kinds_;
    std::map<QString, Made> panels_;
};
