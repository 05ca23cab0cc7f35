// How a Scheduler runs a tick: in waves of systems that cannot tell whether they run side by side.

#include <oecs/systems/scheduler.hpp>

#include <oecs/systems/detail/event_backlog.hpp>
#include <oecs/types/pen.hpp>

#include <algorithm>
#include <cmath>

namespace oecs::detail {

namespace {

// More parts than threads even out rows of unequal cost.
constexpr std::size_t parts_per_thread = 4;

// oneTBB orders a task after its start and before its end, but in code that ThreadSanitizer cannot see. Saying it
// again with an atomic costs nothing, and leaves the sanitizer free to find real races.
struct Job {
    const std::vector<SystemSlot::Part*>* parts = nullptr;
    Tick tick;
    const std::function<std::string()>* trace = nullptr;
    std::atomic<int> started{0};
    std::atomic<int> ended{0};
};

void run_job(void* context, std::size_t index) {
    Job& job = *static_cast<Job*>(context);
    (void)job.started.load(std::memory_order_acquire);
    SystemSlot::run(*(*job.parts)[index], job.tick, *job.trace);
    job.ended.fetch_add(1, std::memory_order_release);
}

/// Whether anything could tell that a system is a step. Another world's recorder could, by being drawn on.
bool has_steps(const State& state) {
    return Pen::is_recorded() || state.step_spy != nullptr;
}

/// Names a system as the writer. It is a step of the recording too, unless its group only presents.
class SystemScope {
public:
    SystemScope(State& state, Writer writer, bool presents)
        : state_(state), writer_before_(state.writer), presenting_before_(state.presenting) {
        if (!presents && has_steps(state)) {
            step_.emplace(*state.world, writer);
        }
        state.writer = writer;
        state.presenting = presents;
        ++state.running_systems;
    }
    SystemScope(const SystemScope&) = delete;
    SystemScope& operator=(const SystemScope&) = delete;
    ~SystemScope() {
        --state_.running_systems;
        step_.reset();
        state_.writer = writer_before_;
        state_.presenting = presenting_before_;
    }

private:
    State& state_;
    Writer writer_before_;
    bool presenting_before_;
    std::optional<WriterScope> step_;
};

void require_room_to_run(const State& state, const char* operation) {
    if (state.holds > 0 || state.draining || state.posting) {
        State::refuse(operation, nullptr, "systems cannot run inside a query loop, a command or a post");
    }
}

} // namespace

OECS_DETAIL_INLINE void Scheduler::settle() {
    if (!presents_ && !state_.is_settled()) {
        state_.world->execute_commands();
        state_.world->post_changes();
    }
}

Clock& Scheduler::clock() {
    (void)world();
    return live_clock();
}

OECS_DETAIL_INLINE void Scheduler::announce(std::size_t position) {
    Clock& place = live_clock();
    if (const std::pair next{&place, position}; announced_ != next) {
        position < order_.size() ? place.next_system = order_[position]->name()
                                 : place.next_system = "(end of the tick)";
        announced_ = next;
    }
}

std::unique_ptr<WorldTables>& Scheduler::previous() {
    return state_.counting_group == this ? state_.progress.previous : own_previous_;
}

void Scheduler::copy_previous() {
    std::unique_ptr<WorldTables>& copy = previous();
    if (!copy) {
        copy = std::make_unique<WorldTables>();
    }
    copy->add_pools(state_.schema);
    copy->entities = state_.tables.entities;
    for (std::uint32_t index = 0; index < copy->pool_count(); ++index) {
        copy->pool(TypeId{index}).clear();
    }
    for (const SystemSlot* reader : order_) {
        for (const auto& [use, type] : reader->needs()) {
            if (use != Use::ReadAny || copy->pool(type).size() > 0) {
                continue;
            }
            Pool& pool = copy->pool(type);
            pool.copy_from(state_.tables.pool(type));
            if (pool.type().copy_policy() == CopyPolicy::Clone && pool.type().kind() == Kind::Managed) {
                pool.ids().for_each([&](std::uint32_t id) {
                    apply_policy(CopyPolicy::Clone, {pool.type(), pool.row(id)}, "set_reads_previous_tick");
                });
            }
        }
    }
    copy->tidy();
    if (state_.listener != nullptr && state_.counting_group == this) {
        state_.listener->previous_copied();
    }
}

OECS_DETAIL_INLINE std::size_t Scheduler::next_enabled(std::size_t position) const {
    while (position < order_.size() && !order_[position]->enabled) {
        ++position;
    }
    return position;
}

OECS_DETAIL_INLINE void Scheduler::gather_wave(std::size_t position, bool one_system) {
    wave_.resize(1);
    wave_[0] = position;
    // Whatever is already waiting would be handled between the first system and the second.
    if (!one_system && workers && order_[position]->declares() && state_.queue.empty() &&
        !state_.changes.post_may_write()) {
        widen_wave(position);
    }
}

void Scheduler::widen_wave(std::size_t position) {
    for (std::size_t next = next_enabled(position + 1); next < order_.size(); next = next_enabled(next + 1)) {
        const SystemSlot& candidate = *order_[next];
        const auto conflicts = [&](std::size_t member) { return order_[member]->conflicts_with(candidate); };
        if (!candidate.declares() || candidate.phase() != order_[position]->phase() ||
            order_[wave_.back()]->ends_wave() || std::ranges::any_of(wave_, conflicts)) {
            break;
        }
        wave_.push_back(next);
    }
}

OECS_DETAIL_INLINE void Scheduler::run_parts(Tick tick) {
    for (const std::size_t member : wave_) {
        order_[member]->prepare(workers ? workers->threads() * parts_per_thread : 1,
                                reads_previous ? previous().get() : nullptr);
    }
    const SystemSlot& first = *order_[wave_.front()];
    state_.set_restricted(first.declares());
    const AtExit end{[&] { state_.set_restricted(false); }};
    if (wave_.size() == 1 && first.parts().size() == 1) {
        SystemSlot::run(*first.parts()[0], tick, trace);
    } else {
        run_side_by_side(tick);
    }
}

void Scheduler::run_side_by_side(Tick tick) {
    parts_.clear();
    for (const std::size_t member : wave_) {
        for (const auto& part : order_[member]->parts()) {
            parts_.push_back(part.get());
        }
    }
    Job job{&parts_, tick, &trace};
    job.started.store(1, std::memory_order_release);
    workers->run(parts_.size(), run_job, &job);
    (void)job.ended.load(std::memory_order_acquire);
}

void Scheduler::take_failure(SystemSlot& system, const SystemSlot::Part& failed, Tick tick,
                             std::exception_ptr& escaping) {
    SystemError error{system.name(), {}, failed.stack, tick.number};
    try {
        std::rethrow_exception(failed.failure);
    } catch (...) {
        error.message = exception_message();
    }
    if (state_.listener != nullptr && !presents_) {
        state_.listener->step_fails(error.message);
    }
    system.last_error = error;
    if (keeps_errors || (keeps_error_in && keeps_error_in(system.entry_point()))) {
        // A system that switched itself off before it failed stays off.
        system.faulted = std::exchange(system.enabled, false);
        errors.add(std::move(error));
    } else if (!escaping) {
        escaping = failed.failure;
    }
}

void Scheduler::run_wave(std::size_t position, Tick tick) {
    std::exception_ptr escaping;
    for (const std::size_t member : wave_) {
        SystemSlot& system = *order_[member];
        announce(member);
        {
            const SystemScope scope{state_, system.writer(), presents_};
            const State::Turn outer = std::exchange(state_.turn, {&system.full_name(), system.writer()});
            UnseenSets& unseen = state_.progress.unseen;
            if (!unseen.empty()) {
                unseen.begin_run(system.full_name(), system.writer());
            }
            bool finished = false;
            const AtExit end{[&] {
                if (!unseen.empty()) {
                    unseen.end_run(system.full_name(), finished);
                }
                state_.turn = outer;
            }};
            // The whole wave runs in its first step; what each member did becomes known in its own.
            if (member == position) {
                run_parts(tick);
            }
            const SystemSlot::Part* const failed = system.commit(trace);
            if (failed != nullptr) [[unlikely]] {
                take_failure(system, *failed, tick, escaping);
            }
            note_change(system);
            finished = failed == nullptr;
            announce(next_enabled(member + 1));
        }
        if (!escaping) {
            settle();
        }
    }
    if (escaping) {
        std::rethrow_exception(escaping);
    }
}

OECS_DETAIL_INLINE bool Scheduler::can_run_bare(std::size_t position) const {
    return order_[position]->can_run_bare() && !has_steps(state_);
}

OECS_DETAIL_INLINE std::size_t Scheduler::run_bare(std::size_t position, Tick tick) {
    std::exception_ptr escaping;
    {
        const SystemScope scope{state_, {}, presents_};
        const RunContext::Use context{nullptr};
        const FrameAllocator::Use frame{frame_};
        const AtExit end{[&, outer = state_.turn] { state_.turn = outer; }};
        for (announce(position);;) {
            SystemSlot& system = *order_[position];
            state_.turn = {&system.full_name(), state_.writer = system.writer()};
            if (!state_.progress.unseen.empty()) {
                state_.progress.unseen.begin_run(system.full_name(), system.writer());
            }
            const SystemSlot::Part* const failed = system.run_bare(tick, context, frame, trace);
            if (!state_.progress.unseen.empty()) {
                state_.progress.unseen.end_run(system.full_name(), failed == nullptr);
            }
            if (failed != nullptr) [[unlikely]] {
                take_failure(system, *failed, tick, escaping);
            }
            const std::size_t next = next_enabled(position + 1);
            announce(next);
            if (failed != nullptr || next == order_.size() || !state_.is_settled() || !can_run_bare(next)) {
                break;
            }
            position = next;
        }
    }
    escaping ? std::rethrow_exception(escaping) : settle();
    return position;
}

void Scheduler::leave_tick() noexcept {
    Clock& place = live_clock();
    place.next_system.clear();
    place.type = TickType::Logical;
    place.delta_time = 0;
    frame_.reset();
    for (SystemSlot* system : order_) {
        system->reset_frames();
    }
}

void Scheduler::end_tick() {
    if (!presents_) {
        settle();
        if (!state_.progress.events.empty()) {
            drop_seen_events(state_);
        }
    }
    ++live_clock().tick;
    leave_tick();
}

bool Scheduler::advance(Tick begin_with, bool one_system, const char* operation) {
    require_room_to_run(idle_world(operation), operation);
    if (!(begin_with.delta_time >= 0) || std::isinf(begin_with.delta_time)) {
        State::refuse(operation, nullptr, "delta_time must be a finite number that is not negative");
    }
    (void)order();
    announced_ = {};
    Clock& place = live_clock();
    const bool begins = place.next_system.empty();
    const Tick tick{begins ? begin_with.type : place.type, begins ? begin_with.delta_time : place.delta_time,
                    state_.progress.clock.tick + 1};
    std::optional<CallScope> call;
    std::optional<MissedEvents> missed;
    if (presents_) {
        missed.emplace(*this);
    } else {
        call.emplace(state_, one_system ? WriteListener::Call::OneSystem : WriteListener::Call::Tick, name_, tick);
    }
    const RunContext::Use no_context{nullptr};
    const FrameAllocator::Use frame{frame_};
    running_ = true;
    const AtExit end{[&] { running_ = false; }};
    try {
        if (reads_previous && (begins || !previous())) {
            copy_previous();
        } else if (reads_previous) {
            previous()->add_pools(state_.schema);
        } else {
            previous().reset();
        }
        std::size_t position = 0;
        if (!begins) {
            position = static_cast<std::size_t>(std::ranges::find(order_, find(place.next_system)) - order_.begin());
        } else {
            place.type = tick.type;
            place.delta_time = tick.delta_time;
            announce(next_enabled(0));
            if (state_.drawn_in_tick && state_.counting_group == this) {
                state_.drawn_in_tick->clear();
            }
            if (!presents_ && !state_.is_settled()) {
                state_.world->execute_commands();
            }
        }
        for (position = next_enabled(position); position < order_.size();) {
            if (!one_system && can_run_bare(position)) {
                position = next_enabled(run_bare(position, tick) + 1);
                continue;
            }
            gather_wave(position, one_system);
            run_wave(position, tick);
            position = next_enabled(wave_.back() + 1);
            if (one_system && position < order_.size()) {
                announce(position);
                return false;
            }
        }
        end_tick();
    } catch (...) {
        leave_tick();
        throw;
    }
    return true;
}

void Scheduler::run_directly(std::string_view name, const std::function<void()>& run) {
    world().require_exclusive("run");
    require_room_to_run(state_, "run");
    {
        const SystemScope scope{state_, {WriterKind::System, name}, presents_};
        run();
    }
    settle();
}

} // namespace oecs::detail
