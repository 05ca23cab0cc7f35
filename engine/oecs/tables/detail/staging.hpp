#pragma once

// An import between its halves: every cell converted, and nothing yet known of any entity.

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

    /// A default value, which is absent until marked in `present`.
    ValueRef append();
    [[nodiscard]] ValueRef at(std::size_t row) const;
    /// Ends the values before `row`.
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
    /// `units.id`.
    std::string text{};
};

/// A key in the one form in which keys are compared; false if the value is null or empty.
bool append_key(std::string& key, ValueView value);
/// For a message.
[[nodiscard]] std::string shown_key(std::string key);

struct StagedLink {
    static constexpr std::uint32_t none = ~std::uint32_t{0};
    static constexpr std::uint32_t outside = none - 1;

    std::size_t column = 0;
    /// The entity field that it sets: the `target` of a relationship, or any other.
    TableBinding::Destination field{};
    /// The table and column that it leads to, if they are among those imported.
    std::optional<std::pair<std::size_t, std::size_t>> to{};
    KeyFields key{};
    TypeRef key_type{};
    /// Whether the schema has the component that holds the key, so that the world may have a row with it.
    bool may_leave = false;

    /// For each row: a row of that table, `none` or `outside`.
    std::vector<std::uint32_t> targets{};
    /// The rows whose key is still to be found, with that key.
    std::vector<std::pair<std::uint32_t, std::string>> open{};
};

/// The cause of the fault that a key is nowhere.
[[nodiscard]] std::string dangling(const StagedLink& link, const std::string& key);

struct StagedTable {
    /// Its rows are gone once they are converted.
    Table table;
    std::string summary{};
    TableBinding binding{};
    std::vector<std::size_t> key_columns{};
    std::vector<StagedLink> links{};

    std::size_t rows = 0;
    /// For each part of the binding.
    std::vector<StagedValues> values{};
    /// Each row's number and line, if a fault can still be found.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> places{};
    /// Of an export that fills a game's components: each row's old entity.
    std::vector<Entity> handles{};

    [[nodiscard]] TableFault fault(std::string cause, std::optional<std::size_t> column, std::size_t row) const;
    [[nodiscard]] KeyFields key_fields(const std::vector<std::size_t>& columns) const;
    /// Empty if part of it is blank.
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

/// What a world says about the rows of one table.
struct Resolved {
    /// For each row, the entity that it updates, or null.
    std::vector<Entity> entities{};
    /// For each link, the targets of its `open` rows.
    std::vector<std::vector<Entity>> outside{};
    /// The entities that an export refers to, and that are neither rows nor in the world. Empty entities stand in for
    /// them.
    std::vector<Entity> strangers{};
};

/// Throws TableError.
[[nodiscard]] std::vector<Resolved> resolve_import(const Staging& staging, const World& world);
std::vector<ImportedTable> write_import(Staging& staging, std::vector<Resolved> resolved, const World& world,
                                        ImportWriter& writer, const oecs::Progress& progress);

} // namespace oecs::detail
