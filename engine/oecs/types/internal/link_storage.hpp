#pragma once

// What a world stores for a relationship that is `many` or `ordered`. The game's struct is then one link, and the
// component is a type made from it, so that snapshots, history and tools see nothing but ordinary fields.

#include <oecs/types/description.hpp>

namespace oecs {

/// This is defined in <oecs/schema/links.hpp>.
template <class R> struct Links;

namespace detail {

template <class R>
concept HasLinkOptions = requires { oecs_link_options(Tag<Bare<R>>{}); };

template <class R>
concept ManyLinks = HasLinkOptions<R> && oecs_link_options(Tag<Bare<R>>{}).many;

template <class R>
concept OrderedLinks = HasLinkOptions<R> && oecs_link_options(Tag<Bare<R>>{}).ordered;

/// A link of an ordered relationship, with its place among the sources of its target. The place is the last member
/// and is aligned as the whole is, so it lies beyond all the bytes of R.
template <class R> struct Placed : R {
    alignas(R) alignas(double) double source_order = 0;
};

/// One link of R as a world stores it.
template <class R> struct LinkOf {
    using Type = R;
};
template <OrderedLinks R> struct LinkOf<R> {
    using Type = Placed<R>;
};

/// Whether the component that a world stores for R is another type than R.
template <class R>
concept HasOwnRow = ManyLinks<R> || OrderedLinks<R>;

template <class R> struct RowOf : LinkOf<R> {};
template <class R> struct RowOf<const R> {
    using Type = const typename RowOf<R>::Type;
};
template <class R>
    requires ManyLinks<R> && is_same<R, Bare<R>>
struct RowOf<R> {
    using Type = Links<R>;
};

/// Returns `layout` with the name, members and options of the relationship that `link` describes.
TypeDescription described_as(const TypeDescription& link, TypeDescription layout);

/// The description of the component that holds the links of R, or null if R is its own.
template <class R> constexpr Describe stored_description() {
    if constexpr (ManyLinks<R>) {
        static_assert(
            requires { sizeof(Links<R>); }, "include <oecs/schema/links.hpp> before a relationship that is .many");
        return description_of<Links<R>>;
    } else if constexpr (OrderedLinks<R>) {
        return description_of<Placed<R>>;
    } else {
        return nullptr;
    }
}

template <class R> constexpr Role oecs_role(Tag<Placed<R>> /*type*/) {
    return Role::Value;
}

template <class R> const TypeDescription& oecs_describe(Tag<Placed<R>> /*type*/) {
    static constexpr TypeDescription layout = [] {
        TypeDescription made = layout_of<Placed<R>>(Kind::Struct);
        made.has_source_order = true;
        made.stored = ManyLinks<R> ? stored_description<R>() : nullptr;
        return made;
    }();
    static const TypeDescription description = described_as(description_of<R>(), layout);
    return description;
}

} // namespace detail

} // namespace oecs
