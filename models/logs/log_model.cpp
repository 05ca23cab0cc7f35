#include "log_model.hpp"

#include <models/timeline/history_reading.hpp>

#include <oecs/debug/session.hpp>

#include <QClipboard>
#include <QDeadlineTimer>
#include <QGuiApplication>

LogModel::LogModel(const QList<QByteArray>& columns, const QList<QByteArray>& otherRoles, QObject* parent)
    : RowModel(columns + otherRoles, parent), columns_(columns) {}

void LogModel::setFilter(const QString& filter) {
    if (filter != filter_) {
        filter_ = filter;
        startAgain();
        Q_EMIT filterChanged();
    }
}

void LogModel::clear() {
    if (session()) {
        clearing();
        clearedAt_ = extent().end;
        startAgain();
    }
}

void LogModel::hideMore() {
    hides_ = true;
    startAgain();
}

void LogModel::removeAll() {
    removeAt(0, count(), [this] {
        matches_.clear();
        open_.clear();
    });
}

void LogModel::renumber(const std::function<void()>& apply) {
    removeAll();
    apply();
    first_ = searchedTo_ = clearedAt_ = 0;
    Q_EMIT countChanged();
    Q_EMIT restarted();
}

void LogModel::startAgain() {
    removeAll();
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
    constexpr int mostParts = 1000;
    QString all;
    for (int row = 0; row < count(); ++row) {
        if (const auto place = placeOf(row); place && place->part == mostParts) {
            const int left = open_.at(place->number) - mostParts;
            all += tr("and %1 more").arg(left) + '\n';
            row += left - 1;
        } else {
            const QString failure = failureOf([&] { all += joined(format(row).roles); });
            all += failure + '\n';
        }
    }
    return all;
}

void LogModel::toggle(int row) {
    constexpr size_t mostOpen = 64;
    const auto place = placeOf(row);
    if (!place) {
        return;
    }
    if (isOpen(place->number)) {
        close(place->number);
    } else if (const int parts = openParts(place->number); parts > 0) {
        if (open_.size() == mostOpen) {
            close(open_.begin()->first);
        }
        insertAt(rowOf(place->number) + 1, parts, [&] { open_.emplace(place->number, parts); });
    }
    refresh();
}

void LogModel::visit(int row) {
    const auto place = placeOf(row);
    if (const auto step = place ? stepOf(place->number) : std::nullopt) {
        inspector()->travel()->goTo(static_cast<double>(*step + 1));
    }
}

bool LogModel::isFuture(std::optional<quint64> step) const {
    return step && session()->in_past() && *step >= session()->moment();
}

void LogModel::close(quint64 number) {
    removeAt(rowOf(number) + 1, open_.at(number), [&] { open_.erase(number); });
}

int LogModel::partsBefore(quint64 number) const {
    int rows = 0;
    for (auto opened = open_.begin(); opened != open_.end() && opened->first < number; ++opened) {
        rows += opened->second;
    }
    return rows;
}

int LogModel::rowOf(quint64 number) const {
    const int lines = showsAll()
                          ? static_cast<int>(std::min(number - first_, static_cast<quint64>(count() - partRows())))
                          : static_cast<int>(std::ranges::lower_bound(matches_, number) - matches_.begin());
    return lines + partsBefore(number);
}

std::optional<LogModel::Place> LogModel::placeOf(int row) const {
    if (row < 0 || row >= count() || !session()) {
        return std::nullopt;
    }
    const Extent held = extent();
    const auto numberAt = [&](int lines) {
        const auto index = static_cast<size_t>(lines);
        return showsAll() ? first_ + index : index < matches_.size() ? matches_[index] : held.end;
    };
    Place place{numberAt(row)};
    for (const auto& [number, parts] : open_) {
        if (place.number <= number) {
            break;
        }
        const int above = showsAll() ? static_cast<int>(number - first_)
                                     : static_cast<int>(std::ranges::lower_bound(matches_, number) - matches_.begin());
        if (row <= above + parts) {
            place = {number, row - above - 1};
            break;
        }
        row -= parts;
        place.number = numberAt(row);
    }
    return place.number >= held.begin && place.number < held.end ? std::optional(place) : std::nullopt;
}

QString LogModel::joined(const Roles& roles) const {
    QStringList columns;
    for (const QByteArray& name : columns_) {
        columns << valueOf(roles, name).toString();
    }
    return columns.join('\t');
}

int LogModel::bind() {
    matches_.clear();
    open_.clear();
    first_ = searchedTo_ = clearedAt_ = dropped_ = 0;
    Q_EMIT droppedChanged();
    Q_EMIT restarted();
    return 0;
}

void LogModel::catchUp() {
    const Extent held = extent();
    dropBefore(held.begin);
    growAtTop(std::max(held.begin, clearedAt_));
    if (showsAll()) {
        insertAt(count(), static_cast<int>(held.end - first_) + partRows() - count(), [] {});
    } else {
        search(held);
    }
    if (const quint64 dropped = std::min(held.dropped, held.begin - std::min(held.begin, clearedAt_));
        dropped != dropped_) {
        dropped_ = dropped;
        Q_EMIT droppedChanged();
    }
}

void LogModel::dropBefore(quint64 number) {
    if (number <= first_) {
        return;
    }
    const int rows = rowOf(number);
    removeAt(0, rows, [&] {
        matches_.erase(matches_.begin(), std::ranges::lower_bound(matches_, number));
        open_.erase(open_.begin(), open_.lower_bound(number));
        first_ = number;
    });
    first_ = number;
    searchedTo_ = std::max(searchedTo_, number);
    Q_EMIT oldestDropped(rows);
}

void LogModel::growAtTop(quint64 number) {
    const QDeadlineTimer slice(8);
    std::vector<quint64> found;
    quint64 first = showsAll() ? std::min(number, first_) : first_;
    while (first > number && (first == first_ || !slice.hasExpired())) {
        if (isMatch(--first)) {
            found.push_back(first);
        }
    }
    const auto rows = static_cast<int>(showsAll() ? first_ - first : found.size());
    insertAt(0, rows, [&] {
        matches_.insert(matches_.begin(), found.rbegin(), found.rend());
        first_ = first;
    });
    first_ = first;
    if (rows > 0) {
        Q_EMIT oldestDropped(-rows);
    }
    if (first > number) {
        inspector()->requestFrame();
    }
}

void LogModel::settled() {
    const auto moment = session() && session()->in_past() ? std::optional<quint64>{session()->moment()} : std::nullopt;
    int row = moment ? 0 : -1;
    for (int end = moment ? count() : -1; row < end;) {
        const int middle = row + (end - row) / 2;
        const auto place = placeOf(middle);
        // A line without a step is a command that still waits, or a warning from before the history began.
        const auto step = place ? stepOf(place->number) : std::nullopt;
        (step ? *step >= *moment : place && place->number >= extent().firstUnsettled) ? end = middle : row = middle + 1;
    }
    const bool travelled = std::exchange(pastMoment_, moment) != moment;
    if (std::exchange(firstFutureRow_, row) != row || travelled) {
        Q_EMIT shownMoved(travelled);
    }
}

bool LogModel::isMatch(quint64 number) const {
    QString text;
    failureOf([&] { text = joined(line(number)); });
    return !isHidden(number) &&
           std::ranges::all_of(words_, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

void LogModel::search(const Extent& held) {
    const QDeadlineTimer slice(8);
    const quint64 from = searchedTo_;
    std::vector<quint64> found;
    quint64 next = from;
    // Only settled lines use up the slice: the others are looked at again next time, so stopping among them would
    // never reach the last.
    for (; next < held.end && (next >= held.firstUnsettled || next == from || !slice.hasExpired()); ++next) {
        if (isMatch(next)) {
            found.push_back(next);
        }
    }
    searchedTo_ = std::max(from, std::min(next, held.firstUnsettled));
    matches_.erase(std::ranges::lower_bound(matches_, from), matches_.end());
    matches_.insert(matches_.end(), found.begin(), found.end());
    resizeTo(static_cast<int>(matches_.size()) + partRows());
    if (next < held.end) {
        inspector()->requestFrame();
    }
}

RowModel::Row LogModel::format(int row) const {
    const auto place = placeOf(row);
    if (!place) {
        return {};
    }
    if (place->part < 0) {
        return {.key = QString::number(place->number), .roles = line(place->number)};
    }
    return {.key = QString("%1.%2").arg(place->number).arg(place->part), .roles = part(place->number, place->part)};
}
