#include "row_model.hpp"

#include "notices.hpp"

#include <oecs/types/error.hpp>

#include <QDateTime>
#include <QScopedValueRollback>

RowModel::RowModel(QList<QByteArray> roles, QObject* parent) : QAbstractListModel(parent), roles_(std::move(roles)) {}

const QVariant& RowModel::valueOf(const Roles& roles, const QByteArray& name) {
    static const QVariant none;
    const auto found = std::ranges::find(roles, std::string_view(name.data(), name.size()), &Role::name);
    return found == roles.end() ? none : found->value;
}

void RowModel::setInspector(Inspector* inspector) {
    if (inspector == inspector_) {
        return;
    }
    if (inspector_) {
        inspector_->disconnect(this);
    }
    inspector_ = inspector;
    signalling_ = false;
    if (inspector) {
        // Whoever hears of a new session first may show this model's panel, while it still holds the old one's types.
        connect(inspector, &Inspector::sessionEnding, this, [this] {
            signalling_ = true;
            unbind();
        });
        connect(inspector, &Inspector::sessionChanged, this, [this] {
            // A reset would have each view make all its rows anew, which is most of what showing a world costs.
            signalling_ = false;
            resizeTo(0);
            signalling_ = true;
            const int rows = bind();
            // A view goes back to its top when it hears that there are no rows.
            Q_EMIT countChanged();
            signalling_ = false;
            resizeTo(rows);
            resized_ = false;
            Q_EMIT countChanged();
            settled();
            refresh();
        });
        connect(inspector, &Inspector::typesChanged, this, &RowModel::followTypes);
        connect(inspector, &Inspector::frame, this, [this] {
            refresh();
            if (session()) {
                noteFrame();
            }
        });
    }
    restart();
    Q_EMIT inspectorChanged();
}

void RowModel::setActive(bool active) {
    if (active != active_) {
        active_ = active;
        refresh();
        Q_EMIT activeChanged();
    }
}

void RowModel::setRowsInSight(int first, int last) {
    // A view has no rows for a moment while it lays them out again.
    if (first >= 0 && last >= first) {
        firstInSight_ = first;
        lastInSight_ = last;
    }
}

int RowModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : count_;
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
    const int column = role - Qt::UserRole;
    if (!index.isValid() || index.row() >= count_ || (role != Qt::DisplayRole && column < 0)) {
        return {};
    }
    auto found = shown_.find(index.row());
    if (found == shown_.end()) {
        found = shown_.emplace(index.row(), Shown{formatted(index.row())}).first;
        for (const Role& given : found->second.row.roles) {
            if (!roles_.contains(QByteArrayView(given.name))) {
                qWarning() << metaObject()->className() << "gives the unlisted role" << QByteArrayView(given.name);
            }
        }
    }
    const Shown& shown = found->second;
    if (role == Qt::DisplayRole) {
        return shown.row.key;
    }
    return column == roles_.size() ? QVariant(shown.changedAt) : valueOf(shown.row.roles, roles_.value(column));
}

QHash<int, QByteArray> RowModel::roleNames() const {
    QHash<int, QByteArray> names;
    for (int column = 0; column <= roles_.size(); ++column) {
        names.insert(Qt::UserRole + column, roles_.value(column, "changedAt"));
    }
    return names;
}

QVariant RowModel::get(int row, const QString& role) const {
    return data(index(row), roleNames().key(role.toUtf8(), -1));
}

void RowModel::restart() {
    // A view may still read rows when it hears of a reset, and those of another session cannot be formatted.
    resizeTo(0);
    {
        const QScopedValueRollback signalling(signalling_, true);
        beginResetModel();
        count_ = bind();
        endResetModel();
    }
    resized_ = false;
    Q_EMIT countChanged();
    settled();
    refresh();
}

void RowModel::refresh() {
    if (!active_ || !session()) {
        return;
    }
    if (signalling_) {
        inspector_->requestFrame();
        return;
    }
    catchUp();
    refreshShown();
    if (std::exchange(resized_, false)) {
        Q_EMIT countChanged();
    }
    settled();
}

void RowModel::insertAt(int first, int rows, const std::function<void()>& apply) {
    if (rows > 0) {
        const QScopedValueRollback signalling(signalling_, true);
        beginInsertRows({}, first, first + rows - 1);
        apply();
        shiftShown(first, rows);
        count_ += rows;
        resized_ = true;
        endInsertRows();
    }
}

void RowModel::removeAt(int first, int rows, const std::function<void()>& apply) {
    if (rows > 0) {
        const QScopedValueRollback signalling(signalling_, true);
        beginRemoveRows({}, first, first + rows - 1);
        apply();
        shown_.erase(shown_.lower_bound(first), shown_.lower_bound(first + rows));
        shiftShown(first + rows, -rows);
        count_ -= rows;
        resized_ = true;
        endRemoveRows();
    }
}

void RowModel::resizeTo(int rows) {
    removeAt(rows, count_ - rows, [] {});
    insertAt(count_, rows - count_, [] {});
}

RowModel::Row RowModel::formatted(int row) const {
    ++rowsFormatted_;
    try {
        return session() ? format(row) : Row{};
    } catch (const oecs::Error& error) {
        // QML is the caller, and an exception that passed through it would end the program.
        const QString notice = tr("A row cannot be shown: %1").arg(QString::fromUtf8(error.what()));
        Notices* const notices = inspector()->notices();
        QMetaObject::invokeMethod(
            notices, [=] { notices->show(Notices::Error, notice); }, Qt::QueuedConnection);
        return {};
    }
}

void RowModel::shiftShown(int from, int by) {
    std::map<int, Shown> moved;
    for (auto entry = shown_.lower_bound(from); entry != shown_.end();) {
        auto node = shown_.extract(entry++);
        node.key() += by;
        moved.insert(std::move(node));
    }
    shown_.merge(moved);
}

void RowModel::refreshShown() {
    shown_.erase(shown_.begin(), shown_.lower_bound(firstInSight_));
    shown_.erase(shown_.upper_bound(lastInSight_), shown_.end());

    // A view may read further rows in answer to a signal, so none is sent during the walk.
    std::vector<std::pair<int, QList<int>>> changes;
    const auto now = static_cast<double>(QDateTime::currentMSecsSinceEpoch());
    for (auto& [row, shown] : shown_) {
        Row fresh = formatted(row);
        QList<int> roles;
        for (int column = 0; column < roles_.size(); ++column) {
            if (valueOf(fresh.roles, roles_[column]) != valueOf(shown.row.roles, roles_[column])) {
                roles << Qt::UserRole + column;
            }
        }
        const bool replaced = fresh.key != shown.row.key;
        if (replaced || fresh.fingerprint != shown.row.fingerprint) {
            shown.changedAt = replaced ? 0 : now;
            roles << Qt::DisplayRole << Qt::UserRole + static_cast<int>(roles_.size());
        }
        shown.row = std::move(fresh);
        if (!roles.isEmpty()) {
            changes.emplace_back(row, roles);
        }
    }
    for (const auto& [row, roles] : changes) {
        Q_EMIT dataChanged(index(row), index(row), roles);
    }
}
