#include <oecs/probe/detail/binary.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

namespace oecs::detail {

namespace {

constexpr int deepest_scope = 128;

// Unlike libdw's standard search, this one asks no server.
const Dwfl_Callbacks local_files{.find_elf = nullptr,
                                 .find_debuginfo = dwfl_build_id_find_debuginfo,
                                 .section_address = nullptr,
                                 .debuginfo_path = nullptr};
const Dwfl_Callbacks no_other_file{.find_elf = nullptr,
                                   .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*,
                                                        const char*, GElf_Word, char**) { return -1; },
                                   .section_address = nullptr,
                                   .debuginfo_path = nullptr};

// A library that was built again since it was loaded would describe other layouts than those in memory. A script
// or module is loaded from a copy in memory, which also counts as deleted.
bool was_replaced(std::uintptr_t address) {
    std::ifstream maps{"/proc/self/maps"};
    for (std::string line; std::getline(maps, line);) {
        char* rest = nullptr;
        if (std::strtoull(line.c_str(), &rest, 16) <= address && address < std::strtoull(rest + 1, nullptr, 16)) {
            return line.ends_with(" (deleted)") && line.find(" /memfd:") == std::string::npos;
        }
    }
    return false;
}

// The inlined calls around an address, outermost first.
void add_inlined_calls(const Die& scope, Dwarf_Addr address, std::vector<Die>& calls) {
    for (const Die& child : scope.children()) {
        const bool is_call = child.tag() == DW_TAG_inlined_subroutine;
        if ((is_call || child.tag() == DW_TAG_lexical_block) && dwarf_haspc(child.get(), address) > 0) {
            if (is_call) {
                calls.push_back(child);
            }
            return add_inlined_calls(child, address, calls);
        }
    }
}

// dwarf_decl_file aborts on split DWARF in libdw 0.188, so files are looked up in the binary's own unit.
std::string file_of(const Binary::Unit& unit, Dwarf_Word number) {
    Dwarf_Files* files = nullptr;
    std::size_t count = 0;
    const bool has_it = dwarf_getsrcfiles(unit.lines.get(), &files, &count) == 0 && number < count;
    const char* file = has_it ? dwarf_filesrc(files, number, nullptr, nullptr) : nullptr;
    return file != nullptr ? file : "";
}

} // namespace

std::string demangled(const std::string& symbol) {
    const std::unique_ptr<char, decltype(&std::free)> readable{
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), {}, {}, {}) : nullptr, &std::free};
    return readable ? readable.get() : symbol;
}

Binary::Binary(const std::string& file, std::string name, std::uintptr_t base, bool finds_debug_file)
    : name_(std::move(name)), session_(dwfl_begin(finds_debug_file ? &local_files : &no_other_file), &dwfl_end) {
    module_ = dwfl_report_elf(session_.get(), name_.c_str(), file.c_str(), -1, base, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    Dwarf* const dwarf = module_ != nullptr ? dwfl_module_getdwarf(module_, &bias_) : nullptr;
    Dwarf_CU* unit = nullptr;
    std::uint8_t kind = 0;
    Dwarf_Die top;
    Dwarf_Die split;
    while (dwarf != nullptr && dwarf_get_units(dwarf, unit, &unit, nullptr, &kind, &top, &split) == 0) {
        units_.push_back({Die{top}, Die{kind == DW_UT_skeleton ? split : top}});
    }
}

std::string Binary::symbol_at(std::uintptr_t address) const {
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* const found = module_ != nullptr
                                  ? dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr, nullptr, nullptr)
                                  : nullptr;
    // Optimisers add endings such as `.lto_priv.0` and `.cold`.
    const std::string name = found != nullptr && offset < symbol.st_size ? found : "";
    return name.substr(0, name.find_first_of(".@"));
}

std::vector<Binary::Unit> Binary::units_at(Dwarf_Addr address) const {
    std::vector<Unit> found;
    std::ranges::copy_if(units_, std::back_inserter(found),
                         [&](const Unit& unit) { return dwarf_haspc(unit.lines.get(), address) > 0; });
    return found;
}

const std::vector<Die>& Binary::children_of(const Die& scope) {
    const auto [place, is_new] = children_.try_emplace(scope.key());
    if (is_new) {
        place->second = scope.children();
    }
    return place->second;
}

void Binary::list_functions(const Die& scope, bool everywhere, int depth, std::vector<Code>& found) {
    std::vector<Die> unkept;
    for (const Die& child : everywhere ? unkept = scope.children() : children_of(scope)) {
        const int tag = child.tag();
        if (tag == DW_TAG_subprogram) {
            Code code{.entry = child};
            Dwarf_Addr base = 0;
            for (std::ptrdiff_t at = 0; (at = dwarf_ranges(child.get(), at, &base, &code.begin, &code.end)) > 0;) {
                found.push_back(code);
            }
        }
        const bool may_hold_more = tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || child.is_class();
        if (depth < deepest_scope && (tag == DW_TAG_namespace || (everywhere && may_hold_more))) {
            list_functions(child, everywhere, depth + 1, found);
        }
    }
}

std::vector<Die> Binary::functions_at(const Unit& unit, Dwarf_Addr address) {
    std::vector<Die> found;
    for (const bool everywhere : {false, true}) {
        const auto [listed, is_new] = functions_.try_emplace({unit.root.key(), everywhere});
        if (is_new) {
            list_functions(unit.root, everywhere, 0, listed->second);
        }
        for (const Code& code : listed->second) {
            // A function that the linker dropped is left at the address 0.
            if (code.begin != 0 && code.begin <= address && address < code.end) {
                found.push_back(code.entry);
            }
        }
        if (!found.empty()) {
            break;
        }
    }
    return found;
}

std::vector<Binary::Call> Binary::calls_at(const Unit& unit, Dwarf_Addr address) {
    Dwarf_Line* const row = dwarf_getsrc_die(unit.lines.get(), address);
    if (row == nullptr) {
        return {};
    }
    std::vector<Die> functions = functions_at(unit, address);
    functions.resize(1);
    add_inlined_calls(Die{functions[0]}, address, functions);
    const char* const file = dwarf_linesrc(row, nullptr, nullptr);
    Call call{.function = {}, .file = file != nullptr ? file : ""};
    dwarf_lineno(row, &call.line);
    std::vector<Call> calls;
    for (; !functions.empty(); functions.pop_back()) {
        call.function = functions.back();
        calls.push_back(call);
        call.file = file_of(unit, call.function.number(DW_AT_call_file).value_or(~Dwarf_Word{0}));
        call.line = static_cast<int>(call.function.number(DW_AT_call_line).value_or(0));
    }
    return calls;
}

// Entries do not know their parents, but each lies after its own and before that one's next sibling.
Die Binary::parent_of(const Die& entry) {
    Dwarf_Die top;
    Die scope = dwarf_diecu(entry.get(), &top, nullptr, nullptr) != nullptr ? Die{top} : Die{};
    while (scope) {
        const std::vector<Die>& children = children_of(scope);
        const auto after = std::ranges::upper_bound(children, entry.key(), std::less<>{}, &Die::key);
        if (after == children.begin()) {
            return {};
        }
        if (after[-1].key() == entry.key()) {
            break;
        }
        scope = after[-1];
    }
    return scope;
}

std::vector<std::string> Binary::path_of(Die entry) {
    std::vector<std::string> path;
    for (int steps = 0; entry && steps < deepest_scope; ++steps) {
        entry = entry.signed_type();
        if (const Die origin = entry.origin(); origin && !origin.has(DW_AT_signature)) {
            entry = origin;
            continue;
        }
        const bool is_namespace = entry.tag() == DW_TAG_namespace;
        if (!path.empty() && !is_namespace && !entry.is_class()) {
            break;
        }
        path.emplace_back(is_namespace && entry.name().empty() ? unnamed_namespace : entry.name());
        entry = parent_of(entry.origin() ? entry.origin() : entry);
    }
    std::ranges::reverse(path);
    return path;
}

std::string Binary::qualified_name(const Die& entry) {
    std::string name;
    for (const std::string& part : path_of(entry)) {
        name += name.empty() ? part : "::" + part;
    }
    return name;
}

Die Binary::find_within(const Die& scope, const std::vector<std::string>& path, std::size_t depth) {
    for (const Die& child : children_of(scope)) {
        const bool is_type = child.is_class() || child.tag() == DW_TAG_enumeration_type;
        if (!is_type && child.tag() != DW_TAG_namespace) {
            continue;
        }
        const std::string_view name = child.name();
        // A definition may stand at the top of its unit, apart from its declaration.
        if (is_type && name == path.back() && !child.has(DW_AT_declaration) && path_of(child) == path) {
            return child;
        }
        if (const Die found =
                depth + 1 < path.size() && name == path[depth] ? find_within(child, path, depth + 1) : Die{}) {
            return found;
        }
    }
    return {};
}

Die Binary::find_definition(const std::vector<std::string>& path) {
    // Nothing is found in an unnamed namespace, since its name is not in the entries. Each unit's is another.
    for (const Unit& unit : units_) {
        if (const Die found = path.empty() ? Die{} : find_within(unit.root, path, 0);
            found && std::ranges::find(path, unnamed_namespace) == path.end()) {
            return found;
        }
    }
    return {};
}

Binary* Binaries::at(const void* address) {
    Dl_info about{};
    link_map* loaded = nullptr;
    if (dladdr1(address, &about, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP) == 0 || loaded == nullptr) {
        return nullptr;
    }
    std::unique_ptr<Binary>& binary = opened_[{loaded->l_addr, loaded->l_name}];
    if (!binary) {
        // The program's own link leads to the file that was started, even if that has been built again since.
        const std::string file = *loaded->l_name == '\0' ? "/proc/self/exe" : loaded->l_name;
        const bool is_stale =
            *loaded->l_name != '\0' && was_replaced(reinterpret_cast<std::uintptr_t>(about.dli_fbase));
        const std::string name = std::filesystem::path{about.dli_fname}.filename();
        binary = std::make_unique<Binary>(is_stale ? "" : file, is_stale ? name + ", which has been replaced," : name,
                                          loaded->l_addr, true);
    }
    return binary.get();
}

} // namespace oecs::detail
