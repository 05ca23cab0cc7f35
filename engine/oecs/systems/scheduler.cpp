// A group's systems. How a tick runs them is in scheduler_tick.cpp.

#include <oecs/systems/scheduler.hpp>

#include <oecs/schema/lifecycle.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/systems/detail/system_order.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

auto find_record(std::vector<SystemRecord>& records, const std::string& group, const SystemSlot& slot) {
    const auto called = [&](std::string_view name) {
        return std::ranges::find_if(
            records, [&](const SystemRecord& record) { return record.group == group && record.name == name; });
    };
    const auto found = called(slot.name());
    return found == records.end() && !slot.former_name().empty() ? called(slot.former_name()) : found;
}

} // namespace

Scheduler::Scheduler(State& state, std::string name)
    : weak_state_(state.weak_from_this()), state_(state), name_(std::move(name)) {
    state.require_unrestricted("SystemGroup");
    const auto is_taken = [&] {
        return std::ranges::any_of(state.groups, [&](const SystemHost* group) { return group->group_name() == name_; });
    };
    if (!name_.empty() && is_taken()) {
        throw Error{"SystemGroup: this world already has a group called \"" + name_ + '"'};
    }
    for (int number = 2; is_taken(); ++number) {
        name_ = "group " + std::to_string(number);
    }
    state.groups.push_back(this);
    if (state.counting_group == nullptr) {
        state.counting_group = this;
    }
}

Scheduler::~Scheduler() {
    if (!weak_state_.expired()) {
        std::erase(state_.groups, this);
        pass_on_counting();
    }
}

void Scheduler::pass_on_counting() {
    if (state_.counting_group == this) {
        const auto next = std::ranges::find_if(
            state_.groups, [](const SystemHost* group) { return !static_cast<const Scheduler*>(group)->presents_; });
        state_.counting_group = next != state_.groups.end() ? *next : nullptr;
        state_.progress.clock = {.tick = state_.progress.clock.tick};
    }
}

void Scheduler::set_presents(bool on) {
    idle_world("set_presents");
    if (on == presents_) {
        return;
    }
    if (!clock().next_system.empty()) {
        throw Error{"set_presents: a tick is part done; finish it first"};
    }
    presents_ = on;
    missed_events.clear();
    for (SystemSlot* system : order_) {
        forget_unseen(system->name());
        system->next_event = state_.progress.next_event;
    }
    if (on) {
        pass_on_counting();
    } else if (state_.counting_group == nullptr) {
        state_.counting_group = this;
    }
}

State& Scheduler::world() const {
    if (weak_state_.expired()) {
        throw Error{"SystemGroup: its world is gone"};
    }
    return state_;
}

State& Scheduler::idle_world(const char* operation) const {
    world().require_exclusive(operation);
    if (running_) {
        State::refuse(operation, nullptr, "the group is in the middle of running a system, a command or a subscriber");
    }
    return state_;
}

SystemSlot* Scheduler::find(std::string_view name) const {
    const auto found = std::ranges::find(order_, name, &SystemSlot::name);
    return found != order_.end() ? *found : nullptr;
}

SystemSlot& Scheduler::slot(std::string_view name, const char* operation) const {
    if (SystemSlot* found = find(name)) {
        return *found;
    }
    std::vector<std::string_view> known;
    known.reserve(order_.size());
    for (const SystemSlot* other : order_) {
        known.emplace_back(other->name());
    }
    State::refuse(operation, nullptr, "there is no system \"" + std::string{name} + '"' + did_you_mean(name, known));
}

void Scheduler::refuse_second_writer(const SystemSlot& added) const {
    for (const SystemSlot::Need& need : added.needs()) {
        if (!need.type || !state_.schema.type(need.type).single_writer() || !added.writes(need.type)) {
            continue;
        }
        for (const SystemHost* group : state_.groups) {
            for (const SystemSlot* other : static_cast<const Scheduler*>(group)->order_) {
                if (other->writes(need.type)) {
                    throw Error{"add: \"" + added.name() + "\" writes " + state_.schema.type(need.type).name() +
                                ", which may have one writer, and that is \"" + other->name() + '"'};
                }
            }
        }
    }
}

void Scheduler::add(std::string name, SystemBody body, SystemOptions options) {
    State& state = idle_world("add");
    if (name.empty() || find(name) != nullptr) {
        throw Error{name.empty() ? "add: a system needs a name"
                                 : "add: the group already has a system \"" + name + '"'};
    }
    auto added =
        std::make_unique<SystemSlot>(state, SystemName{name_, std::move(name)}, std::move(body), std::move(options));
    refuse_second_writer(*added);
    Converter converter;
    take_over(*added, state.progress.systems, converter);
    for (std::string& warning : converter.warnings()) {
        state.late_warnings.add(std::move(warning));
    }
    added_.push_back(std::move(added));
    replan();
}

void Scheduler::take_over(SystemSlot& added, std::vector<SystemRecord>& records, Converter& converter) const {
    if (const auto saved = find_record(records, name_, added); saved != records.end()) {
        added.apply(added.migrate(&*saved, 0, converter));
        records.erase(saved);
    } else {
        forget_unseen(added.name());
    }
}

void Scheduler::forget_unseen(const std::string& system) const {
    // An open loop may be reading one of its sets. They do no harm meanwhile, because no snapshot holds them.
    if (state_.loops.empty()) {
        state_.progress.unseen.forget({name_, system});
    }
}

void Scheduler::claim_unseen(UnseenSets& unseen) const {
    for (const SystemSlot* renamed : order_) {
        if (const std::string_view former = renamed->former_name(); !former.empty() && find(former) == nullptr) {
            unseen.rename({name_, std::string{former}}, renamed->name());
        }
    }
}

Scheduler::Slots Scheduler::exchange_slots(Slots slots) {
    std::swap(added_, slots);
    replan();
    return slots;
}

bool Scheduler::remove(std::string_view name) {
    idle_world("remove");
    const auto found = std::ranges::find(order_, name, &SystemSlot::name);
    if (found == order_.end()) {
        return false;
    }
    // With no system after it, the name stays: a tick whose next system is unknown has only its end left.
    if (clock().next_system == name && found + 1 != order_.end()) {
        clock().next_system = found[1]->name();
    }
    const SystemSlot* removed = *found;
    forget_unseen(removed->name());
    order_.erase(found);
    std::erase_if(added_, [&](const auto& other) { return other.get() == removed; });
    replan();
    return true;
}

void Scheduler::replan() {
    order_ = run_order(added_);
    for (SystemSlot* planned : order_) {
        planned->plan(reads_previous);
    }
    claim_unseen(state_.progress.unseen);
}

void Scheduler::note_change(const SystemSlot& changed) const {
    if (state_.listener != nullptr && !presents_) {
        state_.listener->system_changes(changed);
    }
}

void Scheduler::export_records(std::vector<SystemRecord>& records) const {
    if (presents_) {
        return;
    }
    for (const SystemSlot* exported : order_) {
        records.push_back(exported->record());
    }
}

std::function<void()> Scheduler::prepare_import(RunProgress& arriving, Converter& converter) {
    if (presents_) {
        // A snapshot has these only if it was saved before the group came to present.
        std::erase_if(arriving.systems, [&](const SystemRecord& record) { return record.group == name_; });
        std::ranges::for_each(order_, [&](const SystemSlot* system) { arriving.unseen.forget(system->full_name()); });
        return [this, next_event = arriving.next_event] {
            missed_events.clear();
            own_previous_.reset();
            std::ranges::for_each(order_, [&](SystemSlot* system) { system->next_event = next_event; });
        };
    }
    claim_unseen(arriving.unseen);
    std::vector<SystemRecord>& records = arriving.systems;
    std::vector<SystemRecord> migrated;
    migrated.reserve(order_.size());
    // Each field's next value is made now, so that applying it takes no memory and cannot fail.
    std::vector<std::pair<ValueRef, Value>> fields;
    for (const SystemSlot* imported : order_) {
        const auto saved = find_record(records, name_, *imported);
        migrated.push_back(
            imported->migrate(saved != records.end() ? &*saved : nullptr, arriving.next_event, converter));
        if (saved != records.end()) {
            records.erase(saved);
        }
        const ValueRef live = imported->state();
        for (std::size_t i = 0; live && i < live.type().fields().size(); ++i) {
            Value& next = fields.emplace_back(live.field(i), Value{live.field(i)}).second;
            assign_fields(next.ref(), migrated.back().state.view().field(i));
        }
    }
    return [this, migrated = std::move(migrated), fields = std::move(fields)]() mutable {
        own_clock_ = {};
        own_previous_.reset();
        for (std::size_t i = 0; i < order_.size(); ++i) {
            order_[i]->enabled = migrated[i].enabled;
            order_[i]->faulted = migrated[i].faulted;
            order_[i]->next_event = migrated[i].next_event;
        }
        for (auto& [field, next] : fields) {
            move_assign(field.type(), field.data(), next.data());
        }
    };
}

Scheduler* find_group(const State& state, std::string_view name) {
    const auto found = std::ranges::find(state.groups, name, &SystemHost::group_name);
    return found != state.groups.end() ? static_cast<Scheduler*>(*found) : nullptr;
}

} // namespace oecs::detail
