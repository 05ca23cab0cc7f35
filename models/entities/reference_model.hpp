#pragma once

#include <models/shell/row_model.hpp>

#include <oecs/schema/schema.hpp>

/// The sources of the relationships whose target is the selected entity, by kind and then as `World::sources` has them.
/// Roles: `entity`, `label` and `kind`.
class ReferenceModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit ReferenceModel(QObject* parent = nullptr);
    ~ReferenceModel() override;

private:
    struct Kind;

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    oecs::Entity target_;
    size_t knownTypes_ = 0;
    std::vector<Kind> kinds_;
};
