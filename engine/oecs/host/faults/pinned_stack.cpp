// From addresses to functions, files and lines. This is the only place that knows libdw.

#include <oecs/host/faults/pinned_stack.hpp>

#include <oecs/schema/loaded_code.hpp>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

#include <cxxabi.h>
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

template <class T> using Allocated = std::unique_ptr<T, decltype(&std::free)>;

std::string demangled(const char* name) {
    if (name == nullptr) {
        return {};
    }
    const bool mangled = std::string_view{name}.starts_with("_Z");
    const Allocated<char> text{mangled ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr, &std::free};
    std::string readable = text ? text.get() : name;
    constexpr std::string_view string =
        "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
    for (std::size_t at = 0; (at = readable.find(string, at)) != std::string::npos;) {
        readable.replace(at, string.size(), "std::string");
    }
    return readable.substr(0, readable.find(" [clone "));
}

std::string name_of(Dwarf_Die& function) {
    Dwarf_Attribute attribute;
    const char* linked = dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
    return demangled(linked != nullptr ? linked : dwarf_diename(&function));
}

Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
    return number;
}

/// Appends the inlined calls around `address`, outermost first. Returns whether any entry below `parent` has it.
/// A lambda's code may be described inside the function that made it, which need not have the address; only a
/// `thorough` search looks there, and that reads all of the unit.
bool find_inlined(Dwarf_Die& parent, Dwarf_Addr address, int depth, bool thorough, std::vector<Dwarf_Die>& calls) {
    Dwarf_Die child;
    for (bool more = depth < 256 && dwarf_child(&parent, &child) == 0; more;
         more = dwarf_siblingof(&child, &child) == 0) {
        const bool has_it = dwarf_haspc(&child, address) > 0;
        if (has_it && dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
            calls.push_back(child);
        }
        const bool may_have_it = has_it || thorough || dwarf_tag(&child) == DW_TAG_namespace;
        if ((may_have_it && find_inlined(child, address, depth + 1, thorough, calls)) || has_it) {
            return true;
        }
    }
    return false;
}

void find_ticks(Dwarf_Die& parent, int depth, std::vector<StackFrame>& ticks) {
    Dwarf_Die child;
    for (bool more = depth < 256 && dwarf_child(&parent, &child) == 0; more;
         more = dwarf_siblingof(&child, &child) == 0) {
        if (dwarf_tag(&child) != DW_TAG_subprogram) {
            find_ticks(child, depth + 1, ticks);
        } else if (const char* name = dwarf_diename(&child); name != nullptr && std::string_view{name} == "tick") {
            const char* file = dwarf_decl_file(&child);
            dwarf_decl_line(&child, &ticks.emplace_back(StackFrame{name_of(child), file != nullptr ? file : ""}).line);
        }
    }
}

/// An optimiser gives a loop that does nothing the line of the engine's loop round `tick`. That of `tick` says more.
void add_lost_tick(Dwarf_Die& unit, std::vector<StackFrame>& frames) {
    constexpr std::string_view loop = "oecs::detail::BehaviourLoopAt<";
    const auto is_the_engines = [](const StackFrame& frame) {
        return frame.file.find("oecs/types/") != std::string::npos;
    };
    std::string_view type = frames.back().function;
    if (!type.starts_with(loop) || !std::ranges::all_of(frames, is_the_engines)) {
        return;
    }
    type = type.substr(loop.size(), type.find(", oecs::detail::Indices<") - loop.size());
    const std::string method =
        std::string{type.substr(0, type.ends_with(" const") ? type.size() - 6 : type.size())} + "::tick(";
    std::vector<StackFrame> ticks;
    find_ticks(unit, 0, ticks);
    // In an unnamed namespace it has only its short name.
    const bool is_unnamed = method.find("(anonymous") != std::string::npos;
    std::erase_if(ticks,
                  [&](const StackFrame& tick) { return !tick.function.starts_with(is_unnamed ? "tick" : method); });
    if (!ticks.empty() && (!is_unnamed || ticks.size() == 1)) {
        frames.insert(frames.begin(), ticks.back());
    }
}

/// One file's symbols and debug information. It never looks for another file, on this machine or on a server.
class DebugFile {
public:
    explicit DebugFile(int file) {
        static constexpr Dwfl_Callbacks callbacks{nullptr,
                                                  [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*,
                                                     const char*, GElf_Word, char**) { return -1; },
                                                  dwfl_offline_section_address, nullptr};
        session_.reset(dwfl_begin(&callbacks));
        const int own = session_ ? fcntl(file, F_DUPFD_CLOEXEC, 0) : -1;
        if (own < 0) {
            return;
        }
        module_ = dwfl_report_elf(session_.get(), "", "", own, 0, true);
        if (module_ == nullptr) {
            close(own);
        }
        dwfl_report_end(session_.get(), nullptr, nullptr);
    }

    /// Innermost first, and at least one.
    [[nodiscard]] std::vector<StackFrame> frames(Dwarf_Addr address) const {
        std::vector<StackFrame> found(1);
        if (module_ == nullptr) {
            return found;
        }
        Dwarf_Die unit;
        const bool has_unit = find_unit(address, unit);
        if (has_unit) {
            Dwarf_Line* line = dwarf_getsrc_die(&unit, address);
            if (const char* file = line != nullptr ? dwarf_linesrc(line, nullptr, nullptr) : nullptr) {
                found.back().file = file;
                dwarf_lineno(line, &found.back().line);
            }
            std::vector<Dwarf_Die> calls;
            if (!find_inlined(unit, address, 0, false, calls)) {
                find_inlined(unit, address, 0, true, calls);
            }
            Dwarf_Files* files = nullptr;
            dwarf_getsrcfiles(&unit, &files, nullptr);
            std::for_each(calls.rbegin(), calls.rend(), [&](Dwarf_Die& call) {
                found.back().function = name_of(call);
                const char* file = dwarf_filesrc(files, number_of(call, DW_AT_call_file), nullptr, nullptr);
                found.push_back({{}, file != nullptr ? file : "", static_cast<int>(number_of(call, DW_AT_call_line))});
            });
        }
        GElf_Off offset = 0;
        GElf_Sym symbol{};
        const char* name = dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr, nullptr, nullptr);
        found.back().function = offset < symbol.st_size ? demangled(name) : "";
        if (has_unit) {
            add_lost_tick(unit, found);
            Dwarf_Attribute attribute;
            const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
            for (StackFrame& frame : found) {
                frame.folder = folder != nullptr ? folder : "";
            }
        }
        return found;
    }

private:
    // Clang writes no index of addresses, so the units are asked one by one.
    bool find_unit(Dwarf_Addr address, Dwarf_Die& found) const {
        Dwarf_Addr bias = 0;
        Dwarf* const dwarf = dwfl_module_getdwarf(module_, &bias);
        for (Dwarf_CU* unit = nullptr;
             dwarf != nullptr && dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &found, nullptr) == 0;) {
            if (dwarf_haspc(&found, address) > 0) {
                return true;
            }
        }
        return false;
    }

    std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{nullptr, &dwfl_end};
    Dwfl_Module* module_ = nullptr;
};

} // namespace

PinnedStack::PinnedStack(const std::vector<std::uintptr_t>& addresses) {
    for (const std::uintptr_t address : addresses) {
        dl_find_object object{};
        const link_map* map =
            _dl_find_object(reinterpret_cast<void*>(address), &object) == 0 ? object.dlfo_link_map : nullptr;
        auto known = std::ranges::find(libraries_, static_cast<const void*>(map), &Library::identity);
        if (known == libraries_.end()) {
            const char* path = map == nullptr ? "" : *map->l_name != '\0' ? map->l_name : "/proc/self/exe";
            // The path of a copy in memory is only a descriptor's number.
            const CodeRef copy = code_at(reinterpret_cast<const void*>(address));
            known = libraries_.insert(known, {map, copy ? copy->name() : path, open(path, O_RDONLY | O_CLOEXEC)});
        }
        places_.push_back(
            {static_cast<std::size_t>(known - libraries_.begin()), address - (map != nullptr ? map->l_addr : 0)});
    }
}

PinnedStack::~PinnedStack() {
    for (const Library& library : libraries_) {
        if (library.file >= 0) {
            close(library.file);
        }
    }
}

std::string PinnedStack::offset_text(const Place& place) const {
    const std::string& path = libraries_[place.library].path;
    char digits[16];
    return (path.empty() ? "0x" : path.substr(path.rfind('/') + 1) + "+0x") +
           std::string{digits, std::to_chars(digits, std::end(digits), place.address, 16).ptr};
}

std::vector<StackFrame> PinnedStack::offsets() const {
    std::vector<StackFrame> trace;
    for (const Place& place : places_) {
        trace.push_back({offset_text(place), {}, 0});
    }
    return trace;
}

std::vector<StackFrame> PinnedStack::frames() const {
    static std::mutex libdw_mutex;
    const std::lock_guard lock{libdw_mutex};
    std::vector<DebugFile> files;
    for (const Library& library : libraries_) {
        files.emplace_back(library.file);
    }
    std::map<std::pair<std::size_t, std::uintptr_t>, std::vector<StackFrame>> known;
    std::vector<StackFrame> trace;
    for (const Place& place : places_) {
        std::vector<StackFrame>& found = known[{place.library, place.address}];
        if (found.empty()) {
            found = files[place.library].frames(place.address);
        }
        trace.insert(trace.end(), found.begin(), found.end());
        if (trace.back().function.empty()) {
            trace.back().function = offset_text(place);
        }
        // What lies inside a throw itself, a sanitiser's wrapper included, is of no interest.
        if (trace.back().function.ends_with("__cxa_throw")) {
            trace.clear();
        }
    }
    return trace;
}

std::uint64_t library_changes() {
    std::uint64_t changes = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* data) {
            *static_cast<std::uint64_t*>(data) = info->dlpi_adds + info->dlpi_subs;
            return 1;
        },
        &changes);
    return changes;
}

std::string to_string(const std::vector<StackFrame>& trace) {
    std::string text;
    for (auto frame = trace.begin(); frame != trace.end();) {
        text += (text.empty() ? "at " : "\nat ") + frame->function;
        if (!frame->file.empty()) {
            text += fmt::format(" ({}:{})", frame->file, frame->line);
        }
        const auto next = std::find_if(frame, trace.end(), [&](const StackFrame& other) { return other != *frame; });
        if (next - frame > 1) {
            text += fmt::format(", {} times", next - frame);
        }
        frame = next;
    }
    return text;
}

} // namespace oecs::detail
