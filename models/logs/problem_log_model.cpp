#include "problem_log_model.hpp"

#include "change_text.hpp"
#include <models/shell/code_editor.hpp>
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/host/scripts/script_status.hpp>

ProblemLogModel::ProblemLogModel(QObject* parent)
    : LogModel({"tick", "kind", "source", "label", "message", "stack"},
               {"entity", "failure", "future", "file", "fileLine", "path", "step"}, parent) {}

int ProblemLogModel::bind() {
    countedFrom_ = countedRevision_ = 0;
    outdated_ = 0;
    countThem();
    return LogModel::bind();
}

void ProblemLogModel::countThem() {
    const Extent held = session() ? extent() : Extent{};
    const quint64 first = std::max(held.begin, countedFrom_);
    // Only scripts outdate problems, and a long log need not be walked for a game without them.
    if (session() && (outdated_ > 0 || !session()->script_statuses().empty()) &&
        std::exchange(countedRevision_, session()->problems().revision()) != session()->problems().revision()) {
        const oecs::Log<oecs::Problem>& log = session()->problems();
        const auto outdated = static_cast<int>(std::count_if(log.begin() + static_cast<qsizetype>(first - held.begin),
                                                             log.end(), std::mem_fn(&oecs::Problem::is_outdated)));
        if (std::exchange(outdated_, outdated) < outdated) {
            hideMore();
        }
    }
    const int total = static_cast<int>(held.end - first) - outdated_;
    if (std::exchange(total_, total) != total) {
        Q_EMIT totalChanged();
    }
}

void ProblemLogModel::clearing() {
    countedFrom_ = extent().end;
    outdated_ = 0;
    countThem();
}

LogModel::Extent ProblemLogModel::extent() const {
    const auto& log = session()->problems();
    return {log.first_serial(), log.end_serial(), log.end_serial(), log.dropped()};
}

bool ProblemLogModel::isHidden(quint64 number) const {
    return session()->problems().find(number)->is_outdated;
}

RowModel::Roles ProblemLogModel::line(quint64 number) const {
    constexpr size_t longestText = 20'000;
    constexpr std::array kinds{"command", "system", "subscriber", "load", "NaN", "unmarked", "recording", "script"};
    const oecs::Problem& problem = *session()->problems().find(number);
    QString message = toQt(std::string_view(problem.message).substr(0, longestText));
    if (problem.repeats > 0) {
        message += tr(" (%1 times, last in tick %2)").arg(problem.repeats + 1).arg(problem.last_tick);
    }
    const bool isOfValue = problem.entity && problem.type && problem.step;
    return {{"tick", QString::number(problem.tick)},
            {"kind", kinds.at(static_cast<size_t>(problem.kind))},
            {"source", problem.file.empty() ? toQt(problem.source) : placeText(problem.file, problem.line)},
            {"label", problem.entity ? inspector()->label(problem.entity) : QString()},
            {"message", message},
            {"stack", toQt(std::string_view(problem.stack).substr(0, longestText))},
            {"entity", toQt(problem.entity)},
            {"failure", problem.kind <= oecs::ProblemKind::Subscriber ||
                            (problem.kind == oecs::ProblemKind::Script && !problem.is_warning)},
            {"future", isFuture(problem.step)},
            {"file", toQt(problem.file)},
            {"fileLine", problem.line},
            {"path", isOfValue
                         ? pathOf(session()->world(), &session()->world().schema().type(problem.type), problem.field)
                         : QString()},
            {"step", problem.step ? static_cast<double>(*problem.step) : -1.0}};
}

std::optional<quint64> ProblemLogModel::stepOf(quint64 number) const {
    return session()->problems().find(number)->step;
}
