#pragma once

#include "value_tree_model.hpp"

/// The components of the selected entities. An edit goes to all of them that have the component.
/// When the last one dies the rows stay as they were last seen, and edits are refused. Before it is made there are
/// none.
class ComponentTreeModel : public ValueTreeModel {
    Q_OBJECT
    QML_ELEMENT
    /// The selection to show in place of the window's own, if any.
    Q_PROPERTY(Selection* selection READ selection WRITE setSelection NOTIFY selectionChanged)

public:
    explicit ComponentTreeModel(QObject* parent = nullptr);

    Selection* selection() const;
    void setSelection(Selection* selection);

Q_SIGNALS:
    void selectionChanged();

private:
    void follow();
    int bind() override;
    std::optional<std::vector<Root>> roots() const override;
    std::vector<oecs::ValueView> values(oecs::TypeId root, size_t most) const override;
    void change(oecs::Session& session, oecs::TypeId root, const std::string& path, const Change& how) override;
    void removeRoot(oecs::Session& session, oecs::TypeId root) override;
    std::string rootJson(oecs::TypeId root) const override;
    void pasteRoot(oecs::Session& session, const std::string& json) override;

    /// The selected entities that have the component; if none does, all of them, so that the editor says what is wrong.
    std::vector<oecs::Entity> owners(oecs::TypeId root) const;

    std::vector<oecs::Entity> entities_;
    QPointer<Selection> selection_;
    QMetaObject::Connection following_;
};
