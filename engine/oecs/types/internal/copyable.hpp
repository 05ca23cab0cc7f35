#pragma once

// Tells whether a type can really be copied. The language says that `std::vector<std::unique_ptr<T>>` can, and so can
// any struct that holds one, and then the copy fails to compile.

#include <oecs/types/internal/traits.hpp>

namespace oecs::detail {

/// Whether copying the bytes of a T is a legal way to copy it.
template <class T>
concept CopiedAsBytes = __is_trivially_copyable(T) && __is_constructible(T, const T&);

/// Looks inside containers, tuples, variants, optionals and aggregates, and takes any other class at its word. `Outer`
/// are the types that T lies within, which ends the search in a type that holds a list of itself.
template <class T, class... Outer> constexpr bool is_copyable();

/// Stands for the value of any member in an aggregate's initialiser. If `picky`, it refuses an uncopyable member.
template <bool picky, class... Outer> struct MemberValue {
    template <class M>
        requires(!picky || (!is_same<M, MemberValue> && is_copyable<M, Outer...>()))
    operator M() const {
        return reinterpret_cast<M (*)()>(never_called)();
    }
    template <class M>
        requires(picky && !is_same<M, MemberValue> && !is_copyable<M, Outer...>())
    operator M() const = delete;

    // Without a body, the conversion would draw a warning for a type in an unnamed namespace.
    void (*never_called)();
};
using AnyValue = MemberValue<false>;

template <class Value, class> using FirstOf = Value;

/// Counts the members of an aggregate, up to 64, in `Counted`, and then offers each of them a `Picky`.
template <class T, class Picky, class... Counted> constexpr bool takes_picky_values() {
    if constexpr (sizeof...(Counted) < 64 && requires { T{Counted{}..., AnyValue{}}; }) {
        return takes_picky_values<T, Picky, Counted..., AnyValue>();
    } else {
        return sizeof...(Counted) == 0 || requires { T{FirstOf<Picky, Counted>{}...}; };
    }
}

template <class... Outer, template <class...> class Holder, class... Parts>
constexpr bool has_copyable_parts(Tag<Holder<Parts...>> /*type*/) {
    return (is_copyable<Bare<Parts>, Holder<Parts...>, Outer...>() && ...);
}

template <class T, class... Outer> constexpr bool is_copyable() {
    if constexpr (is_one_of<T, Outer...> || !requires { sizeof(T); }) {
        return true;
    } else if constexpr (__is_trivially_copyable(T) || !__is_constructible(T, const T&)) {
        return __is_constructible(T, const T&);
    } else if constexpr (__is_aggregate(T)) {
        return takes_picky_values<T, MemberValue<true, T, Outer...>>();
    } else if constexpr (requires(T& parts) {
                             get<0>(parts);
                             detail::has_copyable_parts(Tag<T>{});
                         }) {
        return detail::has_copyable_parts<Outer...>(Tag<T>{});
    } else if constexpr (requires { typename T::value_type; } &&
                         (
                             requires { typename T::allocator_type; } || requires { typename T::container_type; } ||
                             requires { &T::has_value; })) {
        return is_copyable<Bare<typename T::value_type>, T, Outer...>();
    } else {
        return true;
    }
}

} // namespace oecs::detail
