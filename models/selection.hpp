#pragma once

#include <oecs/types/entity.hpp>

#include <QList>
#include <QObject>
#include <QtQml/qqmlregistration.h>

class Inspector;

/// The one selected entity, and the way back and forward through those before it. It may have died since.
class Selection : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.selection")
    /// "42:v3", "singleton", or "" for none.
    Q_PROPERTY(QString entity READ entityText NOTIFY moved)
    Q_PROPERTY(bool isSingletons READ isSingletons NOTIFY moved)
    Q_PROPERTY(bool canGoBack READ canGoBack NOTIFY moved)
    Q_PROPERTY(bool canGoForward READ canGoForward NOTIFY moved)
    Q_PROPERTY(QString label READ label NOTIFY stateChanged)
    Q_PROPERTY(bool alive READ isAlive NOTIFY stateChanged)

public:
    explicit Selection(Inspector* inspector);

    oecs::Entity entity() const { return trail_.value(place_); }
    QString entityText() const;
    bool isSingletons() const { return entity() == oecs::Entity::singleton; }
    bool canGoBack() const { return place_ > 0; }
    bool canGoForward() const { return place_ + 1 < trail_.size(); }
    /// The last one that it had, once it is dead.
    QString label() const { return label_; }
    bool isAlive() const { return alive_; }

    void setEntity(oecs::Entity entity);
    /// Takes an entity as the console writes it, or "". Anything else becomes a notice, and gives false.
    Q_INVOKABLE bool select(const QString& entity);
    Q_INVOKABLE void back();
    Q_INVOKABLE void forward();

Q_SIGNALS:
    void moved();
    void stateChanged();

private:
    void moveTo(qsizetype place);
    void refresh();

    Inspector* inspector_;
    QList<oecs::Entity> trail_;
    qsizetype place_ = -1;
    QString label_;
    bool alive_ = false;
};
