#include "breakpoint_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/history_search.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/text_error.hpp>

#include <QThread>

namespace {

struct Kind {
    /// What its text form starts with.
    const char* word;
    const char* title;
    const char* hint;
};

/// In the order of Condition::Kind.
constexpr std::array<Kind, 9> allKinds{{
    {"", "an entity newly matches", "A query: Health.value < 0"},
    {"change ", "a field changes", "Health.value, or 42 Health"},
    {"command ", "a command runs", "Its name, or nothing for any"},
    {"fail ", "a command fails", "Its name, or nothing for any"},
    {"system ", "a system is about to run", "Its name"},
    {"nan ", "a NaN appears", "Nothing more is needed"},
    {"event ", "an event is emitted", "Its name, or nothing for any"},
    {"count ", "a count passes a bound", "A bound and a query: > 5000 Bullet"},
    {"slow ", "a step is slow", "5ms, or 5ms and a system's name"},
}};

constexpr const char* breakpointsKey = "breakpoints";

const oecs::Breakpoint& breakpointAt(oecs::Session& session, int row) {
    return session.breakpoints().all().at(static_cast<size_t>(row));
}

} // namespace

BreakpointModel::BreakpointModel(QObject* parent)
    : RowModel({"on", "kind", "condition", "text", "hits", "lastHit", "detail", "unfit"}, parent), job_(new Job(this)) {
    connect(job_, &Job::failed, this,
            [this](const QString& why) { inspector()->notices()->show(Notices::Error, why); });
}

QVariantList BreakpointModel::kinds() {
    QVariantList list;
    for (const Kind& kind : allKinds) {
        list << QVariantMap{{"title", kind.title}, {"hint", kind.hint}};
    }
    return list;
}

QString BreakpointModel::addCondition(const QString& condition) {
    QString refusal =
        inspector()->attempt([&](oecs::Session& open) { open.breakpoints().add(condition.toStdString()); });
    refresh();
    // A column would count the word that the user did not type.
    return refusal.startsWith("column ") ? refusal.section(": ", 1) : refusal;
}

QString BreakpointModel::add(int kind, const QString& text) {
    return addCondition(allKinds.at(static_cast<size_t>(kind)).word + text.trimmed());
}

QString BreakpointModel::addForField(const QString& entity, const QString& path) {
    return addCondition("change " + entity + ' ' + path);
}

QString BreakpointModel::replace(const QString& before, const QString& condition) {
    QString refusal = inspector()->attempt([&](oecs::Session& open) {
        for (const oecs::Breakpoint& breakpoint : open.breakpoints().all()) {
            if (toQt(oecs::to_string(breakpoint.condition)) == before) {
                open.breakpoints().replace(breakpoint.id, condition.toStdString());
                return;
            }
        }
        open.breakpoints().add(condition.toStdString());
        std::erase_if(unfit_, [&](const Unfit& unfit) { return unfit.condition == before; });
    });
    refresh();
    return refusal;
}

void BreakpointModel::setOn(int row, bool on) {
    if (row >= liveCount()) {
        return;
    }
    inspector()->perform([&](oecs::Session& open) { open.breakpoints().set_enabled(breakpointAt(open, row).id, on); });
}

void BreakpointModel::remove(int row) {
    inspector()->perform([&](oecs::Session& open) {
        if (row >= 0 && row < liveCount()) {
            open.breakpoints().remove(breakpointAt(open, row).id);
        } else if (row >= 0 && row - liveCount() < std::ssize(unfit_)) {
            unfit_.erase(unfit_.begin() + (row - liveCount()));
            checked_.reset();
        }
    });
    refresh();
}

void BreakpointModel::searchBack(int row) {
    if (row < 0 || row >= liveCount()) {
        return;
    }
    inspector()->transport()->setRunning(false);
    inspector()->perform([&](oecs::Session& open) {
        const std::string condition = oecs::to_string(breakpointAt(open, row).condition);
        job_->start(search(std::make_unique<oecs::HistorySearch>(open, condition, open.moment()), toQt(condition)));
    });
}

SlicedWork BreakpointModel::search(std::unique_ptr<oecs::HistorySearch> past, QString condition) {
    LightParts& lightParts = *inspector()->lightParts();
    bool isReady = true;
    const auto mayRead = [&](oecs::Moment step) { return isReady = lightParts.canRead(step); };
    while (!past->run(std::chrono::milliseconds(8), mayRead)) {
        if (!isReady) {
            // The rest of this slice is better spent asleep than in asking again.
            QThread::msleep(8);
        }
        job_->setProgress(past->progress());
        co_yield SlicedWork::stride;
    }
    if (const std::optional<oecs::Hit>& hit = past->found()) {
        inspector()->travel()->goTo(static_cast<double>(hit->moment));
        inspector()->transport()->pointOut(*hit, tr("Found in %1"));
    } else {
        inspector()->notices()->showBriefly(Notices::Warning,
                                            tr("“%1” did not happen before the moment shown.").arg(condition));
    }
}

int BreakpointModel::bind() {
    job_->cancel();
    unfit_.clear();
    stored_ = session() ? inspector()->memory()->list(breakpointsKey) : QVariantList();
    for (const QVariant& item : stored_.mid(0, oecs::max_breakpoints)) {
        unfit_.push_back({item.toMap()["condition"].toString(), item.toMap()["on"].toBool()});
    }
    retry();
    return 0;
}

void BreakpointModel::retry() {
    checked_.reset();
    std::erase_if(unfit_, [this](Unfit& unfit) {
        try {
            oecs::Breakpoints& breakpoints = session()->breakpoints();
            const size_t before = breakpoints.all().size();
            const std::uint64_t id = breakpoints.add(unfit.condition.toStdString());
            if (!unfit.on && breakpoints.all().size() > before) {
                breakpoints.set_enabled(id, false);
            }
            return true;
        } catch (const oecs::Error& error) {
            const auto* placed = dynamic_cast<const oecs::TextError*>(&error);
            unfit.why = QString::fromUtf8(placed ? placed->cause() : error.what());
            return false;
        }
    });
}

QVariantList BreakpointModel::listed() const {
    QVariantList all;
    for (const oecs::Breakpoint& breakpoint : session()->breakpoints().all()) {
        all << QVariantMap{{"condition", toQt(oecs::to_string(breakpoint.condition))}, {"on", breakpoint.enabled}};
    }
    for (const Unfit& unfit : unfit_) {
        all << QVariantMap{{"condition", unfit.condition}, {"on", unfit.on}};
    }
    return all;
}

// The console sets breakpoints too, also while this panel is hidden.
void BreakpointModel::noteFrame() {
    const quint64 revision = session()->breakpoints().revision();
    if (std::exchange(checked_, revision) != revision) {
        if (const QVariantList now = listed(); std::exchange(stored_, now) != now) {
            inspector()->memory()->setList(breakpointsKey, now);
        }
    }
}

int BreakpointModel::liveCount() const {
    return session() ? static_cast<int>(session()->breakpoints().all().size()) : 0;
}

void BreakpointModel::catchUp() {
    resizeTo(liveCount() + static_cast<int>(unfit_.size()));
}

RowModel::Row BreakpointModel::formatUnfit(size_t place) const {
    const Unfit unfit = place < unfit_.size() ? unfit_[place] : Unfit{};
    return {.key = unfit.condition,
            .roles = {{"on", false},
                      {"kind", tr("does not fit this world")},
                      {"condition", unfit.condition},
                      {"text", unfit.condition},
                      {"hits", ""},
                      {"lastHit", unfit.why},
                      {"detail", unfit.why},
                      {"unfit", true}}};
}

RowModel::Row BreakpointModel::format(int row) const {
    constexpr size_t mostHitsRead = 1000;
    const oecs::Breakpoints& breakpoints = session()->breakpoints();
    if (static_cast<size_t>(row) >= breakpoints.all().size()) {
        return formatUnfit(static_cast<size_t>(row) - breakpoints.all().size());
    }
    const oecs::Breakpoint& breakpoint = breakpointAt(*session(), row);
    const Kind& kind = allKinds.at(static_cast<size_t>(breakpoint.condition.kind));
    const QString text = toQt(oecs::to_string(breakpoint.condition));

    const oecs::Log<oecs::Hit>& hits = breakpoints.hits();
    const auto newest = std::make_reverse_iterator(hits.end());
    const auto oldest = newest + static_cast<std::ptrdiff_t>(std::min(hits.size(), mostHitsRead));
    const auto last = std::ranges::find(newest, oldest, breakpoint.id, &oecs::Hit::breakpoint);
    return {.key = QString::number(breakpoint.id),
            .roles = {{"on", breakpoint.enabled},
                      {"kind", kind.title},
                      {"condition", text.mid(static_cast<qsizetype>(qstrlen(kind.word)))},
                      {"text", text},
                      {"unfit", false},
                      {"detail", last == oldest ? QString() : toQt(last->message + '\n' + last->stack).trimmed()},
                      {"hits", breakpoint.hits == 1 ? tr("1 hit") : tr("%1 hits").arg(breakpoint.hits)},
                      {"lastHit", last == oldest ? QString()
                                                 : tr("last in tick %1 · %2").arg(last->tick).arg(toQt(last->writer))}},
            .fingerprint = breakpoint.hits};
}
