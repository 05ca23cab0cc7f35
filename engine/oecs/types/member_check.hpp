#pragma once

// Proves at compile time that a describing macro lists every member, and names one that it does not.

#include <oecs/types/description.hpp>

namespace oecs::detail {

template <class T> struct Holder {
    T value;
};

/// Never defined: only the addresses of its members are used, and only to fail the compilation.
template <class T> extern const Holder<T> object;

template <class T> struct AnyBaseOf {
    template <class Base>
        requires(__is_base_of(Base, T) && !is_same<Base, T>)
    operator Base() const;
};

template <class T>
concept FlatAggregate = __is_aggregate(T) && !requires { T{AnyBaseOf<T>{}}; };

template <size_t count> struct Count {};

template <class M> struct Member {
    const M* address;
};

template <size_t index, class First, class... Rest> constexpr auto pick(const First& first, const Rest&... rest) {
    if constexpr (index == 0) {
        return Member<First>{&first};
    } else {
        return pick<index - 1>(rest...);
    }
}

#define OECS_DETAIL_BIND(count, ...)                                                          \
    template <size_t index, class T> constexpr auto member_at(const T& value, Count<count>) { \
        const auto& [__VA_ARGS__] = value;                                                    \
        return pick<index>(__VA_ARGS__);                                                      \
    }
OECS_DETAIL_BIND(1, a)
OECS_DETAIL_BIND(2, a, b)
OECS_DETAIL_BIND(3, a, b, c)
OECS_DETAIL_BIND(4, a, b, c, d)
OECS_DETAIL_BIND(5, a, b, c, d, e)
OECS_DETAIL_BIND(6, a, b, c, d, e, f)
OECS_DETAIL_BIND(7, a, b, c, d, e, f, g)
OECS_DETAIL_BIND(8, a, b, c, d, e, f, g, h)
OECS_DETAIL_BIND(9, a, b, c, d, e, f, g, h, i)
OECS_DETAIL_BIND(10, a, b, c, d, e, f, g, h, i, j)
OECS_DETAIL_BIND(11, a, b, c, d, e, f, g, h, i, j, k)
OECS_DETAIL_BIND(12, a, b, c, d, e, f, g, h, i, j, k, l)
OECS_DETAIL_BIND(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
OECS_DETAIL_BIND(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
OECS_DETAIL_BIND(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
OECS_DETAIL_BIND(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
OECS_DETAIL_BIND(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
OECS_DETAIL_BIND(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
OECS_DETAIL_BIND(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
OECS_DETAIL_BIND(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
OECS_DETAIL_BIND(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
OECS_DETAIL_BIND(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
OECS_DETAIL_BIND(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
OECS_DETAIL_BIND(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
OECS_DETAIL_BIND(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
OECS_DETAIL_BIND(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
OECS_DETAIL_BIND(27, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A)
OECS_DETAIL_BIND(28, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B)
OECS_DETAIL_BIND(29, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C)
OECS_DETAIL_BIND(30, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, D)
OECS_DETAIL_BIND(31, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, D, E)
OECS_DETAIL_BIND(32, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, D, E, F)
#undef OECS_DETAIL_BIND

template <auto member> struct UnlistedMember {
    static_assert(sizeof(member) == 0, "this member is missing from its type's describing macro; list it there, as "
                                       "OECS_TRANSIENT(member) if it is not to be saved");
};

template <class T, class Listed, size_t count, size_t index = 0> constexpr void name_unlisted_member() {
    if constexpr (index < count && count <= 32) {
        constexpr auto member = member_at<index>(object<T>.value, Count<count>{});
        if constexpr (Listed{}(object<T>.value, member.address)) {
            name_unlisted_member<T, Listed, count, index + 1>();
        } else {
            (void)UnlistedMember<member>{};
        }
    }
}

struct AnyValue {
    template <class T> operator T() const;
};

/// `Takes` says whether T can be built from the listed members, one more, and the given values.
template <class T, class Takes, class... More> constexpr size_t count_further_members() {
    if constexpr (sizeof...(More) < 32 && Takes{}(Tag<T>{}, More{}..., AnyValue{})) {
        return count_further_members<T, Takes, More..., AnyValue>();
    } else {
        return sizeof...(More);
    }
}

/// Whether the listed members fill the type, but for padding. All that can be known of a class with constructors.
template <class T> constexpr bool fills(const Entry* entries, size_t count) {
    size_t end = 0;
    for (size_t step = 0; step < count; ++step) {
        // An index, since GCC cannot compare an address with null at compile time under UBSan or a script's flags.
        size_t next = count;
        for (size_t index = 0; index < count; ++index) {
            const Entry& entry = entries[index];
            if (entry.size > 0 && entry.offset >= end && (next == count || entry.offset < entries[next].offset)) {
                next = index;
            }
        }
        if (next == count || entries[next].offset - end >= entries[next].alignment) {
            break;
        }
        end = entries[next].offset + entries[next].size;
    }
    return __is_empty(T) || sizeof(T) - end < alignof(T);
}

template <class T, size_t listed_count, class Takes, class Listed>
constexpr bool lists_every_member(const Entry* entries, size_t count, Takes /*takes*/, Listed /*listed*/) {
    if constexpr (!FlatAggregate<T>) {
        return fills<T>(entries, count);
    } else if constexpr (Takes{}(Tag<T>{})) {
        name_unlisted_member<T, Listed, listed_count + 1 + count_further_members<T, Takes>()>();
        return false;
    } else {
        return true;
    }
}

} // namespace oecs::detail
