#pragma once

#include <oecs/schema/internal/container_operations.hpp>
#include <oecs/types/concepts.hpp>

#include <vector>

namespace oecs {

/// All the links that one source has of the `many` relationship R, in ascending id of their targets. There is at least
/// one. It is what `read<R>(source)`, a loop and a lookup give, and what a behaviour takes by const reference.
///
/// Linking or unlinking that source, or destroying one of its targets, ends all iterators and references into it. To
/// do those on the way, go through `World::targets`, which returns a copy.
template <class R> struct Links {
    using Link = typename detail::LinkOf<R>::Type;

    [[nodiscard]] const Link* begin() const { return links.data(); }
    [[nodiscard]] const Link* end() const { return links.data() + links.size(); }
    [[nodiscard]] std::size_t size() const { return links.size(); }
    const R& operator[](std::size_t index) const { return links[index]; }

    std::vector<Link> links;
};

namespace detail {

template <class Link> const TypeDescription& link_list_description() {
    using List = std::vector<Link>;
    static constexpr ContainerOperations operations{
        .size = [](const void* list) { return static_cast<const List*>(list)->size(); },
        .clear = [](const Type&, void* list) { static_cast<List*>(list)->clear(); },
        .at = [](const Type&, const void* list, std::size_t index) -> const void* {
            return &(*static_cast<const List*>(list))[index];
        },
        .append = [](const Type&, void* list) -> void* { return &static_cast<List*>(list)->emplace_back(); },
        .pop = [](const Type&, void* list) { static_cast<List*>(list)->pop_back(); }};
    static constexpr TypeDescription description = [] {
        TypeDescription made = layout_of<List>(Kind::List);
        made.element = description_of<Link>;
        made.container = &operations;
        return made;
    }();
    return description;
}

template <class R> constexpr Role oecs_role(Tag<Links<R>> /*type*/) {
    return Role::Value;
}

template <class R> const TypeDescription& oecs_describe(Tag<Links<R>> /*type*/) {
    static constexpr Entry entries[] = {{.name = "links",
                                         .type = link_list_description<typename Links<R>::Link>,
                                         .size = sizeof(Links<R>),
                                         .alignment = alignof(Links<R>)},
                                        {.options = [] { return oecs_link_options(Tag<R>{}); }}};
    static constexpr TypeDescription layout = [] {
        TypeDescription made = layout_of<Links<R>>(Kind::Struct);
        made.entries = entries;
        made.entry_count = 2;
        return made;
    }();
    static const TypeDescription description = described_as(description_of<R>(), layout);
    return description;
}

} // namespace detail

} // namespace oecs
