#include "write_history_model.hpp"

#include <models/logs/change_text.hpp>
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/value_text.hpp>

namespace {

constexpr size_t firstLimit = 2000;
constexpr size_t lastLimit = 512'000;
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

struct WriteHistoryModel::Entry {
    std::shared_ptr<const oecs::Write> write;
    oecs::FieldChange part;

    QString subject() const {
        return write->type ? toQt(oecs::detail::field_text(*write->type, part.field)) : tr("entity");
    }
};

WriteHistoryModel::WriteHistoryModel(QObject* parent)
    : RowModel({"step", "sign", "subject", "values", "cause", "story", "unmarked", "future", "current", "command"},
               parent),
      limit_(firstLimit) {}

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
    limit_ = firstLimit;
    restart();
    Q_EMIT pathChanged();
}

void WriteHistoryModel::listOlder() {
    limit_ = std::min(4 * limit_, lastLimit);
    bookmark_ = {};
    refresh();
}

int WriteHistoryModel::bind() {
    entries_.clear();
    bookmark_ = {};
    hasOlder_ = false;
    type_.clear();
    field_.clear();
    const oecs::Entity selected = session() ? inspector()->selection()->entity() : oecs::Entity::null;
    if (std::exchange(entity_, selected) != selected) {
        paths_.clear();
        path_.clear();
        limit_ = firstLimit;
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

std::vector<WriteHistoryModel::Entry> WriteHistoryModel::read(oecs::Moment from) {
    std::vector<Entry> found;
    const oecs::Schema& schema = session()->world().schema();
    visitWritesFrom(session()->timeline().history(), from, entity_, type_, [&](const oecs::Write& visited) {
        const auto write = std::make_shared<const oecs::Write>(visited);
        const oecs::TypeId type = write->type ? schema.find(write->type->name()) : oecs::TypeId{};
        for (oecs::FieldChange& part : partsOf(*write, field_)) {
            if (type) {
                const QString name = toQt(schema.display_name(type));
                offer(name);
                offer(part.field.empty() ? name : name + '.' + toQt(part.field).section('[', 0, 0));
            }
            found.push_back({write, std::move(part)});
        }
        return found.size() <= limit_;
    });
    return found;
}

void WriteHistoryModel::catchUp() {
    if (entity_ != inspector()->selection()->entity()) {
        restart();
        return;
    }
    if (!entity_) {
        return;
    }
    const std::pair before{paths_.size(), hasOlder_};
    const oecs::History& history = session()->timeline().history();
    const oecs::Moment from = bookmark_.advance(session()->timeline());
    const auto rowsFrom = [&](oecs::Moment step) {
        const auto since = [&](const auto& entry) { return entry->write->step >= step; };
        return static_cast<int>(std::ranges::partition_point(entries_, since) - entries_.begin());
    };
    const auto keepFirst = [&](int rows) {
        removeAt(rows, count() - rows, [&] { entries_.resize(static_cast<size_t>(rows)); });
    };

    const int left = rowsFrom(from);
    removeAt(0, left, [&] { entries_.erase(entries_.begin(), entries_.begin() + left); });
    if (hasOlder_ && from > history.first() && left > 0) {
        // The rows of the branch that was left had pushed older ones out.
        bookmark_ = {};
        inspector()->requestFrame();
    }
    std::vector<Entry> fresh = read(from);
    insertAt(0, static_cast<int>(fresh.size()), [&] {
        for (; !fresh.empty(); fresh.pop_back()) {
            entries_.push_front(std::make_shared<const Entry>(std::move(fresh.back())));
        }
    });
    const int kept = rowsFrom(history.first());
    hasOlder_ = entries_.size() > limit_ || (hasOlder_ && from > history.first() && kept == count());
    keepFirst(std::min(kept, static_cast<int>(limit_)));
    if (before != std::pair{paths_.size(), hasOlder_}) {
        Q_EMIT contentsChanged();
    }
}

RowModel::Row WriteHistoryModel::format(int row) const {
    constexpr size_t longestValue = 200;
    const oecs::Timeline& timeline = session()->timeline();
    const oecs::History& history = timeline.history();
    const Entry& entry = *entries_[static_cast<size_t>(row)];
    const oecs::Write& write = *entry.write;
    const bool kept = write.step >= history.first() && write.step < history.last();
    const bool modified = write.kind == oecs::ChangeKind::ComponentModified;
    const bool added = write.kind == oecs::ChangeKind::EntityAdded || write.kind == oecs::ChangeKind::ComponentAdded;

    QStringList values;
    for (const oecs::ValueView& value : {entry.part.before, entry.part.after}) {
        if (value && !modified && value.type().role() == oecs::Role::Relationship) {
            values << targetsText(*inspector(), value);
        } else if (value || modified) {
            values << (value ? toQt(oecs::preview(value, longestValue)) : tr("none"));
        }
    }
    const std::optional<oecs::Moment> command = kept ? commandBehind(history, write.step) : std::nullopt;
    const QString sign = modified ? "~" : added ? "+" : "−";
    return {.key = QString::number(write.step) + sign + entry.subject(),
            .roles = {{"step", static_cast<double>(write.step)},
                      {"sign", sign},
                      {"subject", entry.subject()},
                      {"values", write.type ? values.join(" → ")
                                 : added    ? tr("created")
                                            : tr("destroyed")},
                      {"cause", kept ? causeChain(history, write.step) : QString()},
                      {"story", kept ? causeSentence(session()->world(), history, write.step) : QString()},
                      {"unmarked", !write.marked},
                      {"future", write.step >= timeline.moment()},
                      {"current", write.step + 1 == timeline.moment()},
                      {"command", command ? static_cast<double>(*command) : -1.0}}};
}
