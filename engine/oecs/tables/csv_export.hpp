#pragma once

#include <oecs/io/progress.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/schema.hpp>

#include <iosfwd>

namespace oecs {

/// One column that `write_csv` writes.
struct CsvColumn {
    /// The heading is a field's path, such as `Position.x`, or just the name of a tag.
    std::string heading;
    TypeId type;
    FieldPath path;
};

/// Returns the components that any of these entities has, in the order of their names.
[[nodiscard]] std::vector<TypeId> components_of(const World& world, const std::vector<Entity>& entities);

/// Makes a column for each field of these components, with nested structs spread out, and one for each tag. A
/// relationship's `source` is left out.
[[nodiscard]] std::vector<CsvColumn> csv_columns(const World& world, const std::vector<TypeId>& types);

/// Writes a row of headings, then a row for each entity: its handle and these columns, as RFC 4180 has it, in UTF-8.
/// A cell is the bare form of its value, `true` or `false` for a tag, and blank if the value is absent or null.
/// Text that a spreadsheet would take for a formula gets a `'` in front; numbers never do. So that it imports to the
/// same values, text that is empty or looks like a number is quoted, text that is not UTF-8 is written as a JSON
/// string, and a component that would be all blank ends in `null`. Stops early if `out` fails. Throws Cancelled.
void write_csv(std::ostream& out, const World& world, const std::vector<Entity>& entities,
               const std::vector<CsvColumn>& columns, const Progress& progress = {});

} // namespace oecs
