#include "activity.hpp"

#include <bit>

using oecs::Moment;

namespace {

Activity activityOf(const oecs::Step& step) {
    Activity activity{.steps = 1,
                      .commands = step.kind == oecs::StepKind::Command && !step.continues ? 1U : 0U,
                      .edits = step.kind == oecs::StepKind::Edit ? 1U : 0U,
                      .errors = step.error ? 1U : 0U,
                      .gaps = step.is_gap() ? 1U : 0U};
    for (const oecs::WriteGroup& group : step.writes) {
        activity.writes += group.count;
    }
    return activity;
}

} // namespace

Activity Activity::between(const oecs::History& history, Moment from, Moment to) {
    Activity total;
    history.visit_outlines(from, to, [&](Moment, const oecs::Step& step) {
        total += activityOf(step);
        return true;
    });
    return total;
}

Activity& Activity::operator+=(const Activity& other) {
    steps += other.steps;
    writes += other.writes;
    commands += other.commands;
    edits += other.edits;
    errors += other.errors;
    gaps += other.gaps;
    unreadable += other.unreadable;
    return *this;
}

void ActivityIndex::doubleLength() {
    length_ *= 2;
    std::deque<Cell> joined;
    for (const Cell& cell : cells_) {
        if (joined.empty() || joined.back().from / length_ != cell.from / length_) {
            joined.push_back(cell);
            continue;
        }
        if (joined.back().readTo() == cell.from) {
            joined.back().activity += cell.activity;
        }
        joined.back().to = cell.to;
    }
    cells_ = std::move(joined);
}

void ActivityIndex::cover(MomentSpan span) {
    const Moment wanted = std::bit_ceil(span.length() / mostCells + 1);
    if (wanted < length_) {
        cells_.clear();
        length_ = wanted;
    }
    while (length_ < wanted) {
        doubleLength();
    }
    std::deque<Cell> known = std::exchange(cells_, {});
    for (Moment from = span.from; from < span.to; from = cells_.back().to) {
        Cell& cell = cells_.emplace_back(Cell{from, std::min(span.to, (from / length_ + 1) * length_)});
        if (const auto same = std::ranges::lower_bound(known, from, {}, &Cell::from);
            same != known.end() && same->from == from && same->readTo() <= cell.to) {
            cell.activity = same->activity;
        }
    }
    restarts_.erase(restarts_.begin(), restarts_.lower_bound(span.from));
}

void ActivityIndex::forgetFrom(Moment moment) {
    std::erase_if(cells_, [&](const Cell& cell) { return cell.readTo() > moment; });
    restarts_.erase(restarts_.lower_bound(moment), restarts_.end());
}

void ActivityIndex::readInto(Cell& cell, const oecs::History& history, Moment steps) {
    constexpr size_t mostRestarts = 4096;
    const Moment to = std::min(cell.to, cell.readTo() + steps);
    reads_ += to - cell.readTo();
    std::vector<Moment> loads;
    failureOf([&] {
        history.visit_outlines(cell.readTo(), to, [&](Moment number, const oecs::Step& step) {
            cell.activity += activityOf(step);
            if (step.kind == oecs::StepKind::Load && !step.is_gap()) {
                loads.push_back(number);
            }
            return true;
        });
        for (const Moment load : loads) {
            if (history.tick_at(load) != history.tick_at(load + 1) && restarts_.size() < mostRestarts) {
                restarts_.insert(load);
            }
        }
    });
    if (cell.readTo() < to) {
        cell.activity += {.steps = to - cell.readTo(), .unreadable = 1};
    }
}

bool ActivityIndex::read(const oecs::History& history, const QDeadlineTimer& deadline) {
    constexpr Moment sample = 64;
    constexpr Moment stride = 4096;
    const std::uint64_t before = reads_;
    const auto isOutOfTime = [&] { return reads_ - before >= sample && deadline.hasExpired(); };
    for (Cell& cell : cells_) {
        if (cell.activity.steps == 0) {
            if (isOutOfTime()) {
                return false;
            }
            readInto(cell, history, sample);
        }
    }
    // The newest steps come first, so that the end keeps up with a game that plays meanwhile.
    for (std::size_t left = cells_.size(); left > 0; --left) {
        for (auto& cell = cells_[left - 1]; cell.readTo() < cell.to;) {
            if (isOutOfTime()) {
                return false;
            }
            readInto(cell, history, stride);
        }
    }
    return true;
}
