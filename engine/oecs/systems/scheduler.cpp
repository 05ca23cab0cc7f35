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
    for (const auto& system : added_) {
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
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
}

SystemSlot& Scheduler::slot(std::string_view name, const char* operation) const {
    if (SystemSlot* found = find(name)) {
        return *found;
    }
    std::vector<std::string_view> known;
    known.reserve(added_.size());
    for (const SystemSlot* other : order()) {
        known.emplace_back(other->name());
    }
    State::refuse(operation, nullptr, "there is no system \"" + std::string{name} + '"' + did_you_mean(name, known));
}

void Scheduler::refuse_second_writer(const SystemSlot& added) const {
    for (const SystemSlot::Need& need : added.needs()) {
        if (!need.type || !state_.schema.type(need.type).single_writer() || !added.writes(need.type)) {
            continue;
        }
        for (const SystemHost* host : state_.groups) {
            const auto& group = *static_cast<const Scheduler*>(host);
            if (need.type.index() >= group.writer_counts_.size() || group.writer_counts_[need.type.index()] == 0) {
                continue;
            }
            for (const SystemSlot* other : group.order()) {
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
    try {
        enrol(*added_.back());
    } catch (...) {
        added_.pop_back();
        throw;
    }
    claim_unseen(state.progress.unseen, *added_.back());
}

void Scheduler::enrol(SystemSlot& system) {
    system.plan(reads_previous);
    writer_counts_.resize(std::max(writer_counts_.size(), state_.schema.size()));
    by_name_.emplace(system.name(), &system);
    count_writes(system, 1);
}

void Scheduler::count_writes(const SystemSlot& system, int step) noexcept {
    for (const SystemSlot::Need& need : system.needs()) {
        if (need.type && system.writes(need.type)) {
            writer_counts_[need.type.index()] += step;
        }
    }
}

void Scheduler::work_out_order() const {
    order_ = run_order(added_);
    order_has_waits_ = std::ranges::any_of(order_, &SystemSlot::reads_current_tick);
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

void Scheduler::claim_unseen(UnseenSets& unseen, const SystemSlot& renamed) const {
    if (const std::string_view former = renamed.former_name(); !former.empty() && find(former) == nullptr) {
        unseen.rename({name_, std::string{former}}, renamed.name());
    }
}

void Scheduler::claim_unseen(UnseenSets& unseen) const {
    for (std::size_t i = 0; !unseen.empty() && i < added_.size(); ++i) {
        claim_unseen(unseen, *added_[i]);
    }
}

Scheduler::Slots Scheduler::exchange_slots(Slots slots) {
    std::swap(added_, slots);
    replan();
    return slots;
}

bool Scheduler::remove(std::string_view name) {
    idle_world("remove");
    const SystemSlot* const removed = find(name);
    if (removed == nullptr) {
        return false;
    }
    // With no system after it, the name stays: a tick whose next system is unknown has only its end left.
    if (clock().next_system == name && removed != order().back()) {
        clock().next_system = std::ranges::find(order_, removed)[1]->name();
    }
    forget_unseen(removed->name());
    // The others keep their order, unless some wait for writers.
    order_.size() == added_.size() && !order_has_waits_ ? void(std::erase(order_, removed)) : order_.clear();
    by_name_.erase(name);
    count_writes(*removed, -1);
    std::erase_if(added_, [&](const auto& other) { return other.get() == removed; });
    claim_unseen(state_.progress.unseen);
    return true;
}

void Scheduler::replan() {
    order_.clear();
    by_name_.clear();
    writer_counts_.clear();
    for (const auto& planned : added_) {
        enrol(*planned);
    }
    claim_unseen(state_.progress.unseen);
}

void Scheduler::export_records(std::vector<SystemRecord>& records) const {
    if (presents_) {
        return;
    }
    for (const SystemSlot* exported : order()) {
        records.push_back(exported->record());
    }
}

std::function<void()> Scheduler::prepare_import(RunProgress& arriving, Converter& converter) {
    if (presents_) {
        // A snapshot has these only if it was saved before the group came to present.
        std::erase_if(arriving.systems, [&](const SystemRecord& record) { return record.group == name_; });
        std::ranges::for_each(order(), [&](const SystemSlot* system) { arriving.unseen.forget(system->full_name()); });
        return [this, next_event = arriving.next_event] {
            missed_events.clear();
            own_previous_.reset();
            std::ranges::for_each(order_, [&](SystemSlot* system) { system->next_event = next_event; });
        };
    }
    claim_unseen(arriving.unseen);
    std::vector<SystemRecord>& records = arriving.systems;
    std::vector<SystemRecord> migrated;
    migrated.reserve(order().size());
    // Each field's next value is made now, so that applying it takes no memory and cannot fail.
    std::vector<std::pair<ValueRef, Value>> fields;
    std::unordered_map<std::string_view, std::size_t> unclaimed;
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (records[i].group == name_) {
            unclaimed.emplace(records[i].name, i);
        }
    }
    std::vector<bool> claimed(records.size());
    for (const SystemSlot* imported : order_) {
        auto saved = unclaimed.extract(imported->name());
        if (!saved && !imported->former_name().empty()) {
            saved = unclaimed.extract(imported->former_name());
        }
        migrated.push_back(
            imported->migrate(saved ? &records[saved.mapped()] : nullptr, arriving.next_event, converter));
        if (saved) {
            claimed[saved.mapped()] = true;
        }
        const ValueRef live = imported->state();
        for (std::size_t i = 0; live && i < live.type().fields().size(); ++i) {
            Value& next = fields.emplace_back(live.field(i), Value{live.field(i)}).second;
            assign_fields(next.ref(), migrated.back().state.view().field(i));
        }
    }
    std::erase_if(records, [&](const SystemRecord& record) {
        return claimed[static_cast<std::size_t>(&record - records.data())];
    });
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
