#include "query_model.hpp"

#include <oecs/control/live_matches.hpp>
#include <oecs/debug/session.hpp>

namespace {

constexpr std::chrono::milliseconds searchSlice{6};
/// Each signal costs a view something, and beyond this many it is cheaper to show the rows in sight afresh.
constexpr size_t mostMovesTold = 256;

} // namespace

QueryModel::QueryModel(QList<QByteArray> roles, int leadingRows, QObject* parent)
    : RowModel(std::move(roles), parent), leadingRows_(leadingRows) {}

QueryModel::~QueryModel() = default;

int QueryModel::follow(const oecs::TextQuery* query) {
    untold_.clear();
    revisionSeen_ = query ? session()->revision() : 0;
    matches_ = query ? std::make_unique<oecs::detail::LiveMatches>(session()->world(), *query) : nullptr;
    return matches_ ? leadingRows_ : 0;
}

bool QueryModel::advance(bool announce) {
    if (!matches_) {
        return false;
    }
    if (std::exchange(revisionSeen_, session()->revision()) != session()->revision() &&
        matches_->query().reads_values()) {
        matches_->recheck();
    }
    oecs::detail::LiveMatches::Delta delta;
    try {
        delta = matches_->update(searchSlice);
    } catch (const oecs::Error&) {
        // A type has changed its fields, so the text has to be read again.
        restart();
        return true;
    }
    if (!matches_->settled()) {
        inspector()->requestFrame();
    }
    if (!announce || delta.empty()) {
        return !delta.empty();
    }
    if (delta.many || delta.removed.size() + delta.added.size() > mostMovesTold) {
        resizeTo(leadingRows_ + static_cast<int>(matches_->size()));
        return true;
    }
    for (const bool added : {false, true}) {
        for (const oecs::Entity entity : added ? delta.added : delta.removed) {
            untold_.push_back({entity, static_cast<int>(matches_->rows_before(entity)), added});
        }
    }
    std::ranges::stable_sort(untold_, {}, [](const Move& move) { return move.entity.id(); });
    while (!untold_.empty()) {
        const int row = leadingRows_ + untold_.front().place;
        if (untold_.front().added) {
            insertAt(row, 1, [this] { untold_.pop_front(); });
        } else {
            removeAt(row, 1, [this] { untold_.pop_front(); });
        }
    }
    return true;
}

oecs::Entity QueryModel::entityAt(int row) const {
    int place = row - leadingRows_;
    // Views read rows between the signals, and must find them as they have been told so far.
    for (const Move& move : untold_) {
        if (place < move.place) {
            break;
        }
        if (place == move.place && !move.added) {
            return move.entity;
        }
        place += move.added ? 1 : -1;
    }
    const bool held = matches_ && place >= 0 && static_cast<size_t>(place) < matches_->size();
    return held ? matches_->at(static_cast<size_t>(place)) : oecs::Entity::null;
}

int QueryModel::rowOf(oecs::Entity entity) const {
    return matches_ && matches_->contains(entity) ? leadingRows_ + static_cast<int>(matches_->rows_before(entity)) : -1;
}
