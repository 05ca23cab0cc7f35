#pragma once

#include <oecs/core/state/contents.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/snapshot/id_codec.hpp>
#include <oecs/snapshot/type_table.hpp>
#include <oecs/snapshot/value_codec.hpp>

namespace oecs::detail {

/// A run-time type like that of `defaults`, whose values start as it.
TypeRef with_defaults(const Value& defaults);

/// Builds a world's next contents from a snapshot. Nothing but `commit` changes the world.
///
/// Call `match_types` or `keep_saved_types`, then the `read_` functions or your own filling of `contents()`, then
/// `commit`. Any of them throws, naming the place, for what a save could not have written.
class WorldReader {
public:
    /// The world, the frame and the options must outlive the reader.
    WorldReader(World& world, const Frame& frame, const LoadOptions& options);

    /// Chooses that values are migrated to the world's types and the program's. `added` are types that are not from the
    /// snapshot.
    void match_types(const std::vector<const Type*>& added = {});
    /// Chooses that values are kept as they were saved. Such contents are only for looking at.
    void keep_saved_types();

    /// Reads the entities and their components.
    void read_tables();
    void read_commands();
    /// Reads the events, the systems and the place within the tick.
    void read_progress(const SnapshotHeader& header);

    /// These add values that are not from the snapshot, which are migrated like those that are read.
    void add_component(Entity entity, ValueView value);
    void add_command(ValueView value);

    [[nodiscard]] Contents& contents() { return contents_; }

    /// Makes the contents the world's, and returns the migration warnings.
    std::vector<std::string> commit();

private:
    struct Saved {
        TypeRef type; ///< with its defaults
        const Type* base = nullptr;
        TypeId id{}; ///< empty if its values are dropped
        bool same_shape = false;
        bool has_values = false;
    };

    void read_schema();
    void settle_types();
    Saved& saved(PackValue number, Role role);
    TypeId id_of(const Type& type);
    Value read_value(const Saved& from, PackValue value);
    void read_tables(WorldTables& tables, PackValue from);
    void read_events();
    void read_systems();
    void read_unseen(const SystemName& system, PackValue from);
    void read_open_tick(PackValue from);

    World& world_;
    const Frame& frame_;
    const LoadOptions& options_;
    TypeTable types_;
    ValueReader values_;
    IndexBudget budget_;
    Converter converter_;
    Contents contents_;
    std::map<std::string_view, Saved> saved_;
    std::map<const Type*, Saved*> by_definition_;
    std::map<const Type*, TypeId> added_;
    double done_ = 0.5;
};

} // namespace oecs::detail
