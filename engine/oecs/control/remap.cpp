// Turning the references to some entities into references to others.

#include <oecs/control/edit.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/systems/scheduler.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

Entity mapped(Entity entity, const EntityMap& map) {
    const auto found = map.find(entity);
    return found == map.end() ? entity : found->second;
}

void remap_systems(World& world, const EntityMap& map) {
    for (SystemRecord& record : state_of(world).system_records()) {
        Scheduler* group = find_group(state_of(world), record.group);
        SystemSlot* system = group != nullptr ? group->find(record.name) : nullptr;
        if (system != nullptr && remap(record.state, map)) {
            Converter converter;
            system->apply(system->migrate(&record, 0, converter));
            group->note_change(*system);
        }
    }
}

// A command cannot be changed in the queue, so all are enqueued again to keep their order.
void remap_queue(CommandQueue& queue, const EntityMap& map) {
    std::vector<Value> commands;
    bool found = false;
    for (const QueuedCommand& command : queue.pending()) {
        found = remap(commands.emplace_back(command.value), map) || found;
    }
    if (found) {
        queue.clear();
        std::ranges::for_each(commands, [&](Value& command) { queue.enqueue(std::move(command)); });
    }
}

} // namespace

bool remap(Value& value, const EntityMap& map) {
    bool found = false;
    if (value && !map.empty()) {
        replace_entities(value.ref(), [&](Entity entity) {
            found = found || map.contains(entity);
            return mapped(entity, map);
        });
    }
    return found;
}

void remap(Edit& edit, const EntityMap& map) {
    edit.entity = mapped(edit.entity, map);
    remap(edit.before, map);
    remap(edit.after, map);
}

void remap_world(World& world, const EntityMap& map) {
    if (map.empty()) {
        return;
    }
    remap_systems(world, map);
    remap_queue(world.commands(), map);
    for (const TypeId id : world.schema().ids()) {
        const Type& type = world.schema().type(id);
        // A relationship's own two ends are never stale.
        if (!type.is_component() || !type.has_entities() ||
            (type.role() == Role::Relationship && type.fields().size() == 2)) {
            continue;
        }
        const IdSet owners = state_of(world).tables.pool(id).ids();
        owners.for_each([&](std::uint32_t owner) {
            Value value = detached_copy(world.read(world.find(owner), id));
            if (remap(value, map)) {
                world.patch(world.find(owner), id, [&](ValueRef stored) { assign_fields(stored, value); });
            }
        });
    }
}

} // namespace oecs::detail
