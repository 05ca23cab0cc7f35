#pragma once

#include <QObject>
#include <QVariant>
#include <QtQml/qqmlregistration.h>

class Notices;

/// Copies text, and rows of cells in the form that a spreadsheet pastes.
class Clipboard : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.clipboard")

public:
    explicit Clipboard(Notices& notices) : notices_(notices) {}

    Q_INVOKABLE void setText(const QString& text) const;
    /// Each row is a list of cells. They are separated by tabs, and quoted if they hold a tab, a line end or begin with
    /// a quote. Text that a spreadsheet would run as a formula gets a `'` in front.
    Q_INVOKABLE void setRows(const QVariantList& rows) const;
    /// Copies these roles of a RowModel's rows, under a row of `titles` if there are any. A notice says if there were
    /// too many rows to copy.
    Q_INVOKABLE void setRowsOf(QObject* model, int first, int last, const QStringList& roles,
                               const QStringList& titles) const;

private:
    Notices& notices_;
};
