#pragma once

#include "row_model.hpp"

#include <deque>

/// The base of a view on one of the session's bounded logs, whose lines are numbered from the start of the session.
/// Filtering is done a few milliseconds at a time, so a long log never holds the window.
class LogModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")
    /// Keeps the lines that have all these words, in any case.
    Q_PROPERTY(QString filter READ filter WRITE setFilter NOTIFY filterChanged)
    /// How many lines the log has dropped to stay within its limit, since it was last cleared.
    Q_PROPERTY(double dropped READ dropped NOTIFY droppedChanged)

public:
    QString filter() const { return filter_; }
    void setFilter(const QString& filter);
    double dropped() const { return static_cast<double>(dropped_); }

    /// Hides the lines so far.
    Q_INVOKABLE void clear();
    /// Puts text() on the clipboard.
    Q_INVOKABLE void copy() const;
    /// The rows, one to a line, with a tab between their columns.
    QString text() const;

Q_SIGNALS:
    void filterChanged();
    void droppedChanged();
    /// That many rows have gone from the top.
    void oldestDropped(int rows);
    /// The rows are those of another world or filter.
    void restarted();

protected:
    /// The numbers of the lines that the log holds. Those from `firstUnsettled` on may still change.
    struct Extent {
        quint64 begin = 0;
        quint64 firstUnsettled = 0;
        quint64 end = 0;
    };

    /// The first `columns` roles are the ones that are filtered and copied.
    LogModel(QList<QByteArray> roles, int columns, QObject* parent);

    virtual Extent extent() const = 0;
    /// `number` lies within extent().
    virtual QVariantList line(quint64 number) const = 0;

    int bind() override;

private:
    void catchUp() override;
    Row format(int row) const override;

    void startAgain();
    void dropBefore(quint64 number);
    void search(const Extent& held);
    QString joined(const QVariantList& values) const;

    int columns_;
    QString filter_;
    QStringList words_;
    quint64 clearedAt_ = 0;
    quint64 dropped_ = 0;
    /// With no filter, the rows are the lines from first_ on; with one, those of matches_.
    quint64 first_ = 0;
    quint64 searchedTo_ = 0;
    std::deque<quint64> matches_;
};
