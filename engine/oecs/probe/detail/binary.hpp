#pragma once

#include <oecs/probe/detail/die.hpp>

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include <elfutils/libdwfl.h>

namespace oecs::detail {

/// The debug information of the program or of one of its libraries. It reads only the parts that it is asked about.
class Binary {
public:
    /// A compilation unit. With split DWARF its lines are in the binary, and its entries in a file of their own.
    struct Unit {
        Die lines;
        Die root;
    };

    /// One of the calls that an instruction lies in, with the place that it has reached. The function is none if only
    /// the line is known.
    struct Call {
        Die function;
        std::string file;
        int line = 0;
    };

    /// `base` is what the loader added to the file's addresses. With `finds_debug_file`, the debug information may be
    /// in another file of this machine.
    Binary(const std::string& file, std::string name, std::uintptr_t base, bool finds_debug_file);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Returns the mangled name of the symbol that has this address, or nothing.
    [[nodiscard]] std::string symbol_at(std::uintptr_t address) const;

    /// Turns an address of the process into one of the debug information.
    [[nodiscard]] Dwarf_Addr own_address(std::uintptr_t address) const { return address - bias_; }
    [[nodiscard]] const std::vector<Unit>& units() const { return units_; }
    /// Returns the units that claim code at that address. There are several if the linker merged their functions.
    [[nodiscard]] std::vector<Unit> units_at(Dwarf_Addr address) const;
    [[nodiscard]] std::vector<Die> functions_at(const Unit& unit, Dwarf_Addr address);
    /// Returns the calls that were inlined at an address, innermost first, and then its own function. There are none if
    /// the unit has no line for it.
    [[nodiscard]] std::vector<Call> calls_at(const Unit& unit, Dwarf_Addr address);

    /// Returns the names of the namespaces and classes around an entry, outermost first, and then its own.
    [[nodiscard]] std::vector<std::string> path_of(Die entry);
    [[nodiscard]] std::string qualified_name(const Die& entry);
    /// Returns the definition of the class or enum with that path, from whichever unit has one.
    [[nodiscard]] Die find_definition(const std::vector<std::string>& path);

private:
    struct Code {
        Dwarf_Addr begin = 0;
        Dwarf_Addr end = 0;
        Die entry;
    };

    const std::vector<Die>& children_of(const Die& scope);
    Die parent_of(const Die& entry);
    void list_functions(const Die& scope, bool everywhere, int depth, std::vector<Code>& found);
    Die find_within(const Die& scope, const std::vector<std::string>& path, std::size_t depth);

    std::string name_;
    std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{nullptr, &dwfl_end};
    Dwfl_Module* module_ = nullptr;
    Dwarf_Addr bias_ = 0;
    std::vector<Unit> units_;
    std::unordered_map<const void*, std::vector<Die>> children_;
    /// The functions of a unit: those of its namespaces alone, or also those that are described within others.
    std::map<std::pair<const void*, bool>, std::vector<Code>> functions_;
};

/// The binaries of this process, each opened when it is first needed.
class Binaries {
public:
    /// Returns the binary that has this address, or null.
    Binary* at(const void* address);
    [[nodiscard]] const auto& opened() const { return opened_; }

private:
    std::map<std::pair<std::uintptr_t, std::string>, std::unique_ptr<Binary>> opened_;
};

/// Returns a symbol as C++ spells it, or as it is if it is not mangled.
[[nodiscard]] std::string demangled(const std::string& symbol);

inline constexpr std::string_view unnamed_namespace = "(anonymous namespace)";

} // namespace oecs::detail
