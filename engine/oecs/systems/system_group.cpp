#include <oecs/systems/system_group.hpp>

#include <oecs/systems/scheduler.hpp>

#include <algorithm>
#include <tuple>

namespace oecs {

SystemGroup::SystemGroup(World& world, std::string name)
    : scheduler_(std::make_unique<detail::Scheduler>(detail::state_of(world), std::move(name))) {}

SystemGroup::~SystemGroup() = default;

World& SystemGroup::world() const {
    return *scheduler_->world().world;
}

const std::string& SystemGroup::name() const {
    return scheduler_->group_name();
}

void SystemGroup::add_body(std::string name, detail::SystemBody body, SystemOptions options) {
    scheduler_->add(std::move(name), std::move(body), std::move(options));
}

std::string SystemGroup::name_of(const Type& type) const {
    const auto runs_it = [&](const auto& slot) {
        return slot->type() != nullptr && slot->type()->name() == type.name();
    };
    // Adding one behaviour after another must not have the order worked out for each.
    return std::ranges::any_of(scheduler_->slots(), runs_it)
               ? (*std::ranges::find_if(scheduler_->order(), runs_it))->name()
               : std::string{};
}

void SystemGroup::add(const Type& behaviour, SystemOptions options) {
    if (!behaviour.is_behaviour()) {
        throw Error{"add: " + behaviour.name() + " has no system; describe it with OECS_BEHAVIOUR"};
    }
    // Behaviours from two namespaces may share a short name.
    std::string called = name_of(behaviour);
    if (called.empty()) {
        called = contains(behaviour.short_name()) ? behaviour.name() : behaviour.short_name();
    }
    add_body(std::move(called), detail::behaviour_body(behaviour), std::move(options));
}

void SystemGroup::add_behaviours(std::vector<const Type*> types) {
    std::erase_if(types, [&](const Type* type) { return !type->is_behaviour() || !name_of(*type).empty(); });
    std::ranges::sort(types, {}, [](const Type* type) {
        return std::tuple{type->detail().compiled->behaviour->phase, type->short_name(),
                          std::string_view{type->name()}};
    });
    for (const Type* type : types) {
        add(*type);
    }
}

bool SystemGroup::remove(std::string_view name) {
    return scheduler_->remove(name);
}

std::size_t SystemGroup::size() const {
    return scheduler_->slots().size();
}

bool SystemGroup::contains(std::string_view name) const {
    return scheduler_->find(name) != nullptr;
}

std::vector<SystemInfo> SystemGroup::systems() const {
    (void)scheduler_->world();
    std::vector<SystemInfo> all;
    all.reserve(size());
    for (const detail::SystemSlot* slot : scheduler_->order()) {
        all.push_back(slot->info());
    }
    return all;
}

void SystemGroup::set_enabled(std::string_view name, bool enabled) {
    const detail::State& state = scheduler_->world();
    state.require_exclusive("set_enabled");
    detail::SystemSlot& slot = scheduler_->slot(name, "set_enabled");
    if (slot.enabled != enabled || slot.faulted) {
        slot.enabled = enabled;
        slot.faulted = false;
        slot.next_event = state.progress.next_event;
        scheduler_->note_change(slot);
    }
}

bool SystemGroup::is_enabled(std::string_view name) const {
    return scheduler_->slot(name, "is_enabled").enabled;
}

ValueView SystemGroup::state(std::string_view name) const {
    return scheduler_->slot(name, "state").state();
}

void SystemGroup::patch_state(std::string_view name, const std::function<void(ValueRef)>& change) {
    scheduler_->world().require_exclusive("patch_state");
    const detail::SystemSlot& slot = scheduler_->slot(name, "patch_state");
    if (!slot.state()) {
        throw Error{"patch_state: the system \"" + slot.name() + "\" describes no state; see OECS_SYSTEM"};
    }
    change(slot.state());
    scheduler_->note_change(slot);
}

bool SystemGroup::run_timed(float delta_time) {
    return scheduler_->run({TickType::Timed, delta_time}, false, "run_timed");
}

bool SystemGroup::run_logical() {
    return scheduler_->run({}, false, "run_logical");
}

bool SystemGroup::step_timed(float delta_time) {
    return scheduler_->run({TickType::Timed, delta_time}, true, "step_timed");
}

bool SystemGroup::step_logical() {
    return scheduler_->run({}, true, "step_logical");
}

const std::string& SystemGroup::next_system() const {
    return scheduler_->clock().next_system;
}

void SystemGroup::run_directly(std::string_view name, const std::function<void()>& run) {
    scheduler_->run_directly(name, run);
}

void SystemGroup::count_ticks() {
    detail::State& state = scheduler_->idle_world("count_ticks");
    if (presents()) {
        throw Error{"count_ticks: this group only presents, so it cannot count the game's ticks"};
    }
    if (!counts_ticks() && !(next_system().empty() && world().next_system().empty())) {
        throw Error{"count_ticks: a tick is part done; finish it first"};
    }
    state.counting_group = scheduler_.get();
}

bool SystemGroup::counts_ticks() const {
    return scheduler_->world().counting_group == scheduler_.get();
}

void SystemGroup::set_presents(bool on) {
    scheduler_->set_presents(on);
}

bool SystemGroup::presents() const {
    return scheduler_->presents();
}

void SystemGroup::keep_errors(std::function<std::string()> trace) {
    scheduler_->idle_world("keep_errors");
    scheduler_->keeps_errors = true;
    scheduler_->trace = std::move(trace);
}

void SystemGroup::throw_errors() {
    scheduler_->idle_world("throw_errors");
    scheduler_->keeps_errors = false;
    scheduler_->trace = {};
}

const Log<SystemError>& SystemGroup::errors() const {
    return scheduler_->errors;
}

void SystemGroup::clear_errors() {
    scheduler_->errors.clear();
}

void SystemGroup::set_threads(unsigned count) {
    scheduler_->idle_world("set_threads");
    auto workers = count != 1 ? std::make_unique<detail::Workers>(count) : nullptr;
    scheduler_->workers = workers && workers->threads() > 1 ? std::move(workers) : nullptr;
}

unsigned SystemGroup::threads() const {
    return scheduler_->workers ? scheduler_->workers->threads() : 1;
}

void SystemGroup::set_reads_previous_tick(bool on) {
    scheduler_->idle_world("set_reads_previous_tick");
    scheduler_->reads_previous = on;
    scheduler_->replan();
}

bool SystemGroup::reads_previous_tick() const {
    return scheduler_->reads_previous;
}

} // namespace oecs
