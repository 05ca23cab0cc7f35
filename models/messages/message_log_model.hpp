#pragma once

#include "message_window.hpp"
#include <models/shell/row_model.hpp>

/// What the game has logged up to the moment shown, oldest first.
/// The roles are tick, writer, category, entity, label, message and warns, and `future`, which is false for every row.
class MessageLogModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// Keeps the messages that have all these words in their text, category or writer, in any case.
    Q_PROPERTY(QString filter MEMBER filter_ NOTIFY filterChanged)
    /// Leaves out the messages of these categories.
    Q_PROPERTY(QStringList hiddenCategories MEMBER hidden_ NOTIFY filterChanged)
    /// Keeps the messages that are about a selected entity.
    Q_PROPERTY(bool onlySelected MEMBER onlySelected_ NOTIFY filterChanged)
    /// The categories that have been met or are hidden, sorted.
    Q_PROPERTY(QStringList categories MEMBER categories_ NOTIFY categoriesChanged)
    /// Whether the history is still being searched.
    Q_PROPERTY(bool busy MEMBER busy_ NOTIFY noteChanged)
    /// Says which messages are not listed although they pass the filter, or is "".
    Q_PROPERTY(QString note MEMBER note_ NOTIFY noteChanged)

public:
    explicit MessageLogModel(QObject* parent = nullptr);

    /// Shows the world as the step that logged that row left it.
    Q_INVOKABLE void visit(int row);

Q_SIGNALS:
    void filterChanged();
    void categoriesChanged();
    void noteChanged();
    /// That many rows have gone from the top.
    void oldestDropped(int rows);
    /// The rows are those of another world or filter.
    void restarted();

private:
    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    void startAgain();
    QString whatIsMissing() const;
    bool passes(const oecs::Drawing& message);

    QString filter_;
    QStringList words_;
    QStringList hidden_;
    bool onlySelected_ = false;
    QMetaObject::Connection selectionWatch_;

    MessageWindow window_;
    QStringList met_;
    QStringList categories_;
    bool busy_ = false;
    QString note_;
};
