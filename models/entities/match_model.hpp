#pragma once

#include "search.hpp"
#include <models/shell/row_model.hpp>

/// Why the selected entity does or does not match the typed query, each saved one and each system's: a row for the
/// query, then one for each of its terms. Roles: `term`, `reason`, `holds`, and `depth`, which is 0 for a query.
class MatchModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Search* search MEMBER search_ NOTIFY searchChanged)

public:
    explicit MatchModel(QObject* parent = nullptr);

Q_SIGNALS:
    void searchChanged();

private:
    int bind() override;
    void catchUp() override;
    Row format(int row) const override { return rows_.value(row); }

    Search* search_ = nullptr;
    QList<Row> rows_;
};
