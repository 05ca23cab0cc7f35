#include "moments.hpp"

#include <models/shell/inspector.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

quint64 lastSharedMoment(const oecs::Timeline& timeline, quint64 generation) {
    if (generation == timeline.generation()) {
        return timeline.history().last();
    }
    // A history becomes the branch that has the number of the generation which replaced it.
    const auto left = std::ranges::find(timeline.branches(), generation + 1, &oecs::Branch::number);
    return left == timeline.branches().end() ? 0 : left->fork;
}

void showMoment(Inspector& inspector, quint64 moment) {
    inspector.transport()->setRunning(false);
    inspector.perform([moment](oecs::Session& session) { session.go_to(moment); });
}

void showStep(Inspector& inspector, std::optional<quint64> step) {
    if (step) {
        showMoment(inspector, *step + 1);
    }
}

bool isFuture(const oecs::Session& session, std::optional<quint64> step) {
    return step && session.in_past() && *step >= session.moment();
}
