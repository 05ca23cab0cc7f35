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
    /// Puts the entities' JSON beside the text on the clipboard, where only `paste` and `pasteOnto` look for it.
    static void offerForPasting(const oecs::World& world, const std::vector<oecs::Entity>& entities);

    /// Brings a saved level into the world.
    Q_INVOKABLE void merge(const QString& path);
    /// These save as a level the selected entities, or those that the query bar's text matches.
    Q_INVOKABLE void saveSelection(const QString& path);
    Q_INVOKABLE void saveMatches(const QString& path, const QString& query);

    /// The components and relationships that some selected entity can gain, as {title, detail, icon, isRelationship}.
    Q_INVOKABLE QVariantList addable() const;
    Q_INVOKABLE void add(const QString& component);
    Q_INVOKABLE void link(const QString& relationship, const QString& target);

private:
    void saveLevel(const oecs::Session& session, const QString& path, const std::vector<oecs::Entity>& entities);
    /// The selected entities that are alive; if none is, all of them, so that the editor says what became of them.
    std::vector<oecs::Entity> selected() const;
};
