#pragma once

#include <oecs/tables/import.hpp>

/// The files of an import and what has been chosen for them. It is a cheap value, so a copy can go to another thread.
///
/// Choices are kept under the names that the file gives, so they outlast reading it again.
struct ImportDraft {
    struct ColumnChoice {
        std::string name{};
        bool key = false;
        std::optional<oecs::ColumnName> link{};
    };
    struct TableChoice {
        std::string name{};
        bool skipped = false;
        std::map<std::string, ColumnChoice> columns{};
    };
    /// The first rows of a table.
    struct Sample {
        std::vector<std::size_t> rowNumbers{};
        std::vector<std::vector<std::string>> rows{};
    };
    /// What one file gave. There is at least one table: a file that gave none has an empty one, whose faults say why.
    struct Reading {
        std::vector<oecs::Table> tables;
        std::vector<Sample> samples;
        bool gaveTables = false;
    };
    struct File {
        std::string path;
        oecs::TableReadOptions options{};
        std::map<std::string, TableChoice> choices{};
        /// What was last read, or null at first. It stays on show while `stale`.
        std::shared_ptr<const Reading> reading{};
        bool stale = true;
    };
    /// One table of one file.
    struct Place {
        std::size_t file;
        std::size_t table;
    };

    std::vector<File> files;
    bool prefab = false;

    /// Reads the files that are stale. Throws only Cancelled.
    void read(const oecs::Progress& progress);
    /// Converts the tables that are not skipped. Throws TableError or Cancelled.
    [[nodiscard]] oecs::TableImport convert(const oecs::Schema& schema, const oecs::Progress& progress) const;

    /// Every table that has been read, in order.
    [[nodiscard]] std::vector<Place> places() const;
    [[nodiscard]] const oecs::Table& asRead(Place place) const;
    /// A table with the names chosen for it and its columns, which may clash.
    [[nodiscard]] oecs::Table asNamed(Place place) const;
    [[nodiscard]] const TableChoice& choice(Place place) const;
    [[nodiscard]] TableChoice& choose(Place place);
    [[nodiscard]] const ColumnChoice& choice(Place place, std::size_t column) const;
    [[nodiscard]] ColumnChoice& choose(Place place, std::size_t column);
    /// A link's target under its chosen names.
    [[nodiscard]] oecs::ColumnName asNamed(const oecs::ColumnName& target) const;
};
