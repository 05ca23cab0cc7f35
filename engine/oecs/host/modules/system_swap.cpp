#include <oecs/host/modules/detail/system_swap.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

bool has_name(const std::vector<SystemSlot*>& slots, std::string_view name) {
    return std::ranges::find(slots, name, &SystemSlot::name) != slots.end();
}

bool is_behaviour(const SystemSlot& slot) {
    return slot.type() != nullptr && slot.type()->is_behaviour();
}

bool is_outdated(const State& state, const Type& behaviour, const Succession& succession) {
    const auto version = state.versions.find(&behaviour);
    return std::ranges::count(succession.outdated_behaviours, behaviour.short_name()) > 0 &&
           (version == state.versions.end() || !version->second.is_scripted);
}

// Its code was compiled for the layouts that the world had.
void check_still_fits(const SystemSlot& slot, const Schema& before, const Schema& after) {
    for (const auto& [use, type] : slot.needs()) {
        if (type && use != Use::Without && !same_layout(before.type(type), after.type(type))) {
            throw Error{"the system \"" + slot.name() + "\" uses " + before.type(type).name() +
                        " with the fields that it had; rebuild that as well"};
        }
    }
}

} // namespace

Scheduler& scheduler_of(const SystemGroup& group) {
    return *static_cast<Scheduler*>(
        *std::ranges::find(state_of(group.world()).groups, group.name(), &SystemHost::group_name));
}

SystemSwap::SystemSwap(State& state) : state_(state), records_(state.system_records()) {
    for (SystemHost* host : state.groups) {
        Group& group = groups_.emplace_back(Group{static_cast<Scheduler*>(host), {}, {}, {}});
        for (const auto& slot : group.scheduler->slots()) {
            group.next.push_back(slot.get());
        }
        for (const SystemSlot* slot : group.scheduler->order()) {
            group.names_before.push_back(slot->name());
            // The error was the old code's, so the new code gets its chance.
            const auto is_its = [&](const SystemRecord& record) {
                return record.group == host->group_name() && record.name == slot->name();
            };
            if (SystemRecord& record = *std::ranges::find_if(records_, is_its); record.faulted) {
                record.enabled = true;
                record.faulted = false;
                record.next_event = state.progress.next_event;
            }
        }
    }
}

SystemSwap::Group& SystemSwap::group_of(const Scheduler& scheduler) {
    return *std::ranges::find(groups_, &scheduler, &Group::scheduler);
}

SystemSlot* SystemSwap::make(Group& group, std::string name, const Type& behaviour, SystemOptions options) {
    return group.owned
        .emplace_back(std::make_unique<SystemSlot>(state_, SystemName{group.scheduler->group_name(), std::move(name)},
                                                   behaviour_body(behaviour), std::move(options)))
        .get();
}

void SystemSwap::follow(const Schema& before, const TypePlan& plan) {
    for (Group& group : groups_) {
        for (SystemSlot*& slot : group.next) {
            const bool leaves = plan.succession.leaves(slot->code());
            const TypeId id = is_behaviour(*slot) ? before.find(slot->type()->name()) : TypeId{};
            const Type* now = id ? &plan.schema.type(plan.successor(id)) : nullptr;
            const bool keeps_code = !leaves && (now == nullptr || now == &before.type(id));
            if (keeps_code && (now == nullptr || !is_outdated(state_, *now, plan.succession))) {
                check_still_fits(*slot, before, plan.schema);
            } else if (!keeps_code && now != nullptr && now->is_behaviour() && !plan.succession.is_game) {
                const bool renamed = now->name() != slot->type()->name() && !has_name(group.next, now->short_name());
                slot = make(group, renamed ? std::string{now->short_name()} : slot->name(), *now, slot->options());
            } else {
                slot = nullptr;
            }
        }
        std::erase(group.next, nullptr);
    }
}

void SystemSwap::add_behaviours(Scheduler& scheduler, const Schema& before, const TypePlan& plan) {
    std::vector<const Type*> types = plan.succession.arriving;
    std::ranges::sort(types, {}, [](const Type* type) {
        return std::pair{type->short_name(), std::string_view{type->name()}};
    });
    Group& group = group_of(scheduler);
    for (const Type* type : types) {
        const auto runs_it = [&](const SystemSlot* slot) {
            return is_behaviour(*slot) && slot->type()->name() == type->name();
        };
        const auto has_it = [&](const Group& other) { return std::ranges::any_of(other.next, runs_it); };
        const TypeId known = before.find(type->name());
        const bool was_removed =
            known && before.type(known).is_behaviour() && plan.succession.leaves(code_of(before.type(known)));
        if (type->is_behaviour() && !was_removed && std::ranges::none_of(groups_, has_it)) {
            const std::string name{has_name(group.next, type->short_name()) ? type->name() : type->short_name()};
            if (has_name(group.next, name)) {
                throw Error{"the group already has a system \"" + name + "\"; rename the behaviour"};
            }
            group.next.push_back(make(group, name, *type, {}));
        }
    }
}

void SystemSwap::lead_with(Scheduler& scheduler, Scheduler::Slots fresh) {
    Group& group = group_of(scheduler);
    std::vector<SystemSlot*> staying = std::exchange(group.next, {});
    for (std::unique_ptr<SystemSlot>& slot : fresh) {
        if (const auto same = std::ranges::find(staying, slot->name(), &SystemSlot::name); same != staying.end()) {
            group.next.push_back(*same);
            staying.erase(same);
        } else {
            group.next.push_back(slot.get());
        }
        group.owned.push_back(std::move(slot));
    }
    group.next.insert(group.next.end(), staying.begin(), staying.end());
}

void SystemSwap::check_single_writers(const Schema& schema) const {
    for (const TypeId type : schema.ids()) {
        const SystemSlot* writer = nullptr;
        for (std::size_t i = 0; schema.type(type).single_writer() && i < groups_.size(); ++i) {
            for (const SystemSlot* slot : groups_[i].next) {
                if (slot->writes(type) && writer != nullptr) {
                    throw Error{'"' + slot->name() + "\" writes " + schema.type(type).name() +
                                ", which may have one writer, and that is \"" + writer->name() + '"'};
                }
                writer = slot->writes(type) ? slot : writer;
            }
        }
    }
}

void SystemSwap::finish(const TypePlan& plan, Converter& converter) {
    check_single_writers(plan.schema);
    for (const SystemHost* host : state_.groups) {
        const auto& scheduler = *static_cast<const Scheduler*>(host);
        // A group that is not listed is one that the new game has made for itself.
        const auto listed = std::ranges::find(groups_, &scheduler, &Group::scheduler);
        for (const auto& slot : listed != groups_.end() ? listed->owned : scheduler.slots()) {
            scheduler.take_over(*slot, records_, converter);
        }
    }
}

std::vector<std::string> SystemSwap::changes() const {
    std::vector<std::string> lines;
    for (const Group& group : groups_) {
        for (const std::string& name : group.names_before) {
            // A group that is emptied is the old game's own, and goes with it.
            if (!has_name(group.next, name) && (!group.next.empty() || &group == &groups_.front())) {
                lines.push_back("system " + name + ": removed");
            }
        }
        for (const SystemSlot* slot : group.next) {
            const SystemSlot* old = group.scheduler->find(slot->name());
            if (old == nullptr || (slot->enabled && !old->enabled)) {
                lines.push_back("system " + slot->name() + (old == nullptr ? ": added" : ": enabled again"));
            }
        }
    }
    return lines;
}

void SystemSwap::retire() {
    // What was only loaded goes on waiting for its system, unless that has come.
    std::erase_if(state_.progress.systems, [&](const SystemRecord& loaded) {
        return std::ranges::none_of(
            records_, [&](const SystemRecord& left) { return left.group == loaded.group && left.name == loaded.name; });
    });
    for (Group& group : groups_) {
        std::string& next = group.scheduler->clock().next_system;
        auto place = std::ranges::find(group.names_before, next);
        place = std::find_if(place, group.names_before.end(),
                             [&](const std::string& name) { return has_name(group.next, name); });
        next = place != group.names_before.end() ? *place : next;
        for (std::unique_ptr<SystemSlot>& slot : group.scheduler->exchange_slots({})) {
            if (std::ranges::find(group.next, slot.get()) != group.next.end()) {
                group.owned.push_back(std::move(slot));
            }
        }
    }
}

void SystemSwap::install() {
    for (Group& group : groups_) {
        // The old game may have taken a group of its own with it.
        if (std::ranges::find(state_.groups, group.scheduler) == state_.groups.end()) {
            continue;
        }
        Scheduler::Slots slots;
        for (const SystemSlot* slot : group.next) {
            slots.push_back(std::move(*std::ranges::find(group.owned, slot, &std::unique_ptr<SystemSlot>::get)));
        }
        group.scheduler->exchange_slots(std::move(slots));
        group.scheduler->forget_previous();
        for (const std::string& name : group.names_before) {
            if (group.scheduler->find(name) == nullptr) {
                group.scheduler->forget_unseen(name);
            }
        }
    }
}

} // namespace oecs::detail
