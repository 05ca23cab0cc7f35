#include "write_history_model.hpp"

#include <models/logs/change_text.hpp>
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/value_text.hpp>

#include <QDeadlineTimer>

namespace {

constexpr int firstLimit = 2000;
constexpr int lastLimit = 512'000;
constexpr oecs::Moment stepsInAStretch = 4096;
/// A write that changed more parts than this is one row.
constexpr size_t mostFields = 16;
constexpr qsizetype mostPaths = 200;

std::vector<oecs::FieldChange> partsOf(const oecs::Write& write, std::string_view field) {
    std::vector<oecs::FieldChange> parts;
    if (write.before && write.after) {
        parts = oecs::changed_fields(write.before, write.after, field.empty() ? mostFields + 1 : oecs::max_fields);
        std::erase_if(parts,
                      [&](const oecs::FieldChange& part) { return !oecs::detail::fields_overlap(part.field, field); });
    }
    if (!write.before || !write.after || parts.size() > mostFields) {
        parts = {{"", write.before, write.after}};
    }
    return parts;
}

} // namespace

/// One changed part. It holds no more of its write's values than it shows, since those may be as large as a map.
struct WriteHistoryModel::Entry {
    Entry(const oecs::Write& write, const oecs::FieldChange& part)
        : step(write.step), kind(write.kind), marked(write.marked), type(write.type), field(part.field) {
        constexpr size_t longestValue = 200;
        const bool modified = kind == oecs::ChangeKind::ComponentModified;
        for (const oecs::ValueView& value : {part.before, part.after}) {
            if (value && !modified && value.type().role() == oecs::Role::Relationship) {
                links = oecs::Value{value};
            } else if (value || modified) {
                values << (value ? toQt(oecs::preview(value, longestValue)) : tr("none"));
            }
        }
    }

    QString subject() const { return type ? toQt(oecs::detail::field_text(*type, field)) : tr("entity"); }

    oecs::Moment step;
    oecs::ChangeKind kind;
    bool marked;
    const oecs::Type* type;
    std::string field;
    QStringList values;
    /// A relationship that was added or removed is shown by the labels that its targets have now.
    oecs::Value links;
};

WriteHistoryModel::WriteHistoryModel(QObject* parent)
    : RowModel(
          {"step", "sign", "subject", "path", "values", "cause", "story", "unmarked", "future", "current", "command"},
          parent) {}

WriteHistoryModel::~WriteHistoryModel() = default;

void WriteHistoryModel::setPath(const QString& path) {
    if (path == path_) {
        return;
    }
    // The entity may have been selected since the last frame, and a new selection would drop the path.
    if (session() && entity_ != inspector()->selection()->entity()) {
        entity_ = inspector()->selection()->entity();
        paths_.clear();
    }
    path_ = path;
    restart();
    Q_EMIT pathChanged();
}

void WriteHistoryModel::widen(Side& side) {
    side = {.limit = std::min(4 * side.limit, lastLimit), .entersLightParts = true};
    problem_.clear();
    refresh();
}

void WriteHistoryModel::listOlder() {
    widen(older_);
}

void WriteHistoryModel::listNewer() {
    widen(newer_);
}

void WriteHistoryModel::cancel() {
    older_.isStopped = newer_.isStopped = true;
    refresh();
}

void WriteHistoryModel::startAt(oecs::Moment moment) {
    read_ = {moment, moment};
    older_ = newer_ = {.limit = firstLimit};
    problem_.clear();
}

int WriteHistoryModel::bind() {
    entries_.clear();
    startAt(session() ? session()->moment() : 0);
    bookmark_ = {};
    if (session()) {
        bookmark_.advance(session()->timeline());
    }
    type_.clear();
    field_.clear();
    const oecs::Entity selected = session() ? inspector()->selection()->entity() : oecs::Entity::null;
    if (std::exchange(entity_, selected) != selected) {
        paths_.clear();
        path_.clear();
    }
    if (session() && !path_.isEmpty()) {
        try {
            const TypePath split = splitPath(session()->world(), path_);
            type_ = session()->world().schema().type(split.type).name();
            field_ = split.within;
            offer(path_);
        } catch (const oecs::Error&) {
            path_.clear();
        }
    }
    Q_EMIT pathChanged();
    Q_EMIT contentsChanged();
    return 0;
}

void WriteHistoryModel::offer(const QString& path) {
    const auto place = std::ranges::lower_bound(paths_, path);
    if ((place == paths_.end() || *place != path) && paths_.size() < mostPaths) {
        paths_.insert(place, path);
    }
}

std::vector<WriteHistoryModel::Entry> WriteHistoryModel::read(MomentSpan& steps, bool oldestFirst, size_t most) {
    std::vector<Entry> found;
    const oecs::Schema& schema = session()->world().schema();
    const auto visit = [&](const oecs::Write& write) {
        const oecs::TypeId type = write.type ? schema.find(write.type->name()) : oecs::TypeId{};
        std::vector<oecs::FieldChange> parts = partsOf(write, field_);
        if (oldestFirst) {
            std::ranges::reverse(parts);
        }
        for (const oecs::FieldChange& part : parts) {
            if (type) {
                const QString name = toQt(schema.display_name(type));
                offer(name);
                offer(part.field.empty() ? name : name + '.' + toQt(part.field).section('[', 0, 0));
            }
            found.emplace_back(write, part);
        }
        return found.size() < most;
    };
    steps = visitSomeWrites(session()->history(), steps, oldestFirst, entity_, type_, visit);
    return found;
}

int WriteHistoryModel::rowsFrom(oecs::Moment step) const {
    const auto since = [&](const auto& entry) { return entry->step >= step; };
    return static_cast<int>(std::ranges::partition_point(entries_, since) - entries_.begin());
}

void WriteHistoryModel::keepRows(int first, int end) {
    removeAt(end, count() - end, [&] { entries_.resize(static_cast<size_t>(end)); });
    removeAt(0, first, [&] { entries_.erase(entries_.begin(), entries_.begin() + first); });
}

void WriteHistoryModel::followHistory() {
    const oecs::History& history = session()->history();
    const oecs::Moment shown = session()->moment();
    read_ = {std::max(read_.from, history.first()), std::min(read_.to, bookmark_.advance(session()->timeline()))};
    if (read_.from > read_.to || shown + stepsInAStretch < read_.from || shown > read_.to + 4 * stepsInAStretch) {
        startAt(shown);
    }
    // A search that was stopped goes on when the moment shown leaves what it has listed.
    older_.isStopped = older_.isStopped && (shown >= read_.from || !problem_.isEmpty());
    newer_.isStopped = newer_.isStopped && (shown <= read_.to || !problem_.isEmpty());

    // As the moment moves, the rows that it leaves far behind make room.
    const int later = rowsFrom(shown);
    if (const int row = later + older_.limit; row < count()) {
        const oecs::Moment last = entries_[static_cast<size_t>(row) - 1]->step;
        read_.from = std::max(read_.from, last);
    }
    if (const int row = later - 4 * newer_.limit; row > 0) {
        read_.to = std::min(read_.to, entries_[static_cast<size_t>(row)]->step + 1);
    }
    keepRows(rowsFrom(read_.to), rowsFrom(read_.from));
}

MomentSpan WriteHistoryModel::wantedSteps() const {
    const oecs::History& history = session()->history();
    const MomentSpan detail = detailAround(history, session()->moment());
    const int later = rowsFrom(session()->moment());
    const oecs::Moment floor = older_.entersLightParts ? history.first() : detail.from;
    const oecs::Moment ceiling = newer_.entersLightParts ? history.last() : detail.to;
    return {older_.isStopped || count() - later >= older_.limit ? read_.from : std::min(floor, read_.from),
            newer_.isStopped || later >= newer_.limit ? read_.to : std::max(ceiling, read_.to)};
}

void WriteHistoryModel::readOlder(oecs::Moment floor) {
    MomentSpan steps = stretchBefore(session()->history(), {floor, read_.from});
    const int wanted = older_.limit - (count() - rowsFrom(session()->moment()));
    std::vector<Entry> found = read(steps, false, static_cast<size_t>(std::max(wanted, 1)));
    read_.from = steps.from;
    insertAt(count(), static_cast<int>(found.size()), [&] {
        for (Entry& entry : found) {
            entries_.push_back(std::make_shared<const Entry>(std::move(entry)));
        }
    });
}

void WriteHistoryModel::readNewer(oecs::Moment ceiling) {
    MomentSpan steps{read_.to,
                     std::min({ceiling, read_.to + stepsInAStretch, session()->history().segment_end(read_.to)})};
    std::vector<Entry> found = read(steps, true, std::numeric_limits<size_t>::max());
    read_.to = steps.to;
    insertAt(0, static_cast<int>(found.size()), [&] {
        for (Entry& entry : found) {
            entries_.push_front(std::make_shared<const Entry>(std::move(entry)));
        }
    });
}

void WriteHistoryModel::catchUp() {
    constexpr int sliceMilliseconds = 6;
    if (entity_ != inspector()->selection()->entity()) {
        restart();
        return;
    }
    State now;
    if (entity_) {
        const qsizetype pathsBefore = paths_.size();
        followHistory();
        const auto readOn = [&](Side& side, const std::function<void()>& reading) {
            if (const QString failure = failureOf(reading); !failure.isEmpty()) {
                side.isStopped = true;
                problem_ = failure;
            }
        };
        const QDeadlineTimer slice(sliceMilliseconds);
        MomentSpan wanted = wantedSteps();
        LightParts& lightParts = *inspector()->lightParts();
        const auto canRead = [&](oecs::Moment step) {
            return !session()->history().is_light(step) || lightParts.canRead(step);
        };
        bool hasRead = false;
        do {
            const bool readsNewer = wanted.to > read_.to && canRead(read_.to);
            if (readsNewer) {
                readOn(newer_, [&] { readNewer(wanted.to); });
            }
            const bool readsOlder = wanted.from < read_.from && canRead(read_.from - 1);
            if (readsOlder) {
                readOn(older_, [&] { readOlder(wanted.from); });
            }
            wanted = wantedSteps();
            now.searching = wanted != read_;
            hasRead = readsNewer || readsOlder;
        } while (now.searching && hasRead && !slice.hasExpired());
        if (now.searching && hasRead) {
            inspector()->requestFrame();
        }

        const MomentSpan kept{session()->history().first(), session()->history().last()};
        if (now.searching) {
            now.progress = static_cast<double>(read_.length()) / static_cast<double>(kept.length());
        }
        now.hasOlder = !now.searching && read_.from > kept.from;
        now.hasNewer = !now.searching && read_.to < kept.to;
        const std::vector<std::string>& damage = session()->history().damage();
        now.problem = problem_.isEmpty() && !damage.empty() ? toQt(damage.back()) : problem_;
        now.shownRow = std::min(rowsFrom(session()->moment()), count() - 1);
        if (paths_.size() != pathsBefore) {
            Q_EMIT contentsChanged();
        }
    }
    if (std::exchange(state_, now) != now) {
        Q_EMIT stateChanged();
    }
}

RowModel::Row WriteHistoryModel::format(int row) const {
    const oecs::Timeline& timeline = session()->timeline();
    const oecs::History& history = timeline.history();
    const Entry& write = *entries_[static_cast<size_t>(row)];
    const bool kept = write.step >= history.first() && write.step < history.last();
    const bool modified = write.kind == oecs::ChangeKind::ComponentModified;
    const bool added = write.kind == oecs::ChangeKind::EntityAdded || write.kind == oecs::ChangeKind::ComponentAdded;
    const QString values = write.links ? targetsText(*inspector(), write.links) : write.values.join(" → ");
    const std::optional<oecs::Moment> command = kept ? commandBehind(history, write.step) : std::nullopt;
    const QString sign = modified ? "~" : added ? "+" : "−";
    return {.key = QString::number(write.step) + sign + write.subject(),
            .roles = {{"step", static_cast<double>(write.step)},
                      {"sign", sign},
                      {"subject", write.subject()},
                      {"path", pathOf(session()->world(), write.type, write.field)},
                      {"values", write.type ? values
                                 : added    ? tr("created")
                                            : tr("destroyed")},
                      {"cause", kept ? causeChain(history, write.step) : QString()},
                      {"story", kept ? causeSentence(session()->world(), history, write.step) : QString()},
                      {"unmarked", !write.marked},
                      {"future", write.step >= timeline.moment()},
                      {"current", write.step + 1 == timeline.moment()},
                      {"command", command ? static_cast<double>(*command) : -1.0}}};
}
