#include <oecs/history/capture/system_watch.hpp>

#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

const SystemWatch::Known* SystemWatch::find(const SystemSlot& system, const RunImage& image) {
    // A new system may have the address of one that was removed.
    if (const auto found = known_.find(&system); found != known_.end()) {
        const Known& known = found->second;
        const ValueRef state = known.codec || system.type() != nullptr ? system.state() : ValueRef{};
        if (known.writer == system.writer() && image.systems()[known.index].record.group == system.full_name().group &&
            (known.codec ? state && &known.codec->type() == &state.type() : !state)) {
            return &known;
        }
    }
    const RecordedSystem* recorded = image.find_system(system.full_name().group, system.name());
    const Value state = recorded != nullptr ? system.record().state : Value{};
    if (recorded == nullptr || recorded->number != (state ? numbers_(state.type()) : 0)) {
        return nullptr;
    }
    return &(known_[&system] = {system.writer(), static_cast<std::uint32_t>(recorded - image.systems().data()),
                                state ? std::make_unique<RowCodec>(system.state().type()) : nullptr});
}

SystemWatch::Change SystemWatch::compare(const SystemSlot& system, const RunImage& image, SystemAdvance& advance) {
    const Known* known = find(system, image);
    if (known == nullptr) {
        return Change::Other;
    }
    const RecordedSystem& recorded = image.systems()[known->index];
    if (recorded.record.enabled != system.enabled || recorded.record.faulted != system.faulted) {
        return Change::Other;
    }
    advance.index = known->index;
    advance.next_event = system.next_event;
    advance.patch.clear();
    if (known->codec) {
        known->codec->compare(system.state().data(), recorded.row, advance.patch);
    }
    return advance.patch.empty() && system.next_event == recorded.record.next_event ? Change::None : Change::Advance;
}

void SystemWatch::compare_all(const RunImage& image, const std::function<StepExtras&()>& extras) {
    std::size_t count = state_.progress.systems.size();
    bool differs = false;
    for (const SystemHost* host : state_.groups) {
        const auto& group = *static_cast<const Scheduler*>(host);
        for (std::size_t i = 0; !group.presents() && i < group.order().size(); ++i, ++count) {
            differs = differs || compare(*group.order()[i], image, unused_) != Change::None;
        }
    }
    if (!differs && count == image.systems().size()) {
        return;
    }
    std::vector<SystemRecord> records = state_.system_records();
    const auto key_of = [](const SystemRecord& record) { return std::tie(record.group, record.name); };
    for (const RecordedSystem& system : image.systems()) {
        if (!std::ranges::binary_search(records, key_of(system.record), {}, key_of)) {
            extras().removed_systems.emplace_back(system.record.group, system.record.name);
        }
    }
    std::erase_if(records, [&](const SystemRecord& record) {
        const RecordedSystem* known = image.find_system(record.group, record.name);
        std::string row;
        if (known != nullptr && record.state) {
            RowCodec{record.state.type()}.pack(record.state.data(), row);
        }
        return known != nullptr && known->record.enabled == record.enabled && known->record.faulted == record.faulted &&
               known->record.next_event == record.next_event && known->row == row &&
               known->number == (record.state ? numbers_(record.state.type()) : 0);
    });
    if (!records.empty()) {
        extras().systems = std::move(records);
    }
}

} // namespace oecs::detail
