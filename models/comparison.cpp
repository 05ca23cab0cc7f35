#include "comparison.hpp"

#include "history_reading.hpp"
#include "presentation.hpp"

#include <oecs/debug/labels.hpp>
#include <oecs/history/cursor.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <QFileInfo>
#include <QRegularExpression>

using oecs::Moment;

namespace {

[[noreturn]] void refuse(const QString& why) {
    throw oecs::Error{why.toStdString()};
}

std::shared_ptr<const oecs::History> copyOf(const oecs::History& history) {
    return std::make_shared<const oecs::History>(history.detached());
}

/// The world of one side.
class Stage {
public:
    Stage(const Side& side, const BackgroundJob::Progress& progress) {
        if (side.history) {
            cursor_.emplace(*side.history, side.moment.value_or(side.history->last()));
        } else {
            oecs::load(loaded_, side.file, {.progress = progress});
        }
    }

    const oecs::World& world() const { return cursor_ ? cursor_->world() : loaded_; }

private:
    std::optional<oecs::HistoryCursor> cursor_;
    oecs::World loaded_;
};

void findDivergence(std::array<Side, 2>& sides, Comparison& result, const BackgroundJob::Progress& progress) {
    result.ofRuns = true;
    result.divergence = oecs::first_divergence(*sides[0].history, *sides[1].history, {}, progress);
    if (!result.divergence) {
        return;
    }
    const std::array steps{result.divergence->step_a, result.divergence->step_b};
    for (size_t which = 0; which < sides.size(); ++which) {
        Side& side = sides.at(which);
        const std::optional<Moment> step = steps.at(which);
        const std::optional<Moment> other = steps.at(1 - which);
        // An input between two ticks counts towards the next.
        side.moment = step ? side.history->next_tick(*step) : side.history->end_of_tick(result.divergence->tick);
        if (const Side& twin = sides.at(1 - which); !step && other) {
            side.moment = side.history->end_of_tick(twin.history->tick_at(twin.history->next_tick(*other)));
        }
        if (side.isOwn) {
            result.divergentMoment = step ? *step + 1 : side.moment.value_or(side.history->last());
        }
    }
}

} // namespace

Side chooseSide(const oecs::Timeline& timeline, const QString& text) {
    const QString words = text.simplified().toLower();
    if (const std::optional<Moment> moment = namedMoment(timeline, text); moment || words == "this run") {
        return {.history = copyOf(timeline.history()), .moment = moment, .isOwn = true};
    }
    if (const auto branch = QRegularExpression("^branch (\\d{1,19})$").match(words); branch.hasMatch()) {
        const auto found =
            std::ranges::find(timeline.branches(), branch.captured(1).toULongLong(), &oecs::Branch::number);
        if (found == timeline.branches().end()) {
            refuse(QObject::tr("there is no %1").arg(words));
        }
        return {.history = copyOf(found->history)};
    }
    if (!QFileInfo(text).isFile()) {
        refuse(
            QObject::tr("\"%1\" is no tick, branch or file; the arrow beside the field lists the choices").arg(text));
    }
    return {.file = text.toStdString()};
}

Comparison compareSides(std::array<Side, 2> sides, const BackgroundJob::Progress& progress) {
    Comparison result;
    for (Side& side : sides) {
        if (!side.history && oecs::is_recording(side.file)) {
            oecs::OpenedRecording opened = oecs::open_recording(side.file, {.progress = progress});
            side.history = std::make_shared<const oecs::History>(std::move(opened.history));
            for (const std::string& warning : opened.warnings) {
                result.warnings << toQt(warning);
            }
        }
    }
    if (std::ranges::all_of(sides, [](const Side& side) { return side.history && !side.moment; })) {
        findDivergence(sides, result, progress);
    }

    const Stage a(sides[0], progress);
    const Stage b(sides[1], progress);
    for (size_t which = 0; which < sides.size(); ++which) {
        const Side& side = sides.at(which);
        const Moment moment = side.history ? side.moment.value_or(side.history->last()) : 0;
        result.titles.at(which) = side.history ? momentText(*side.history, moment)
                                               : QObject::tr("tick %1").arg((which == 0 ? a : b).world().tick());
        result.moments.at(which) = side.isOwn ? std::optional{moment} : std::nullopt;
    }
    const oecs::Labeller inA(a.world());
    const oecs::Labeller inB(b.world());
    const auto labelOf = [&](oecs::Entity entity) {
        return entity ? toQt((b.world().is_alive(entity) ? inB : inA).label(entity)) : QString();
    };
    if (result.divergence) {
        result.divergentLabel = labelOf(result.divergence->difference.entity);
    }
    for (oecs::Difference& difference :
         oecs::diff(a.world(), b.world(), {.max_differences = Comparison::mostDifferences})) {
        QString label = labelOf(difference.entity);
        result.lines.push_back({std::move(difference), std::move(label)});
    }
    return result;
}
