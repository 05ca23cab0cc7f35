#pragma once

#include "value_tree_model.hpp"

/// The components of the selected entity. When it dies they stay as they were last seen, and edits are refused.
class ComponentTreeModel : public ValueTreeModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit ComponentTreeModel(QObject* parent = nullptr);

private:
    int bind() override;
    std::optional<std::vector<Root>> roots() const override;
    void write(oecs::Session& session, oecs::TypeId root, const std::string& path, const std::string& text) override;

    oecs::Entity entity_;
    QMetaObject::Connection following_;
};
