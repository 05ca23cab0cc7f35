#include <oecs/probe/debug_info.hpp>

#include <oecs/probe/detail/layout_reader.hpp>
#include <oecs/probe/detail/type_names.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

constexpr int longest_chain = 16;

Die class_of(Die function) {
    for (int step = 0; function && step < longest_chain; ++step, function = function.origin()) {
        for (const Die& child : function.children()) {
            if (child.tag() == DW_TAG_formal_parameter && child.number(DW_AT_artificial) &&
                child.type().type().is_class()) {
                return child.type().type();
            }
        }
    }
    return {};
}

void add_class_arguments(LayoutReader& reader, const Die& type, int depth, std::vector<Die>& arguments) {
    const Die whole = reader.complete(type);
    std::ranges::copy(whole.template_types(), std::back_inserter(arguments));
    for (const Die& child : whole.children()) {
        if (child.tag() == DW_TAG_inheritance && depth < longest_chain) {
            add_class_arguments(reader, child.type(), depth + 1, arguments);
        }
    }
}

std::vector<Die> type_arguments(LayoutReader& reader, Die function) {
    std::vector<Die> arguments;
    add_class_arguments(reader, class_of(function), 0, arguments);
    for (int step = 0; function && step < longest_chain; ++step, function = function.origin()) {
        std::ranges::copy(function.template_types(), std::back_inserter(arguments));
    }
    return arguments;
}

std::string spelling_of(Binary& binary, const Die& type) {
    return type.tag() == DW_TAG_pointer_type ? "*" : binary.qualified_name(type);
}

} // namespace

struct DebugInfo::Parts {
    LayoutReader::Rules rules;
    Binaries binaries;
    std::map<const Binary*, LayoutReader> readers;

    LayoutReader& reader_of(Binary& binary) { return readers.try_emplace(&binary, binary, rules).first->second; }
};

DebugInfo::DebugInfo(const std::string& entity_type, std::vector<std::string> hidden_types)
    : parts_(std::make_unique<Parts>()) {
    parts_->rules = {plain_type_name(entity_type), std::move(hidden_types)};
}

DebugInfo::~DebugInfo() = default;

DebugInfo::Found DebugInfo::find_type(std::string_view name, std::span<const void* const> code) {
    Binary* first = nullptr;
    bool has_unit = false;
    bool lacks_split_file = false;
    bool has_types = false;
    for (const void* pointer : code) {
        Binary* const binary = parts_->binaries.at(pointer);
        if (binary == nullptr) {
            continue;
        }
        first = first != nullptr ? first : binary;
        LayoutReader& reader = parts_->reader_of(*binary);
        const Dwarf_Addr address = binary->own_address(reinterpret_cast<std::uintptr_t>(pointer));
        for (const Binary::Unit& unit : binary->units_at(address)) {
            has_unit = true;
            lacks_split_file = lacks_split_file || !unit.root;
            for (const Die& function : binary->functions_at(unit, address)) {
                for (const Die& argument : type_arguments(reader, function)) {
                    has_types = true;
                    const std::string spelled = spelling_of(*binary, argument);
                    const bool is_it = spelled == "*" ? name.ends_with('*') : names_same_type(name, spelled);
                    if (const Layout* layout = is_it ? reader.read(argument) : nullptr) {
                        return {layout, [&reader, holder = class_of(function)](std::string_view member) {
                                    return reader.offset_of(holder, member);
                                }};
                    }
                }
            }
        }
    }
    // A linker that merges equal functions may keep the description of another's. Only one type can have this name,
    // unless it is local or in an unnamed namespace.
    const bool is_unique = plain_type_name(name) == name && name.find('<') == std::string_view::npos;
    if (has_types && is_unique) {
        if (const Layout* layout = parts_->reader_of(*first).read(first->find_definition(name_parts(name)))) {
            return {layout, [](std::string_view /*member*/) { return std::optional<std::size_t>{}; }};
        }
    }
    const std::string where = first != nullptr ? first->name() : "the program";
    throw Error{!has_unit ? fmt::format("{} has no debug information for it; compile with -g, and do not strip", where)
                : lacks_split_file ? fmt::format("a .dwo file of {} is missing or out of date; build it again", where)
                : !has_types ? fmt::format("the debug information of {} has no types; compile with -g, not -g1", where)
                             : fmt::format("the debug information of {} does not define it; link without --icf=all, "
                                           "and with clang compile with -fstandalone-debug",
                                           where)};
}

std::string DebugInfo::function_name(const void* code) {
    const Binary* binary = parts_->binaries.at(code);
    return binary != nullptr ? bare_function_name(demangled(binary->symbol_at(reinterpret_cast<std::uintptr_t>(code))))
                             : "";
}

std::vector<SourceFrame> DebugInfo::frames_at(const void* code) {
    Binary* const binary = parts_->binaries.at(code);
    if (binary == nullptr) {
        return {{"(unknown)"}};
    }
    const Dwarf_Addr address = binary->own_address(reinterpret_cast<std::uintptr_t>(code));
    for (const Binary::Unit& unit : binary->units_at(address)) {
        std::vector<SourceFrame> frames;
        for (const Binary::Call& call : binary->calls_at(unit, address)) {
            const std::string name = call.function ? binary->qualified_name(call.function) : function_name(code);
            frames.push_back({name.starts_with("operator") ? name : plain_type_name(name), call.file, call.line});
        }
        if (!frames.empty()) {
            return frames;
        }
    }
    const std::string symbol = function_name(code);
    return {{symbol.empty() ? "(in " + binary->name() + ')' : symbol}};
}

} // namespace oecs::detail
