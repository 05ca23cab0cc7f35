#include "comparison.hpp"

#include <models/shell/conversions.hpp>
#include <models/shell/file_names.hpp>
#include <models/timeline/history_reading.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/history/cursor.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/snapshot/snapshot.hpp>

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
class SideWorld {
public:
    SideWorld(const ComparisonSide& side, const Job::Progress& progress) {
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

bool hasChangedTypes(const ComparisonSide& side) {
    const std::vector<const oecs::Type*> types = side.history->types();
    return std::ranges::adjacent_find(types, {}, &oecs::Type::name) != types.end();
}

void findDivergence(std::array<ComparisonSide, 2>& sides, Comparison& result, const Job::Progress& progress) {
    result.ofRuns = true;
    // A field that a rebuild has added would always be the first difference, and hide what the new code does.
    const oecs::DiffOptions options{.across_versions = std::ranges::any_of(sides, hasChangedTypes)};
    const auto found = oecs::first_divergence(*sides[0].history, *sides[1].history, options, progress);
    if (!found) {
        return;
    }
    for (const std::string& omitted : found->not_compared) {
        result.notCompared << toQt(omitted);
    }
    if (!found->has_difference()) {
        return;
    }
    result.divergence = found;
    const std::array steps{found->step_a, found->step_b};
    const std::array ends{found->end_a, found->end_b};
    for (size_t which = 0; which < sides.size(); ++which) {
        sides.at(which).moment = ends.at(which);
        if (const std::optional<Moment> step = steps.at(which); sides.at(which).isOwn) {
            result.divergentMoment = step ? *step + 1 : ends.at(which);
        }
    }
}

} // namespace

ComparisonSide chooseSide(const oecs::Timeline& timeline, const QString& text) {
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
    for (const oecs::Branch& branch : timeline.branches()) {
        if (!branch.name.empty() && toQt(branch.name) == text.simplified()) {
            return {.history = copyOf(branch.history)};
        }
    }
    if (std::error_code absent; !std::filesystem::is_regular_file(toPath(text), absent)) {
        refuse(
            QObject::tr("\"%1\" is no tick, branch or file; the arrow beside the field lists the choices").arg(text));
    }
    return {.file = toPath(text)};
}

Comparison compareSides(std::array<ComparisonSide, 2> sides, const Job::Progress& progress) {
    // Reading A, reading B and comparing them each take a third of the progress, which must never fall.
    const auto third = [&](std::ptrdiff_t place) {
        return [&progress, place](double done) { return progress((static_cast<double>(place) + done) / 3); };
    };
    Comparison result;
    oecs::DiffOptions options{.max_differences = Comparison::mostDifferences};
    for (ComparisonSide& side : sides) {
        if (!side.history && oecs::is_recording(side.file)) {
            oecs::OpenedRecording opened = oecs::open_recording(side.file, {.progress = third(&side - sides.data())});
            side.history = std::make_shared<const oecs::History>(std::move(opened.history));
            for (const std::string& warning : opened.warnings) {
                result.warnings << toQt(warning);
            }
        }
    }
    if (std::ranges::all_of(sides, [](const ComparisonSide& side) { return side.history && !side.moment; })) {
        findDivergence(sides, result, third(2));
    }
    for (const ComparisonSide& side : sides) {
        if (side.history && !result.ofRuns) {
            for (const std::string& type : side.history->left_out_at(side.moment.value_or(side.history->last()))) {
                result.notCompared << QObject::tr("%1, which was left out of the history").arg(toQt(type));
                options.ignore.push_back(type);
            }
        }
    }
    result.notCompared.removeDuplicates();

    const SideWorld a(sides[0], third(0));
    const SideWorld b(sides[1], third(1));
    for (size_t which = 0; which < sides.size(); ++which) {
        const ComparisonSide& side = sides.at(which);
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
    if (result.ofRuns && !result.divergence) {
        return result;
    }
    for (oecs::Difference& difference : oecs::diff(a.world(), b.world(), options)) {
        QString label = labelOf(difference.entity);
        result.lines.push_back({std::move(difference), std::move(label)});
    }
    return result;
}
