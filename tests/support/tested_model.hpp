#pragma once

#include <models/shell/row_model.hpp>

#include <QAbstractItemModelTester>

/// A model of `inspector`'s world that is under QAbstractItemModelTester from its first row on.
template <class Model> class Tested : public Model {
public:
    explicit Tested(Inspector* inspector = nullptr) { this->setInspector(inspector); }

    /// Those roles of every row: "a b; c d".
    QString table(const QStringList& roles) const {
        QStringList rows;
        for (int row = 0; row < this->count(); ++row) {
            QStringList cells;
            for (const QString& role : roles) {
                cells << this->get(row, role).toString();
            }
            rows << cells.join(' ').trimmed();
        }
        return rows.join("; ");
    }

private:
    QAbstractItemModelTester tester_{this, QAbstractItemModelTester::FailureReportingMode::QtTest};
};
