// The classes of libstdc++ that have forms of their own. A class is taken for one only if its name, its allocator and
// its size are all as expected; any other is read as a struct, whose pointers are shown as addresses.

#include <oecs/probe/detail/layout_reader.hpp>

#include <algorithm>
#include <array>

namespace oecs::detail {

namespace {

struct StandardContainer {
    std::string_view name;
    Layout::Form form;
    std::size_t words;
    /// The member whose second template argument is the element. Without one, it is the container's own first.
    std::string_view core{};
};

constexpr auto standard_containers = std::to_array<StandardContainer>({
    {"vector", Layout::Form::Vector, 3},
    {"deque", Layout::Form::Deque, 10},
    {"list", Layout::Form::List, 3},
    {"forward_list", Layout::Form::ForwardList, 1},
    {"map", Layout::Form::Tree, 6, "_M_t"},
    {"multimap", Layout::Form::Tree, 6, "_M_t"},
    {"set", Layout::Form::Tree, 6},
    {"multiset", Layout::Form::Tree, 6},
    {"unordered_map", Layout::Form::Hash, 7, "_M_h"},
    {"unordered_multimap", Layout::Form::Hash, 7, "_M_h"},
    {"unordered_set", Layout::Form::Hash, 7},
    {"unordered_multiset", Layout::Form::Hash, 7},
});

// A class with virtual functions may be the base of a larger object than its layout says.
bool is_polymorphic(LayoutReader& reader, const Die& type, std::size_t depth = 0) {
    return depth > max_nesting || std::ranges::any_of(reader.complete(type).children(), [&](const Die& child) {
               return child.tag() == DW_TAG_inheritance
                          ? !reader.complete(child.type()) || is_polymorphic(reader, child.type(), depth + 1)
                          : child.tag() == DW_TAG_member && child.name().starts_with("_vptr");
           });
}

} // namespace

bool LayoutReader::read_variant(const Die& type, Layout& layout) {
    const auto index = find_member(type, "_M_index");
    if (!index || index->member.type().number(DW_AT_byte_size) != 1) {
        return false;
    }
    // g++ leaves out the variant's own template arguments, so the alternatives are found along its chain of unions.
    std::vector<Layout::Member> alternatives;
    const auto storage = find_member(type, "_M_u");
    for (Die rest = storage ? complete(storage->member.type()) : Die{}; rest;) {
        const std::vector<Die> parts = rest.children();
        const auto first = std::ranges::find(parts, "_M_first", &Die::name);
        const auto next = std::ranges::find(parts, "_M_rest", &Die::name);
        if (first == parts.end() || next == parts.end()) {
            break;
        }
        const std::vector<Die> held = complete(first->type()).template_types();
        alternatives.push_back({"", held.empty() ? nullptr : read_part(held[0])});
        rest = complete(next->type());
    }
    if (alternatives.empty() || std::ranges::count(alternatives, nullptr, &Layout::Member::layout) > 0) {
        return false;
    }
    layout.can_make = true;
    for (const Layout::Member& alternative : alternatives) {
        layout.alignment = std::max(layout.alignment, alternative.layout->alignment);
        layout.can_make = layout.can_make && alternative.layout->can_make;
    }
    layout.form = Layout::Form::Variant;
    layout.members = std::move(alternatives);
    layout.count = index->offset;
    return true;
}

bool LayoutReader::read_standard(const Die& type, Layout& layout) {
    using enum Layout::Form;
    std::vector<std::string> path = binary_.path_of(type);
    const bool is_new_abi = std::erase(path, "__cxx11") > 0;
    if (path.size() != 2 || path[0] != "std") {
        return false;
    }
    const std::string family = path[1].substr(0, path[1].find('<'));
    const auto become = [&](Layout::Form form, const Layout* element, bool can_make) {
        layout.form = form;
        layout.element = element;
        layout.alignment = form == Optional ? element->alignment : sizeof(void*);
        layout.can_make = can_make;
        layout.is_flat = form == Address;
        return true;
    };
    // These two are often only declared, since the library itself defines them.
    if (is_new_abi && path[1] == "basic_string<char, std::char_traits<char>, std::allocator<char> >") {
        layout.size = sizeof(std::string);
        return become(String, nullptr, true);
    }
    if (path[1] == "vector<bool, std::allocator<bool> >") {
        layout.size = sizeof(std::vector<bool>);
        return become(Bits, nullptr, true);
    }
    if (family == "variant") {
        layout.is_flat = !read_variant(type, layout);
        return !layout.is_flat;
    }
    if ((family == "shared_ptr" || family == "weak_ptr") && layout.size == 2 * sizeof(void*)) {
        return become(Address, nullptr, false);
    }
    const auto* const container = std::ranges::find(standard_containers, family, &StandardContainer::name);
    const bool is_container = container != standard_containers.end();
    const std::vector<Die> arguments = type.template_types();
    if (arguments.empty() || (!is_container && family != "optional" && family != "unique_ptr")) {
        return false;
    }
    if (family == "optional") {
        const Layout* held = read_part(arguments[0]);
        return held != nullptr && layout.size > held->size && become(Optional, held, held->can_make);
    }
    if (family == "unique_ptr") {
        const bool owns = arguments.back().name().starts_with("default_delete<") &&
                          arguments[0].tag() != DW_TAG_array_type && !is_polymorphic(*this, arguments[0]);
        if (layout.size == sizeof(void*) && owns) {
            pending_.emplace_back(&layout, arguments[0]);
        }
        return layout.size == sizeof(void*) && become(owns ? Owner : Address, nullptr, false);
    }
    if (layout.size != container->words * sizeof(void*) || !arguments.back().name().starts_with("allocator<")) {
        return false;
    }
    Die element_type = arguments[0];
    if (!container->core.empty()) {
        const auto core = find_member(type, container->core);
        const std::vector<Die> inner = core ? complete(core->member.type()).template_types() : std::vector<Die>{};
        element_type = inner.size() > 1 ? inner[1] : Die{};
    }
    pending_.emplace_back(&layout, element_type);
    layout.is_map = !container->core.empty();
    layout.has_unique_keys = family.find("multi") == std::string::npos;
    return become(container->form, nullptr, container->form == Vector);
}

void LayoutReader::read_elements() {
    std::vector<Layout*> owners;
    while (!pending_.empty()) {
        const auto [container, type] = pending_.back();
        pending_.pop_back();
        container->element = read_part(type);
        if (container->form == Layout::Form::Owner) {
            owners.push_back(container);
        } else if (container->element == nullptr || container->element->size == 0) {
            *container = {.name = container->name, .size = container->size, .alignment = container->alignment};
        }
    }
    // A chain of owners can be longer than a value may be deep, so one that can lead to another like it is not
    // followed.
    for (Layout* owner : owners) {
        if (owner->element == nullptr ||
            any_part(*owner->element, [&](const Layout& part) { return &part == owner; })) {
            *owner = {
                .form = Layout::Form::Address, .name = owner->name, .size = owner->size, .alignment = owner->alignment};
        }
    }
}

} // namespace oecs::detail
