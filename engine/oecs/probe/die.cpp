#include <oecs/probe/detail/die.hpp>

namespace oecs::detail {

std::string_view Die::name() const {
    const char* text = *this ? dwarf_diename(&entry_) : nullptr;
    return text != nullptr ? text : "";
}

std::optional<Dwarf_Word> Die::number(unsigned attribute) const {
    Dwarf_Attribute found;
    Dwarf_Word value = 0;
    if (!*this || dwarf_attr_integrate(&entry_, attribute, &found) == nullptr) {
        return std::nullopt;
    }
    if (const unsigned form = dwarf_whatform(&found); form == DW_FORM_flag || form == DW_FORM_flag_present) {
        bool flag = false;
        return dwarf_formflag(&found, &flag) == 0 && flag ? std::optional<Dwarf_Word>{1} : std::nullopt;
    }
    return dwarf_formudata(&found, &value) == 0 ? std::optional{value} : std::nullopt;
}

Die Die::link(unsigned attribute) const {
    Dwarf_Attribute found;
    Dwarf_Die target;
    const bool leads = *this && dwarf_formref_die(dwarf_attr_integrate(&entry_, attribute, &found), &target) != nullptr;
    return leads ? Die{target} : Die{};
}

Die Die::origin() const {
    return has(DW_AT_abstract_origin) ? link(DW_AT_abstract_origin)
           : has(DW_AT_specification) ? link(DW_AT_specification)
                                      : Die{};
}

Die Die::signed_type() const {
    const Die definition = has(DW_AT_signature) ? link(DW_AT_signature) : Die{};
    return definition ? definition : *this;
}

Die Die::type() const {
    constexpr int most_aliases = 256;
    Die found = link(DW_AT_type).signed_type();
    for (int count = 0; count < most_aliases; ++count) {
        if (const int kind = found.tag(); kind != DW_TAG_typedef && kind != DW_TAG_const_type &&
                                          kind != DW_TAG_volatile_type && kind != DW_TAG_restrict_type &&
                                          kind != DW_TAG_atomic_type) {
            return found;
        }
        found = found.link(DW_AT_type).signed_type();
    }
    return {};
}

std::vector<Die> Die::children() const {
    std::vector<Die> all;
    if (Dwarf_Die child; *this && dwarf_child(&entry_, &child) == 0) {
        do {
            all.emplace_back(child);
        } while (dwarf_siblingof(&child, &child) == 0);
    }
    return all;
}

std::vector<Die> Die::template_types() const {
    std::vector<Die> types;
    for (const Die& child : children()) {
        if (child.tag() == DW_TAG_template_type_parameter) {
            types.push_back(child.type());
        } else if (child.tag() == DW_TAG_GNU_template_parameter_pack) {
            const std::vector<Die> pack = child.template_types();
            types.insert(types.end(), pack.begin(), pack.end());
        }
    }
    return types;
}

} // namespace oecs::detail
