#pragma once

// A binding says which component and field each column of a table fills.

#include <oecs/schema/schema.hpp>
#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// A slot is the part of a component that a column names: a field, a nested field or an element.
struct Slot {
    /// The steps are the indices of the fields and elements that lead to the slot. Optionals and managed objects on the
    /// way take no step.
    std::vector<std::size_t> steps{};
    const Type* type = nullptr;
    /// The slot's path as text, such as `.stats.hp`.
    std::string text{};
    /// The slot's offset within the component's own bytes. It has none if it lies in a list, an optional or the like.
    std::optional<std::size_t> offset = 0;

    /// Finds the slot at `path`. Names match loosely, and `items[0]` and `items.0` are the same.
    [[nodiscard]] static std::optional<Slot> find(const Type& root, std::string_view path);
    [[nodiscard]] static Slot of_field(const Type& root, std::size_t index);

    /// Returns the slot's value, or none if an optional on the way is empty or a list is too short.
    [[nodiscard]] ValueView in(ValueView component) const;
    /// Returns the slot for writing, after filling the optionals and lengthening the lists on the way.
    [[nodiscard]] ValueRef reach(ValueRef component) const;
};

/// The slots of one component that a table has columns for, sorted by their steps.
using Slots = std::span<const Slot* const>;

/// Whether these slots together hold all that is in `component`.
[[nodiscard]] bool covers(Slots slots, ValueView component);
/// Copies these slots from one component to another, and leaves the rest alone. A list or optional that they cover is
/// copied whole, so that it can shrink.
void copy_slots(Slots slots, ValueRef to, ValueView from);

struct TableBinding {
    /// One component, tag or relationship that the table fills.
    struct Part {
        TypeRef type;
        /// The type that the schema had under this name before the import, if any.
        TypeRef before{};
        /// Whether every row gets the component, even a row whose cells for it are all blank.
        bool always = false;
        /// Whether the type was made for this table, so that only a column's own cells say how they are to be read.
        bool own = false;
    };
    struct Destination {
        std::size_t part = 0;
        /// The slot of a tag has no steps.
        Slot slot{};
    };

    std::vector<Part> parts{};
    /// The destination of each column. Only the column of an export's handles may have none.
    std::vector<std::optional<Destination>> columns{};

    /// Returns the index of the part of this type, which is added if it is new.
    std::size_t part_for(const Type& type, const Schema& schema);
};

/// Finds the component whose qualified or short name is loosely `name`, or null. Throws Error if there are several.
[[nodiscard]] const Type* find_component(const Schema& schema, std::string_view name);

/// Decides where each column goes. `spared` are columns that are known not to be misspelt fields, such as keys. Throws
/// TableError.
[[nodiscard]] TableBinding bind_columns(const Table& table, const Schema& schema,
                                        const std::vector<std::size_t>& spared);

} // namespace oecs::detail
