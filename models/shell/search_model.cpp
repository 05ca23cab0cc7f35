#include "search_model.hpp"

#include "presentation.hpp"

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

#include <QDeadlineTimer>

#include <bit>

namespace {

enum Role { TitleRole = Qt::UserRole, DetailRole, IconRole };

/// Null unless the text is a living entity's id or handle.
oecs::Entity entityNamed(const oecs::World& world, const QString& text) {
    try {
        const oecs::Entity entity = toEntity(world, text);
        return world.is_alive(entity) ? entity : oecs::Entity::null;
    } catch (const oecs::Error&) {
        return oecs::Entity::null;
    }
}

/// Query text for the labels that have every word.
std::string labelSearch(const QString& text) {
    constexpr qsizetype mostWords = 16;
    QStringList terms;
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts).mid(0, mostWords)) {
        terms << toQt(oecs::to_json(oecs::ValueView::of(word.toStdString())));
    }
    return terms.join(", ").toStdString();
}

} // namespace

SearchModel::SearchModel(QObject* parent) : QAbstractListModel(parent) {
    connect(this, &SearchModel::settingsChanged, this, &SearchModel::restart);
    connect(&slices_, &QTimer::timeout, this, &SearchModel::findEntities);
}

void SearchModel::setInspector(Inspector* inspector) {
    if (inspector_) {
        inspector_->disconnect(this);
    }
    inspector_ = inspector;
    if (inspector) {
        connect(inspector, &Inspector::sessionChanged, this, &SearchModel::restart);
    }
    Q_EMIT settingsChanged();
}

int SearchModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant SearchModel::data(const QModelIndex& index, int role) const {
    const Found row = rows_.value(index.row());
    return role == TitleRole ? row.title : role == DetailRole ? row.detail : role == IconRole ? row.icon : QVariant();
}

QHash<int, QByteArray> SearchModel::roleNames() const {
    return {{TitleRole, "title"}, {DetailRole, "detail"}, {IconRole, "icon"}};
}

int SearchModel::offerAt(int row) const {
    return rows_.value(row).offer;
}

QString SearchModel::entityAt(int row) const {
    return offerAt(row) < 0 ? rows_.value(row).detail : QString();
}

SearchModel::Found SearchModel::found(oecs::Entity entity) const {
    return {inspector_->label(entity), toQt(entity), "token"};
}

void SearchModel::restart() {
    const bool searches = findsEntities_ && inspector_ && inspector_->session();
    beginResetModel();
    rows_.clear();
    byId_ = searches ? entityNamed(inspector_->session()->world(), text_.trimmed()) : oecs::Entity::null;
    if (byId_) {
        rows_ << found(byId_);
    }
    findOffers();
    endResetModel();
    Q_EMIT countChanged();

    nextWord_ = 0;
    entitiesFound_ = 0;
    slices_.stop();
    if (searches) {
        slices_.start();
        findEntities();
    }
}

void SearchModel::findOffers() {
    const QString typed = text_.simplified();
    const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
    // The whole title, its start, and anywhere in it.
    std::array<QList<Found>, 3> byRank;
    for (int place = 0; place < offers_.size(); ++place) {
        const QVariantMap offer = offers_[place].toMap();
        const QString title = offer["title"].toString();
        if (std::ranges::all_of(words, [&](const QString& w) { return title.contains(w, Qt::CaseInsensitive); })) {
            const size_t rank = !title.startsWith(typed, Qt::CaseInsensitive) ? 2 : title.size() > typed.size() ? 1 : 0;
            byRank.at(rank) << Found{title, offer["detail"].toString(), offer["icon"].toString(), place};
        }
    }
    rows_ << byRank[0] << byRank[1] << byRank[2];
}

void SearchModel::findEntities() {
    const QDeadlineTimer deadline(8);
    const oecs::World& world = inspector_->session()->world();
    const oecs::TextQuery query(world, labelSearch(text_));
    QList<Found> more;
    for (; nextWord_ < query.word_count() && entitiesFound_ < mostEntities && !deadline.hasExpired(); ++nextWord_) {
        for (quint64 bits = query.match_word(nextWord_); bits != 0 && entitiesFound_ < mostEntities; bits &= bits - 1) {
            const auto id = static_cast<quint32>(64 * nextWord_ + static_cast<size_t>(std::countr_zero(bits)));
            if (id != byId_.id()) {
                more << found(world.find(id));
                ++entitiesFound_;
            }
        }
    }
    if (nextWord_ >= query.word_count() || entitiesFound_ == mostEntities) {
        slices_.stop();
    }
    if (!more.isEmpty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(more.size()) - 1);
        rows_ << more;
        endInsertRows();
        Q_EMIT countChanged();
    }
}
