#include "bookmarks.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/io/checksum.hpp>

using oecs::Moment;

namespace {

constexpr const char* bookmarksKey = "bookmarks";
constexpr size_t mostRemembered = 200;
constexpr qsizetype longestNote = 2000;

QString worldChecksum(const oecs::History& history, Moment moment) {
    return QString::number(oecs::detail::checksum(history.snapshot(moment)), 16);
}

} // namespace

void Bookmarks::bind() {
    remembered_.clear();
    generation_ = 0;
    for (const QVariant& item : session() ? inspector()->memory()->list(bookmarksKey) : QVariantList{}) {
        if (const QVariantMap map = item.toMap(); map.contains("checksum") && remembered_.size() < mostRemembered) {
            remembered_.push_back({map["tick"].toULongLong(), map["stepsAfter"].toULongLong(),
                                   map["checksum"].toString(), map["note"].toString().left(longestNote)});
        }
    }
    list();
}

void Bookmarks::store() {
    QVariantList items;
    for (const Remembered& mark : remembered_) {
        items << QVariantMap{{"tick", QString::number(mark.tick)},
                             {"stepsAfter", QString::number(mark.stepsAfter)},
                             {"checksum", mark.checksum},
                             {"note", mark.note}};
    }
    inspector()->memory()->setList(bookmarksKey, items);
    list();
}

void Bookmarks::catchUp() {
    if (!session() || inspector()->isHeld()) {
        return;
    }
    const quint64 generation = std::exchange(generation_, session()->timeline().generation());
    if (generation != generation_) {
        const Moment shared = lastSharedMoment(session()->timeline(), generation);
        for (Remembered& mark : remembered_) {
            mark.moment = mark.moment <= shared ? mark.moment : std::nullopt;
            mark.isTried = mark.moment.has_value();
        }
    }
    if (tryOne()) {
        inspector()->requestFrame();
        list();
    } else if (generation != generation_ || listed_ != session()->history().bookmarks()) {
        list();
    }
}

bool Bookmarks::tryOne() {
    const oecs::History& history = session()->history();
    const quint64 reached = remembered_.empty() ? 0 : history.tick_at(history.last());
    for (Remembered& mark : remembered_) {
        if (mark.isTried || mark.tick > reached) {
            continue;
        }
        // What cannot be read, or only by running the game again, cannot be checked here.
        mark.isTried = true;
        failureOf([&] {
            const std::optional<Moment> end = history.end_of_tick(mark.tick);
            if (end && mark.stepsAfter > history.last() - *end) {
                mark.isTried = mark.tick < reached;
            } else if (const Moment moment = end.value_or(0) + mark.stepsAfter;
                       end && !history.needs_code(moment) && worldChecksum(history, moment) == mark.checksum) {
                session()->set_bookmark(moment, mark.note.toStdString());
                mark.moment = moment;
            }
        });
        if (mark.isTried) {
            return true;
        }
    }
    return false;
}

void Bookmarks::list() {
    listed_ = session() ? session()->history().bookmarks() : std::vector<oecs::Bookmark>{};
    QVariantList entries;
    for (const oecs::Bookmark& mark : listed_) {
        entries << QVariantMap{{"moment", static_cast<double>(mark.moment)},
                               {"place", momentText(session()->history(), mark.moment)},
                               {"note", toQt(mark.note)}};
    }
    for (const Remembered& mark : remembered_) {
        if (!mark.moment) {
            entries << QVariantMap{
                {"moment", -1.0}, {"place", tr("tick %1 of another run").arg(mark.tick)}, {"note", mark.note}};
        }
    }
    if (std::exchange(entries_, entries) != entries) {
        Q_EMIT changed();
    }
}

QString Bookmarks::shownNote() const {
    const auto found =
        session() ? std::ranges::find(listed_, session()->moment(), &oecs::Bookmark::moment) : listed_.end();
    return found == listed_.end() ? QString() : toQt(found->note);
}

void Bookmarks::mark(const QString& note) {
    if (session()) {
        setAt(session()->moment(), note);
    }
}

void Bookmarks::setAt(Moment moment, const std::optional<QString>& note) {
    inspector()->perform([&](oecs::Session& open) {
        const QString kept = note.value_or("").left(longestNote);
        open.set_bookmark(moment, note ? std::optional{kept.toStdString()} : std::nullopt);
        const auto known = std::ranges::find(remembered_, moment, &Remembered::moment);
        if (known != remembered_.end()) {
            note ? void(known->note = kept) : void(remembered_.erase(known));
        } else if (const oecs::History& history = open.history(); note && remembered_.size() < mostRemembered) {
            const quint64 tick = history.tick_at(moment);
            if (const std::optional<Moment> end = history.end_of_tick(tick); end && *end <= moment) {
                remembered_.push_back({tick, moment - *end, worldChecksum(history, moment), kept, moment, true});
            }
        }
    });
    store();
}

void Bookmarks::change(int entry, const std::optional<QString>& note) {
    if (entry < 0 || !session()) {
        return;
    }
    if (static_cast<size_t>(entry) < listed_.size()) {
        setAt(listed_[static_cast<size_t>(entry)].moment, note);
        return;
    }
    size_t before = static_cast<size_t>(entry) - listed_.size();
    const auto other =
        std::ranges::find_if(remembered_, [&](const Remembered& mark) { return !mark.moment && before-- == 0; });
    if (other != remembered_.end()) {
        note ? void(other->note = note->left(longestNote)) : void(remembered_.erase(other));
        store();
    }
}

void Bookmarks::visitNext(bool forward) {
    if (!session()) {
        return;
    }
    const auto next =
        std::ranges::lower_bound(listed_, session()->moment() + (forward ? 1 : 0), {}, &oecs::Bookmark::moment);
    if (next != (forward ? listed_.end() : listed_.begin())) {
        inspector()->travel()->goTo(static_cast<double>((forward ? next : std::prev(next))->moment));
    }
}
