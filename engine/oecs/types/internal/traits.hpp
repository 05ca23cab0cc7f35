#pragma once

// The few pieces of <cstdint>, <type_traits> and <utility> that types/ needs, without their compile time.

#include <stddef.h> // NOLINT(modernize-deprecated-headers): <cstddef> also parses std::byte and its operators
#include <stdint.h> // NOLINT(modernize-deprecated-headers)

#if defined(__GNUC__) && !defined(_WIN32)
/// Keeps one copy for each shared library, so that two builds of a game can be loaded side by side.
#define OECS_DETAIL_PER_MODULE __attribute__((visibility("hidden")))
#else
#define OECS_DETAIL_PER_MODULE
#endif

#if defined(__GNUC__)
#define OECS_DETAIL_INLINE inline __attribute__((always_inline))
#define OECS_DETAIL_FLATTEN __attribute__((flatten))
#define OECS_DETAIL_PURE __attribute__((pure))
#define OECS_DETAIL_APART __attribute__((noinline))
#define OECS_DETAIL_COLD __attribute__((cold, noinline))
#define OECS_DETAIL_SIGNATURE __PRETTY_FUNCTION__
#else
#define OECS_DETAIL_INLINE __forceinline
#define OECS_DETAIL_FLATTEN
#define OECS_DETAIL_PURE
#define OECS_DETAIL_APART __declspec(noinline)
#define OECS_DETAIL_COLD __declspec(noinline)
#define OECS_DETAIL_SIGNATURE __FUNCSIG__
#endif

namespace oecs::detail {

template <class T> struct Tag {};

template <class A, class B> inline constexpr bool is_same = false;
template <class A> inline constexpr bool is_same<A, A> = true;

template <class T, class... Others> inline constexpr bool is_one_of = (is_same<T, Others> || ...);

template <class T> struct Unqualified {
    using Type = T;
};
template <class T> struct Unqualified<const T> : Unqualified<T> {};
template <class T> struct Unqualified<T&> : Unqualified<T> {};

/// T without const or reference.
template <class T> using Bare = typename Unqualified<T>::Type;

template <size_t... indices> struct Indices {};
#if defined(__GNUC__) && !defined(__clang__)
template <size_t count> using MakeIndices = Indices<__integer_pack(count)...>;
#else
template <class, size_t... indices> struct IndicesOf {
    using Type = Indices<indices...>;
};
template <size_t count> using MakeIndices = typename __make_integer_seq<IndicesOf, size_t, count>::Type;
#endif

/// Returns the position of the lowest set bit of `word`, which must not be 0.
constexpr uint32_t lowest_bit(uint64_t word) {
#if defined(__GNUC__)
    return static_cast<uint32_t>(__builtin_ctzll(word));
#else
    uint32_t position = 0;
    for (; (word & 1U) == 0; word >>= 1U) {
        ++position;
    }
    return position;
#endif
}

/// Selects the placement new below, which stands in for the one in <new>.
struct Place {
    void* address;
};

} // namespace oecs::detail

inline void* operator new(size_t /*size*/, oecs::detail::Place place) {
    return place.address;
}
inline void operator delete(void* /*address*/, oecs::detail::Place /*place*/) noexcept {}
