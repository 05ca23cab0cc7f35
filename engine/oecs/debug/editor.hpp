#pragma once

#include <oecs/core/log.hpp>
#include <oecs/io/progress.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>

namespace oecs {

struct CommandEntry;
class TableImport;
struct ImportedTable;

namespace detail {
class EditHistory;
class Target;
} // namespace detail

/// The one path of hand edits, reached through `Session::edit()`.
///
/// Each call is one step, however many entities it takes: checked as a whole, written as an Edit, logged among the
/// commands, posted at once and put on the undo stack. A refusal throws Error (TextError for a fault in typed text)
/// and changes nothing; a dead entity is refused even if its id is in use again. A call that would change nothing
/// returns false and leaves no trace. Singletons are the components of `Entity::singleton`.
class Editor {
public:
    using Entities = std::vector<Entity>;
    /// Changes a copy of a value, which is then written if it differs.
    using Change = std::function<void(ValueRef value)>;

    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;

    /// Sets the part of a component at `path` (see FieldPath) from its bare text (see `parse_field_text`).
    /// Setting a relationship's `target` retargets it.
    bool set(const Entities& entities, TypeId type, std::string_view path, std::string_view text);
    /// Does anything else to that part: `[](ValueRef list) { list.append(); }`.
    bool change(const Entities& entities, TypeId type, std::string_view path, const Change& how);

    /// Adds a component to those that lack it, with default values or as `fill` leaves them. Refused if all have it.
    /// Of a `many` relationship, `fill` is given the empty list, and each entity gains those of its links that it
    /// lacks.
    void add(const Entities& entities, TypeId type, const Change& fill = {});
    /// Adds a relationship, or retargets the one that is there. A `many` relationship gains a link instead.
    bool link(const Entities& entities, TypeId relationship, Entity target);
    /// Removes the link to `target` from those that have one.
    bool unlink(const Entities& entities, TypeId relationship, Entity target);
    /// Removes a component or relationship from those that have it.
    bool remove(const Entities& entities, TypeId type);

    /// Makes an entity with no components. Given the handle of a destroyed entity, it brings that one back, which is
    /// refused if its id has been used since.
    Entity create(Entity destroyed = {});
    /// Returns the copies, in the same order. References among the originals become references among the copies.
    Entities duplicate(const Entities& entities);
    /// Destroys entities, with all that `World::destroy` would take along.
    void destroy(const Entities& entities);

    /// Makes entities from JSON: a world, a list of its `entities` (see `entities_json`), one of those, or just its
    /// `components`. References among them become references among the new ones.
    Entities paste(std::string_view json);
    /// Adds or overwrites components from JSON: `{"Health": {"value": 7}}` (see `component_json`), or one entity.
    bool paste_onto(const Entities& entities, std::string_view json);

    /// Applies an import that was made for this world's schema (see <oecs/tables/import.hpp>), which uses it up. Faults
    /// that depend on the world, such as a dangling key, throw TableError. Undoing it leaves its types known.
    /// `progress` can cancel it until the world is first written to.
    std::vector<ImportedTable> import_tables(TableImport& import, const Progress& progress = {});

    /// Edits the described state of a system, as `change` edits a component.
    bool set_system_state(std::string_view system, std::string_view path, std::string_view text);
    bool change_system_state(std::string_view system, std::string_view path, const Change& how);
    /// Switches a system on or off.
    bool set_system_enabled(std::string_view system, bool enabled);

    /// Takes a pending command out of the queue, by its serial in `Session::commands()`. Undoing enqueues it again.
    void remove_command(std::uint64_t serial);

    /// The edits between these two calls, such as those of one drag, are undone as one.
    void begin_group();
    void end_group();

    /// These describe what `undo` or `redo` would do, and are empty if there is nothing to do. The last 1,000 steps are
    /// kept.
    [[nodiscard]] std::string undo_text() const;
    [[nodiscard]] std::string redo_text() const;
    /// Puts back what the last step replaced: only the fields it changed, so ticks since then are kept. A destroyed
    /// entity comes back with its components and links, under the same handle. If its id has been used again it gets
    /// a new handle, to which the references in the world, its systems' state and its pending commands are turned.
    /// If the game has since made a step impossible, it is refused and forgotten, so that the one before can be
    /// reached. Both return the living entities that the step touched.
    Entities undo();
    Entities redo();

    // ---- For the engine's own use ----

    Editor(detail::Target& target, detail::EditHistory& history, const Log<CommandEntry>& commands)
        : target_(target), history_(history), commands_(commands) {}

private:
    detail::Target& target_;
    detail::EditHistory& history_;
    const Log<CommandEntry>& commands_;
};

} // namespace oecs
