#include <oecs/probe/detail/layout_reader.hpp>

#include <oecs/probe/debug_info.hpp>

#include <algorithm>
#include <bit>
#include <set>

namespace oecs::detail {

namespace {

using Form = Layout::Form;

constexpr std::size_t deepest_type = 200;

std::optional<Kind> integer_kind(std::size_t size, bool is_signed) {
    if (!std::has_single_bit(size) || size > 8) {
        return std::nullopt;
    }
    return static_cast<Kind>(static_cast<int>(is_signed ? Kind::Int8 : Kind::UInt8) + std::countr_zero(size));
}

std::optional<Kind> scalar_kind(const Die& type, std::size_t size) {
    switch (type.number(DW_AT_encoding).value_or(0)) {
    case DW_ATE_boolean:
        return size == 1 ? std::optional{Kind::Bool} : std::nullopt;
    case DW_ATE_float:
        return size == 4 ? std::optional{Kind::Float} : size == 8 ? std::optional{Kind::Double} : std::nullopt;
    case DW_ATE_signed:
    case DW_ATE_signed_char:
        return integer_kind(size, true);
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
        return integer_kind(size, false);
    default:
        return std::nullopt;
    }
}

void make_scalar(Layout& layout, std::optional<Kind> kind) {
    layout.form = kind ? Form::Scalar : Form::Opaque;
    layout.scalar = kind.value_or(Kind::UInt8);
    layout.can_make = kind.has_value();
    layout.alignment = std::bit_floor(std::clamp<std::size_t>(layout.size, 1, 16));
}

// Returns the place of a member's first bit. Before DWARF 4, and in clang 14, that is counted from the highest bit.
std::optional<std::size_t> first_bit_of(const Die& member, std::size_t type_size) {
    if (const auto bit = member.number(DW_AT_data_bit_offset)) {
        return bit;
    }
    const auto byte = member.has(DW_AT_data_member_location) ? member.number(DW_AT_data_member_location) : 0;
    const auto from_top = member.number(DW_AT_bit_offset);
    if (!byte || !from_top) {
        return byte ? std::optional{*byte * 8} : std::nullopt;
    }
    return (*byte + member.number(DW_AT_byte_size).value_or(type_size)) * 8 - *from_top -
           member.number(DW_AT_bit_size).value_or(0);
}

// Lists the offset and kind of each number in a value. Returns false if it holds anything else.
bool list_numbers(const Layout& layout, std::size_t offset, std::vector<std::pair<std::size_t, Kind>>& numbers) {
    constexpr std::size_t most_numbers = 1024;
    bool only_numbers = layout.form == Form::Scalar || layout.form == Form::Struct || layout.form == Form::Array;
    if (layout.form == Form::Scalar) {
        numbers.emplace_back(offset, layout.scalar);
        return layout.enumerators.empty() && numbers.size() <= most_numbers;
    }
    for (std::size_t i = 0; only_numbers && layout.form == Form::Array && i < layout.count; ++i) {
        only_numbers = list_numbers(*layout.element, offset + i * layout.element->size, numbers);
    }
    return only_numbers && std::ranges::all_of(layout.members, [&](const Layout::Member& member) {
               return member.bits == 0 && list_numbers(*member.layout, offset + member.offset, numbers);
           });
}

void add_member(Layout& layout, Layout::Member member) {
    member.name = member.name.empty() ? "unnamed" : member.name;
    std::string unused = member.name;
    for (int number = 2; std::ranges::count(layout.members, unused, &Layout::Member::name) > 0; ++number) {
        unused = member.name + '_' + std::to_string(number);
    }
    // A class may hide a member of its base, and then the plain name is its own, as in C++.
    const auto hidden = std::ranges::find(layout.members, member.name, &Layout::Member::name);
    hidden != layout.members.end() ? void(hidden->name = unused) : void();
    layout.members.push_back(std::move(member));
}

} // namespace

bool any_part(const Layout& layout, const std::function<bool(const Layout&)>& holds) {
    std::set<const Layout*> seen{nullptr};
    for (std::vector<const Layout*> waiting{&layout}; !waiting.empty();) {
        const Layout* const part = waiting.back();
        waiting.pop_back();
        if (!seen.insert(part).second) {
            continue;
        }
        if (holds(*part)) {
            return true;
        }
        waiting.push_back(part->element);
        std::ranges::transform(part->members, std::back_inserter(waiting), &Layout::Member::layout);
    }
    return false;
}

Die LayoutReader::complete(const Die& type) {
    if (!type.has(DW_AT_declaration)) {
        return type;
    }
    const auto [place, is_new] = definitions_.try_emplace(binary_.path_of(type));
    if (is_new) {
        place->second = binary_.find_definition(place->first);
    }
    return place->second;
}

std::optional<LayoutReader::Placed> LayoutReader::find_member(const Die& type, std::string_view name, int depth) {
    for (const Die& child : complete(type).children()) {
        const auto offset = child.number(DW_AT_data_member_location);
        if (offset && child.tag() == DW_TAG_member && child.name() == name) {
            return Placed{child, *offset};
        }
        if (offset && child.tag() == DW_TAG_inheritance && depth < static_cast<int>(max_nesting)) {
            if (const auto found = find_member(child.type(), name, depth + 1)) {
                return Placed{found->member, found->offset + *offset};
            }
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> LayoutReader::offset_of(const Die& type, std::string_view member) {
    const auto found = find_member(type, member);
    return found ? std::optional{found->offset} : std::nullopt;
}

const Layout* LayoutReader::opaque(std::size_t size) {
    return &layouts_.emplace_back(Layout{.name = "unknown", .size = size});
}

const Layout* LayoutReader::read(const Die& type) {
    const Layout* layout = read_part(type);
    read_elements();
    return layout;
}

const Layout* LayoutReader::read_part(const Die& type) {
    if (const auto found = known_.find(type.key()); found != known_.end()) {
        return found->second;
    }
    const Layout* layout = ++depth_ < deepest_type && type ? make(type) : nullptr;
    --depth_;
    return known_[type.key()] = layout;
}

const Layout* LayoutReader::make(const Die& type) {
    if (const Die whole = complete(type); whole && whole.key() != type.key()) {
        return read_part(whole);
    }
    Layout& layout = layouts_.emplace_back();
    layout.name = plain_type_name(binary_.qualified_name(type));
    layout.name = layout.name.empty() || layout.name.ends_with("::") ? layout.name + "unnamed" : layout.name;
    layout.size = type.number(DW_AT_byte_size).value_or(0);
    switch (type.tag()) {
    case DW_TAG_base_type:
        make_scalar(layout, scalar_kind(type, layout.size));
        break;
    case DW_TAG_enumeration_type:
        read_enum(type, layout);
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        layout.form = Form::Address;
        layout.size = layout.alignment = sizeof(void*);
        break;
    case DW_TAG_ptr_to_member_type:
        layout.alignment = sizeof(void*);
        layout.size = sizeof(void*) * (type.type().tag() == DW_TAG_subroutine_type ? 2 : 1);
        break;
    case DW_TAG_array_type:
        return read_array(type, layout);
    default:
        if (type.is_class() && !read_standard(type, layout) && !type.has(DW_AT_declaration)) {
            read_class(type, layout);
        }
    }
    layout.alignment = std::max<std::size_t>(layout.alignment, type.number(DW_AT_alignment).value_or(1));
    // The standard library's wrappers, such as std::array, std::atomic and std::queue, are shown as what they hold.
    if (layout.form == Form::Struct && layout.name.starts_with("std::") && layout.members.size() == 1 &&
        layout.members[0].layout->size == layout.size && layout.members[0].bits == 0) {
        return layout.members[0].layout;
    }
    return layout.size > 0 ? &layout : nullptr;
}

void LayoutReader::read_enum(const Die& type, Layout& layout) {
    const Die integer = type.type();
    layout.size = layout.size > 0 ? layout.size : integer.number(DW_AT_byte_size).value_or(0);
    const auto kind = scalar_kind(integer ? integer : type, layout.size);
    make_scalar(layout, kind == Kind::Bool ? Kind::UInt8 : kind);
    if (kind && layout.name == rules_.entity_type) {
        layout.form = Form::Entity;
        return;
    }
    for (const Die& child : kind ? type.children() : std::vector<Die>{}) {
        if (const auto bits = child.number(DW_AT_const_value); bits && child.tag() == DW_TAG_enumerator) {
            const std::size_t spare = 64 - layout.size * 8;
            const std::int64_t value = is_signed_integer(layout.scalar)
                                           ? static_cast<std::int64_t>(*bits << spare) >> spare
                                           : static_cast<std::int64_t>(*bits << spare >> spare);
            layout.enumerators.push_back({std::string{child.name()}, value});
        }
    }
}

const Layout* LayoutReader::read_array(const Die& type, Layout& layout) {
    const Layout* inner = read_part(type.type());
    std::vector<Die> ranges = type.children();
    for (; inner != nullptr && !ranges.empty(); ranges.pop_back()) {
        const auto last = ranges.back().number(DW_AT_upper_bound);
        const std::size_t count = ranges.back().number(DW_AT_count).value_or(last ? *last + 1 : 0);
        Layout& array = ranges.size() == 1 ? layout : layouts_.emplace_back();
        array = {.form = inner->name == "char" ? Form::Chars : Form::Array,
                 .name = inner->name + "[]",
                 .size = count * inner->size,
                 .alignment = type.has(DW_AT_GNU_vector) ? std::bit_ceil(count * inner->size) : inner->alignment,
                 .element = inner,
                 .count = count,
                 .is_flat = inner->is_flat,
                 .can_make = inner->can_make};
        inner = &array;
    }
    return inner;
}

bool LayoutReader::add_members(const Die& type, Layout& layout) {
    std::vector<std::size_t> starts{layout.size};
    for (const Die& child : type.children()) {
        const bool is_base = child.tag() == DW_TAG_inheritance;
        if (child.tag() == DW_TAG_subprogram && child.name().starts_with('~') && !child.number(DW_AT_artificial) &&
            !child.number(DW_AT_defaulted)) {
            layout.can_make = false;
        }
        if (!is_base && (child.tag() != DW_TAG_member || child.has(DW_AT_declaration))) {
            continue;
        }
        const Layout* part = read_part(child.type());
        const auto bit = first_bit_of(child, part != nullptr ? part->size : 0);
        if (!bit || child.number(DW_AT_virtuality).value_or(0) != 0) {
            return false;
        }
        starts.push_back(*bit / 8);
        const auto bits = static_cast<unsigned>(child.number(DW_AT_bit_size).value_or(0));
        Layout::Member member{std::string{is_base ? "base" : child.name()}, part, *bit / 8,
                              static_cast<unsigned>(*bit % 8), bits};
        layout.alignment = std::max(layout.alignment, part != nullptr ? part->alignment : 1);
        layout.can_make = layout.can_make && part != nullptr && part->can_make;
        layout.has_lock = layout.has_lock || (part != nullptr && (part->is_lock || (is_base && part->has_lock)));
        layout.is_flat = layout.is_flat && (part == nullptr || part->is_flat);
        if (part != nullptr && bits > 0 && (part->form != Form::Scalar || bits > part->size * 8)) {
            return false;
        }
        if (part != nullptr && part->form == Form::Struct &&
            (is_base || member.name.empty() || part->members.empty())) {
            for (Layout::Member inherited : part->members) {
                inherited.offset += member.offset;
                add_member(layout, std::move(inherited));
            }
        } else if (!child.name().starts_with("_vptr") && (part == nullptr || part->size > 0)) {
            add_member(layout, std::move(member));
        }
    }
    // A class that no unit defines is taken to reach as far as the next member.
    std::ranges::sort(starts);
    for (Layout::Member& member : layout.members) {
        if (member.layout == nullptr) {
            const auto next = std::ranges::upper_bound(starts, member.offset);
            member.layout = opaque(next != starts.end() ? *next - member.offset : 0);
        }
    }
    return layout.members.size() <= max_fields;
}

void LayoutReader::read_class(const Die& type, Layout& layout) {
    layout.form = Form::Struct;
    layout.is_lock = layout.name.starts_with("std::") && layout.name.ends_with("mutex");
    if (layout.is_lock || std::ranges::any_of(rules_.hidden_types, [&](const std::string& start) {
            return layout.name.starts_with(start);
        })) {
        layout.is_flat = false;
        layout.alignment = sizeof(void*);
        return;
    }
    layout.can_make = true;
    if (type.tag() == DW_TAG_union_type) {
        read_union(type, layout);
    } else if (!add_members(type, layout)) {
        layout = {.name = layout.name, .size = layout.size, .alignment = std::max(layout.alignment, sizeof(void*))};
    }
    close_locked_parts(layout);
    if (layout.form == Form::Struct && layout.name.starts_with("std::tuple<")) {
        // Each element is in a base of its own, and the last comes first.
        std::ranges::reverse(layout.members);
        for (std::size_t i = 0; i < layout.members.size(); ++i) {
            layout.members[i].name = '_' + std::to_string(i);
        }
    }
}

// Another thread may change the containers that lie beside a mutex, and following their pointers would then crash.
void LayoutReader::close_locked_parts(Layout& layout) {
    for (Layout::Member& member : layout.members) {
        if (layout.has_lock && !member.layout->is_flat) {
            member.layout = opaque(member.layout->size);
        }
    }
}

// Nothing says which member of a union is in use. That does not matter if they are all other names for the same
// numbers, as in a vector of glm.
void LayoutReader::read_union(const Die& type, Layout& layout) {
    std::vector<std::pair<std::size_t, Kind>> agreed;
    bool agree = true;
    for (const Die& child : type.children()) {
        if (child.tag() != DW_TAG_member || child.has(DW_AT_declaration)) {
            continue;
        }
        const Layout* part = read_part(child.type());
        std::vector<std::pair<std::size_t, Kind>> numbers;
        agree = agree && part != nullptr && !child.has(DW_AT_bit_size) && list_numbers(*part, 0, numbers) &&
                !numbers.empty() && (agreed.empty() || numbers == agreed);
        layout.alignment = std::max(layout.alignment, part != nullptr ? part->alignment : 1);
        if (agree && agreed.empty()) {
            agreed = std::move(numbers);
            layout.members =
                child.name().empty() ? part->members : std::vector<Layout::Member>{{std::string{child.name()}, part}};
        }
    }
    if (!agree) {
        layout = {.name = layout.name, .size = layout.size, .alignment = layout.alignment};
    }
}

} // namespace oecs::detail
