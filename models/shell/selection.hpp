#pragma once

#include <oecs/types/entity.hpp>

#include <QList>
#include <QObject>
#include <QtQml/qqmlregistration.h>

#include <vector>

class OpenWorld;

/// The selected entities, the current one among them, and the way back and forward through those that were current
/// before. Any of them may have died since.
class Selection : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.selection")
    /// The current entity: "42:v3", "singleton", or "" for none.
    Q_PROPERTY(QString entity READ entityText NOTIFY moved)
    Q_PROPERTY(bool isSingletons READ isSingletons NOTIFY moved)
    Q_PROPERTY(bool canGoBack READ canGoBack NOTIFY moved)
    Q_PROPERTY(bool canGoForward READ canGoForward NOTIFY moved)
    Q_PROPERTY(QString label READ label NOTIFY stateChanged)
    Q_PROPERTY(bool alive READ isAlive NOTIFY stateChanged)
    /// Whether the current entity is not alive because it is made only after the moment shown.
    Q_PROPERTY(bool unborn READ isUnborn NOTIFY stateChanged)
    Q_PROPERTY(int count READ count NOTIFY entitiesChanged)

public:
    explicit Selection(OpenWorld& world);

    oecs::Entity entity() const { return trail_.value(place_); }
    QString entityText() const;
    bool isSingletons() const { return entity() == oecs::Entity::singleton; }
    bool canGoBack() const { return place_ > 0; }
    bool canGoForward() const { return place_ + 1 < trail_.size(); }
    /// The current entity's label. A dead entity keeps the last that it had.
    QString label() const { return label_; }
    bool isAlive() const { return alive_; }
    bool isUnborn() const { return unborn_; }

    /// The selected entities in ascending id, the current one included. The singleton entity is only selected alone.
    const std::vector<oecs::Entity>& entities() const { return entities_; }
    int count() const { return static_cast<int>(entities_.size()); }
    bool contains(oecs::Entity entity) const;

    /// Selects this entity alone.
    void setEntity(oecs::Entity entity);
    /// Selects these entities, given in any order. The first by id becomes current unless `current` is among them.
    void setEntities(std::vector<oecs::Entity> entities, oecs::Entity current = {});
    /// Adds the entity to the selection and makes it current, or takes it out.
    void toggle(oecs::Entity entity);
    /// Selects an entity written as in the console, or none for "". Any other text becomes a notice, and gives false.
    Q_INVOKABLE bool select(const QString& entity);
    Q_INVOKABLE void back();
    Q_INVOKABLE void forward();

Q_SIGNALS:
    /// Another entity is current.
    void moved();
    void entitiesChanged();
    void stateChanged();

private:
    void moveTo(qsizetype place);
    void announceMove();
    void refresh();

    OpenWorld& world_;
    QList<oecs::Entity> trail_;
    qsizetype place_ = -1;
    std::vector<oecs::Entity> entities_;
    QString label_;
    bool alive_ = false;
    bool unborn_ = false;
};
