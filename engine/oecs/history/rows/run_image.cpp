#include <oecs/history/rows/run_image.hpp>

#include <oecs/core/builtin.hpp>
#include <oecs/history/rows/patch.hpp>
#include <oecs/snapshot/type_table.hpp>

namespace oecs::detail {

namespace {

using SystemKey = std::pair<std::string_view, std::string_view>;

template <class Systems> auto place_of(Systems& systems, SystemKey key) {
    const auto key_of = [](const RecordedSystem& system) { return SystemKey{system.record.group, system.record.name}; };
    const auto place = std::ranges::lower_bound(systems, key, {}, key_of);
    return std::pair{place, place != systems.end() && key_of(*place) == key};
}

} // namespace

const RecordedSystem* RunImage::find_system(std::string_view group, std::string_view name) const {
    const auto [place, is_there] = place_of(systems_, {group, name});
    return is_there ? &*place : nullptr;
}

void RunImage::apply_progress(const Step& step) {
    if (step.posts()) {
        unposted_.clear();
    }
    if (const std::optional<SystemAdvance>& advance = step.advance) {
        if (advance->index >= systems_.size()) {
            throw Error{"a system runs that the world does not have"};
        }
        RecordedSystem& system = systems_[advance->index];
        system.record.next_event = advance->next_event;
        apply_patch(system.row, advance->patch);
    }
    if (step.extras) {
        apply_extras(*step.extras);
    }
    clock_ = step.clock;
    next_event_ = step.next_event;
    last_command_ = step.last_command;
}

void RunImage::apply_extras(const StepExtras& extras) {
    if (extras.reset) {
        setting_ = *extras.reset;
        commands_.clear();
        events_.clear();
        systems_.clear();
        unseen_ = {};
        unposted_.clear();
    }
    left_out_ = extras.left_out || extras.reset ? extras.left_out : left_out_;
    unposted_.insert(unposted_.end(), extras.unposted.begin(), extras.unposted.end());
    for (const QueuedCommand& command : extras.enqueued) {
        commands_.insert_or_assign(commands_.end(), command.serial, command);
    }
    for (const std::uint64_t serial : extras.dequeued) {
        commands_.erase(serial);
    }
    events_.insert(events_.end(), extras.emitted.begin(), extras.emitted.end());
    while (!events_.empty() && events_.front().serial < extras.events_dropped_until) {
        events_.pop_front();
    }
    for (const std::uint64_t serial : extras.events_trimmed) {
        if (const auto last = std::ranges::find(events_, serial, &StoredEvent::serial); last != events_.end()) {
            const auto is_trimmed = [type = last->value.type().name()](const StoredEvent& event) {
                return event.value.type().name() == type;
            };
            events_.erase(std::remove_if(events_.begin(), last + 1, is_trimmed), last + 1);
        }
    }
    apply_systems(extras);
    for (const UnseenChange& change : extras.unseen) {
        unseen_.apply(change);
    }
}

void RunImage::apply_systems(const StepExtras& extras) {
    for (const SystemRecord& record : extras.systems) {
        RecordedSystem system{{record.group, record.name, record.enabled, record.next_event, {}, record.faulted}};
        if (record.state) {
            system.number = types_->number(record.state.type());
            RowCodec{record.state.type()}.pack(record.state.data(), system.row);
        }
        const auto [place, is_there] = place_of(systems_, {record.group, record.name});
        is_there ? (void)(*place = std::move(system)) : (void)systems_.insert(place, std::move(system));
    }
    for (const auto& [group, name] : extras.removed_systems) {
        if (const auto [place, is_there] = place_of(systems_, {group, name}); is_there) {
            systems_.erase(place);
        }
    }
}

std::vector<SystemRecord> RunImage::system_records() const {
    std::vector<SystemRecord> records;
    for (const RecordedSystem& system : systems_) {
        records.push_back(system.record);
        records.back().state = system.number != 0 ? types_->codec(system.number).value(system.row) : Value{};
    }
    return records;
}

Step RunImage::progress() const {
    StepExtras extras{.reset = std::make_shared<const Setting>(setting_),
                      .emitted = {events_.begin(), events_.end()},
                      .systems = system_records(),
                      .unseen = unseen_.whole(),
                      .unposted = unposted_,
                      .left_out = left_out_};
    for (const auto& [serial, command] : commands_) {
        extras.enqueued.push_back(command);
    }
    return {.kind = StepKind::Load,
            .tick = clock_.tick,
            .clock = clock_,
            .next_event = next_event_,
            .last_command = last_command_,
            .extras = std::make_shared<const StepExtras>(std::move(extras))};
}

TypeId RunImage::admit(Schema& schema, std::uint32_t number) const {
    const Type& type = types_->codec(number).type();
    const TypeId id = schema.find(type.name());
    if (!id) {
        return schema.add(type, !type.is_compiled());
    }
    if (&schema.type(id) != &type && !same_shape(schema.type(id), type)) {
        // The engine reads these two in any world, by their C++ types.
        if (&schema.type(id) == &type_of<Name>() || &schema.type(id) == &type_of<Prefab>()) {
            throw Error{type.name() + " is built in, and cannot have another shape"};
        }
        schema.replace(id, type, !type.is_compiled());
    }
    return id;
}

void RunImage::fill_progress(RunProgress& progress, Schema& schema) const {
    progress.game = setting_.game;
    progress.save_version = setting_.save_version;
    progress.clock = clock_;
    progress.next_event = next_event_;
    for (const auto& [serial, command] : commands_) {
        admit(schema, types_->number(command.value.type()));
        progress.commands.push_back(command);
    }
    for (const StoredEvent& event : events_) {
        const TypeId id = admit(schema, types_->number(event.value.type()));
        progress.events.resize(schema.size());
        progress.events[id.index()].push_back(event);
    }
    progress.systems = system_records();
    for (const auto& [key, ids] : unseen_.sets()) {
        const TypeId known = schema.find(types_->codec(key.number).type().name());
        progress.unseen.put(known ? known : admit(schema, key.number), key.since, key.system, ids);
    }
}

} // namespace oecs::detail
