#include "change_index.hpp"

#include <models/values/value_kinds.hpp>

#include <oecs/history/value_diff.hpp>

#include <algorithm>
#include <bit>

namespace {

/// Counts the elements of a value's lists and maps, without looking inside them.
std::size_t elementsOf(oecs::ValueView value) {
    if (!value || isContainer(value.kind())) {
        return value ? value.size() : 0;
    }
    std::size_t elements = 0;
    for (std::size_t field = 0; value.kind() == oecs::Kind::Struct && field < value.type().fields().size(); ++field) {
        elements += elementsOf(contents(value.field(field)));
    }
    return elements;
}

} // namespace

ChangeIndex::ChangeIndex(ChangeFilter filter, oecs::Moment moment, oecs::Moment floor)
    : filter_(std::move(filter)), steps_{std::max(moment, floor), std::max(moment, floor)},
      readable_{floor, std::numeric_limits<oecs::Moment>::max()} {}

bool ChangeIndex::isNear(const oecs::History& history, oecs::Moment shown) const {
    constexpr oecs::Moment fewSteps = 512;
    // To show the lines of another light segment, the game might have to be run again.
    if (const MomentSpan detail = detailAround(history, shown);
        steps_.to > readable_.from &&
        !(detail.holds(std::max(steps_.from, history.first())) && detail.holds(std::max(steps_.to, history.first())))) {
        return false;
    }
    const bool isCleared = failure_.isEmpty() && steps_.from == readable_.from;
    if (shown < steps_.from) {
        return isCleared || (shown >= readable_.from && shown + fewSteps >= steps_.from && lines_.size() < capacity);
    }
    return shown <= std::min(readable_.to, steps_.to + fewSteps);
}

std::size_t ChangeIndex::linesBefore(oecs::Moment moment) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(lines_, moment, {}, &Line::step) - lines_.begin());
}

void ChangeIndex::dropBefore(oecs::Moment moment) {
    const std::size_t dropped = linesBefore(moment);
    lines_.erase(lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(dropped));
    begin_ += dropped;
    steps_ = {std::max(steps_.from, moment), std::max(steps_.to, moment)};
}

bool ChangeIndex::read(const oecs::History& history, oecs::Moment shown, Reach reach, const QDeadlineTimer& deadline) {
    // A few steps are read however busy the machine is, unless their values are large.
    constexpr int stepsAtOnce = 16;
    constexpr std::size_t elementsAtOnce = 20'000;
    constexpr std::size_t mostElements = 1'000'000;
    constexpr std::size_t fewLines = 50;
    dropBefore(history.first());
    const MomentSpan detail = detailAround(history, shown);
    const std::size_t enoughElements = elementsRead_ + elementsAtOnce;
    for (int steps = 1; (steps % stepsAtOnce != 0 && elementsRead_ < enoughElements) || !deadline.hasExpired();
         ++steps) {
        if (!reach.atAnyCost && elementsRead_ > mostElements && linesRead_ >= fewLines) {
            reach = {fewLines, fewLines};
        }
        const std::size_t before = linesBefore(shown);
        const std::size_t after = lines_.size() - before;
        const bool wantsEarlier =
            before < reach.before && lines_.size() < capacity && steps_.from > std::max(readable_.from, detail.from);
        const bool wantsLater = after < reach.after && steps_.to < std::min(readable_.to, detail.to);
        if (!wantsEarlier && !wantsLater) {
            return true;
        }
        const bool later =
            wantsLater && (!wantsEarlier || steps_.to < shown || (steps_.from <= shown && steps % 2 == 0));
        std::vector<Line> lines;
        if (const QString failure = failureOf([&] { lines = linesOf(history, later ? steps_.to : steps_.from - 1); });
            !failure.isEmpty()) {
            failure_ = failure;
            later ? readable_.to = steps_.to : readable_.from = steps_.from;
        } else if (later) {
            ++steps_.to;
            lines_.insert(lines_.end(), lines.begin(), lines.end());
            if (lines_.size() > capacity) {
                dropBefore(lines_[lines_.size() - capacity].step);
            }
        } else {
            --steps_.from;
            lines_.insert(lines_.begin(), lines.begin(), lines.end());
            begin_ -= lines.size();
        }
        linesRead_ += lines.size();
    }
    return false;
}

bool ChangeIndex::wants(const oecs::Step& step) const {
    return filter_.writer.empty() || filter_.writer == oecs::writer_text(step);
}

bool ChangeIndex::wants(const oecs::WriteGroup& group) const {
    using oecs::ChangeKind;
    if (!filter_.type.empty() && (group.type == nullptr || group.type->name() != filter_.type)) {
        return false;
    }
    switch (filter_.kind) {
    case ChangeFilter::Added:
        return group.kind == ChangeKind::ComponentAdded;
    case ChangeFilter::Removed:
        return group.kind == ChangeKind::ComponentRemoved;
    case ChangeFilter::Modified:
        return group.kind == ChangeKind::ComponentModified;
    case ChangeFilter::Unmarked:
        return !group.marked;
    case ChangeFilter::Created:
        return group.kind == ChangeKind::EntityAdded;
    case ChangeFilter::Destroyed:
        return group.kind == ChangeKind::EntityRemoved;
    default:
        return true;
    }
}

std::vector<std::uint32_t> ChangeIndex::picked(const oecs::History& history, oecs::Moment step, std::uint32_t group,
                                               std::size_t most, std::size_t* total) const {
    std::vector<std::uint32_t> writes;
    std::size_t matches = 0;
    if (filter_.entity) {
        if (const auto index = history.index_of(step, group, filter_.entity.id())) {
            writes.push_back(static_cast<std::uint32_t>(*index));
            matches = 1;
        }
    } else if (filter_.query) {
        int before = 0;
        history.ids(step, group).for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            std::uint64_t kept = word < filter_.query->word_count() ? filter_.query->match_word(word, bits) & bits : 0;
            matches += static_cast<std::size_t>(std::popcount(kept));
            for (; kept != 0 && writes.size() < most; kept &= kept - 1) {
                const std::uint64_t below = (kept - 1) & ~kept;
                writes.push_back(static_cast<std::uint32_t>(before + std::popcount(bits & below)));
            }
            before += std::popcount(bits);
        });
    }
    if (total != nullptr) {
        *total = matches;
    }
    return writes;
}

std::vector<ChangeIndex::Line> ChangeIndex::linesOf(const oecs::History& history, oecs::Moment step) {
    const oecs::Step outline = history.outline(step);
    std::vector<Line> lines;
    if (!outline.writes.empty()) {
        writers_.insert(oecs::writer_text(outline));
    }
    for (std::uint32_t group = 0; group < outline.writes.size() && wants(outline); ++group) {
        if (!wants(outline.writes[group])) {
            continue;
        }
        std::size_t count = outline.writes[group].count;
        const auto writes =
            picksEntities() ? picked(history, step, group, mostListed, &count) : std::vector<std::uint32_t>{};
        if (count > mostListed) {
            lines.push_back({step, group, 0, static_cast<std::uint32_t>(count), Shape::Entities});
            continue;
        }
        for (std::uint32_t index = 0; index < count; ++index) {
            readWrite(history, {step, group, picksEntities() ? writes[index] : index}, outline.writes[group].kind,
                      lines);
        }
    }
    return lines;
}

void ChangeIndex::readWrite(const oecs::History& history, Line line, oecs::ChangeKind kind, std::vector<Line>& lines) {
    const bool modifies = kind == oecs::ChangeKind::ComponentModified;
    const oecs::Write write =
        modifies || picksEntities() ? history.write(line.step, line.group, line.write) : oecs::Write{};
    elementsRead_ += elementsOf(write.after);
    // An id may have been another entity's.
    if ((filter_.entity && write.entity != filter_.entity) ||
        (filter_.query && !filter_.query->matches(write.entity))) {
        return;
    }
    const auto fields =
        static_cast<std::uint32_t>(modifies ? oecs::changed_fields(write.before, write.after).size() : 1);
    if (fields > mostListed) {
        lines.push_back({line.step, line.group, line.write, fields, Shape::Fields});
        return;
    }
    for (; line.number < std::max(fields, 1U); ++line.number) {
        lines.push_back(line);
    }
}
