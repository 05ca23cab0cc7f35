#include <oecs/probe/pinned_stack.hpp>

#include <oecs/probe/detail/binary.hpp>
#include <oecs/schema/loaded_code.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

std::string readable_name(const std::string& symbol) {
    std::string readable = demangled(symbol);
    constexpr std::string_view string =
        "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
    for (std::size_t at = 0; (at = readable.find(string, at)) != std::string::npos;) {
        readable.replace(at, string.size(), "std::string");
    }
    return readable;
}

std::string name_of(Dwarf_Die& function) {
    Dwarf_Attribute attribute;
    const char* linked = dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
    return readable_name(linked != nullptr ? linked : std::string{Die{function}.name()});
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

/// Returns at least one frame, with the innermost first.
std::vector<StackFrame> stack_frames_at(Binary& binary, std::uintptr_t address) {
    const std::string symbol = readable_name(binary.symbol_at(address));
    for (const Binary::Unit& unit : binary.units_at(binary.own_address(address))) {
        std::vector<StackFrame> found;
        for (const Binary::Call& call : binary.calls_at(unit, binary.own_address(address))) {
            found.push_back({call.function ? name_of(*call.function.get()) : "", call.file, call.line});
        }
        if (found.empty()) {
            continue;
        }
        found.back().function = symbol;
        add_lost_tick(*unit.lines.get(), found);
        Dwarf_Attribute attribute;
        const char* folder = dwarf_formstring(dwarf_attr(unit.lines.get(), DW_AT_comp_dir, &attribute));
        for (StackFrame& frame : found) {
            frame.folder = folder != nullptr ? folder : "";
        }
        return found;
    }
    return {{symbol, {}}};
}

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
    std::vector<Binary> files;
    for (const Library& library : libraries_) {
        files.emplace_back("/proc/self/fd/" + std::to_string(library.file), library.path, 0, false);
    }
    std::map<std::pair<std::size_t, std::uintptr_t>, std::vector<StackFrame>> known;
    std::vector<StackFrame> trace;
    for (const Place& place : places_) {
        std::vector<StackFrame>& found = known[{place.library, place.address}];
        if (found.empty()) {
            found = stack_frames_at(files[place.library], place.address);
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
