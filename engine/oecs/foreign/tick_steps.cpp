#include <oecs/foreign/detail/tick_steps.hpp>

#include <algorithm>

namespace oecs::foreign {

namespace {

constexpr std::string_view end_of_tick = "(end of the tick)";

void note_escape(Followed& followed) {
    followed.escapes = followed.escapes || !followed.is_suspect;
}

} // namespace

TickSteps::TickSteps(Mirror& mirror, SystemGroup& systems)
    : mirror_(mirror), group_(systems), state_(detail::state_of(mirror.world())),
      scheduler_(*detail::find_group(state_, systems.name())) {}

// A step stays open until the next system is known, across code of the game, which no WriterScope may.
void TickSteps::open_step(Writer writer) {
    close_step();
    if (state_.listener != nullptr) {
        state_.listener->step_begins(writer);
    }
    state_.writer = writer;
    has_open_step_ = true;
}

void TickSteps::close_step() {
    if (std::exchange(has_open_step_, false)) {
        if (state_.listener != nullptr) {
            state_.listener->step_ends();
        }
        state_.writer = {};
    }
}

TickSteps::System& TickSteps::system_named(std::string_view name) {
    if (const auto known = systems_.find(name); known != systems_.end()) {
        return known->second;
    }
    group_.add(std::string{name}, [] {});
    // A system that runs only now and then is listed after the one that it first followed.
    detail::Scheduler::Slots slots = scheduler_.exchange_slots({});
    detail::SystemSlot& slot = *slots.back();
    const auto before =
        std::ranges::find(slots, current_ != nullptr ? current_->slot : nullptr, [](auto& one) { return one.get(); });
    std::rotate(before != slots.end() ? before + 1 : slots.begin(), slots.end() - 1, slots.end());
    scheduler_.exchange_slots(std::move(slots));
    slot.reported.emplace().name = name;
    return systems_[slot.name()] = {&slot, {WriterKind::System, "probably " + slot.name()}};
}

void TickSteps::take_unattributed(const Mirror::Choice& wanted, bool all_entities) {
    close_step();
    static const Writer nobody{WriterKind::System, "(unattributed)"};
    mirror_.update(
        wanted, all_entities, [&] { open_step(nobody); }, note_escape);
    close_step();
}

void TickSteps::catch_up() {
    mirror_.update([&](Followed& followed) { return followed.is_suspect || mirror_.is_always_compared(followed); },
                   false);
}

void TickSteps::resume() {
    const detail::Clock& clock = state_.progress.clock;
    call_.emplace(state_, detail::WriteListener::Call::Tick, group_.name(),
                  Tick{clock.type, clock.delta_time, clock.tick + 1});
}

void TickSteps::begin_tick(Tick tick) {
    detail::Clock& clock = state_.progress.clock;
    tick.number = clock.tick + 1;
    call_.emplace(state_, detail::WriteListener::Call::Tick, group_.name(), tick);
    clock = {clock.tick, std::string{end_of_tick}, tick.type, tick.delta_time};
    current_ = nullptr;
}

void TickSteps::reach_system(std::string_view name) {
    System& system = system_named(name);
    current_ = &system;
    state_.progress.clock.next_system = name;
    const bool is_new = system.slot->reported->runs == 0;
    take_unattributed(
        [&](Followed& followed) {
            return followed.is_fresh = is_new || followed.is_suspect || mirror_.is_always_compared(followed) ||
                                       system.writes.contains(&followed);
        },
        is_new);
}

void TickSteps::begin_system(bool goes_on) {
    SystemInfo& info = *current_->slot->reported;
    info.runs += goes_on ? 0 : 1;
    info.seconds = goes_on ? info.seconds : 0;
    began_ = Clock::now();
}

void TickSteps::end_system() {
    const std::chrono::duration<double> taken = Clock::now() - began_;
    System& system = *current_;
    SystemInfo& info = *system.slot->reported;
    info.seconds += taken.count();
    const auto learn = [&](Followed& followed) {
        note_escape(followed);
        if (system.writes.insert(&followed).second && std::ranges::count(info.writes, followed.type) == 0) {
            info.writes.push_back(followed.type);
            std::ranges::sort(info.writes, {}, [&](TypeId type) { return state_.schema.type(type).name(); });
        }
    };
    open_step(system.slot->writer());
    if (state_.listener != nullptr) {
        state_.listener->part_ran(began_, taken.count(), 0);
    }
    scheduler_.note_change(*system.slot);
    // A pool that the system itself has made was empty before it.
    bool has_doubts = false;
    mirror_.update(
        [&](Followed& followed) {
            const bool is_certain = followed.is_fresh || !followed.column;
            has_doubts = has_doubts || (!is_certain && followed.is_suspect);
            return is_certain && (info.runs == 1 || followed.is_suspect || mirror_.is_always_compared(followed));
        },
        info.runs == 1, {}, learn);
    if (has_doubts) {
        mirror_.update([](Followed& followed) { return followed.is_suspect; }, false,
                       [&] { open_step(system.likely_writer); }, learn);
    }
}

void TickSteps::end_tick() {
    detail::Clock& clock = state_.progress.clock;
    clock.next_system = end_of_tick;
    take_unattributed([](Followed& /*followed*/) { return true; }, true);
    mirror_.world().post_changes();
    clock = {.tick = clock.tick + 1};
    call_.reset();
}

} // namespace oecs::foreign
