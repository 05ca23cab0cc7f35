#include <oecs/tables/read_tables.hpp>

#include <oecs/io/file.hpp>
#include <oecs/tables/detail/csv_reader.hpp>
#include <oecs/tables/master_memory.hpp>

#include <fstream>

namespace oecs {

namespace {

// Only its length shows that a pipe is endless, so its limit has to be one that is soon reached.
constexpr std::uint64_t max_pipe_bytes = std::uint64_t{256} << 20U;

} // namespace

std::vector<Table> read_tables(const std::filesystem::path& file, const TableReadOptions& options) {
    std::string bytes;
    try {
        std::ifstream in = detail::open_file(file);
        std::error_code unknown;
        const std::uintmax_t size = std::filesystem::file_size(file, unknown);
        const std::uint64_t limit = unknown ? std::min(options.max_bytes, max_pipe_bytes) : options.max_bytes;
        if (unknown || size <= limit) {
            bytes.resize(unknown ? 0 : size);
            bytes.resize(static_cast<std::size_t>(in.read(bytes.data(), std::ssize(bytes)).gcount()));
            // A pipe has no size.
            if (in.peek() != std::ifstream::traits_type::eof()) {
                detail::append_from(in, limit - bytes.size(), bytes);
            }
        }
        if (in.bad()) {
            throw Error{"it cannot be read"};
        }
        if (in.peek() != std::ifstream::traits_type::eof()) {
            throw Error{limit < options.max_bytes
                            ? "it gives more than the limit of 256 MiB for a pipe; save it as a file first"
                            : "it is larger than the limit of " + std::to_string(limit) + " bytes"};
        }
    } catch (const Error& error) {
        throw TableError{TableFault{.file = detail::path_text(file), .cause = error.what()}};
    }
    return read_tables_from_bytes(std::move(bytes), file, options);
}

std::vector<Table> read_tables_from_bytes(std::string bytes, const std::filesystem::path& file,
                                          const TableReadOptions& options) {
    std::vector<Table> tables;
    if (detail::is_master_memory(bytes)) {
        tables = detail::read_master_memory(bytes, detail::path_text(file), options);
    } else {
        tables.push_back(detail::read_csv(std::move(bytes), file, options));
    }
    for (Table& table : tables) {
        if (const auto names = options.columns.find(table.name); names != options.columns.end()) {
            try {
                table.name_columns(names->second);
            } catch (const TableError& error) {
                table.faults.add(error.faults());
            }
        }
        if (!options.keep_faults) {
            table.faults.throw_if_any();
        }
    }
    return tables;
}

} // namespace oecs
