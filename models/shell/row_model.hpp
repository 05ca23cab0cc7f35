#pragma once

#include "inspector.hpp"

#include <QAbstractListModel>
#include <QPointer>

#include <functional>
#include <map>

/// The base of every list that shows part of the open world.
///
/// A row is formatted when it is first read. After that it is formatted again once a frame, if the world was touched
/// and the row is still in sight, and dataChanged is signalled only if it differs. So the work follows the rows in
/// sight, and a write that nobody marked still shows. An inactive model does no work until it is active again.
class RowModel : public QAbstractListModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")
    Q_PROPERTY(Inspector* inspector READ inspector WRITE setInspector NOTIFY inspectorChanged)
    Q_PROPERTY(bool active READ isActive WRITE setActive NOTIFY activeChanged)
    Q_PROPERTY(int count READ count NOTIFY countChanged)

public:
    Inspector* inspector() const { return inspector_; }
    void setInspector(Inspector* inspector);
    bool isActive() const { return active_; }
    void setActive(bool active);
    int count() const { return count_; }

    /// Tells the model which rows its view shows. Until then, every row that has been read counts as in sight.
    Q_INVOKABLE void setRowsInSight(int first, int last);
    /// How many times a row has been formatted: the measure of this model's work.
    qint64 rowsFormatted() const { return rowsFormatted_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    /// Qt::DisplayRole gives the row's key. The role "changedAt" tells when its fingerprint last changed.
    QVariant data(const QModelIndex& index, int role) const override;
    QHash<int, QByteArray> roleNames() const override;
    /// The value of the role named `role`.
    Q_INVOKABLE QVariant get(int row, const QString& role) const;

Q_SIGNALS:
    void inspectorChanged();
    void activeChanged();
    void countChanged();

protected:
    struct Role {
        std::string_view name;
        QVariant value;
    };
    using Roles = std::vector<Role>;

    struct Row {
        /// The key tells this row from another that later takes its place.
        QString key;
        /// The value of each role that was named to the constructor, in any order.
        Roles roles;
        /// The row flashes whenever this number changes.
        size_t fingerprint = 0;
    };

    RowModel(QList<QByteArray> roles, QObject* parent);

    /// The value of the role of that name, or an invalid one.
    static const QVariant& valueOf(const Roles& roles, const QByteArray& name);

    /// The open session, or null.
    oecs::Session* session() const { return inspector_ ? inspector_->session() : nullptr; }

    /// Forgets the old world and subscribes to that of session(), if there is one. Returns the number of rows.
    virtual int bind() = 0;
    /// Inserts and removes rows to catch up with the world. There is a session.
    virtual void catchUp() = 0;
    /// Makes one row. There is a session, but the world may have moved on since catchUp().
    virtual Row format(int row) const = 0;
    /// This is called when a frame, or a restart, has been applied in full.
    virtual void settled() {}
    /// Lets go of session(), which is about to end.
    virtual void unbind() {}
    /// Takes note that the world has more types, or other versions of them.
    virtual void followTypes() {}
    /// Does the little that must be done in every frame, even while the model is inactive. There is a session.
    virtual void noteFrame() {}

    /// Resets the model through bind().
    void restart();
    /// Does now what a frame does. If a view calls back while it is told of rows that come or go, a frame is asked for.
    void refresh();

    /// These call `apply` to change what format() reads, between the two signals that views expect.
    void insertAt(int first, int rows, const std::function<void()>& apply);
    void removeAt(int first, int rows, const std::function<void()>& apply);
    /// For a change too large to tell row by row, which has been applied already: rows come or go at the end, and
    /// those in sight then show their new contents. Unlike a reset, this costs a scrolled view nothing.
    void resizeTo(int rows);

private:
    struct Shown {
        Row row;
        double changedAt = 0;
    };

    Row formatted(int row) const;
    void shiftShown(int from, int by);
    void refreshShown();

    QList<QByteArray> roles_;
    QPointer<Inspector> inspector_;
    bool active_ = true;
    int count_ = 0;
    /// Rows have come or gone since countChanged. The count may be as before, but another may have been read meanwhile.
    bool resized_ = false;
    bool signalling_ = false;
    int firstInSight_ = 0;
    int lastInSight_ = std::numeric_limits<int>::max();
    mutable std::map<int, Shown> shown_;
    mutable qint64 rowsFormatted_ = 0;
};
