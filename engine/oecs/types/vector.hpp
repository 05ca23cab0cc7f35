#pragma once

#include <oecs/types/description.hpp>
#include <oecs/types/scalar.hpp>

// Does what OECS_STRUCT does, but leaves the description to math.cpp, so that scripts need not compile it.
#define OECS_DETAIL_PREBUILT_STRUCT(Type)                  \
    constexpr Role oecs_role(detail::Tag<Type> /*type*/) { \
        return Role::Value;                                \
    }                                                      \
    const detail::TypeDescription& oecs_describe(detail::Tag<Type> /*type*/)

// <windows.h> may have defined these two.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

namespace oecs {

/// `+ - * /` and their assignments work member by member, between two vectors of one size or a vector and a float.
struct float2 {
    float x = 0, y = 0;
    bool operator==(const float2&) const = default;
};
OECS_DETAIL_PREBUILT_STRUCT(float2);

/// A vector of three floats takes twelve bytes, with no padding.
struct float3 {
    float x = 0, y = 0, z = 0;
    bool operator==(const float3&) const = default;
};
OECS_DETAIL_PREBUILT_STRUCT(float3);

/// A vector of four floats does its arithmetic in one vector register.
struct float4 {
    float x = 0, y = 0, z = 0, w = 0;
    bool operator==(const float4&) const = default;
};
OECS_DETAIL_PREBUILT_STRUCT(float4);

/// The vector types that the functions below take.
template <class V>
concept FloatVector = detail::is_one_of<V, float2, float3, float4>;

namespace detail {

template <class V, class Operation> constexpr V each(V a, V b, Operation operation) {
    if constexpr (sizeof(V) == sizeof(float2)) {
        return {operation(a.x, b.x), operation(a.y, b.y)};
    } else if constexpr (sizeof(V) == sizeof(float3)) {
        return {operation(a.x, b.x), operation(a.y, b.y), operation(a.z, b.z)};
    } else {
        return {operation(a.x, b.x), operation(a.y, b.y), operation(a.z, b.z), operation(a.w, b.w)};
    }
}

} // namespace detail

// A float4 fills a vector register. Shorter vectors stay scalar, so that a loop over them is vectorised across
// entities.
#if defined(__GNUC__)
#define OECS_DETAIL_IN_LANES(op)                                                                         \
    if (!__builtin_is_constant_evaluated()) {                                                            \
        using Lanes = float __attribute__((vector_size(16)));                                            \
        return __builtin_bit_cast(float4, __builtin_bit_cast(Lanes, a) op __builtin_bit_cast(Lanes, b)); \
    }
#else
#define OECS_DETAIL_IN_LANES(op)
#endif

#define OECS_DETAIL_ASSIGNMENTS(V, op, assign)    \
    constexpr V& operator assign(V& a, V b) {     \
        return a = a op b;                        \
    }                                             \
    constexpr V& operator assign(V& a, float b) { \
        return a = a op b;                        \
    }

// The operators are spelt out, because each helper function or template that a script uses adds to its reload.
#define OECS_DETAIL_OPERATOR(op, assign)                         \
    constexpr float2 operator op(float2 a, float2 b) {           \
        return {a.x op b.x, a.y op b.y};                         \
    }                                                            \
    constexpr float2 operator op(float2 a, float b) {            \
        return {a.x op b, a.y op b};                             \
    }                                                            \
    constexpr float2 operator op(float a, float2 b) {            \
        return {a op b.x, a op b.y};                             \
    }                                                            \
    constexpr float3 operator op(float3 a, float3 b) {           \
        return {a.x op b.x, a.y op b.y, a.z op b.z};             \
    }                                                            \
    constexpr float3 operator op(float3 a, float b) {            \
        return {a.x op b, a.y op b, a.z op b};                   \
    }                                                            \
    constexpr float3 operator op(float a, float3 b) {            \
        return {a op b.x, a op b.y, a op b.z};                   \
    }                                                            \
    constexpr float4 operator op(float4 a, float4 b) {           \
        OECS_DETAIL_IN_LANES(op)                                 \
        return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w}; \
    }                                                            \
    constexpr float4 operator op(float4 a, float b) {            \
        return a op float4{b, b, b, b};                          \
    }                                                            \
    constexpr float4 operator op(float a, float4 b) {            \
        return float4{a, a, a, a} op b;                          \
    }                                                            \
    OECS_DETAIL_ASSIGNMENTS(float2, op, assign)                  \
    OECS_DETAIL_ASSIGNMENTS(float3, op, assign)                  \
    OECS_DETAIL_ASSIGNMENTS(float4, op, assign)
OECS_DETAIL_OPERATOR(+, +=)
OECS_DETAIL_OPERATOR(-, -=)
OECS_DETAIL_OPERATOR(*, *=)
OECS_DETAIL_OPERATOR(/, /=)
#undef OECS_DETAIL_OPERATOR
#undef OECS_DETAIL_ASSIGNMENTS
#undef OECS_DETAIL_IN_LANES

template <FloatVector V> constexpr V operator-(V a) {
    return -0.0F - a;
}

/// These functions work on each member of a vector separately.
template <FloatVector V> constexpr V min(V a, V b) {
    return detail::each(a, b, math::min);
}
template <FloatVector V> constexpr V max(V a, V b) {
    return detail::each(a, b, math::max);
}
template <FloatVector V> constexpr V clamp(V value, V low, V high) {
    return min(max(value, low), high);
}
template <FloatVector V> constexpr V abs(V a) {
    return detail::each(a, a, [](float member, float /*same*/) { return math::abs(member); });
}
template <FloatVector V> constexpr V lerp(V a, V b, float t) {
    return a * (1 - t) + b * t;
}

/// Returns the dot product, whose terms are summed in order from x to w.
template <FloatVector V> constexpr float dot(V a, V b) {
    const V products = a * b;
    float sum = products.x + products.y;
    if constexpr (sizeof(V) >= sizeof(float3)) {
        sum += products.z;
    }
    if constexpr (sizeof(V) == sizeof(float4)) {
        sum += products.w;
    }
    return sum;
}

/// Returns the right-handed cross product: x cross y is z.
constexpr float3 cross(float3 a, float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// These functions measure Euclidean lengths and distances.
template <FloatVector V> constexpr float length_squared(V a) {
    return dot(a, a);
}
template <FloatVector V> float length(V a) {
    return math::sqrt(dot(a, a));
}
template <FloatVector V> float distance(V a, V b) {
    return length(a - b);
}

/// Returns the vector of length 1 in the same direction. A vector of length 0 stays as it is.
template <FloatVector V> V normalise(V a) {
    const float size = length(a);
    return a / (size > 0 ? size : 1);
}

/// Returns `a` bounced off a surface whose `normal` has length 1.
template <FloatVector V> constexpr V reflect(V a, V normal) {
    return a - normal * (2 * dot(a, normal));
}

} // namespace oecs

#pragma pop_macro("max")
#pragma pop_macro("min")
