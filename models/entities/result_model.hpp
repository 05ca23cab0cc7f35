#pragma once

#include "arrangement.hpp"
#include "query_model.hpp"
#include "search.hpp"

#include <optional>

/// The base of the entity list and the table: the matches of a Search, in ascending id or in an arrangement that is
/// made between frames while the last one still shows, and the selecting of their rows.
class ResultModel : public QueryModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")
    /// The search whose matches are listed. With none, every entity matches.
    Q_PROPERTY(Search* search READ search WRITE setSearch NOTIFY searchChanged)
    /// How many entities match.
    Q_PROPERTY(int entityCount READ entityCount NOTIFY progressed)
    /// The count in words, such as "5 of 57 entities".
    Q_PROPERTY(QString summary READ summary NOTIFY progressed)
    /// Whether the rows have yet to answer the last thing asked of them.
    Q_PROPERTY(bool busy READ isBusy NOTIFY progressed)

public:
    Search* search() const { return search_; }
    void setSearch(Search* search);
    int entityCount() const;
    QString summary() const;
    bool isBusy() const;

    /// The row of the current entity, or of the heading last picked; -1 if there is none.
    Q_INVOKABLE int selectedRow() const;
    /// Selects as a click with these Qt::KeyboardModifiers does. A row beyond either end means that end.
    Q_INVOKABLE void selectRow(int row, int modifiers = 0);
    /// Selects every match, in sight or not.
    Q_INVOKABLE void selectAll();
    /// Selects the row unless it is selected already, as a click that opens a menu does.
    Q_INVOKABLE void selectForMenu(int row);
    /// Copies the selected rows, or all under their headings, for a spreadsheet. The selected entities can then be
    /// pasted in the window too.
    Q_INVOKABLE void copyRows(bool all);

Q_SIGNALS:
    void searchChanged();
    void progressed();
    /// The view should scroll to this row.
    void rowWanted(int row);

protected:
    /// With `singletons`, their row comes first while there is no query.
    ResultModel(QList<QByteArray> roles, bool singletons, QObject* parent);

    int bind() override;
    void catchUp() override;
    void settled() override;

    /// Whether arrange() decides the rows. Call restart() when the answer changes.
    virtual bool isArranged() const = 0;
    virtual SlicedWork arrange(oecs::IdSet ids, Arrangement& result) = 0;
    /// Opens whatever hides the entity, which is a match, and calls rearrange().
    virtual void uncover(oecs::Entity /*entity*/) {}

    /// The cells that are copied for an entity, and their headings.
    virtual QStringList copiedCells(oecs::Entity entity) const;
    virtual QStringList copiedHeadings() const { return {tr("Id"), tr("Entity")}; }

    /// Has a new arrangement made once that under way is done, as when the world has changed.
    void markStale() { stale_ = true; }
    /// Has a new arrangement made at once, as when the user has asked for another order.
    void rearrange();

    QString query() const { return search_ ? search_->query() : QString(); }
    const Arrangement& arrangement() const { return shown_; }
    /// What that row holds, which is empty if there is no such row.
    ArrangedRow lineAt(int row) const;
    bool isSelected(int row) const;

private:
    int find(oecs::Entity entity) const;
    void showSelection();
    void adopt();
    void selectRange(int from, int to, bool keep);

    QPointer<Search> search_;
    bool singletons_;
    int leading_ = 0;
    Arrangement shown_;
    Arrangement next_;
    SlicedWork work_;
    bool stale_ = false;
    bool awaited_ = false;
    bool selectionWanted_ = false;
    /// Where a range starts, and the heading that has the keyboard's cursor.
    oecs::Entity anchor_;
    std::optional<int> heading_;
    bool selecting_ = false;
    QMetaObject::Connection following_;
};
