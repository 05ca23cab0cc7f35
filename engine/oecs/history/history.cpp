// What a history keeps, and how moments are found and rebuilt. Values are looked up in history_values.cpp.

#include <oecs/history/history.hpp>

#include <oecs/core/world.hpp>
#include <oecs/history/rows/image.hpp>
#include <oecs/snapshot/world_writer.hpp>

namespace oecs {

using detail::Image;

namespace {

// Rebuilding a moment applies the steps since the last keyframe. This is as many bytes of rows as take some 20 ms.
constexpr std::size_t work_between_keyframes = std::size_t{56} << 20U;
constexpr std::size_t work_per_step = 256;
constexpr std::size_t work_per_chunk = 512;

std::size_t work_of(const Step& step, const detail::RecordedTypes& types) {
    std::size_t work = work_per_step;
    for (const WriteGroup& group : step.writes) {
        work += group.chunks.size() * work_per_chunk +
                std::max(group.bytes.size(), group.count * (types.codec(group.number).width() + 2));
    }
    return work;
}

std::size_t bytes_of(ValueView value) {
    if (!value) {
        return 0;
    }
    std::size_t bytes = value.type().size();
    if (value.type().is_trivial()) {
        return bytes;
    }
    if (value.kind() == Kind::Text) {
        return bytes + value.as_text().size();
    }
    if (value.kind() == Kind::Map) {
        for (const auto& [key, entry] : value.entries()) {
            bytes += 32 + bytes_of(key) + bytes_of(entry);
        }
        return bytes;
    }
    const bool is_struct = value.kind() == Kind::Struct;
    for (std::size_t i = 0, count = is_struct ? value.type().fields().size() : value.size(); i < count; ++i) {
        bytes += bytes_of(is_struct ? value.field(i) : value.element(i));
    }
    return bytes;
}

std::size_t bytes_of(const detail::StepExtras& extras) {
    std::size_t bytes = sizeof extras + extras.dead.size() * sizeof(detail::DeadRun) + extras.dequeued.size() * 8;
    for (const QueuedCommand& command : extras.enqueued) {
        bytes += sizeof command + bytes_of(command.value);
    }
    for (const detail::StoredEvent& event : extras.emitted) {
        bytes += sizeof event + bytes_of(event.value);
    }
    for (const detail::SystemRecord& system : extras.systems) {
        bytes += sizeof system + bytes_of(system.state);
    }
    for (const detail::UnseenChange& change : extras.unseen) {
        bytes += sizeof change + change.flips.capacity() * sizeof change.flips[0];
    }
    for (const auto& [type, ids] : extras.marks) {
        bytes += 32 + ids.size() * 4;
    }
    for (const detail::StepFinding& finding : extras.findings) {
        bytes += sizeof finding + finding.field.size();
    }
    for (const detail::UnpostedRun& run : extras.unposted) {
        bytes += sizeof run + run.versions.size() + (run.last_row ? run.last_row->size() : 0);
    }
    return bytes + (extras.loaded_previous ? detail::bytes_of(*extras.loaded_previous) : 0);
}

bool does_something(const Step& step) {
    return step.kind != StepKind::Call && step.kind != StepKind::TickEnd;
}

} // namespace

std::size_t detail::bytes_of(const Step& step) {
    constexpr std::size_t overhead = 48; // of the allocator and the indices
    std::size_t bytes = sizeof step + overhead + oecs::bytes_of(step.command) + step.error.value_or("").size();
    for (const WriteGroup& group : step.writes) {
        bytes += sizeof group + overhead + group.bytes.capacity() + group.chunks.capacity() * sizeof(Chunk);
    }
    return bytes + (step.extras ? oecs::bytes_of(*step.extras) : 0);
}

History::History() : History(Step{.kind = StepKind::Load}, std::make_shared<detail::RecordedTypes>()) {}

History::History(const Step& keyframe, std::shared_ptr<detail::RecordedTypes> types)
    : tip_(std::make_unique<Image>(std::move(types))) {
    tip_->apply(keyframe);
    keyframes_.push_back({0, std::make_shared<const Step>(keyframe)});
    bytes_ = detail::bytes_of(*keyframes_.front().step);
}

History::History(History&& other) = default; // NOLINT(performance-noexcept-move-constructor)
History& History::operator=(History&& other) noexcept = default;
History::~History() = default;

void History::require(Moment moment) const {
    if (moment < first() || moment > last()) {
        throw Error{"moment " + std::to_string(moment) + " is not in the history, which holds " +
                    std::to_string(first()) + " to " + std::to_string(last())};
    }
}

const Step& History::step(Moment number) const {
    require(number);
    require(number + 1);
    return *steps_[number - first_];
}

const Step& History::leading_to(Moment moment) const {
    require(moment);
    return moment == first_ ? *keyframes_.front().step : *steps_[moment - first_ - 1];
}

void History::visit_outlines(Moment from, Moment to, const std::function<bool(Moment, const Step&)>& visit) const {
    while (from < to && visit(from, step(from))) {
        ++from;
    }
}

void History::visit_runs(Moment from, Moment to, const std::function<void(const TimedRun&)>& visit) const {
    std::uint64_t start = 0;
    visit_outlines(from, to, [&](Moment number, const Step& step) {
        start = step.is_input ? 0 : start;
        if (does_something(step)) {
            visit({number, step.tick, step.writer, false, 0, start, step.nanoseconds});
        }
        start += step.nanoseconds;
        return true;
    });
}

void History::set_bookmark(Moment moment, std::optional<std::string> note) {
    require(moment);
    std::erase_if(bookmarks_, [&](const Bookmark& mark) { return mark.moment == moment; });
    if (note) {
        bookmarks_.insert(std::ranges::upper_bound(bookmarks_, moment, {}, &Bookmark::moment),
                          {moment, std::move(*note)});
    }
}

const std::string& History::game() const {
    return tip_->setting().game;
}

std::uint64_t History::tick_at(Moment moment) const {
    return leading_to(moment).clock.tick;
}

const std::string& History::next_system_at(Moment moment) const {
    return leading_to(moment).clock.next_system;
}

bool History::ends_tick(Moment moment) const {
    const StepKind kind = leading_to(moment).kind;
    return kind == StepKind::TickEnd || kind == StepKind::Load;
}

std::optional<Moment> History::end_of_tick(std::uint64_t tick) const {
    for (Moment moment = last() + 1; moment-- > first();) {
        // An abandoned tick ends without counting.
        if (tick_at(moment) == tick && ends_tick(moment) &&
            (leading_to(moment).kind == StepKind::Load || leading_to(moment).tick == tick)) {
            return moment;
        }
    }
    return std::nullopt;
}

Moment History::previous_tick(Moment moment) const {
    require(moment);
    while (moment > first() && !ends_tick(--moment)) {
    }
    return moment;
}

Moment History::next_tick(Moment moment) const {
    require(moment);
    while (moment < last() && !ends_tick(++moment)) {
    }
    return moment;
}

bool History::is_at_rest(Moment moment) const {
    require(moment);
    if (moment == last()) {
        return true;
    }
    const Step& next = step(moment);
    if (next.is_input || next.kind != StepKind::System || next.continues || next_system_at(moment).empty()) {
        return next.is_input;
    }
    // A run can pause after a system and its drain and post, but not between a call and its first system.
    while (leading_to(moment).kind == StepKind::Command || leading_to(moment).kind == StepKind::Subscriber) {
        --moment;
    }
    return leading_to(moment).kind == StepKind::System;
}

Moment History::rest_from(Moment moment) const {
    while (!is_at_rest(moment)) {
        ++moment;
    }
    return moment;
}

Moment History::previous_stop(Moment moment) const {
    require(moment);
    for (bool passed = false; moment > first();) {
        passed = does_something(step(--moment)) || passed;
        if (passed && is_at_rest(moment)) {
            break;
        }
    }
    return moment;
}

Moment History::next_stop(Moment moment) const {
    require(moment);
    for (bool passed = false; moment < last();) {
        passed = does_something(step(moment++)) || passed;
        if (passed && is_at_rest(moment)) {
            break;
        }
    }
    return moment;
}

std::optional<Moment> History::enqueuing_step(std::uint64_t serial) const {
    for (Moment number = last(); number-- > first();) {
        const auto& extras = step(number).extras;
        if (extras && std::ranges::binary_search(extras->enqueued, serial, {}, &QueuedCommand::serial)) {
            return number;
        }
    }
    return std::nullopt;
}

Image History::image(Moment moment) const {
    return image(moment, tip_->types());
}

Image History::image(Moment moment, std::shared_ptr<detail::RecordedTypes> types) const {
    require(moment);
    const Keyframe& from = *std::prev(std::ranges::upper_bound(keyframes_, moment, {}, &Keyframe::moment));
    Image rebuilt{std::move(types)};
    rebuilt.apply(*from.step);
    for (Moment number = from.moment; number < moment; ++number) {
        rebuilt.apply(*steps_[number - first_]);
    }
    return rebuilt;
}

std::vector<std::string> History::left_out_at(Moment moment) const {
    for (require(moment);; --moment) {
        const auto& extras = leading_to(moment).extras;
        if (extras && extras->left_out) {
            return *extras->left_out;
        }
        if (moment == first() || (extras && extras->reset)) {
            return {};
        }
    }
}

std::string History::snapshot(Moment moment) const {
    return write_snapshot(moment, detail::SavedFaults::Forgotten);
}

std::string History::exact_snapshot(Moment moment) const {
    return write_snapshot(moment, detail::SavedFaults::Kept);
}

std::string History::write_snapshot(Moment moment, detail::SavedFaults faults) const {
    World world;
    detail::Contents contents{world};
    moment == last() ? tip_->fill(contents) : image(moment).fill(contents);
    detail::Converter converter;
    restore(world, std::move(contents), converter, "snapshot");
    return detail::write_world(world, {}, faults);
}

void History::index(std::shared_ptr<const Step> step) {
    for (const WriteGroup& group : step->writes) {
        by_type_.resize(std::max<std::size_t>(by_type_.size(), group.number + 1));
        if (std::deque<Moment>& numbers = by_type_[group.number]; numbers.empty() || numbers.back() != last()) {
            numbers.push_back(last());
        }
    }
    const std::size_t bytes = detail::bytes_of(*step);
    bytes_ += bytes;
    bytes_since_keyframe_ += bytes;
    work_since_keyframe_ += work_of(*step, *tip_->types());
    steps_.push_back(std::move(step));
}

void History::append(Step step) {
    // The oldest ticks are dropped whole.
    const bool between_ticks = step.clock.next_system.empty() && (step.kind == StepKind::TickEnd || step.is_input) &&
                               step.kind != StepKind::Call;
    index(std::make_shared<const Step>(std::move(step)));
    // However large the world, keyframes take no more than a fifth of the work and about half of the memory.
    const std::size_t keyframe_work = between_ticks ? work_of(*keyframes_.back().step, *tip_->types()) : 0;
    const bool far = work_since_keyframe_ > std::max(work_between_keyframes, 4 * keyframe_work);
    if (between_ticks && (far || (bytes_since_keyframe_ > max_bytes_ / 8 && work_since_keyframe_ > keyframe_work))) {
        keyframes_.push_back({last(), std::make_shared<const Step>(tip_->keyframe())});
        bytes_ += detail::bytes_of(*keyframes_.back().step);
        bytes_since_keyframe_ = 0;
        work_since_keyframe_ = 0;
    }
    set_max_bytes(max_bytes_);
}

void History::drop_oldest() {
    bytes_ -= detail::bytes_of(*keyframes_.front().step);
    keyframes_.pop_front();
    for (; first_ < keyframes_.front().moment; ++first_) {
        bytes_ -= detail::bytes_of(*steps_.front());
        steps_.pop_front();
    }
    notes_.erase(notes_.begin(), notes_.lower_bound(first_));
    for (std::deque<Moment>& numbers : by_type_) {
        numbers.erase(numbers.begin(), std::ranges::lower_bound(numbers, first_));
    }
}

void History::forget_steps() {
    const Step& latest = leading_to(last());
    auto place = std::make_shared<const Step>(Step{.kind = StepKind::Load, .tick = latest.tick, .clock = latest.clock});
    first_ = last();
    keyframes_.assign(1, {first_, std::move(place)});
    steps_.clear();
    std::ranges::for_each(by_type_, [](std::deque<Moment>& numbers) { numbers.clear(); });
    bytes_ = detail::bytes_of(*keyframes_.front().step);
    bytes_since_keyframe_ = 0;
    work_since_keyframe_ = 0;
}

void History::set_max_bytes(std::size_t max_bytes) {
    max_bytes_ = max_bytes;
    while (bytes_ > max_bytes_ && keyframes_.size() > 1 && keyframes_[1].moment < last()) {
        drop_oldest();
    }
}

void History::drop_before(Moment moment) {
    while (keyframes_.size() > 1 && keyframes_[1].moment <= moment) {
        drop_oldest();
    }
}

History History::until(Moment moment) const {
    return copy_until(moment, tip_->types());
}

// Steps never change, but recording adds to the table of types.
History History::detached() const {
    return copy_until(last(), std::make_shared<detail::RecordedTypes>(*tip_->types()));
}

History History::copy_until(Moment moment, std::shared_ptr<detail::RecordedTypes> types) const {
    History copy;
    copy.tip_ = std::make_unique<Image>(image(moment, std::move(types)));
    copy.max_bytes_ = max_bytes_;
    copy.first_ = first_;
    copy.notes_ = {notes_.begin(), moment == last() ? notes_.end() : notes_.lower_bound(moment)};
    copy.bookmarks_ = {bookmarks_.begin(), std::ranges::upper_bound(bookmarks_, moment, {}, &Bookmark::moment)};
    copy.origin = {origin.recording, std::min(origin.last, moment)};
    copy.keyframes_.clear();
    copy.bytes_ = 0;
    for (auto keyframe = keyframes_.begin();; copy.index(steps_[copy.steps_.size()])) {
        if (keyframe != keyframes_.end() && keyframe->moment == copy.last()) {
            copy.bytes_ += detail::bytes_of(*keyframe->step);
            copy.keyframes_.push_back(*keyframe++);
            copy.bytes_since_keyframe_ = 0;
            copy.work_since_keyframe_ = 0;
        }
        if (copy.last() == moment) {
            return copy;
        }
    }
}

Moment History::last_shared(const History& other) const {
    Moment moment = std::max(first(), other.first());
    while (moment < std::min(last(), other.last()) && &step(moment) == &other.step(moment)) {
        ++moment;
    }
    return std::min({moment, last(), other.last()});
}

std::vector<const Type*> History::types() const {
    std::vector<const Type*> all;
    for (std::uint32_t number = 1; number < tip_->types()->size(); ++number) {
        all.push_back(&tip_->types()->codec(number).type());
    }
    std::ranges::stable_sort(all, {}, &Type::name);
    return all;
}

} // namespace oecs
