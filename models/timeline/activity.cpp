#include "activity.hpp"

namespace {

constexpr oecs::Moment blockLength(size_t level) {
    return oecs::Moment{8} << (3 * level);
}

Activity activityOf(const oecs::Step& step) {
    Activity activity{.commands = step.kind == oecs::StepKind::Command && !step.continues ? 1U : 0U,
                      .edits = step.kind == oecs::StepKind::Edit ? 1U : 0U,
                      .errors = step.error ? 1U : 0U,
                      .gaps = step.is_gap() ? 1U : 0U};
    for (const oecs::WriteGroup& group : step.writes) {
        activity.writes += group.count;
    }
    return activity;
}

} // namespace

Activity& Activity::operator+=(const Activity& other) {
    writes += other.writes;
    commands += other.commands;
    edits += other.edits;
    errors += other.errors;
    gaps += other.gaps;
    return *this;
}

void ActivityIndex::catchUp(const oecs::History& history) {
    for (size_t depth = 0; depth < levels_.size(); ++depth) {
        Level& level = levels_[depth];
        const oecs::Moment length = blockLength(depth);
        const std::uint64_t firstWhole = (history.first() + length - 1) / length;
        for (; !level.sums.empty() && level.firstBlock < firstWhole; ++level.firstBlock) {
            level.sums.pop_front();
        }
        if (level.sums.empty()) {
            level.firstBlock = firstWhole;
        }
        for (oecs::Moment from = level.endBlock() * length; from + length <= history.last(); from += length) {
            level.sums.push_back(between(history, from, from + length));
        }
    }
}

void ActivityIndex::forgetFrom(oecs::Moment moment) {
    for (size_t depth = 0; depth < levels_.size(); ++depth) {
        Level& level = levels_[depth];
        while (!level.sums.empty() && level.endBlock() * blockLength(depth) > moment) {
            level.sums.pop_back();
        }
    }
}

Activity ActivityIndex::between(const oecs::History& history, oecs::Moment from, oecs::Moment to) const {
    Activity total;
    for (; from < to; ++reads_) {
        const Activity* largest = nullptr;
        oecs::Moment covered = 1;
        for (size_t depth = 0; depth < levels_.size(); ++depth) {
            const Level& level = levels_[depth];
            const oecs::Moment length = blockLength(depth);
            const std::uint64_t block = from / length;
            if (from % length != 0 || from + length > to || block < level.firstBlock || block >= level.endBlock()) {
                break;
            }
            largest = &level.sums[block - level.firstBlock];
            covered = length;
        }
        total += largest ? *largest : activityOf(history.step(from));
        from += covered;
    }
    return total;
}
