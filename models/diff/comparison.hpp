#pragma once

// Comparing two moments, runs or files. Only chooseSide touches the open world; the rest may run on any thread.

#include <models/shell/job.hpp>

#include <oecs/history/divergence.hpp>

namespace oecs {
class Timeline;
}

/// One side of a comparison.
struct ComparisonSide {
    /// A copy of the side's history, or null if the side is a file.
    std::shared_ptr<const oecs::History> history{};
    std::string file{};
    /// The moment to compare, or none if the side is a whole run.
    std::optional<oecs::Moment> moment{};
    /// Whether `history` is the one that the timeline shows.
    bool isOwn = false;
};

/// Reads what `namedMoment` does, `this run`, `branch 2`, a branch's name or a file's path. Throws if it is none of
/// them.
ComparisonSide chooseSide(const oecs::Timeline& timeline, const QString& text);

struct Comparison {
    static constexpr size_t mostDifferences = 100'000;

    struct Line {
        oecs::Difference difference;
        QString label;
    };

    /// Whether two runs were compared. The lines are then those at the end of the tick in which they first differ.
    bool ofRuns = false;
    /// The first difference of two runs, if they have one.
    std::optional<oecs::Divergence> divergence{};
    /// A phrase for each thing that could not be compared.
    QStringList notCompared{};
    QString divergentLabel{};
    /// What each side turned out to be, such as "tick 12".
    std::array<QString, 2> titles{};
    /// Where each side lies in the timeline's own history, if it does.
    std::array<std::optional<oecs::Moment>, 2> moments{};
    /// The moment of that history just after the step that made the first difference.
    std::optional<oecs::Moment> divergentMoment{};
    std::vector<Line> lines{};
    QStringList warnings{};
};

Comparison compareSides(std::array<ComparisonSide, 2> sides, const Job::Progress& progress);
