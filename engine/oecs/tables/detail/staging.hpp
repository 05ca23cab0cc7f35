#pragma once

// An import is staged between its two halves: every cell is converted, and nothing is yet known of any entity.

#include <oecs/tables/detail/binding.hpp>
#include <oecs/tables/import.hpp>

#include <unordered_map>

namespace oecs::detail {

/// Values of one type side by side, in chunks that can be given back one by one.
class StagedValues {
public:
    explicit StagedValues(const Type& type);
    StagedValues(StagedValues&& other) noexcept;
    StagedValues& operator=(StagedValues&&) = delete;
    ~StagedValues();

    /// Adds a default value, which counts as absent until it is marked in `present`.
    ValueRef append();
    [[nodiscard]] ValueRef at(std::size_t row) const;
    /// Destroys the values before `row`, and frees the chunks that held only those.
    void release_before(std::size_t row) noexcept;

    std::vector<bool> present;

private:
    TypeRef type_;
    std::size_t shift_; ///< a chunk has 2 to this power rows
    std::vector<std::byte*> chunks_;
    std::size_t size_ = 0;
    std::size_t released_ = 0;
};

/// Fields whose values together tell entities apart. They are found by name, because a world may have an older layout.
struct KeyFields {
    struct Field {
        std::string component;
        std::string path;
    };
    std::vector<Field> fields{};
    /// The key as messages show it, such as `units.id`.
    std::string text{};
};

/// Appends a value to `key`, in the one form in which keys are compared. Returns false if the value is null or empty.
bool append_key(std::string& key, ValueView value);
/// Turns a key of that form into text for a message.
[[nodiscard]] std::string shown_key(std::string key);

/// One link of an import, with the target that it has found for each row.
struct StagedLink {
    static constexpr std::uint32_t none = ~std::uint32_t{0};
    static constexpr std::uint32_t outside = none - 1;

    std::size_t column = 0;
    /// The entity field that the link sets: the `target` of a relationship, or any other.
    TableBinding::Destination field{};
    /// The table and column that the link leads to, if they are among those imported.
    std::optional<std::pair<std::size_t, std::size_t>> to{};
    KeyFields key{};
    TypeRef key_type{};
    /// Whether the schema has the component that holds the key, so that the world may have a row with it.
    bool may_leave = false;

    /// Each row's target is a row of that table, `none` if it has no link, or `outside` if it is to be found in the
    /// world.
    std::vector<std::uint32_t> targets{};
    /// The rows whose key is still to be found, with that key.
    std::vector<std::pair<std::uint32_t, std::string>> open{};
};

/// Words the fault that no row or entity has the key that a link asks for.
[[nodiscard]] std::string dangling(const StagedLink& link, const std::string& key);

struct StagedTable {
    /// The table's rows are gone once they are converted.
    Table table;
    std::string summary{};
    TableBinding binding{};
    std::vector<std::size_t> key_columns{};
    std::vector<StagedLink> links{};

    std::size_t rows = 0;
    /// The converted values of all rows, for each part of the binding.
    std::vector<StagedValues> values{};
    /// Each row's number and line in its file. They are kept only if a later check can still find a fault.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> places{};
    /// The entity that each row had when it was exported. Only an export that fills known components has these.
    std::vector<Entity> handles{};

    [[nodiscard]] TableFault fault(std::string cause, std::optional<std::size_t> column, std::size_t row) const;
    [[nodiscard]] KeyFields key_fields(const std::vector<std::size_t>& columns) const;
    /// Returns the key that a row has in these columns, or an empty one if any of its cells is blank.
    [[nodiscard]] std::string key_of(std::size_t row, const std::vector<std::size_t>& columns) const;
};

struct Staging {
    std::vector<StagedTable> tables{};
    bool prefab = false;
};

/// Binds columns, keys and links, and reads no row. Throws TableError.
[[nodiscard]] Staging plan_import(std::vector<Table> tables, const Schema& schema, const ImportOptions& options);
/// Converts the rows, and checks keys and links among them. Throws TableError or Cancelled.
void stage_rows(Staging& staging, const oecs::Progress& progress);

/// The entities of a world that the rows of one table update or refer to.
struct ResolvedRows {
    /// The entity that each row updates, or null if the row is new.
    std::vector<Entity> entities{};
    /// The targets in the world of each link's `open` rows.
    std::vector<std::vector<Entity>> outside{};
    /// The entities that an export refers to, and that are neither rows nor in the world. Empty entities stand in for
    /// them.
    std::vector<Entity> strangers{};
};

/// Finds the rows' entities and targets in the world, and changes nothing. Throws TableError.
[[nodiscard]] std::vector<ResolvedRows> resolve_import(const Staging& staging, const World& world);
/// Gives every change to `writer`, and uses the staged values up. Throws only Cancelled.
std::vector<ImportedTable> write_import(Staging& staging, std::vector<ResolvedRows> resolved, const World& world,
                                        ImportWriter& writer, const oecs::Progress& progress);

} // namespace oecs::detail
