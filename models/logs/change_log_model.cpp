#include "change_log_model.hpp"

#include "change_index.hpp"
#include "change_text.hpp"
#include <models/shell/conversions.hpp>
#include <models/timeline/history_reading.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

using Shape = ChangeIndex::Shape;

/// What holds for one history and one filter.
struct ChangeLogModel::Reading {
    ChangeIndex index;
    quint64 generation = 0;
    ChangeIndex::Reach reach{};
    /// For open lines of which the filter keeps only some entities, their writes.
    std::map<quint64, std::vector<std::uint32_t>> picked{};
    /// An old value can be far to fetch, and the rows in sight are asked for every frame.
    std::map<std::pair<quint64, int>, ChangeText> texts{};

    const ChangeText& text(const Inspector& inspector, quint64 number, int part) {
        constexpr size_t mostKept = 512;
        if (const auto known = texts.find({number, part}); known != texts.end()) {
            return known->second;
        }
        if (texts.size() == mostKept) {
            texts.clear();
        }
        ChangeText& text = texts[{number, part}];
        if (const QString failure = failureOf([&] { text = describe(inspector, number, part); }); !failure.isEmpty()) {
            text.detail = failure;
        }
        return text;
    }

    ChangeText describe(const Inspector& inspector, quint64 number, int part) const {
        const oecs::History& history = inspector.session()->history();
        const ChangeIndex::Line& line = index.line(number);
        const auto nth = static_cast<size_t>(part);
        if (line.shape != Shape::Entities) {
            const oecs::Write write = history.write(line.step, line.group, line.write);
            return line.shape == Shape::Fields && part < 0
                       ? describeWrite(inspector, write)
                       : describeField(inspector, write, part < 0 ? line.number : nth);
        }
        if (part < 0) {
            return {.subject =
                        subjectOf(inspector.session()->world(), history.outline(line.step).writes[line.group].type)};
        }
        const size_t write = index.picksEntities() ? picked.at(number).at(nth) : nth;
        return describeWrite(inspector, history.write(line.step, line.group, write));
    }
};

ChangeLogModel::ChangeLogModel(QObject* parent)
    : LogModel({"tick", "writer", "sign", "subject", "label", "detail", "flag"},
               {"entity", "target", "future", "fold", "step"}, parent) {
    connect(this, &ChangeLogModel::narrowed, this, [this] {
        if (reading_) {
            renumber([this] { readAgain(); });
            refresh();
        }
    });
}

// A filter may hear of the next session before this model does.
void ChangeLogModel::unbind() {
    renumber([this] { reading_.reset(); });
}

void ChangeLogModel::followTypes() {
    if (reading_ && !query_.trimmed().isEmpty()) {
        renumber([this] { readAgain(); });
    }
}

ChangeLogModel::~ChangeLogModel() = default;

QStringList ChangeLogModel::kinds() const {
    return {tr("Any kind"), tr("Added"), tr("Removed"), tr("Modified"), tr("Unmarked"), tr("Created"), tr("Destroyed")};
}

int ChangeLogModel::bind() {
    from_ = 0;
    reading_.reset();
    writers_.clear();
    typesKnown_ = 0;
    return LogModel::bind();
}

void ChangeLogModel::readAgain() {
    const oecs::World& world = session()->world();
    if (reading_) {
        from_ = std::min<quint64>(from_, lastSharedMoment(session()->timeline(), reading_->generation));
    }
    ChangeFilter filter{.kind = static_cast<ChangeFilter::Kind>(kind_), .writer = writer_.toStdString()};
    error_.clear();
    try {
        if (!type_.isEmpty()) {
            filter.type = world.schema().type(world.schema().resolve(type_.toStdString())).name();
        }
        if (!entity_.isEmpty()) {
            filter.entity = toEntity(world, entity_);
        }
        if (!query_.trimmed().isEmpty()) {
            filter.query.emplace(world, query_.toStdString(), oecs::UnknownNames::SearchLabels);
        }
    } catch (const oecs::Error& refusal) {
        error_ = QString::fromUtf8(refusal.what());
    }
    reading_ = std::make_unique<Reading>(ChangeIndex(std::move(filter), session()->moment(), from_),
                                         session()->timeline().generation());
    writersKnown_ = 0;
    Q_EMIT choicesChanged();
}

void ChangeLogModel::catchUp() {
    constexpr int sliceMilliseconds = 6;
    if (!session()->is_recording()) {
        return;
    }
    if (!reading_ || reading_->generation != session()->timeline().generation() ||
        !reading_->index.isNear(session()->history(), session()->moment())) {
        renumber([this] { readAgain(); });
    }
    const quint64 begin = reading_->index.begin();
    const bool isRead = reading_->index.read(session()->history(), session()->moment(),
                                             filter().isEmpty() ? reading_->reach : ChangeIndex::farthest,
                                             QDeadlineTimer(sliceMilliseconds));
    if (!isRead) {
        inspector()->requestFrame();
    }
    if (reading_->index.begin() < begin) {
        // A number may have been another line's, which was dropped.
        reading_->texts.erase(reading_->texts.begin(), reading_->texts.lower_bound({begin, -1}));
    }
    LogModel::catchUp();
    tellOfReading(!isRead);
    std::erase_if(reading_->picked, [this](const auto& entry) { return !isOpen(entry.first); });
    listChoices();
}

void ChangeLogModel::tellOfReading(bool searching) {
    const oecs::History& history = session()->history();
    const MomentSpan steps = reading_->index.steps();
    QString listed;
    if (steps.from > std::max<quint64>(history.first(), from_) || steps.to < history.last()) {
        failureOf([&] { listed = ticksText(history, steps); });
    }
    QString problem = reading_->index.failure();
    if (problem.isEmpty() && count() == 0 && !listed.isEmpty() &&
        detailAround(history, session()->moment()).length() == 0) {
        searching = searching || history.can_remake();
        if (!history.can_remake()) {
            problem = tr("The ticks on both sides of this one are light, and hold no writes without the game's code.");
        }
    }
    if (std::tie(listed_, searching_, problem_) != std::tie(listed, searching, problem)) {
        std::tie(listed_, searching_, problem_) = std::tie(listed, searching, problem);
        Q_EMIT readingChanged();
    }
}

void ChangeLogModel::reachEnd(bool top) {
    if (!reading_ || searching_) {
        return;
    }
    constexpr ChangeIndex::Reach more;
    const size_t before = reading_->index.linesBefore(session()->moment());
    const auto after = static_cast<size_t>(reading_->index.end() - reading_->index.begin()) - before;
    size_t& reach = top ? reading_->reach.before : reading_->reach.after;
    const size_t wanted = top ? std::min(before + more.before, ChangeIndex::farthest.before)
                              : std::min(after + more.after, ChangeIndex::farthest.after);
    if (wanted > reach) {
        reach = wanted;
        reading_->index.renewEffort();
        inspector()->requestFrame();
    }
}

void ChangeLogModel::listChoices() {
    const oecs::Schema& schema = session()->world().schema();
    const std::set<std::string>& seen = reading_->index.writers();
    if (schema.size() == typesKnown_ && seen.size() == writersKnown_) {
        return;
    }
    typesKnown_ = schema.size();
    writersKnown_ = seen.size();
    types_.clear();
    for (const oecs::TypeId type : schema.ids()) {
        if (schema.type(type).is_component()) {
            types_ << toQt(schema.display_name(type));
        }
    }
    for (const std::string& name : seen) {
        writers_ << toQt(name);
    }
    types_.sort(Qt::CaseInsensitive);
    writers_.removeDuplicates();
    writers_.sort(Qt::CaseInsensitive);
    Q_EMIT choicesChanged();
}

void ChangeLogModel::clearing() {
    if (session()->is_recording()) {
        renumber([this] {
            reading_.reset();
            from_ = session()->history().last();
            readAgain();
        });
    }
}

LogModel::Extent ChangeLogModel::extent() const {
    return reading_ ? Extent{reading_->index.begin(), reading_->index.end(), reading_->index.end(), 0} : Extent{};
}

bool ChangeLogModel::isKept(quint64 number) const {
    return reading_->generation == session()->timeline().generation() &&
           reading_->index.line(number).step >= session()->history().first();
}

int ChangeLogModel::openParts(quint64 number) {
    const ChangeIndex::Line& line = reading_->index.line(number);
    if (line.shape == Shape::Field || !isKept(number)) {
        return 0;
    }
    if (line.shape == Shape::Fields || !reading_->index.picksEntities()) {
        return static_cast<int>(line.number);
    }
    reading_->texts.clear();
    auto& writes = reading_->picked[number];
    failureOf([&] {
        writes =
            reading_->index.picked(session()->history(), line.step, line.group, std::numeric_limits<size_t>::max());
    });
    return static_cast<int>(writes.size());
}

RowModel::Roles ChangeLogModel::part(quint64 number, int index) const {
    if (!isKept(number)) {
        return {{"tick", ""}, {"writer", ""}, {"sign", ""},   {"subject", ""},   {"label", ""}, {"detail", ""},
                {"flag", ""}, {"entity", ""}, {"target", ""}, {"future", false}, {"fold", ""},  {"step", -1.0}};
    }
    const ChangeIndex::Line& line = reading_->index.line(number);
    const oecs::Step step = session()->history().outline(line.step);
    const oecs::WriteGroup& group = step.writes[line.group];
    const ChangeText& text = reading_->text(*inspector(), number, index);
    QString fold = "part";
    if (index < 0) {
        fold = line.shape == Shape::Field ? "" : isOpen(number) ? "open" : "closed";
    }
    return {{"tick", QString::number(step.tick)},
            {"writer", toQt(oecs::writer_text(step))},
            {"sign", signOf(group.kind)},
            {"subject", text.subject},
            {"label", text.entity ? inspector()->label(text.entity)
                                  : entitiesText(line.shape == Shape::Entities ? line.number : 1)},
            {"detail", text.detail},
            {"flag", group.marked ? QString() : tr("unmarked")},
            {"entity", toQt(text.entity)},
            {"target", toQt(text.target)},
            {"future", line.step >= session()->timeline().moment()},
            {"fold", fold},
            {"step", static_cast<double>(line.step)}};
}

std::optional<quint64> ChangeLogModel::stepOf(quint64 number) const {
    return isKept(number) ? std::optional<quint64>(reading_->index.line(number).step) : std::nullopt;
}
