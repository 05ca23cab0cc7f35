#pragma once

#include <oecs/core/change.hpp>
#include <oecs/core/subscription.hpp>
#include <oecs/debug/log.hpp>
#include <oecs/schema/field_path.hpp>

#include <map>

/// A world's posted changes, with the values before and after. It keeps a copy of each component to know the value
/// before, so that one is missing in a large world, and a large batch is only counted.
class ChangeJournal {
public:
    struct Entry {
        std::uint64_t tick = 0;
        oecs::Writer writer{};
        oecs::ChangeKind kind = oecs::ChangeKind::EntityAdded;
        oecs::TypeId type{};
        /// Null if the entry stands for `count` entities.
        oecs::Entity entity{};
        std::size_t count = 1;
        /// The one field that changed; empty for the whole component.
        std::string field{};
        /// Short previews; empty if unknown.
        std::string before{};
        std::string after{};
        /// Where a relationship points, or pointed.
        oecs::Entity target{};
    };

    explicit ChangeJournal(const oecs::World& world);
    ChangeJournal(const ChangeJournal&) = delete;
    ChangeJournal& operator=(const ChangeJournal&) = delete;

    const oecs::Log<Entry>& log() const { return log_; }

private:
    void note(const oecs::Change& change, std::uint64_t tick);
    void noteFields(Entry entry, oecs::ValueView before, oecs::ValueView after);
    void count(const oecs::ChangeBatch& batch, std::uint64_t tick);
    void remember(oecs::Entity entity, oecs::TypeId type);

    const oecs::World& world_;
    oecs::Log<Entry> log_;
    std::map<oecs::TypeId, std::map<std::uint32_t, oecs::Value>> copies_;
    oecs::Subscription watch_;
};
