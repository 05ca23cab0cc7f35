#include "log_model.hpp"

#include <QClipboard>
#include <QDeadlineTimer>
#include <QGuiApplication>

LogModel::LogModel(QList<QByteArray> roles, int columns, QObject* parent)
    : RowModel(std::move(roles), parent), columns_(columns) {}

void LogModel::setFilter(const QString& filter) {
    if (filter != filter_) {
        filter_ = filter;
        startAgain();
        Q_EMIT filterChanged();
    }
}

void LogModel::clear() {
    if (session()) {
        clearedAt_ = extent().end;
        startAgain();
    }
}

void LogModel::startAgain() {
    removeAt(0, count(), [this] { matches_.clear(); });
    words_ = filter_.split(' ', Qt::SkipEmptyParts);
    first_ = searchedTo_ = clearedAt_;
    Q_EMIT countChanged();
    Q_EMIT restarted();
    refresh();
}

void LogModel::copy() const {
    QGuiApplication::clipboard()->setText(text());
}

QString LogModel::text() const {
    QString all;
    for (int row = 0; row < count(); ++row) {
        all += joined(format(row).values) + '\n';
    }
    return all;
}

QString LogModel::joined(const QVariantList& values) const {
    QStringList columns;
    for (const QVariant& value : values.mid(0, columns_)) {
        columns << value.toString();
    }
    return columns.join('\t');
}

int LogModel::bind() {
    matches_.clear();
    first_ = searchedTo_ = clearedAt_ = dropped_ = 0;
    Q_EMIT droppedChanged();
    Q_EMIT restarted();
    return 0;
}

void LogModel::catchUp() {
    const Extent held = extent();
    dropBefore(held.begin);
    if (words_.isEmpty()) {
        insertAt(count(), static_cast<int>(held.end - first_) - count(), [] {});
    } else {
        search(held);
    }
    if (const quint64 dropped = held.begin - std::min(held.begin, clearedAt_); dropped != dropped_) {
        dropped_ = dropped;
        Q_EMIT droppedChanged();
    }
}

void LogModel::dropBefore(quint64 number) {
    if (number <= first_) {
        return;
    }
    const auto kept = std::ranges::lower_bound(matches_, number);
    const auto rows = words_.isEmpty() ? static_cast<int>(std::min(number - first_, static_cast<quint64>(count())))
                                       : static_cast<int>(kept - matches_.begin());
    removeAt(0, rows, [&] {
        matches_.erase(matches_.begin(), kept);
        first_ = number;
    });
    first_ = number;
    searchedTo_ = std::max(searchedTo_, number);
    Q_EMIT oldestDropped(rows);
}

void LogModel::search(const Extent& held) {
    const QDeadlineTimer slice(8);
    const quint64 from = searchedTo_;
    std::vector<quint64> found;
    quint64 next = from;
    // Only settled lines use up the slice: the others are looked at again next time, so stopping among them would
    // never reach the last.
    for (; next < held.end && (next >= held.firstUnsettled || next == from || !slice.hasExpired()); ++next) {
        const QString text = joined(line(next));
        if (std::ranges::all_of(words_,
                                [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); })) {
            found.push_back(next);
        }
    }
    searchedTo_ = std::max(from, std::min(next, held.firstUnsettled));
    matches_.erase(std::ranges::lower_bound(matches_, from), matches_.end());
    matches_.insert(matches_.end(), found.begin(), found.end());
    resizeTo(static_cast<int>(matches_.size()));
    if (next < held.end) {
        inspector()->requestFrame();
    }
}

RowModel::Row LogModel::format(int row) const {
    const auto place = static_cast<size_t>(row);
    const Extent held = extent();
    const quint64 number = words_.isEmpty() ? first_ + place : place < matches_.size() ? matches_[place] : held.end;
    if (number < held.begin || number >= held.end) {
        return {};
    }
    return {.key = QString::number(number), .values = line(number)};
}
