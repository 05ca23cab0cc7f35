#include <oecs/schema/module.hpp>

#include <oecs/schema/compare.hpp>
#include <oecs/schema/loaded_code.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <filesystem>
#include <map>

namespace oecs {

namespace {

using detail::LoadedCode;
using detail::RegisteredRow;
using detail::Sighting;

struct Row {
    const void* module;
    const Type* type; ///< null if the description is faulty
    Sighting seen;
    std::string fault;
};

using Table = std::multimap<std::string, Row, std::less<>>;

// Source files may reach one header by different paths, so only the ends of the paths are compared.
bool same_place(const Sighting& a, const Sighting& b) {
    if (a.line != b.line || std::string_view{a.file} == b.file) {
        return a.line == b.line;
    }
    const std::string x = std::filesystem::path{a.file}.lexically_normal().generic_string();
    const std::string y = std::filesystem::path{b.file}.lexically_normal().generic_string();
    const auto [in_x, in_y] = std::mismatch(x.rbegin(), x.rend(), y.rbegin(), y.rend());
    const auto is_whole = [](const std::string& rest) { return rest.find_first_not_of("./") == std::string::npos; };
    return is_whole({x.begin(), in_x.base()}) || is_whole({y.begin(), in_y.base()});
}

bool same_outline(const Sighting& a, const Sighting& b) {
    return a.size == b.size && std::string_view{a.spelling} == b.spelling;
}

void add_row(Table& table, const RegisteredRow& registration) {
    Row row{registration.module, nullptr, registration.sighting, {}};
    try {
        const Type& described = detail::intern(registration.type());
        row.type = &described.stored_type();
        row.seen.defaults = row.type == &described ? row.seen.defaults : nullptr;
    } catch (const Error& fault) {
        row.fault = fault.what();
    }
    const std::string name = detail::qualified_name(registration.type());
    // A type described in a header has a row for each source file that includes it.
    const auto [first, last] = table.equal_range(name);
    if (std::none_of(first, last, [&](const auto& known) {
            return known.second.module == row.module && known.second.type == row.type &&
                   same_outline(known.second.seen, row.seen) && same_place(known.second.seen, row.seen);
        })) {
        table.emplace(name, std::move(row));
    }
}

// Of the library that the address is in, or else of all the code that is never unloaded.
std::shared_ptr<const Table> current_table(const void* address = nullptr) {
    struct Cache {
        std::uint64_t revision = 0;
        std::vector<RegisteredRow> rows;
        std::shared_ptr<const Table> table;
    };
    const std::scoped_lock lock{LoadedCode::mutex()};
    std::shared_ptr<void>& kept = LoadedCode::types_of(LoadedCode::find(address)).table;
    if (!kept) {
        kept = std::make_shared<Cache>();
    }
    Cache& cache = *static_cast<Cache*>(kept.get());
    const std::uint64_t revision = detail::Registration::revision();
    if (cache.table && cache.revision == revision) {
        return cache.table;
    }
    if (std::vector<RegisteredRow> rows = detail::rows_near(address); !cache.table || rows != cache.rows) {
        auto table = std::make_shared<Table>();
        for (const RegisteredRow& row : rows) {
            if (row.type != nullptr) {
                add_row(*table, row);
            }
        }
        cache.table = std::move(table);
        cache.rows = std::move(rows);
    }
    cache.revision = revision;
    return cache.table;
}

// Where a type is described. A run-time type has no file.
Sighting sighting_of(const Type& type) {
    const auto table = current_table(type.detail().compiled);
    const auto [first, last] = table->equal_range(type.name());
    const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second.type == &type; });
    return found != last ? found->second.seen : Sighting{};
}

[[noreturn]] void refuse_namesakes(const std::string& name, const Sighting& a, const Sighting& b) {
    std::string places;
    if (a.file != nullptr && b.file != nullptr) {
        const auto text = [](const Sighting& seen) { return seen.file + (':' + std::to_string(seen.line)); };
        places = ", at " + std::min(text(a), text(b)) + " and " + std::max(text(a), text(b));
    }
    throw Error{"two different types are both described as " + name + places +
                "; rename one, or move it to a namespace"};
}

// Whether two rows of one module and one name can stand for the same C++ type.
bool are_one_type(const Row& a, const Row& b) {
    if (a.type != b.type) {
        return same_layout(*a.type, *b.type) && same_place(a.seen, b.seen);
    }
    const bool has_defaults = a.seen.defaults != nullptr && b.seen.defaults != nullptr && a.type->is_trivial();
    return same_outline(a.seen, b.seen) &&
           (!has_defaults || &a == &b || equal({*a.type, a.seen.defaults}, {*a.type, b.seen.defaults}));
}

const Type& checked_type(const Table& table, const Row& row) {
    if (row.type == nullptr) {
        throw Error{row.fault};
    }
    const auto [first, last] = table.equal_range(row.type->name());
    const bool has_identity = !row.type->guid().empty() || row.type->id() != 0;
    for (auto it = has_identity ? table.begin() : first; it != (has_identity ? table.end() : last); ++it) {
        const Row& other = it->second;
        if (other.module != row.module || other.type == nullptr) {
            continue;
        }
        if (it->first != row.type->name()) {
            detail::check_compatible(*row.type, *other.type);
        } else if (!are_one_type(row, other)) {
            refuse_namesakes(it->first, row.seen, other.seen);
        }
    }
    return *row.type;
}

bool same_identity(const Type& a, const Type& b) {
    return (!a.guid().empty() && a.guid() == b.guid()) || (a.id() != 0 && a.id() == b.id());
}

} // namespace

std::vector<const Type*> Module::types() const {
    const auto table = current_table(anchor_);
    std::vector<const Type*> found;
    for (const auto& [name, row] : *table) {
        if (row.module == anchor_) {
            const Type& type = checked_type(*table, row);
            if (found.empty() || found.back()->name() != name) {
                found.push_back(&type);
            }
        }
    }
    return found;
}

std::vector<ModuleFile> Module::files() const {
    std::vector<ModuleFile> found;
    for (const RegisteredRow& row : detail::rows_near(anchor_)) {
        if (row.module == anchor_ && row.file != nullptr) {
            found.push_back({row.file->name, {row.file->data, row.file->size}});
        }
    }
    std::ranges::sort(found, {}, &ModuleFile::name);
    return found;
}

std::string_view Module::file(std::string_view name) const {
    for (const ModuleFile& file : files()) {
        if (file.name == name) {
            return file.content;
        }
    }
    throw Error{"file: \"" + std::string{name} +
                "\" is not built into the module; list it under FILES in oecs_add_game"};
}

const Type* find_described_type(std::string_view qualified_name) {
    const auto table = current_table();
    const Type* found = nullptr;
    for (auto [it, last] = table->equal_range(qualified_name); it != last; ++it) {
        const Type& type = checked_type(*table, it->second);
        if (found != nullptr) {
            detail::check_compatible(*found, type);
        }
        found = &type;
    }
    return found;
}

std::vector<const Type*> described_types() {
    const auto table = current_table();
    std::vector<const Type*> found;
    for (const auto& [name, row] : *table) {
        if (row.type != nullptr && (found.empty() || !same_layout(*found.back(), *row.type))) {
            found.push_back(row.type);
        }
    }
    return found;
}

bool detail::is_successor(const Type& type, const Type& saved) {
    if (same_identity(type, saved) || type.former_name() == saved.name()) {
        return true;
    }
    // A short former name is in the type's own namespace.
    const std::string scope = type.name().substr(0, type.name().size() - type.short_name().size());
    return !type.former_name().empty() && scope + type.former_name() == saved.name();
}

void detail::check_unique(const Type& type) {
    const auto table = current_table(type.detail().compiled);
    for (auto [it, last] = table->equal_range(type.name()); it != last; ++it) {
        if (it->second.type == &type) {
            checked_type(*table, it->second);
        }
    }
}

void detail::check_same_file(const Type& a, const Type& b) {
    if (!is_in_unnamed_namespace(a) && !is_in_unnamed_namespace(b)) {
        return;
    }
    // Another build of the file may have had it in another folder, and the type on another line.
    const auto file_name = [](const Sighting& seen) { return std::filesystem::path{seen.file}.filename(); };
    const Sighting x = sighting_of(a);
    const Sighting y = sighting_of(b);
    if (x.file != nullptr && y.file != nullptr && file_name(x) != file_name(y)) {
        refuse_namesakes(a.name(), x, y);
    }
}

void detail::check_compatible(const Type& a, const Type& b) {
    if (a.name() == b.name()) {
        if (!same_layout(a, b)) {
            refuse_namesakes(a.name(), sighting_of(a), sighting_of(b));
        }
        // Code that can be reloaded is judged when it arrives, since its types may then have moved to other files.
        if ((is_in_unnamed_namespace(a) || is_in_unnamed_namespace(b)) && !code_of(a) && !code_of(b)) {
            check_same_file(a, b);
        }
    } else if (same_identity(a, b)) {
        const bool guid = !a.guid().empty() && a.guid() == b.guid();
        throw Error{a.name() + " and " + b.name() + " both have the " +
                    (guid ? "GUID " + a.guid() : "id " + std::to_string(a.id())) + "; give one of them another"};
    }
}

} // namespace oecs
