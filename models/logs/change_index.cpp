#include "change_index.hpp"

#include <oecs/history/value_diff.hpp>

#include <algorithm>
#include <bit>

bool ChangeIndex::read(const oecs::History& history, const QDeadlineTimer& deadline) {
    skipTo(history.first());
    for (; !lines_.empty() && lines_.front().step < history.first(); ++begin_) {
        lines_.pop_front();
    }
    skipWhatWouldBeDropped(history);
    while (next_ < history.last()) {
        const oecs::Step& step = history.step(next_);
        if (!step.writes.empty()) {
            writers_.insert(oecs::writer_text(step));
        }
        for (std::uint32_t group = 0; group < step.writes.size() && wants(step); ++group) {
            if (wants(step.writes[group])) {
                readGroup(history, group);
            }
        }
        ++next_;
        if (!step.writes.empty() && deadline.hasExpired()) {
            break;
        }
    }
    return next_ >= history.last();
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

std::size_t ChangeIndex::leastLines(const oecs::Step& step) const {
    std::size_t lines = 0;
    for (const oecs::WriteGroup& group : step.writes) {
        if (wants(group) && wants(step)) {
            lines += group.count > mostListed ? 1 : group.count;
        }
    }
    return lines;
}

// After a long time out of sight, the newest lines must not wait for millions that would only be dropped again.
void ChangeIndex::skipWhatWouldBeDropped(const oecs::History& history) {
    constexpr oecs::Moment worthWeighing = 1000;
    if (picksEntities() || history.last() < std::max(next_, weighedTo_) + worthWeighing) {
        return;
    }
    weighedTo_ = history.last();
    oecs::Moment from = history.last();
    for (std::size_t lines = 0; from > next_ && lines < capacity;) {
        lines += leastLines(history.step(--from));
    }
    if (from > next_) {
        begin_ = end();
        lines_.clear();
        for (; next_ < from; ++next_) {
            begin_ += leastLines(history.step(next_));
        }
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

void ChangeIndex::readGroup(const oecs::History& history, std::uint32_t group) {
    std::size_t count = history.step(next_).writes[group].count;
    const auto writes =
        picksEntities() ? picked(history, next_, group, mostListed, &count) : std::vector<std::uint32_t>{};
    if (count > mostListed) {
        add({next_, group, 0, static_cast<std::uint32_t>(count), Shape::Entities});
        return;
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        readWrite(history, group, picksEntities() ? writes[index] : index);
    }
}

void ChangeIndex::readWrite(const oecs::History& history, std::uint32_t group, std::uint32_t index) {
    const bool modifies = history.step(next_).writes[group].kind == oecs::ChangeKind::ComponentModified;
    const oecs::Write write = modifies || picksEntities() ? history.write(next_, group, index) : oecs::Write{};
    // An id may have been another entity's.
    if ((filter_.entity && write.entity != filter_.entity) ||
        (filter_.query && !filter_.query->matches(write.entity))) {
        return;
    }
    const auto fields =
        static_cast<std::uint32_t>(modifies ? oecs::changed_fields(write.before, write.after).size() : 1);
    if (fields > mostListed) {
        add({next_, group, index, fields, Shape::Fields});
        return;
    }
    for (std::uint32_t field = 0; field < std::max(fields, 1U); ++field) {
        add({next_, group, index, field, Shape::Field});
    }
}

void ChangeIndex::add(const Line& line) {
    lines_.push_back(line);
    if (lines_.size() > capacity) {
        lines_.pop_front();
        ++begin_;
    }
}
