#include <oecs/remote/mirror/detail/stand_ins.hpp>

#include <oecs/history/rows/image.hpp>
#include <oecs/remote/report_codec.hpp>

namespace oecs::detail {

namespace {

struct IdleSubscriber : Subscriber {
    void leave() noexcept override {}
};

const Type* state_type(const Image& image, const std::string& group, const std::string& system) {
    const RecordedSystem* known = image.find_system(group, system);
    return known != nullptr && known->number != 0 ? &image.types()->codec(known->number).type() : nullptr;
}

SystemBody body_with_state(const Type* type) {
    SystemBody body{
        .object = {}, .call = [](void* /*object*/, void* const* /*arguments*/, Tick /*tick*/) {}, .parameters = {}};
    if (type != nullptr) {
        // The pointer keeps the value, and with it the type.
        const auto held = std::make_shared<std::pair<TypeRef, Value>>(type->share(), Value{*type});
        body.object = std::shared_ptr<void>{held, held->second.data()};
        body.type = type;
    }
    return body;
}

// Returns whether it had to make its systems anew.
bool arrange(Scheduler& group, std::vector<SystemInfo> systems, const Image& image) {
    const auto fits = [&](const SystemSlot* slot, const SystemInfo& system) {
        return slot->name() == system.name && slot->phase() == system.phase &&
               slot->type() == state_type(image, group.group_name(), system.name);
    };
    const bool differs = !std::ranges::equal(group.order(), systems, fits);
    while (differs && !group.order().empty()) {
        group.remove(std::string{group.order().back()->name()});
    }
    for (SystemInfo& system : systems) {
        if (differs) {
            group.add(system.name, body_with_state(state_type(image, group.group_name(), system.name)),
                      {.phase = system.phase});
        }
        SystemSlot& slot = group.slot(system.name, "attach");
        slot.reported = std::move(system);
    }
    return differs;
}

} // namespace

SystemGroup& StandIns::group_named(std::string_view name) {
    const auto found = std::ranges::find(named_, name, &SystemGroup::name);
    return name.empty() ? unnamed_
           : found != named_.end()
               ? **found
               : *named_.emplace_back(std::make_unique<SystemGroup>(unnamed_.world(), std::string{name}));
}

void StandIns::choose(std::string_view name) {
    if (std::ranges::find(names_, name) == names_.end()) {
        throw Error{"the game's agent holds no group \"" + std::string{name} + '"'};
    }
    chosen_ = &group_named(name);
}

void StandIns::update(PackValue body, Timeline& timeline) {
    World& world = unnamed_.world();
    State& state = state_of(world);
    const Image& image = timeline.history().tip();
    const bool had_choice = std::ranges::find(names_, chosen_->name()) != names_.end();
    const std::vector<std::string> before = std::exchange(names_, {});
    SystemGroup* first_choice = nullptr;
    bool changed = false;
    for (const PackValue group : body.at("groups").items()) {
        SystemGroup& own = group_named(names_.emplace_back(text_at(group, "name")));
        std::vector<SystemInfo> systems;
        for (const PackValue system : group.at("systems").items()) {
            systems.push_back(read_system(system, world));
        }
        changed = arrange(*find_group(state, own.name()), std::move(systems), image) || changed;
        const bool counts = group.at("counts_ticks").as_bool();
        state.counting_group = counts ? find_group(state, own.name()) : state.counting_group;
        first_choice = counts || first_choice == nullptr ? &own : first_choice;
    }
    for (const std::string& name : before) {
        if (std::ranges::find(names_, name) == names_.end()) {
            changed = arrange(*find_group(state, name), {}, image) || changed;
        }
    }
    if (first_choice != nullptr && !(had_choice && std::ranges::find(names_, chosen_->name()) != names_.end())) {
        chosen_ = first_choice;
    }
    if (changed) {
        timeline.catch_up();
    }
    // A snapshot holds only the counting group's place within a tick.
    for (const PackValue group : body.at("groups").items()) {
        if (Scheduler* own = find_group(state, text_at(group, "name")); own != state.counting_group) {
            own->clock().next_system = text_at(group, "next_system");
        }
    }
    update_subscriptions(body.at("subscriptions"));
}

void StandIns::update_subscriptions(PackValue listed) {
    std::size_t count = 0;
    for (const PackValue item : listed.items()) {
        if (count == subscribers_.size()) {
            const auto subscriber = std::make_shared<IdleSubscriber>();
            enlist(state_of(unnamed_.world()).weak_from_this(), subscriber, {.name = "game"});
            subscribers_.emplace_back(subscriber, Subscription{subscriber});
        }
        subscribers_[count++].first->info = {text_at(item, "name"), text_at(item, "subject"),
                                             item.at("deliveries").as_unsigned(), item.at("read_only").as_bool()};
    }
    subscribers_.resize(count);
}

} // namespace oecs::detail
