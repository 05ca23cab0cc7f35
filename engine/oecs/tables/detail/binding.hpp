#pragma once

// Which component and field each column of a table fills.

#include <oecs/schema/schema.hpp>
#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// A part of a component that a column names.
struct Slot {
    /// Indices of fields and elements. Optionals and managed objects on the way take no step.
    std::vector<std::size_t> steps{};
    const Type* type = nullptr;
    /// `.stats.hp`.
    std::string text{};
    /// Where it lies within the component's own bytes, if it does.
    std::optional<std::size_t> offset = 0;

    /// Matches names loosely; `items[0]` and `items.0` are the same.
    [[nodiscard]] static std::optional<Slot> find(const Type& root, std::string_view path);
    [[nodiscard]] static Slot of_field(const Type& root, std::size_t index);

    /// No value if something on the way is empty or too short.
    [[nodiscard]] ValueView in(ValueView component) const;
    /// Fills and lengthens what is on the way.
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
    struct Part {
        TypeRef type;
        /// What the schema had under its name, if anything.
        TypeRef before{};
        /// Whether every row gets it, even one whose cells for it are all blank.
        bool always = false;
        /// Whether it was made for this table, so that nothing but a column's own reading says what its cells are.
        bool own = false;
    };
    struct Destination {
        std::size_t part = 0;
        /// Has no steps for a tag.
        Slot slot{};
    };

    std::vector<Part> parts{};
    /// For each column. Only the handles of an export may have none.
    std::vector<std::optional<Destination>> columns{};

    /// The index of the part of this type, which is added if it is new.
    std::size_t part_for(const Type& type, const Schema& schema);
};

/// The component that `name` loosely is the qualified or short name of. Throws if there are several.
[[nodiscard]] const Type* find_component(const Schema& schema, std::string_view name);

/// `spared` are columns that are known not to be misspelt fields, such as keys. Throws TableError.
[[nodiscard]] TableBinding bind_columns(const Table& table, const Schema& schema,
                                        const std::vector<std::size_t>& spared);

} // namespace oecs::detail
