#pragma once

#include <models/shell/row_model.hpp>

#include <deque>
#include <optional>

/// The base of a view on one of the session's bounded logs, whose lines are numbered from the start of the session.
/// Filtering is done a few milliseconds at a time, so a long log never holds the window. A settled line may
/// have parts, which become rows beneath it when it is opened.
class LogModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")
    /// Keeps the lines that have all these words, in any case.
    Q_PROPERTY(QString filter READ filter WRITE setFilter NOTIFY filterChanged)
    /// How many lines the log has dropped to stay within its limit, since it was last cleared.
    Q_PROPERTY(double dropped READ dropped NOTIFY droppedChanged)
    /// In the past, the first row that comes after the moment shown, or the count if none does. Otherwise it is -1.
    Q_PROPERTY(int firstFutureRow READ firstFutureRow NOTIFY shownMoved)

public:
    QString filter() const { return filter_; }
    void setFilter(const QString& filter);
    double dropped() const { return static_cast<double>(dropped_); }
    int firstFutureRow() const { return firstFutureRow_; }

    /// A view calls this when it is scrolled near the first row or the last, for a log that can read more there.
    Q_INVOKABLE virtual void reachEnd(bool /*top*/) {}
    /// Hides the lines so far.
    Q_INVOKABLE void clear();
    /// Puts text() on the clipboard.
    Q_INVOKABLE void copy() const;
    /// The rows, one to a line, with a tab between their columns. An open line gives its first 1,000 parts.
    QString text() const;
    /// Opens or closes the line that `row` belongs to. Of more than 64 open lines, the oldest closes.
    Q_INVOKABLE void toggle(int row);
    /// Shows the world as the row's step left it, if the row has a step.
    Q_INVOKABLE void visit(int row);

Q_SIGNALS:
    void filterChanged();
    void droppedChanged();
    /// That many rows have gone from the top or, if the number is negative, have come there.
    void oldestDropped(int rows);
    /// The moment shown lies between other rows. `travelled` is false if only the rows have moved.
    void shownMoved(bool travelled);
    /// The rows are those of another world or filter.
    void restarted();

protected:
    /// The numbers of the lines that the log holds. Those from `firstUnsettled` on may still change, and `begin` falls
    /// if earlier lines are added.
    struct Extent {
        quint64 begin = 0;
        quint64 firstUnsettled = 0;
        quint64 end = 0;
        /// At most this many of the lines before `begin` went for lack of room; a branch takes others away.
        quint64 dropped = std::numeric_limits<quint64>::max();
    };

    /// The roles in `columns` are the ones that are filtered and copied, in that order.
    LogModel(const QList<QByteArray>& columns, const QList<QByteArray>& otherRoles, QObject* parent);

    virtual Extent extent() const = 0;
    /// Makes the roles of one line. `number` lies within extent().
    virtual Roles line(quint64 number) const = 0;
    /// The step of the history that a line tells of, if any.
    virtual std::optional<quint64> stepOf(quint64 number) const = 0;
    /// Whether that step comes after the moment shown.
    bool isFuture(std::optional<quint64> step) const;

    /// Prepares a line that is being opened, and returns how many parts it has.
    virtual int openParts(quint64 /*number*/) { return 0; }
    virtual Roles part(quint64 /*number*/, int /*index*/) const { return {}; }
    /// Once hideMore() has been called, the lines for which this holds have no row.
    virtual bool isHidden(quint64 /*number*/) const { return false; }
    /// A derived model calls this when isHidden() has come to hold for more lines.
    void hideMore();
    /// This is called by clear(), before the lines so far are hidden.
    virtual void clearing() {}

    int bind() override;
    void catchUp() override;
    void settled() override;

    /// Where a row lies in the log. `part` is -1 for the line itself.
    struct Place {
        quint64 number = 0;
        int part = -1;
    };
    /// Where that row lies in the log, or nothing if the log no longer holds its line.
    std::optional<Place> placeOf(int row) const;
    bool isOpen(quint64 number) const { return open_.contains(number); }
    /// Takes all rows away, and has `apply` number the lines from 0 again.
    void renumber(const std::function<void()>& apply);

private:
    Row format(int row) const override;

    int rowOf(quint64 number) const;
    int partsBefore(quint64 number) const;
    int partRows() const { return partsBefore(std::numeric_limits<quint64>::max()); }
    void close(quint64 number);
    void removeAll();
    void startAgain();
    void dropBefore(quint64 number);
    void growAtTop(quint64 number);
    void search(const Extent& held);
    bool isMatch(quint64 number) const;
    bool showsAll() const { return words_.isEmpty() && !hides_; }
    QString joined(const Roles& roles) const;

    QList<QByteArray> columns_;
    QString filter_;
    QStringList words_;
    bool hides_ = false;
    quint64 clearedAt_ = 0;
    quint64 dropped_ = 0;
    int firstFutureRow_ = -1;
    /// The moment that is shown, if that is in the past.
    std::optional<quint64> pastMoment_;
    /// With no filter, the rows are the lines from first_ on; with one, those of matches_.
    quint64 first_ = 0;
    quint64 searchedTo_ = 0;
    std::deque<quint64> matches_;
    /// The open lines, and how many parts each has.
    std::map<quint64, int> open_;
};
