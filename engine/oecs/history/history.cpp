// The front of a history. Its moments are found in history_moments.cpp, and its values in history_values.cpp.

#include <oecs/history/history.hpp>

#include <oecs/core/world.hpp>
#include <oecs/history/capture/backlog.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/snapshot/world_writer.hpp>

namespace oecs {

using detail::Block;
using detail::Image;
using detail::Outline;
using detail::StepDepth;
using detail::StepStore;

namespace {

Step read(const StepStore& steps, Moment number, StepDepth depth) {
    Step step;
    steps.read(step, number, depth);
    return step;
}

std::string write_snapshot(const StepStore& steps, Moment moment, detail::SavedFaults faults) {
    World world;
    detail::Contents contents{world};
    moment == steps.last() ? steps.tip().fill(contents) : steps.image(moment).fill(contents);
    detail::Converter converter;
    restore(world, std::move(contents), converter, "snapshot");
    return detail::write_world(world, {}, faults);
}

} // namespace

History::History() : History(Step{.kind = StepKind::Load}, std::make_shared<detail::RecordedTypes>()) {}

History::History(const Step& keyframe, std::shared_ptr<detail::RecordedTypes> types)
    : store_(std::make_shared<StepStore>(std::move(types))) {
    store_->tip().apply(keyframe);
    store_->add_keyframe(keyframe);
}

History::History(std::shared_ptr<StepStore> store) : store_(std::move(store)) {}

History::History(History&& other) noexcept : store_(std::move(other.store_)) {}

History& History::operator=(History&& other) noexcept {
    store_ = std::move(other.store_);
    return *this;
}

History::~History() = default;

StepStore& History::store() const {
    if (backlog_ != nullptr) {
        backlog_->settle();
    }
    return *store_;
}

StepStore& History::require(Moment moment) const {
    StepStore& steps = store();
    if (moment < steps.first() || moment > steps.last()) {
        throw Error{"moment " + std::to_string(moment) + " is not in the history, which holds " +
                    std::to_string(steps.first()) + " to " + std::to_string(steps.last())};
    }
    return steps;
}

StepStore& History::require_step(Moment number) const {
    (void)require(number);
    return require(number + 1);
}

Moment History::first() const {
    return store().first();
}

Moment History::last() const {
    return store().last();
}

Step History::step(Moment number) const {
    return read(require_step(number), number, StepDepth::Whole);
}

Step History::outline(Moment number) const {
    return read(require_step(number), number, StepDepth::Outline);
}

Step History::summary(Moment number) const {
    return read(require_step(number), number, StepDepth::Notes);
}

void History::visit_outlines(Moment from, Moment to, const std::function<bool(Moment, const Step&)>& visit) const {
    const StepStore& steps = from < to ? require(from) : store();
    from < to ? (void)require(to) : void();
    for (Step step; from < to; ++from) {
        try {
            steps.read(step, from, StepDepth::Outline);
        } catch (const Unreadable& cause) {
            steps.note_damage(cause);
            const Block* block = steps.block_of(from);
            from = block != nullptr ? block->head().end() - 1 : from;
            continue;
        }
        if (!visit(from, step)) {
            return;
        }
    }
}

// Each step is timed from the end of the one before, so the runs on the game's thread follow one another.
void History::visit_runs(Moment from, Moment to, const std::function<void(const TimedRun&)>& visit) const {
    std::uint64_t start = 0;
    visit_outlines(from, to, [&](Moment number, const Step& step) {
        start = step.is_input ? 0 : start;
        const auto follow = [&](Writer writer, bool is_recorder, std::uint64_t nanoseconds) {
            visit({number, step.tick, writer, is_recorder, 0, std::exchange(start, start + nanoseconds), nanoseconds});
        };
        bool has_parts = false;
        for (const detail::OtherRun& run : step.other_runs) {
            has_parts = has_parts || run.thread != 0;
            run.thread == 0 ? follow(run.writer, false, run.nanoseconds)
                            : visit({number, step.tick, run.writer, false, static_cast<std::uint32_t>(run.thread - 1),
                                     run.start, run.nanoseconds});
        }
        if (has_parts || step.kind == StepKind::Call || step.kind == StepKind::TickEnd) {
            start += step.nanoseconds;
        } else {
            follow(step.writer, false, step.nanoseconds);
        }
        // What the recorder took before a tick could begin is no part of it.
        if (step.recorder_nanoseconds > 0 && !(step.is_input && step.kind == StepKind::Call)) {
            follow({}, true, step.recorder_nanoseconds);
        }
        return true;
    });
}

const std::vector<Bookmark>& History::bookmarks() const {
    return store().bookmarks;
}

void History::set_bookmark(Moment moment, std::optional<std::string> note) {
    std::vector<Bookmark>& marks = require(moment).bookmarks;
    std::erase_if(marks, [&](const Bookmark& mark) { return mark.moment == moment; });
    if (note) {
        marks.insert(std::ranges::upper_bound(marks, moment, {}, &Bookmark::moment), {moment, std::move(*note)});
    }
    store().write_out();
}

const std::string& History::game() const {
    return tip().setting().game;
}

bool History::is_light(Moment number) const {
    const Block* block = require_step(number).block_of(number);
    return block != nullptr && block->is_light();
}

std::vector<std::pair<Moment, Moment>> History::light_parts() const {
    std::vector<std::pair<Moment, Moment>> parts;
    for (const std::shared_ptr<Block>& block : store().blocks()) {
        const detail::BlockHead& head = block->head();
        if (!block->is_light() || head.is_keyframe()) {
            continue;
        }
        if (parts.empty() || parts.back().second != head.first) {
            parts.emplace_back(head.first, 0);
        }
        parts.back().second = head.end();
    }
    return parts;
}

bool History::needs_code(Moment moment) const {
    const StepStore& steps = require(moment);
    for (Moment number = segment_start(moment); number < moment;) {
        const Block* block = steps.block_of(number);
        if (block == nullptr || block->is_light()) {
            return block != nullptr;
        }
        number = block->head().end();
    }
    return false;
}

void History::set_code(MakeGame make_game) {
    store().make_game = std::move(make_game);
    store().remade.reset();
}

bool History::can_remake() const {
    return store().make_game != nullptr;
}

std::vector<const Type*> History::types() const {
    const detail::RecordedTypes& recorded = *recorded_types();
    std::vector<const Type*> all;
    for (std::uint32_t number = 1; number < recorded.size(); ++number) {
        all.push_back(&recorded.codec(number).type());
    }
    std::ranges::stable_sort(all, {}, &Type::name);
    return all;
}

std::vector<std::string> History::left_out_at(Moment moment) const {
    const StepStore& steps = require(moment);
    const Moment start = segment_start(moment);
    while (moment > start && !steps.leading_to(moment).is(Outline::LeavesOut)) {
        --moment;
    }
    const Step step =
        moment > start ? summary(moment - 1) : steps.read_keyframe(steps.keyframe_of(start), StepDepth::Notes);
    return step.extras && step.extras->left_out ? *step.extras->left_out : std::vector<std::string>{};
}

std::string History::snapshot(Moment moment) const {
    return write_snapshot(require(moment), moment, detail::SavedFaults::Forgotten);
}

std::string History::exact_snapshot(Moment moment) const {
    return write_snapshot(require(moment), moment, detail::SavedFaults::Kept);
}

std::size_t History::bytes() const {
    return store().own_bytes() + store().cached_bytes();
}

void History::set_max_bytes(std::size_t max_bytes) {
    store().set_max_bytes(max_bytes);
}

std::size_t History::max_bytes() const {
    return store().max_bytes();
}

HistoryUsage History::usage(const Progress& progress, bool checks_all) const {
    const StepStore& steps = store();
    HistoryUsage usage{.memory_bytes = bytes(), .least_tick = tick_at(first()), .most_tick = tick_at(first())};
    std::map<std::string, std::uint64_t> written;
    const auto add = [&](const detail::Outlines& outlines) {
        for (std::uint32_t number = 0; number < std::min<std::size_t>(outlines.written().size(), steps.types->size());
             ++number) {
            written[number == 0 ? "entities" : steps.types->codec(number).type().name()] += outlines.written()[number];
        }
        std::uint64_t& others = written["commands, events and systems"];
        std::uint64_t& drawn = written["shapes and messages"];
        for (std::size_t index = 0; index < outlines.size(); ++index) {
            others += outlines[index].notes_size + outlines[index].patch_size;
            drawn += outlines[index].drawn_size;
            usage.ticks += outlines[index].kind() == StepKind::TickEnd ? 1 : 0;
            usage.least_tick = std::min(usage.least_tick, outlines[index].clock_tick);
            usage.most_tick = std::max(usage.most_tick, outlines[index].clock_tick);
        }
    };
    double done = 0;
    std::uint64_t stored_bytes = 0;
    for (const std::shared_ptr<Block>& block : steps.blocks()) {
        const detail::BlockHead head = block->stored_head();
        stored_bytes += head.stored_size();
        const bool is_keyframe = head.is_keyframe();
        usage.disk_bytes += block->memory_bytes() == 0 ? head.stored_size() : 0;
        usage.keyframe_bytes += is_keyframe ? head.stored_size() : 0;
        usage.keyframes += is_keyframe && !block->is_light() ? 1 : 0;
        try {
            // They go past the cache, which they would only empty.
            if (is_keyframe ? checks_all && !block->is_light() : true) {
                steps.reading(head.first, [&] {
                    const detail::Outlines outlines = block->read_outlines();
                    is_keyframe ? void() : add(outlines);
                    checks_all && !block->is_light() ? (void)block->read_details(outlines) : void();
                });
            }
        } catch (const Unreadable& cause) {
            steps.note_damage(cause);
        }
        detail::report_progress({.progress = progress}, ++done / static_cast<double>(steps.blocks().size()));
    }
    usage.tick_bytes = usage.ticks > 0 ? static_cast<double>(stored_bytes) / static_cast<double>(usage.ticks) : 0;
    add(steps.open_outlines());
    for (const auto& [name, bytes] : written) {
        if (bytes > 0) {
            usage.written.push_back({name, bytes});
        }
    }
    std::ranges::stable_sort(usage.written, std::greater{}, &HistoryUsage::Written::bytes);
    return usage;
}

const std::vector<std::string>& History::damage() const {
    return store().damage;
}

History History::until(Moment moment) const {
    const StepStore& steps = require(moment);
    return History{steps.slice(steps.first(), moment, steps.types)};
}

// Blocks never change, but recording adds to the table of types.
History History::detached() const {
    const StepStore& steps = store();
    return History{steps.slice(steps.first(), steps.last(), std::make_shared<detail::RecordedTypes>(*steps.types))};
}

void History::drop_before(Moment moment) {
    store().drop_before(moment);
}

const std::shared_ptr<detail::RecordedTypes>& History::recorded_types() const {
    return store().types;
}

Image History::image(Moment moment) const {
    const StepStore& steps = require(moment);
    return moment == steps.last() ? Image{steps.tip(), steps.types} : steps.image(moment);
}

void History::add_note(Moment number, std::any note) {
    store().notes.emplace(number, std::move(note));
}

const std::multimap<Moment, std::any>& History::notes() const {
    return store().notes;
}

Image& History::tip() const {
    return store().tip();
}

void History::append(const Step& step) {
    store().add(step);
}

void History::forget_steps() {
    store().forget_steps();
}

Moment History::last_shared(const History& other) const {
    return store().last_shared(other.store());
}

bool History::was_opened() const {
    return !store().source.empty();
}

} // namespace oecs
