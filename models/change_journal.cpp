#include "change_journal.hpp"

#include <oecs/core/world.hpp>
#include <oecs/schema/compare.hpp>

#include <algorithm>
#include <bit>

namespace {

constexpr std::size_t largestCopiedWorld = 10'000;
constexpr std::size_t largestListedBatch = 256;

} // namespace

ChangeJournal::ChangeJournal(const oecs::World& world) : world_(world) {
    std::vector<oecs::Entity> copied = world.size() <= largestCopiedWorld ? world.entities() : decltype(copied){};
    copied.push_back(oecs::Entity::singleton);
    for (const oecs::Entity entity : copied) {
        for (const oecs::TypeId type : world.components(entity)) {
            remember(entity, type);
        }
    }
    watch_ = world.observe_entities().as_tool().named("inspector: changes").subscribe_batch([this](const auto& batch) {
        const std::uint64_t tick = world_.tick() + (world_.next_system().empty() ? 0 : 1);
        if (batch.size() > largestListedBatch) {
            count(batch, tick);
            return;
        }
        for (const oecs::Change& change : batch) {
            note(change, tick);
        }
    });
}

void ChangeJournal::remember(oecs::Entity entity, oecs::TypeId type) {
    auto& copies = copies_[type];
    const oecs::ValueView value = world_.try_read(entity, type);
    // A copy of a managed component would share its object, and so never differ.
    if (value && value.kind() != oecs::Kind::Managed && copies.size() <= largestCopiedWorld) {
        copies[entity.bits()] = oecs::Value(value);
    }
}

void ChangeJournal::note(const oecs::Change& change, std::uint64_t tick) {
    Entry entry{
        .tick = tick, .writer = change.writer, .kind = change.kind, .type = change.type, .entity = change.entity};
    if (!change.type) {
        log_.add(entry);
        return;
    }
    const auto copy = copies_[change.type].extract(change.entity.bits());
    const oecs::ValueView before = copy ? copy.mapped().view() : oecs::ValueView{};
    const bool removed = change.kind == oecs::ChangeKind::ComponentRemoved;
    const oecs::ValueView shown = removed ? before : world_.try_read(change.entity, change.type);
    if (change.kind == oecs::ChangeKind::ComponentModified && before && shown) {
        noteFields(entry, before, shown);
    } else {
        if (shown && shown.type().role() == oecs::Role::Relationship) {
            entry.target = shown.field(1).as_entity();
        } else if (shown && !shown.type().is_tag()) {
            entry.after = oecs::preview(shown);
        }
        log_.add(entry);
    }
    if (!removed) {
        remember(change.entity, change.type);
    }
}

void ChangeJournal::noteFields(Entry entry, oecs::ValueView before, oecs::ValueView after) {
    const std::vector<oecs::Field>& fields = after.type().fields();
    for (std::size_t index = 0; index < fields.size(); ++index) {
        if (!oecs::equal(before.field(index), after.field(index))) {
            entry.field = fields[index].name;
            entry.before = oecs::preview(before.field(index));
            entry.after = oecs::preview(after.field(index));
            log_.add(entry);
        }
    }
}

void ChangeJournal::count(const oecs::ChangeBatch& batch, std::uint64_t tick) {
    std::vector<Entry> groups;
    for (const oecs::ChangeRun& run : batch.runs()) {
        auto group = std::ranges::find_if(groups, [&](const Entry& entry) {
            return entry.kind == run.kind() && entry.type == run.type() && entry.writer == run.writer();
        });
        if (group == groups.end()) {
            const oecs::Entity first = run.at(static_cast<std::uint32_t>(std::countr_zero(run.bits()))).entity;
            group = groups.insert(group, {tick, run.writer(), run.kind(), run.type(), first, 0});
        }
        group->count += static_cast<std::size_t>(std::popcount(run.bits()));
    }
    for (Entry& group : groups) {
        if (group.count == 1) {
            note({group.entity, group.kind, false, group.type, group.writer}, tick);
        } else {
            group.entity = oecs::Entity::null;
            copies_.erase(group.type);
            log_.add(group);
        }
    }
}
