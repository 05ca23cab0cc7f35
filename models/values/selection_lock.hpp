#pragma once

#include <models/shell/panel_model.hpp>

/// Gives a Selection panel the window's selection, or one of its own that stays on a single entity.
class SelectionLock : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// The entity that the panel is locked to, or "" if it follows the window's selection.
    Q_PROPERTY(QString entity READ entity WRITE setEntity NOTIFY changed)
    Q_PROPERTY(Selection* selection READ selection NOTIFY changed)
    Q_PROPERTY(LastWriters* writers READ writers NOTIFY changed)

public:
    QString entity() const { return entity_; }
    /// Text that is no entity's handle unlocks.
    void setEntity(const QString& entity);
    Selection* selection() const;
    LastWriters* writers() const;

Q_SIGNALS:
    void changed();

private:
    void bind() override;

    QString entity_;
    std::unique_ptr<Selection> own_;
    std::unique_ptr<LastWriters> ownWriters_;
};
