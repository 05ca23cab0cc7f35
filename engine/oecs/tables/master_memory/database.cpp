#include <oecs/tables/master_memory.hpp>

#include <oecs/schema/schema.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/tables/master_memory/detail/compression.hpp>
#include <oecs/tables/master_memory/detail/container_header.hpp>
#include <oecs/tables/master_memory/detail/rows.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

/// What the header says of one table.
struct Extent {
    std::string name;
    std::uint64_t offset;
    std::uint64_t size;
};

struct Header {
    std::vector<Extent> extents;
    /// All that follows it.
    std::string_view body;
};

Header read_header(std::string_view bytes) {
    const PackDocument document{bytes, PackDocument::Rest::Allowed};
    if (document.root().entries().size() > Schema::max_types) {
        throw Error{"it lists more tables than the limit of 65,535"};
    }
    Header header{.extents = {}, .body = bytes.substr(document.size())};
    for (const PackEntry entry : document.root().entries()) {
        if (entry.key.as_text().empty() || entry.value.items().size() != 2) {
            throw Error{fmt::format("table {} needs a name, an offset and a length", header.extents.size() + 1)};
        }
        header.extents.push_back(
            {std::string{entry.key.as_text()}, entry.value.item(0).as_unsigned(), entry.value.item(1).as_unsigned()});
    }
    return header;
}

/// Bytes that many tables claimed would each time be read anew.
void refuse_overlaps(std::vector<Extent> extents) {
    std::ranges::sort(extents, {}, &Extent::offset);
    for (std::size_t i = 1; i < extents.size(); ++i) {
        if (extents[i].offset - extents[i - 1].offset < extents[i - 1].size) {
            throw Error{"the tables " + quote(extents[i - 1].name) + " and " + quote(extents[i].name) + " overlap"};
        }
    }
}

/// Whether they could be the start of a short name in MessagePack, and no more.
bool is_cut_name(std::string_view bytes) {
    const auto is_plain = [](char c) { return is_name_character(c) && (c & 0x80) == 0; };
    const auto mark = static_cast<std::uint8_t>(bytes.empty() ? '\0' : bytes.front());
    return mark > 0xA0 && mark <= 0xBF && bytes.size() <= (mark & 0x1FU) &&
           std::all_of(bytes.begin() + 1, bytes.end(), is_plain);
}

class DatabaseReader {
public:
    DatabaseReader(std::string_view body, const std::string& file, const TableReadOptions& options)
        : body_(body), file_(file), options_(options) {}

    /// Throws TableError.
    Table read(const Extent& extent) {
        try {
            return read_rows(extent);
        } catch (const TableError&) {
            throw;
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            throw TableError{TableFault{.file = file_, .table = extent.name, .cause = error.what()}};
        }
    }

private:
    Table read_rows(const Extent& extent) {
        if (extent.offset > body_.size() || extent.size > body_.size() - extent.offset) {
            throw Error{fmt::format("the file is cut short: the table should have {} bytes, and has {}", extent.size,
                                    body_.size() - std::min<std::uint64_t>(extent.offset, body_.size()))};
        }
        const ExpandedPack rows{body_.substr(extent.offset, extent.size), used_, options_.max_bytes};
        used_ += rows.bytes().size();
        const auto before = static_cast<double>(std::exchange(done_, done_ + extent.size));
        const oecs::Progress share = [&](double done) {
            const double bytes = before + done * static_cast<double>(extent.size);
            return !options_.progress || options_.progress(bytes / static_cast<double>(body_.size()));
        };
        Table table = table_of_packed_rows(rows.bytes(), extent.name, file_, options_.text, share);
        if (rows.was_compressed()) {
            table.notes.insert(table.notes.begin(), "LZ4");
        }
        table.notes.insert(table.notes.begin(), "MasterMemory");
        return table;
    }

    std::string_view body_;
    const std::string& file_;
    const TableReadOptions& options_;
    /// The limit is on all the tables together, since all are in memory at once.
    std::uint64_t used_ = 0;
    std::uint64_t done_ = 0;
};

} // namespace

bool is_master_memory(std::string_view bytes) {
    const std::optional<PackHeader> map = container_header(bytes);
    if (!map || map->kind != PackKind::Map) {
        return false;
    }
    if (map->count == 0) {
        return bytes.size() == map->size;
    }
    std::string_view rest = bytes.substr(map->size);
    if (rest.empty() || is_cut_name(rest)) {
        return true;
    }
    try {
        constexpr std::size_t longest_start = 4096;
        const PackDocument name{rest.substr(0, longest_start), PackDocument::Rest::Allowed};
        rest.remove_prefix(name.size());
        if (name.root().as_text().empty() || (!rest.empty() && rest.front() != '\x92')) {
            return false;
        }
        // Shift-JIS text can get this far. But some table's offset is zero, and no text has a zero byte.
        return rest.size() <= 2 || bytes.find('\0') != std::string_view::npos;
    } catch (const Error&) {
        return false;
    }
}

std::vector<Table> read_master_memory(std::string_view bytes, const std::string& file,
                                      const TableReadOptions& options) {
    Header header;
    try {
        header = read_header(bytes);
        refuse_overlaps(header.extents);
    } catch (const Error& error) {
        throw TableError{
            TableFault{.file = file, .cause = std::string{"the MasterMemory header is damaged: "} + error.what()}};
    }
    DatabaseReader reader{header.body, file, options};
    std::vector<Table> tables;
    TableFaults faults;
    for (const Extent& extent : header.extents) {
        try {
            tables.push_back(reader.read(extent));
        } catch (const TableError& error) {
            faults.add(error.faults());
            tables.push_back({.name = extent.name, .file = file, .notes = {"MasterMemory"}, .faults = error.faults()});
        }
    }
    if (!options.keep_faults) {
        faults.throw_if_any();
    }
    return tables;
}

} // namespace oecs::detail
