// How a SystemSlot runs.

#include <oecs/systems/system_slot.hpp>

#include <oecs/core/state/guard.hpp>
#include <oecs/types/pen.hpp>

#include <algorithm>
#include <chrono>

namespace oecs::detail {

namespace {

bool is_column(const ParameterDescription& parameter) {
    return (parameter.use == Use::ReadRow || parameter.use == Use::WriteRow) && !parameter.optional;
}

void keep_exception(SystemSlot::Part& part, const std::function<std::string()>& trace, Guard* guard) noexcept {
    part.failure = std::current_exception();
    try {
        part.stack = trace ? trace() : guard != nullptr ? guard->current_stack() : std::string{};
    } catch (...) {
        part.stack.clear(); // the system's own error matters more than its stack
    }
}

template <class Body> void run_guarded(State& state, GuardedCall::Kind kind, const void* code, const Body& body) {
    if (state.guard != nullptr) {
        state.guard->run({state, kind, code, body});
    } else {
        body();
    }
}

} // namespace

void SystemSlot::add_part() {
    auto part = std::make_unique<Part>();
    part->slot = this;
    part->context.world = &world_;
    part->context.permissions = declares_ ? &permissions_ : nullptr;
    part->context.system = &name_;
    part->context.writer = writer_;
    part->bindings.resize(body_.parameters.size());
    part->arguments.resize(body_.parameters.size());
    const auto optional = std::ranges::count_if(body_.parameters, &ParameterDescription::optional);
    part->optional_rows.resize(static_cast<std::size_t>(optional) * Pool::page_ids);
    parts_.push_back(std::move(part));
}

// The cuts fall between pages, so that each part has about as many of the behaviour's rows as the others.
OECS_DETAIL_INLINE void SystemSlot::split(std::size_t most) {
    const auto open_part = [&](std::uint32_t first_word) OECS_DETAIL_INLINE_LAMBDA {
        if (part_count_ == parts_.size()) [[unlikely]] {
            add_part();
        }
        if (part_count_ > 0) {
            parts_[part_count_ - 1]->end_word = first_word;
        }
        Part& part = *parts_[part_count_++];
        part.first_word = first_word;
        part.end_word = IdSet::none;
    };
    part_count_ = 0;
    open_part(0);
    if (!splits_ || most < 2) [[likely]] {
        return;
    }
    const Pool& own = *columns_.front();
    std::size_t rows = 0;
    for (std::uint32_t page = 0; page < own.page_count() && rows < own.size(); ++page) {
        if (rows * most >= own.size() * part_count_) {
            open_part(page * Pool::page_words);
        }
        rows += own.rows_in_page(page);
    }
}

void SystemSlot::prepare(std::size_t most, const WorldTables* previous) {
    previous_ = previous;
    if (is_behaviour()) {
        columns_.clear();
        for (std::size_t i = 0; i < body_.parameters.size(); ++i) {
            if (is_column(body_.parameters[i])) {
                columns_.push_back(&world_.tables.pool(needs_[i].type));
            }
        }
    }
    split(most);
    runs_beside_others_ = most > 1 && declares_;
    is_timed_ = runs_beside_others_ || is_due_for_timing();
    failed_word_.store(IdSet::none, std::memory_order_relaxed);
    for (const std::unique_ptr<Part>& part : parts()) {
        if (part->failure) [[unlikely]] {
            part->failure = nullptr;
        }
        part->context.events_from = next_event;
        part->context.events_until = world_.progress.next_event;
    }
    next_event = world_.progress.next_event;
}

OECS_DETAIL_INLINE void SystemSlot::bind_arguments(Part& part) const {
    for (std::size_t i = 0; i < body_.parameters.size(); ++i) {
        const auto [use, type] = needs_[i];
        const WorldTables& tables = use == Use::ReadAny && previous_ != nullptr ? *previous_ : world_.tables;
        part.bindings[i] = {world_.world, &tables, type ? &tables.pool(type) : nullptr, &part.context.edits, &query_};
        part.arguments[i] = &part.bindings[i];
        if (use == Use::ReadSingleton || use == Use::WriteSingleton) {
            part.arguments[i] = const_cast<void*>(world_.world->read(Entity::singleton, type).data());
        }
        if (use == Use::WriteSingleton) {
            world_.world->mark_modified(Entity::singleton, type);
        }
    }
}

void SystemSlot::bind_rows(Part& part, const Rows& rows) const {
    void** pointers = part.optional_rows.data();
    for (std::size_t i = 0, column = 0; i < part.arguments.size(); ++i) {
        if (is_column(body_.parameters[i])) {
            part.arguments[i] = rows.columns[column++];
        } else if (body_.parameters[i].optional) {
            const Pool& pool = *part.bindings[i].pool;
            for (std::uint32_t word = 0; word < rows.word_count; ++word) {
                IdSet::for_each_bit(word, rows.words[word], [&](std::uint32_t index) {
                    const std::uint32_t id = rows.first_id + index;
                    pointers[index] = pool.contains(id) ? pool.row(id) : nullptr;
                });
            }
            part.arguments[i] = std::exchange(pointers, pointers + Pool::page_ids);
        }
    }
}

const void* SystemSlot::entry_point() const {
    return is_behaviour() ? reinterpret_cast<const void*>(body_.type->detail().compiled->behaviour->run)
                          : reinterpret_cast<const void*>(body_.call);
}

void SystemSlot::run_behaviour(Part& part, Tick tick) const {
    const auto tick_rows = body_.type->detail().compiled->behaviour->run;
    Loop loop{world_,
              query_,
              {.operation = "tick", .columns = columns_, .first_word = part.first_word, .end_word = part.end_word}};
    const auto tick_all = [&] {
        bool bound = false;
        while (const Rows* found = loop.advance()) {
            // A behaviour that no entity has needs none of its singletons.
            if (!std::exchange(bound, true)) {
                bind_arguments(part);
            }
            bind_rows(part, *found);
            Rows rows = *found;
            rows.columns = part.arguments.data();
            tick_rows(rows, tick);
            if (world_.guard != nullptr) {
                world_.guard->note_progress();
            }
        }
    };
    run_guarded(world_, GuardedCall::Kind::Behaviour, entry_point(), tick_all);
}

OECS_DETAIL_INLINE void SystemSlot::call(Part& part, Tick tick) const {
    if (world_.guard == nullptr) {
        body_.call(body_.object.get(), part.arguments.data(), tick);
    } else {
        run_guarded(world_, GuardedCall::Kind::System, entry_point(),
                    [&] { body_.call(body_.object.get(), part.arguments.data(), tick); });
    }
}

const SystemSlot::Part* SystemSlot::run_bare(Tick tick, const RunContext::Use& context,
                                             const FrameAllocator::Use& frame,
                                             const std::function<std::string()>& trace) noexcept {
    Part& part = *parts_.front();
    context.switch_to(part.context);
    frame.switch_to(part.context.frame);
    part.context.events_from = next_event;
    part.context.events_until = next_event = world_.progress.next_event;
    const AtExit end{[&] { ++runs_; }};
    try {
        // Only a pool can have been replaced since the first run.
        if (names_types_) {
            bind_arguments(part);
        }
        call(part, tick);
    } catch (...) {
        keep_exception(part, trace, world_.guard);
        return &part;
    }
    return nullptr;
}

void SystemSlot::run(Part& part, Tick tick, const std::function<std::string()>& trace) noexcept {
    SystemSlot& slot = *part.slot;
    // A serial run would not have come this far, and an endless loop would be waited for again in each part.
    if (part.first_word > slot.failed_word_.load(std::memory_order_relaxed)) {
        part.seconds = 0;
        return;
    }
    const RunContext::Use context{&part.context};
    const FrameAllocator::Use frame{part.context.frame};
    const bool has_canvas = slot.declares_ && Pen::is_recorded();
    if (has_canvas) {
        open_canvas(slot.world_, &part.drawings);
    }
    const bool observed = !slot.declares_ && slot.world_.listener != nullptr;
    Permissions* const observed_before = observed ? std::exchange(slot.world_.observed, &slot.permissions_) : nullptr;
    if (slot.is_timed_) {
        part.start = std::chrono::steady_clock::now();
        part.thread = std::this_thread::get_id();
    }
    try {
        if (slot.is_behaviour()) {
            slot.run_behaviour(part, tick);
        } else {
            slot.bind_arguments(part);
            slot.call(part, tick);
        }
    } catch (...) {
        slot.failed_word_.store(part.first_word, std::memory_order_relaxed);
        keep_exception(part, trace, slot.world_.guard);
    }
    if (slot.is_timed_) {
        part.seconds = std::chrono::duration<double>{std::chrono::steady_clock::now() - part.start}.count();
    }
    if (has_canvas) {
        close_canvas();
    }
    if (observed) {
        slot.world_.observed = observed_before;
    }
}

const SystemSlot::Part* SystemSlot::commit(const std::function<std::string()>& trace) {
    const auto start = is_timed_ ? std::chrono::steady_clock::now() : std::chrono::steady_clock::time_point{};
    const Part* const failed = declares_ ? commit_parts(trace) : (parts_[0]->failure ? parts_[0].get() : nullptr);
    ++runs_;
    if (is_timed_) {
        note_times(start);
    }
    return failed;
}

SystemSlot::Part* SystemSlot::commit_parts(const std::function<std::string()>& trace) {
    const Span<const std::unique_ptr<Part>> parts = this->parts();
    const bool left_anything = std::ranges::any_of(parts, [](const auto& part) { return !part->context.is_empty(); });
    const AtExit end{[&] {
        if (left_anything) {
            std::ranges::for_each(parts, [](const auto& part) { part->context.discard(); });
        }
    }};
    const auto first_failed = std::ranges::find_if(parts, [](const auto& part) { return part->failure != nullptr; });
    Part* failed = first_failed != parts.end() ? first_failed->get() : nullptr;
    // Which parts ran after one that failed depends on the threads.
    const Span<const std::unique_ptr<Part>> kept{
        parts.data(), failed != nullptr ? static_cast<std::size_t>(first_failed - parts.begin()) + 1 : parts.size()};
    try {
        if (world_.listener != nullptr) {
            std::ranges::for_each(kept, [](const auto& part) { part->drawings.commit(); });
        }
        for (std::size_t i = 0; left_anything && failed == nullptr && i < parts.size(); ++i) {
            parts[i]->context.commit_first_asked(world_);
        }
        for (std::size_t i = 0; i < body_.parameters.size(); ++i) {
            if (needs_[i].use == Use::WriteRow) {
                world_.world->mark_modified(query_, needs_[i].type);
            }
        }
        if (!left_anything) {
            return failed;
        }
        std::ranges::for_each(parts, [&](const auto& part) { part->context.commit_marks(world_); });
        // Kind by kind rather than part by part, so that the order does not depend on where the parts were cut.
        const auto play_back_all = [&] { std::ranges::for_each(parts, [&](const auto& part) { play_back(*part); }); };
        if (failed == nullptr &&
            std::ranges::any_of(parts, [](const auto& part) { return sends_placeholder(*part); })) {
            play_back_all();
        }
        std::ranges::for_each(kept, [&](const auto& part) { part->context.commit_commands(world_); });
        std::ranges::for_each(kept, [&](const auto& part) { part->context.commit_events(world_); });
        if (failed == nullptr) {
            play_back_all();
        }
    } catch (...) {
        if (failed == nullptr) {
            failed = parts[0].get();
            keep_exception(*failed, trace, world_.guard);
        }
    }
    return failed;
}

void SystemSlot::note_times(std::chrono::steady_clock::time_point commit_start) {
    seconds_ = std::chrono::duration<double>{std::chrono::steady_clock::now() - commit_start}.count();
    for (const std::unique_ptr<Part>& part : parts()) {
        seconds_ += part->seconds;
        if (runs_beside_others_ && world_.listener != nullptr && !world_.presenting && part->seconds > 0) {
            const bool ran_here = part->thread == std::this_thread::get_id();
            world_.listener->part_ran(part->start, part->seconds,
                                      ran_here ? 0 : std::hash<std::thread::id>{}(part->thread));
        }
    }
}

} // namespace oecs::detail
