#pragma once

// An import brings tables into a world: each row becomes an entity, in order. It happens whole or not at all.

#include <oecs/schema/schema.hpp>
#include <oecs/tables/read_tables.hpp>

namespace oecs {

/// Names one column of one table. Both names are matched as by `Table::find_column`.
struct ColumnName {
    std::string table{};
    std::string column{};
};

/// A link gives each row a relationship, named after the column `from`, to the row that has the same value in the
/// column `to`. That row may come later, or be in the world already. A blank cell makes no relationship.
struct TableLink {
    ColumnName from{};
    ColumnName to{};
};

/// How rows become entities.
struct ImportOptions {
    /// If this is set, new rows become prefabs, and keys match prefabs alone. If it is not, a key still finds a prefab
    /// before that prefab's clones.
    bool prefab = false;
    /// A row updates the entity that has its key, if there is one. Several columns of a table make one key together.
    std::vector<ColumnName> keys{};
    /// Each of these links makes a relationship for the rows of one table.
    std::vector<TableLink> links{};
    Progress progress{};
};

/// What an import did with one table.
struct ImportedTable {
    std::string name;
    /// The entity that each row became or updated, in the order of the rows.
    std::vector<Entity> entities{};
    std::size_t created = 0;
    /// These two count the rows that found their entity by key: those that changed it, and those that did not.
    std::size_t updated = 0;
    std::size_t unchanged = 0;
    std::size_t links = 0;
    /// One line for the user that says how the table was read and what became of it.
    std::string summary{};
};

/// A writer takes the changes of an import in a world's stead, to make them undoable or send them elsewhere. It is
/// called only once all is checked: first `use` for each type, then every `create`, then the rest. It is never asked to
/// set a value that the entity has already.
class ImportWriter {
public:
    virtual ~ImportWriter() = default;

    /// Makes a type known to the world. If the world has another layout under its name, that is a table's own
    /// component which has to gain columns or wider ones, and this takes its place.
    virtual void use(const Type& type) = 0;
    /// Makes an entity for a new row. It may return a placeholder, which later calls and values then hold.
    virtual Entity create() = 0;
    /// Adds or replaces a component or relationship. It may move from `value`.
    virtual void set(Entity entity, ValueRef value) = 0;
    /// Takes a component or relationship away.
    virtual void remove(Entity entity, const Type& type) = 0;
};

/// An import in two halves, so that the slow one can run on another thread while the world goes on.
class TableImport {
public:
    /// Does the slow half: it converts every cell, and checks keys and links among the tables. It needs no world, only
    /// a copy of its schema: columns fill the components that are in it. Move the tables in to free their memory on the
    /// way. Throws TableError or Cancelled.
    TableImport(std::vector<Table> tables, const Schema& schema, const ImportOptions& options = {});
    TableImport(TableImport&& other) noexcept;
    TableImport& operator=(TableImport&& other) noexcept;
    ~TableImport();

    /// Checks what depends on the world's entities, and changes nothing. Throws TableError.
    void check(const World& world) const;

    /// Does the quick half: it checks, then writes, which uses the import up. It marks its changes and does not post
    /// them. After a TableError the world and the import are as they were.
    std::vector<ImportedTable> apply(World& world);
    /// Does the quick half, but only reads `world` and gives the changes to `writer`. If `progress` cancels it, the
    /// writer has had a part of them, and the import is used up.
    std::vector<ImportedTable> apply(const World& world, ImportWriter& writer, const Progress& progress = {});

private:
    struct Parts;
    [[nodiscard]] Parts& parts() const;

    std::unique_ptr<Parts> parts_;
};

/// Returns where each column's cells would go, such as `units.hp` or `Health.value`, or an empty text for a column that
/// is left out. Throws TableError if a column names a component but none of its fields.
[[nodiscard]] std::vector<std::string> column_destinations(const Table& table, const Schema& schema);

/// Reads the files and imports their tables. Columns fill the components that the world knows; see `World::adopt`.
/// `options.progress` covers the reading too. Throws TableError or Cancelled, and the world is then as it was.
std::vector<ImportedTable> import_tables(World& world, const std::vector<std::filesystem::path>& files,
                                         const ImportOptions& options = {}, const TableReadOptions& read = {});

} // namespace oecs
