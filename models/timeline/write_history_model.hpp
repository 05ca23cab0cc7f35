#pragma once

#include "history_reading.hpp"
#include <models/shell/row_model.hpp>

#include <deque>

/// The recorded writes to the selected entity, alive or dead, newest first: a row for each field that it changed. It
/// lists those around the moment shown, reading the history a slice in each frame, and more when it is asked to.
///
/// Roles: `step`, `sign` (+, − or ~), `subject`, `path`, `values`, `cause`, `story` (the cause as a sentence),
/// `unmarked`, `future` (whether it lies after the moment shown), `current` (whether it led to that moment) and
/// `command` (the step of the command behind it, or -1).
class WriteHistoryModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// "Chips" or "Chips.amount" keeps the writes to that part alone; "" keeps all.
    Q_PROPERTY(QString path READ path WRITE setPath NOTIFY pathChanged)
    /// The paths that the entity has now or has rows for, in order.
    Q_PROPERTY(QStringList paths READ paths NOTIFY contentsChanged)
    /// Whether it has stopped reading short of the history's start, or of its end.
    Q_PROPERTY(bool hasOlder READ hasOlder NOTIFY stateChanged)
    Q_PROPERTY(bool hasNewer READ hasNewer NOTIFY stateChanged)
    /// Whether it is still looking for writes, and the share of the history that it has looked through.
    Q_PROPERTY(bool searching READ isSearching NOTIFY stateChanged)
    Q_PROPERTY(double progress READ progress NOTIFY stateChanged)
    /// Why it could not read on, or "".
    Q_PROPERTY(QString problem READ problem NOTIFY stateChanged)
    /// The row of the last write before the moment shown, or else the nearest; -1 if there are none.
    Q_PROPERTY(int shownRow READ shownRow NOTIFY stateChanged)

public:
    explicit WriteHistoryModel(QObject* parent = nullptr);
    ~WriteHistoryModel() override;

    QString path() const { return path_; }
    void setPath(const QString& path);
    QStringList paths() const { return paths_; }
    bool hasOlder() const { return state_.hasOlder; }
    bool hasNewer() const { return state_.hasNewer; }
    bool isSearching() const { return state_.searching; }
    double progress() const { return state_.progress; }
    QString problem() const { return state_.problem; }
    int shownRow() const { return state_.shownRow; }

    /// These list up to four times as many writes on that side as before, and go on through light parts.
    Q_INVOKABLE void listOlder();
    Q_INVOKABLE void listNewer();
    /// Stops the search, and keeps what it has found.
    Q_INVOKABLE void cancel();

Q_SIGNALS:
    void pathChanged();
    void contentsChanged();
    void stateChanged();

private:
    struct Entry;
    /// How the list grows on one side of the moment shown.
    struct Side {
        /// How many rows it may have there.
        int limit = 0;
        bool entersLightParts = false;
        bool isStopped = false;
    };
    struct State {
        bool hasOlder = false;
        bool hasNewer = false;
        bool searching = false;
        double progress = 0;
        QString problem{};
        int shownRow = -1;

        bool operator==(const State&) const = default;
    };

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    void startAt(oecs::Moment moment);
    void widen(Side& side);
    void followHistory();
    /// The steps that have been read, and those beside them that may yet give rows which are wanted.
    MomentSpan wantedSteps() const;
    /// These read one more stretch of steps, which goes no further than that moment.
    void readOlder(oecs::Moment floor);
    void readNewer(oecs::Moment ceiling);
    /// Reads some steps from one end, until it has `most` rows or a slice of time is up, and shortens `steps` to those
    /// that it has read.
    std::vector<Entry> read(MomentSpan& steps, bool oldestFirst, size_t most);
    /// The number of rows whose step is that one or later.
    int rowsFrom(oecs::Moment step) const;
    void keepRows(int first, int end);
    void offer(const QString& path);

    QString path_;
    QStringList paths_;
    oecs::Entity entity_;
    /// The qualified name of the type in `path_`, and the part within it.
    std::string type_;
    std::string field_;
    HistoryBookmark bookmark_;
    /// The rows are all the writes of these steps.
    MomentSpan read_;
    Side older_;
    Side newer_;
    QString problem_;
    State state_;
    std::deque<std::shared_ptr<const Entry>> entries_;
};
