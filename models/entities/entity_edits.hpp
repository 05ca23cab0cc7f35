#pragma once

#include <models/shell/panel_model.hpp>

#include <QVariantList>

/// Edits of whole entities: those that are selected, or new ones, which then are. A refusal becomes a notice.
class EntityEdits : public PanelModel {
    Q_OBJECT
    QML_ELEMENT

public:
    Q_INVOKABLE void create();
    Q_INVOKABLE void duplicate();
    Q_INVOKABLE void destroySelected();
    /// These use the clipboard, as JSON. `paste` makes new entities, and `pasteOnto` adds to those selected.
    Q_INVOKABLE void copy();
    Q_INVOKABLE void paste();
    Q_INVOKABLE void pasteOnto();

    /// The components and relationships that some selected entity lacks, as {title, detail, icon, isRelationship}.
    Q_INVOKABLE QVariantList addable() const;
    Q_INVOKABLE void add(const QString& component);
    Q_INVOKABLE void link(const QString& relationship, const QString& target);

private:
    /// The selected entities that are alive; if none is, all of them, so that the editor says what became of them.
    std::vector<oecs::Entity> selected() const;
};
