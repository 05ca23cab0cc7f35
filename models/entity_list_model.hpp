#pragma once

#include "query_model.hpp"

/// The singletons' row, then every entity. Roles: `entity`, `label`, `detail`, `icon` and `depth`.
class EntityListModel : public QueryModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(int entityCount READ entityCount NOTIFY countChanged)

public:
    explicit EntityListModel(QObject* parent = nullptr);

    int entityCount() const { return std::max(0, count() - 1); }

    /// -1 if the selection is not in the list.
    Q_INVOKABLE int selectedRow() const;
    /// A row beyond either end means that end.
    Q_INVOKABLE void selectRow(int row);

private:
    int bind() override;
    Row format(int row) const override;
};
