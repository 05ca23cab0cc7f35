#pragma once

#include <oecs/schema/value.hpp>
#include <oecs/snapshot/options.hpp>

#include <filesystem>
#include <iosfwd>

namespace oecs {

class WorldSnapshot;

namespace detail {
class EntityTable;
class Frame;
std::vector<std::string> restore_snapshot(World& world, const WorldSnapshot& snapshot);
} // namespace detail

/// One component of an entity in a WorldSnapshot.
struct ComponentEntry {
    /// The qualified name of the value's type.
    [[nodiscard]] const std::string& type_name() const { return value.type().name(); }

    Value value{};
};

/// One entity in a WorldSnapshot.
struct EntitySnapshot {
    /// The component with this qualified name, or else the first with this short name, or null.
    [[nodiscard]] ComponentEntry* find(std::string_view type_name);
    [[nodiscard]] const ComponentEntry* find(std::string_view type_name) const;

    /// Adds a component, in place of any whose type has the same qualified name. A link of a `many` relationship
    /// takes the place only of the link to its target.
    void set(Value value);
    template <class T> void set(const T& component) { set(Value::of(component)); }

    /// Removes what `find` finds. Returns false if that is nothing.
    bool remove(std::string_view type_name);

    Entity entity{};
    std::vector<ComponentEntry> components{};
};

/// A saved world as plain values, to read and to change. A game upgrades its old saves through one.
///
/// Values have the types that they were saved with, dropped fields and all. They can be replaced by values of today's
/// types; whatever is left is migrated by name when the snapshot is loaded. Ids' versions, events, systems and the
/// place within the tick come along unseen.
class WorldSnapshot {
public:
    /// Holds the world as it would be saved now. Throws where `save` would.
    explicit WorldSnapshot(const World& world);
    /// These read a saved snapshot, and throw where `load` would.
    explicit WorldSnapshot(const std::filesystem::path& path, const LoadOptions& options = {});
    explicit WorldSnapshot(std::istream& in, const LoadOptions& options = {});

    /// Returns a live entity or the singleton entity, and null for any other handle.
    [[nodiscard]] EntitySnapshot* find(Entity entity);
    [[nodiscard]] const EntitySnapshot* find(Entity entity) const;

    /// Adds an entity with the handle that the saved world would have made next. References into `entities` end.
    EntitySnapshot& create();

    /// The game, its save version and the tick.
    SnapshotHeader header;
    EntitySnapshot singletons{Entity::singleton};
    /// The live entities, in ascending id. Erasing one destroys it, and removes the relationships that point at it.
    std::vector<EntitySnapshot> entities;
    /// The commands that wait, in the order in which they will run.
    std::vector<Value> pending_commands;

    // ---- For the engine's own use ----

    WorldSnapshot(const detail::Frame& frame, const LoadOptions& options);

private:
    friend std::vector<std::string> detail::restore_snapshot(World& world, const WorldSnapshot& snapshot);

    std::shared_ptr<const std::string> bytes_;
    std::shared_ptr<detail::EntityTable> ids_; ///< shared between copies until one of them creates
};

/// Loads a snapshot that is held as values, as `load` would a file. Throws, and changes nothing, if an entity or a
/// component is listed twice, a handle is not of this snapshot, or a value is not a component or a command where it
/// should be.
std::vector<std::string> load(World& world, const WorldSnapshot& snapshot);

} // namespace oecs
