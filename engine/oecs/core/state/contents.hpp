#pragma once

// Everything that a snapshot holds and that a load or copy replaces.

#include <oecs/core/commands.hpp>
#include <oecs/core/events.hpp>
#include <oecs/core/internal/run_records.hpp>
#include <oecs/core/internal/world_tables.hpp>
#include <oecs/core/state/unseen.hpp>
#include <oecs/schema/convert.hpp>

namespace oecs::detail {

struct RunProgress;

/// A group of live systems, as its world sees it.
class SystemHost {
public:
    [[nodiscard]] virtual const std::string& group_name() const = 0;
    virtual void export_records(std::vector<SystemRecord>& records) const = 0;
    /// Takes the records of its own systems out of `arriving`, and returns what will apply them. A system with no
    /// record goes back to how it was added.
    virtual std::function<void()> prepare_import(RunProgress& arriving, Converter& converter) = 0;

protected:
    ~SystemHost() = default;
};

/// What a world holds besides its entities.
struct RunProgress {
    std::string game;
    std::uint32_t save_version = 0;
    Clock clock;
    std::vector<QueuedCommand> commands;
    /// The events that some system has yet to see, by TypeId index, each list in the order of its serials.
    std::vector<std::vector<StoredEvent>> events;
    std::uint64_t next_event = 0;
    /// In a live world, these are only the systems that were loaded and that no group has. `State::system_records`
    /// gives all.
    std::vector<SystemRecord> systems;
    /// What each system, live or only loaded, has yet to see through the query terms `changed` and `added`.
    UnseenSets unseen;
    /// A group that reads the previous tick keeps here the entities, and the pools that it reads, as its tick began.
    /// The copy has the world's TypeIds. It is part of a snapshot only if `clock.next_system` is not empty.
    std::unique_ptr<WorldTables> previous;
};

/// A whole world in the making, for `restore`.
struct Contents {
    /// New contents are empty, with a copy of the world's schema. Add or replace types in that, call
    /// `tables.add_pools(schema)`, fill the rest, and call `tables.finish()`.
    explicit Contents(const World& world);

    Schema schema;
    WorldTables tables;
    RunProgress progress;
};

/// Throws, naming the operation, inside a system, drain or post; and unless `reads_only`, inside a loop too.
void require_at_rest(const World& world, const char* operation, bool reads_only = false);

/// Replaces all that a world holds, and posts the difference as a restored batch. Pending changes are posted first,
/// read-only. Systems' state is migrated through `converter`, whose warnings are then appended to `warnings`, if that
/// is given. If it throws, for lack of memory too, the world is as it was.
void restore(World& world, Contents&& contents, Converter& converter, const char* operation,
             std::vector<std::string>* warnings = nullptr);

/// Shows other contents in a world for a while, to its tools alone. Meanwhile the world is read-only; afterwards it is
/// exactly as it was, down to its managed objects and the changes that its game has yet to hear.
class Detour {
public:
    /// Begins a detour. Errors say "the world is read-only while" and then `reason`. Throws unless the world is at
    /// rest.
    Detour(World& world, const char* reason);
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;
    ~Detour();

    /// Returns empty contents with the world's own types, whatever is being shown.
    [[nodiscard]] Contents blank() const;
    void show(Contents&& contents);

private:
    void catch_up(Contents& contents) const;

    World& world_;
    const char* reason_;
    std::unique_ptr<Contents> own_; ///< null until something is shown
};

} // namespace oecs::detail
