#pragma once

// Checks that a describing macro lists every member. Most types are judged at compile time. In the others a member
// could hide where padding might be, so their description gets a function that shows it when the type is first used.

#include <oecs/types/description.hpp>

namespace oecs::detail {

template <class T> struct Holder {
    T value;
};

/// This object is never defined. Only the addresses of its members are used, so that an error can name one.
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

template <class T, class IsListed, size_t count, size_t index = 0> constexpr void name_unlisted_member() {
    if constexpr (index < count && count <= 32) {
        constexpr auto member = member_at<index>(object<T>.value, Count<count>{});
        if constexpr (IsListed{}(object<T>.value, member.address)) {
            name_unlisted_member<T, IsListed, count, index + 1>();
        } else {
            (void)UnlistedMember<member>{};
        }
    }
}

/// Says which initialisers an aggregate takes. Each begins with a `{}` for every listed member.
struct InitialiserTrial {
    bool takes_listed;
    bool takes_one_more;
    /// The initialiser goes on with one more `{}`, and then with each value that the trial was given, in braces.
    bool takes_braces;
};

template <class T, class Try, class... More> constexpr size_t count_further_members() {
    if constexpr (sizeof...(More) < 32 && Try{}(Tag<T>{}, More{}..., AnyValue{}).takes_braces) {
        return count_further_members<T, Try, More..., AnyValue>();
    } else {
        return sizeof...(More);
    }
}

/// Says how the listed members of a type lie in it.
struct ListedMembers {
    size_t count = 0;
    /// Whether some bytes belong to none of them.
    bool has_gap = false;
    /// Whether a gap is too wide to be padding.
    bool has_wide_gap = false;
    /// Whether one of them is a bit-field, whose bytes count as a gap.
    bool has_bit_fields = false;
};

/// Measures the gaps between the listed members. Outside the standard layout, a member may also follow the padding at
/// the end of a base.
constexpr ListedMembers survey_members(const Entry* entries, size_t count, size_t size, size_t alignment,
                                       bool is_standard_layout) {
    ListedMembers listed;
    size_t end = 0;
    const auto skip_to = [&](size_t offset, size_t aligned) {
        listed.has_gap = listed.has_gap || offset > end;
        listed.has_wide_gap = listed.has_wide_gap || offset - end >= (is_standard_layout ? aligned : alignment);
    };
    for (size_t step = 0; step < count; ++step) {
        listed.count += entries[step].size > 0 ? 1 : 0;
        listed.has_bit_fields = listed.has_bit_fields || entries[step].is_bit_field;
        // An index, since GCC cannot compare an address with null at compile time under UBSan or a script's flags.
        size_t next = count;
        for (size_t index = 0; index < count; ++index) {
            const Entry& entry = entries[index];
            if (entry.size > 0 && entry.offset >= end && (next == count || entry.offset < entries[next].offset)) {
                next = index;
            }
        }
        if (next < count) {
            skip_to(entries[next].offset, entries[next].alignment);
            end = entries[next].offset + entries[next].size;
        }
    }
    skip_to(size, alignment);
    listed.has_wide_gap = listed.has_wide_gap && !listed.has_bit_fields;
    return listed;
}

enum class MemberVerdict : uint8_t { AllListed, OneMissing, Unknown };

template <class T, size_t count, bool has_gap, bool has_wide_gap, bool has_bit_fields, class Try, class IsListed>
constexpr MemberVerdict judge_members(Try /*trial*/, IsListed /*is_listed*/) {
    if constexpr (!has_gap || (__is_empty(T) && count == 0)) {
        return MemberVerdict::AllListed;
    } else if constexpr (!FlatAggregate<T> || !Try{}(Tag<T>{}).takes_listed) {
        return has_wide_gap && !__is_polymorphic(T) ? MemberVerdict::OneMissing : MemberVerdict::Unknown;
    } else if constexpr (Try{}(Tag<T>{}).takes_one_more) {
        if constexpr (!has_bit_fields) {
            name_unlisted_member<T, IsListed, count + 1 + count_further_members<T, Try>()>();
        }
        return MemberVerdict::OneMissing;
    } else {
        return has_wide_gap ? MemberVerdict::OneMissing : MemberVerdict::AllListed;
    }
}

#if defined(__clang__) && __clang_major__ >= 15
/// The compiler passes each member, or its address if it has no format for it, as the last argument of a call.
template <class T> void mark_members(unsigned char* bytes) {
    const auto mark = [bytes](const volatile void* member) {
        if (const size_t at = reinterpret_cast<uintptr_t>(member) - reinterpret_cast<uintptr_t>(bytes);
            at < sizeof(T)) {
            bytes[at] = 1;
        }
    };
    const auto mark_one = [&]<class Argument>(Argument&& argument) {
        if constexpr (is_same<Argument, Bare<Argument>> && requires { mark(argument); }) {
            mark(argument);
        } else {
            mark(__builtin_addressof(argument));
        }
    };
    const auto print = [&]<class... Arguments>(Arguments&&... arguments) {
        (mark_one(static_cast<Arguments&&>(arguments)), ...);
    };
    __builtin_dump_struct(reinterpret_cast<const T*>(bytes), print);
}
#elif defined(__GNUC__) && !defined(__clang__)
/// A pointer to virtual functions is no member. One starts the object, and one each base that has such functions.
template <class T, class... Parts> struct TablePointers {
    template <class Part> static void unmark_in(T* object) {
        // The cast rules out a virtual base, which cannot be found in an object that was never constructed.
        if constexpr (__is_polymorphic(Part) && requires(Part* part) { static_cast<T*>(part); }) {
            __builtin_memset(static_cast<void*>(static_cast<Part*>(object)), 0, sizeof(void*));
        }
    }
    static void unmark(unsigned char* bytes) { (unmark_in<Parts>(reinterpret_cast<T*>(bytes)), ...); }
};

template <class T> void mark_members(unsigned char* bytes) {
    if constexpr (__is_trivially_copyable(T)) {
        __builtin_memset(bytes, 0xFF, sizeof(T));
        __builtin_clear_padding(reinterpret_cast<T*>(bytes));
    } else {
        // For such a type the compiler wants a variable, and a union gives one without running a constructor.
        union Unmade {
            Unmade() {}
            ~Unmade() {}
            T value;
        } unmade;
        __builtin_memset(static_cast<void*>(&unmade), 0xFF, sizeof(T));
        __builtin_clear_padding(&unmade);
        __builtin_memcpy(bytes, static_cast<void*>(&unmade), sizeof(T));
        TablePointers<T, T, __bases(T)...>::unmark(bytes);
    }
}
#else
template <class T> void mark_members(unsigned char* /*bytes*/) {}
#endif

template <class T, MemberVerdict members> constexpr TypeDescription struct_layout_of() {
    TypeDescription description = layout_of<T>(Kind::Struct);
    if constexpr (members == MemberVerdict::Unknown) {
        description.mark_members = mark_members<T>;
    }
    return description;
}

} // namespace oecs::detail
