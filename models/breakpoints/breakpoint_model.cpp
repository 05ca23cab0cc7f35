#include "breakpoint_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/history_search.hpp>
#include <oecs/debug/session.hpp>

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

const oecs::Breakpoint& breakpointAt(oecs::Session& session, int row) {
    return session.breakpoints().all().at(static_cast<size_t>(row));
}

} // namespace

BreakpointModel::BreakpointModel(QObject* parent)
    : RowModel({"on", "kind", "condition", "hits", "lastHit"}, parent), job_(new Job(this)) {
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

QString BreakpointModel::addForField(const QString& path) {
    return addCondition("change " + inspector()->selection()->entityText() + ' ' + path);
}

void BreakpointModel::setOn(int row, bool on) {
    inspector()->perform([&](oecs::Session& open) { open.breakpoints().set_enabled(breakpointAt(open, row).id, on); });
}

void BreakpointModel::remove(int row) {
    inspector()->perform([&](oecs::Session& open) { open.breakpoints().remove(breakpointAt(open, row).id); });
    refresh();
}

void BreakpointModel::searchBack(int row) {
    inspector()->transport()->setRunning(false);
    inspector()->perform([&](oecs::Session& open) {
        const std::string condition = oecs::to_string(breakpointAt(open, row).condition);
        job_->start(search(std::make_unique<oecs::HistorySearch>(open, condition, open.moment()), toQt(condition)));
    });
}

SlicedWork BreakpointModel::search(std::unique_ptr<oecs::HistorySearch> past, QString condition) {
    while (!past->run(std::chrono::milliseconds(8))) {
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
    return 0;
}

void BreakpointModel::catchUp() {
    resizeTo(static_cast<int>(session()->breakpoints().all().size()));
}

RowModel::Row BreakpointModel::format(int row) const {
    constexpr size_t mostHitsRead = 1000;
    const oecs::Breakpoints& breakpoints = session()->breakpoints();
    if (static_cast<size_t>(row) >= breakpoints.all().size()) {
        return {.key = {}, .roles = {{"on", false}, {"kind", ""}, {"condition", ""}, {"hits", ""}, {"lastHit", ""}}};
    }
    const oecs::Breakpoint& breakpoint = breakpointAt(*session(), row);
    const Kind& kind = allKinds.at(static_cast<size_t>(breakpoint.condition.kind));
    const QString condition =
        toQt(oecs::to_string(breakpoint.condition)).mid(static_cast<qsizetype>(qstrlen(kind.word)));

    const oecs::Log<oecs::Hit>& hits = breakpoints.hits();
    const auto newest = std::make_reverse_iterator(hits.end());
    const auto oldest = newest + static_cast<std::ptrdiff_t>(std::min(hits.size(), mostHitsRead));
    const auto last = std::ranges::find(newest, oldest, breakpoint.id, &oecs::Hit::breakpoint);
    return {.key = QString::number(breakpoint.id),
            .roles = {{"on", breakpoint.enabled},
                      {"kind", kind.title},
                      {"condition", condition},
                      {"hits", breakpoint.hits == 1 ? tr("1 hit") : tr("%1 hits").arg(breakpoint.hits)},
                      {"lastHit", last == oldest ? QString()
                                                 : tr("last in tick %1 · %2").arg(last->tick).arg(toQt(last->writer))}},
            .fingerprint = breakpoint.hits};
}
