#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <dwarf.h>
#include <elfutils/libdw.h>

namespace oecs::detail {

/// One entry of DWARF debug information, such as a type, a member or a function. The default is none, and is false.
class Die {
public:
    Die() = default;
    explicit Die(const Dwarf_Die& entry) : entry_(entry) {}

    explicit operator bool() const { return entry_.addr != nullptr; }
    /// Identifies the entry. Within a unit, entries ascend in the order of a walk from the top down.
    [[nodiscard]] const void* key() const { return entry_.addr; }
    [[nodiscard]] Dwarf_Die* get() const { return &entry_; }

    [[nodiscard]] int tag() const { return *this ? dwarf_tag(&entry_) : 0; }
    [[nodiscard]] bool is_class() const {
        return tag() == DW_TAG_structure_type || tag() == DW_TAG_class_type || tag() == DW_TAG_union_type;
    }
    /// Whether the entry itself has this attribute. The functions below also look in the entries that it completes.
    [[nodiscard]] bool has(unsigned attribute) const { return *this && dwarf_hasattr(&entry_, attribute) != 0; }
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::optional<Dwarf_Word> number(unsigned attribute) const;
    [[nodiscard]] Die link(unsigned attribute) const;

    /// Returns the declaration or the abstract function that this entry completes, if any.
    [[nodiscard]] Die origin() const;
    /// Returns the entry's type, without typedefs and qualifiers.
    [[nodiscard]] Die type() const;
    /// Returns the definition in a type unit if this entry only stands for one, and otherwise the entry itself.
    [[nodiscard]] Die signed_type() const;
    [[nodiscard]] std::vector<Die> children() const;
    /// Returns the types among the arguments of a template, with packs spread out.
    [[nodiscard]] std::vector<Die> template_types() const;

private:
    /// libdw caches the entry's abbreviation in it.
    mutable Dwarf_Die entry_{};
};

} // namespace oecs::detail
