#include "chooser_model.hpp"

#include "conversions.hpp"

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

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

ChooserModel::ChooserModel(QObject* parent) : QAbstractListModel(parent) {
    connect(this, &ChooserModel::settingsChanged, this, &ChooserModel::restart);
}

void ChooserModel::setInspector(Inspector* inspector) {
    if (inspector_) {
        inspector_->disconnect(this);
    }
    inspector_ = inspector;
    if (inspector) {
        connect(inspector, &Inspector::sessionChanged, this, &ChooserModel::restart);
    }
    Q_EMIT settingsChanged();
}

int ChooserModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant ChooserModel::data(const QModelIndex& index, int role) const {
    const Found row = rows_.value(index.row());
    return role == TitleRole ? row.title : role == DetailRole ? row.detail : role == IconRole ? row.icon : QVariant();
}

QHash<int, QByteArray> ChooserModel::roleNames() const {
    return {{TitleRole, "title"}, {DetailRole, "detail"}, {IconRole, "icon"}};
}

int ChooserModel::offerAt(int row) const {
    return rows_.value(row).offer;
}

QString ChooserModel::entityAt(int row) const {
    return offerAt(row) < 0 ? rows_.value(row).detail : QString();
}

ChooserModel::Found ChooserModel::found(oecs::Entity entity) const {
    return {inspector_->label(entity), toQt(entity), "token"};
}

void ChooserModel::restart() {
    const bool searches = findsEntities_ && inspector_ && inspector_->session();
    beginResetModel();
    rows_.clear();
    const oecs::Entity byId =
        searches ? entityNamed(inspector_->session()->world(), text_.trimmed()) : oecs::Entity::null;
    if (byId) {
        rows_ << found(byId);
    }
    findOffers();
    endResetModel();
    Q_EMIT countChanged();

    finding_.cancel();
    if (searches) {
        finding_.start(findEntities(byId));
        finding_.runSlice();
    }
}

void ChooserModel::findOffers() {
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

SlicedWork ChooserModel::findEntities(oecs::Entity listed) {
    const oecs::World& world = inspector_->session()->world();
    const oecs::TextQuery query(world, labelSearch(text_));
    for (size_t word = 0, count = 0; word < query.word_count() && count < mostEntities; ++word) {
        for (quint64 bits = query.match_word(word); bits != 0 && count < mostEntities; bits &= bits - 1) {
            const auto id = static_cast<quint32>(64 * word + static_cast<size_t>(std::countr_zero(bits)));
            if (id != listed.id()) {
                beginInsertRows({}, rowCount(), rowCount());
                rows_ << found(world.find(id));
                endInsertRows();
                ++count;
                Q_EMIT countChanged();
            }
        }
        co_yield 64;
    }
}
