#pragma once

#include "game_context.hpp"
#include <models/shell/panel_model.hpp>

#include <oecs/schema/schema.hpp>

/// The numeric fields that the open world could be drawn by, and the two that it is.
/// Until they are chosen, the two are those that look most like a position.
class ScatterFields : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// The context to give to a Scatter.
    Q_PROPERTY(GameContext* game READ game NOTIFY gameChanged)
    Q_PROPERTY(bool active MEMBER active_ NOTIFY activeChanged)
    /// The numeric fields of the components that some entity has, such as "Body.centre.x".
    Q_PROPERTY(QStringList fields MEMBER fields_ NOTIFY fieldsChanged)
    /// The fields along the two axes. They are "" if the world has no numeric field.
    Q_PROPERTY(QString xField MEMBER xField_ NOTIFY choiceChanged)
    Q_PROPERTY(QString yField MEMBER yField_ NOTIFY choiceChanged)

public:
    ScatterFields();

    GameContext* game() const { return game_; }

Q_SIGNALS:
    void gameChanged();
    void activeChanged();
    void fieldsChanged();
    void choiceChanged();

private:
    void bind() override;
    /// No type has the empty id, so the next frame lists the fields again.
    void followTypes() override { types_.emplace_back(); }
    void catchUp() override;

    GameContext* game_ = nullptr;
    bool active_ = true;
    std::vector<oecs::TypeId> types_;
    QStringList fields_;
    QString xField_;
    QString yField_;
};
