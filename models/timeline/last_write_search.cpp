#include "last_write_search.hpp"

#include <oecs/history/timeline.hpp>
#include <oecs/history/value_diff.hpp>

using oecs::Moment;

void LastWriteSearch::follow(const oecs::Timeline& timeline) {
    constexpr Moment mostStepsAhead = 16'384;
    constexpr size_t mostWrites = 200'000;
    const Moment shown = timeline.moment();
    const bool isBranched = bookmark_.advance(timeline) < read_.to;
    if (isBranched || read_.length() == 0 || shown < read_.from || shown > read_.to + mostStepsAhead ||
        read_.to < detailAround(timeline.history(), shown).from || (writes_ > mostWrites && shown > read_.to)) {
        parts_.clear();
        writes_ = 0;
        floor_ = 0;
        read_ = {shown, shown};
    }
    if (shown > read_.to && !failureOf([&] { read(timeline.history(), {read_.to, shown}); }).isEmpty()) {
        parts_.clear();
        read_ = {shown, shown};
    }
}

void LastWriteSearch::read(const oecs::History& history, MomentSpan steps) {
    // Past these, a write counts as one to the whole component.
    constexpr size_t mostPartsOfAWrite = 256;
    constexpr size_t mostParts = 4096;
    std::map<std::string, std::vector<Found>> fresh;
    // Going back, it reads about as many writes as it has already, since the answer is mostly among the first.
    const bool goesBack = steps.from < read_.from;
    size_t wanted = goesBack ? std::max<size_t>(writes_, 256) : std::numeric_limits<size_t>::max();
    steps = visitSomeWrites(history, steps, false, entity_, type_, [&](const oecs::Write& write) {
        wanted -= std::min<size_t>(wanted, 1);
        auto parts = oecs::changed_fields(write.before, write.after, mostPartsOfAWrite);
        if (parts.size() == mostPartsOfAWrite || fresh.size() + parts_.size() > mostParts) {
            parts = {{}};
        }
        for (const oecs::FieldChange& part : parts) {
            fresh[part.field].push_back({write.step, write.marked});
        }
        return wanted > 0;
    });
    // Time ran out before the newer steps met those that were known, which then say nothing of the latest writes.
    if (steps.from > read_.to) {
        parts_.clear();
        writes_ = 0;
        read_ = steps;
    }
    for (const auto& [part, writes] : fresh) {
        std::deque<Found>& all = parts_[part];
        all.insert(goesBack ? all.begin() : all.end(), writes.rbegin(), writes.rend());
        writes_ += writes.size();
    }
    read_ = {std::min(read_.from, steps.from), std::max(read_.to, steps.to)};
}

std::optional<LastWriteSearch::Found> LastWriteSearch::lastBefore(Moment moment, std::string_view field) const {
    std::optional<Found> latest;
    for (const auto& [part, writes] : parts_) {
        const auto later = std::ranges::lower_bound(writes, moment, {}, &Found::step);
        if (later != writes.begin() && oecs::detail::fields_overlap(part, field) &&
            (!latest || std::prev(later)->step > latest->step)) {
            latest = *std::prev(later);
        }
    }
    return latest;
}

LastWriteSearch::Answer LastWriteSearch::find(const oecs::Timeline& timeline, std::string_view field,
                                              const QDeadlineTimer& deadline) {
    const oecs::History& history = timeline.history();
    follow(timeline);
    floor_ = std::max(floor_, detailAround(history, timeline.moment()).from);
    for (;;) {
        if (const std::optional<Found> found = lastBefore(timeline.moment(), field); found || read_.from <= floor_) {
            return {found && found->step >= history.first() ? found : std::nullopt};
        }
        // The first stretch is read however busy the machine is.
        if (read_.length() > 0 && deadline.hasExpired()) {
            return {.isPending = true};
        }
        if (!failureOf([&] { read(history, stretchBefore(history, {floor_, read_.from})); }).isEmpty()) {
            floor_ = read_.from;
        }
    }
}
