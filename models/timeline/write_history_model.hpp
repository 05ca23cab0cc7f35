#pragma once

#include "history_reading.hpp"
#include <models/shell/row_model.hpp>

#include <deque>

/// Every recorded write to the selected entity, alive or dead, newest first: a row for each field that it changed.
///
/// Roles: `step`, `sign` (+, − or ~), `subject`, `values`, `cause`, `story` (the cause as a sentence), `unmarked`,
/// `future` (whether it lies after the moment shown), `current` (whether it led to that moment) and `command` (the
/// step of the command behind it, or -1).
class WriteHistoryModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// "Chips" or "Chips.amount" keeps the writes to that part alone; "" keeps all.
    Q_PROPERTY(QString path READ path WRITE setPath NOTIFY pathChanged)
    /// The paths that the entity has now or has rows for, in order.
    Q_PROPERTY(QStringList paths READ paths NOTIFY contentsChanged)
    /// Whether older writes are kept but not listed.
    Q_PROPERTY(bool hasOlder READ hasOlder NOTIFY contentsChanged)

public:
    explicit WriteHistoryModel(QObject* parent = nullptr);
    ~WriteHistoryModel() override;

    QString path() const { return path_; }
    void setPath(const QString& path);
    QStringList paths() const { return paths_; }
    bool hasOlder() const { return hasOlder_; }

    /// Lists older writes, up to four times as many as before.
    Q_INVOKABLE void listOlder();

Q_SIGNALS:
    void pathChanged();
    void contentsChanged();

private:
    struct Entry;

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    std::vector<Entry> read(oecs::Moment from);
    void offer(const QString& path);

    QString path_;
    QStringList paths_;
    oecs::Entity entity_;
    /// The qualified name of the type in `path_`, and the part within it.
    std::string type_;
    std::string field_;
    HistoryBookmark bookmark_;
    size_t limit_ = 0;
    bool hasOlder_ = false;
    std::deque<std::shared_ptr<const Entry>> entries_;
};
