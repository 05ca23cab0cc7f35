#include "report_logs.hpp"

#include "moments.hpp"
#include "presentation.hpp"

#include <oecs/debug/labels.hpp>
#include <oecs/debug/session.hpp>

namespace {

bool isFuture(const oecs::Session& session, std::optional<oecs::Moment> step) {
    return step && session.in_past() && *step >= session.moment();
}

void showStep(Inspector& inspector, std::optional<oecs::Moment> step) {
    if (step) {
        showMoment(inspector, *step + 1);
    }
}

} // namespace

EventLogModel::EventLogModel(QObject* parent) : LogModel({"tick", "sender", "event", "future"}, 3, parent) {}

LogModel::Extent EventLogModel::extent() const {
    const auto& log = session()->events();
    return {log.first_serial(), log.end_serial(), log.end_serial(), log.dropped()};
}

QVariantList EventLogModel::line(quint64 number) const {
    constexpr size_t longestLine = 400;
    const oecs::EventEntry& entry = *session()->events().find(number);
    return {QString::number(entry.tick), toQt(entry.sender),
            toQt(oecs::command_line(session()->world(), entry.value, longestLine)), isFuture(*session(), entry.step)};
}

void EventLogModel::visit(int row) {
    if (const auto place = placeOf(row)) {
        showStep(*inspector(), session()->events().find(place->number)->step);
    }
}

ProblemLogModel::ProblemLogModel(QObject* parent)
    : LogModel({"tick", "kind", "source", "label", "message", "stack", "entity", "failure", "future"}, 6, parent) {}

int ProblemLogModel::bind() {
    disconnect(frames_);
    if (session()) {
        frames_ = connect(inspector(), &Inspector::frame, this, &ProblemLogModel::countThem);
    }
    countedFrom_ = 0;
    countThem();
    return LogModel::bind();
}

void ProblemLogModel::countThem() {
    const Extent held = session() ? extent() : Extent{};
    const auto total = static_cast<int>(held.end - std::max(held.begin, countedFrom_));
    if (std::exchange(total_, total) != total) {
        Q_EMIT totalChanged();
    }
}

void ProblemLogModel::clearing() {
    countedFrom_ = extent().end;
    countThem();
}

LogModel::Extent ProblemLogModel::extent() const {
    const auto& log = session()->problems();
    return {log.first_serial(), log.end_serial(), log.end_serial(), log.dropped()};
}

QVariantList ProblemLogModel::line(quint64 number) const {
    constexpr size_t longestText = 20'000;
    constexpr std::array kinds{"command", "system", "subscriber", "load", "NaN", "unmarked", "recording", "script"};
    const oecs::Problem& problem = *session()->problems().find(number);
    QString message = toQt(std::string_view(problem.message).substr(0, longestText));
    if (problem.repeats > 0) {
        message += tr(" (%1 times, last in tick %2)").arg(problem.repeats + 1).arg(problem.last_tick);
    }
    return {QString::number(problem.tick),
            kinds.at(static_cast<size_t>(problem.kind)),
            toQt(problem.source),
            problem.entity ? inspector()->label(problem.entity) : QString(),
            message,
            toQt(std::string_view(problem.stack).substr(0, longestText)),
            toQt(problem.entity),
            problem.kind <= oecs::ProblemKind::Subscriber,
            isFuture(*session(), problem.step)};
}

void ProblemLogModel::visit(int row) {
    if (const auto place = placeOf(row)) {
        showStep(*inspector(), session()->problems().find(place->number)->step);
    }
}
