#pragma once

#include "value_tree_model.hpp"

/// The components of the selected entities. An edit goes to all of them that have the component.
/// When the last one dies the rows stay as they were last seen, and edits are refused.
class ComponentTreeModel : public ValueTreeModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit ComponentTreeModel(QObject* parent = nullptr);

private:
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
    QMetaObject::Connection following_;
};
