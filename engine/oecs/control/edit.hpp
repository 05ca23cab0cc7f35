#pragma once

#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>

#include <map>

namespace oecs {
class SystemGroup;
}

namespace oecs::detail {

/// One change that a person asks of a world or its systems, as data.
struct Edit {
    enum class Action : std::uint8_t {
        /// `entity` is what later edits call the new entity: one from `placeholder`, or the handle of a destroyed
        /// entity, which the new one takes unless its id has been used again.
        Create,
        Destroy,
        /// Adds `after`, or puts it in the place of what is there.
        Put,
        /// A Put of a relationship that is left out if an end is gone or the source has a newer link. Of a `many`
        /// relationship, it adds the links that the source lacks.
        Relink,
        /// Writes those parts of `after` that differ from `before`. See `change_links` for a `many` relationship.
        Change,
        Remove,
        /// As Change, for the part at `path` of the state of `system`.
        ChangeSystem,
        EnableSystem,
        DisableSystem,
        Enqueue,
        Dequeue,
        /// Undoes the request `command_id` in an attached game, which keeps what that takes.
        Revert,
        /// Gives a table's own component the layout of `after`. It comes first or last among the edits.
        Retype,
    };

    Action action;
    Entity entity{};
    TypeId type{};
    Value before{};
    Value after{};
    std::string system{};
    std::string path{};
    std::uint64_t command_id = 0;
    /// For a Put: the entity whose component `after` is a copy of. An attached game takes its transient members.
    Entity original{};
    /// For the actions up to Remove: `after` is a list of rows, each of which stands for one such edit in a fraction
    /// of the memory; see EditPacker. To Destroy or Remove, a dead entity among them is no fault.
    bool many = false;
};

using Edits = std::vector<Edit>;
using EntityMap = std::map<Entity, Entity>;

/// A handle that no world makes, to stand for the entity that a step creates `index`th.
constexpr Entity placeholder(std::size_t index) {
    return make_entity(static_cast<std::uint32_t>(index + 1), 0);
}

/// Turns each handle in `value` that is a key of `map` into what it maps to. Returns whether there was one.
bool remap(Value& value, const EntityMap& map);
void remap(Edit& edit, const EntityMap& map);
/// Does the same in a world's components, its pending commands and its systems' state.
void remap_world(World& world, const EntityMap& map);

/// Writes into `to` those parts of `after` that differ from `before`.
void merge_change(ValueRef to, ValueView before, ValueView after);

/// Throws, naming the cause, if `edits` cannot be applied to the group and its world as they are.
void check_edits(const SystemGroup& systems, const Edits& edits);

struct Applied {
    /// What undoes the edits.
    Edits inverse;
    /// The new entities, by what the edits called them.
    EntityMap created;
};

/// Applies checked edits as one step of the inspector's: the Creates, then the rest in order. The caller posts.
/// With `are_inverse`, an entity that comes back under a new handle has the references to its old one turned to it, in
/// components, pending commands and systems' state.
Applied apply_edits(SystemGroup& systems, const Edits& edits, bool are_inverse);
/// Returns those of the created entities that did not get the handle by which the edits called them.
EntityMap renamed_among(EntityMap created);

/// Enqueues a command that a person has sent, and returns its serial in the queue.
std::uint64_t send_command(World& world, Value command, std::string_view sender);

/// The living entities that these name, in order.
std::vector<Entity> living_subjects(const World& world, const Edits& edits);

/// Shares nothing with the original, and has its undescribed members too where it can be copied.
Value independent_copy(ValueView value);

/// The described state of a system. Throws if there is no such system, or it has none.
ValueView system_state(const SystemGroup& systems, std::string_view system);

} // namespace oecs::detail
