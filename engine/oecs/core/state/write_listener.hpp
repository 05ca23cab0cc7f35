#pragma once

#include <oecs/core/id_set.hpp>
#include <oecs/core/state/contents.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/types/tick.hpp>

#include <chrono>

namespace oecs::detail {

class SystemSlot;

/// What a world has handed out writable, or changed itself, since its listener last cleared this.
struct Touched {
    struct OfType {
        IdSet rows;
        /// Those of `rows` that were marked, by hand or by a change of structure.
        IdSet marked;
        /// Whether only the marks of rows that have changed are worth recording.
        bool drops_idle_marks = false;
        bool listed = false;
    };

    OfType& of(TypeId type) {
        if (type.index() >= by_type.size()) {
            by_type.resize(type.index() + 1);
        }
        OfType& found = by_type[type.index()];
        if (!found.listed) {
            types.push_back(type);
            found.listed = true;
        }
        return found;
    }

    void clear() {
        for (const TypeId type : types) {
            by_type[type.index()].rows.clear();
            by_type[type.index()].marked.clear();
            by_type[type.index()].drops_idle_marks = false;
            by_type[type.index()].listed = false;
        }
        types.clear();
        if (has_entities) {
            entities.clear();
        }
        has_entities = false;
    }

    std::vector<TypeId> types;
    std::vector<OfType> by_type;
    /// The ids that were created or destroyed.
    IdSet entities;
    bool has_entities = false;
};

/// Hears who writes to a world, and when. A world has at most one. No call may change the world.
class WriteListener {
public:
    /// Steps nest, as when a system drains the queue itself.
    virtual void step_begins(Writer writer) = 0;
    virtual void step_fails(const std::string& message) = 0;
    virtual void step_ends() noexcept = 0;
    /// The step that begins next runs this command.
    virtual void command_begins(const QueuedCommand& command) = 0;
    virtual void queue_changes(CommandStatus status, const QueuedCommand& command) = 0;
    virtual void event_emitted(const StoredEvent& event) = 0;
    /// The running step has drawn or logged something. The step keeps these bytes after any that it has been given.
    virtual void drawn(std::string_view packed) = 0;

    /// A call from outside, which a replay must repeat, begins or ends.
    enum class Call : std::uint8_t { Tick, OneSystem, Drain, Post };
    virtual void call_begins(Call call, const std::string& group, Tick tick) = 0;
    virtual void call_ends() noexcept = 0;
    /// The events before this serial have been seen by all, and are gone.
    virtual void events_dropped(std::uint64_t until) = 0;
    /// The event with this serial and the earlier ones of its type are gone, unseen by a group that is not being run.
    virtual void events_trimmed(std::uint64_t last) = 0;
    /// A system has run, or was switched on or off, or its state was edited.
    virtual void system_changes(const SystemSlot& system) = 0;
    /// A part of the running system has run beside others. `thread` is any number that tells its thread from the rest.
    virtual void part_ran(std::chrono::steady_clock::time_point start, double seconds, std::size_t thread) = 0;
    /// The counting group has taken its copy of the previous tick.
    virtual void previous_copied() = 0;

    /// A load or copy replaces the world.
    virtual void restore_begins() = 0;
    virtual void restore_ends() = 0;
    virtual void world_ends() noexcept = 0;

protected:
    ~WriteListener() = default;
};

} // namespace oecs::detail
