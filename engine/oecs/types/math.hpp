#pragma once

// Vectors, rotations and transforms. Space is right-handed, and angles are in radians.

#include <oecs/types/vector.hpp>

namespace oecs {

/// A rotation; the default is none. Functions that take one expect it to have length 1.
struct quaternion {
    float x = 0, y = 0, z = 0, w = 1;
    bool operator==(const quaternion&) const = default;

    /// Returns the rotation by `angle` about `axis`, which is anticlockwise when the axis points at the viewer. `axis`
    /// may have any length but 0.
    static quaternion from_axis_angle(float3 axis, float angle);
};
OECS_DETAIL_PREBUILT_STRUCT(quaternion);

/// Rotates by `b`, then by `a`.
quaternion operator*(quaternion a, quaternion b);
float3 operator*(quaternion rotation, float3 vector);
float dot(quaternion a, quaternion b);
quaternion inverse(quaternion rotation);
quaternion normalise(quaternion rotation);
/// Turns from `a` to `b` along the shorter arc at a steady speed, as `t` goes from 0 to 1.
quaternion slerp(quaternion a, quaternion b, float t);

/// A transform held as four columns, of which `w` is the translation. The default is the identity.
struct float4x4 {
    float4 x{1, 0, 0, 0}, y{0, 1, 0, 0}, z{0, 0, 1, 0}, w{0, 0, 0, 1};
    bool operator==(const float4x4&) const = default;

    /// Scales, then rotates, then translates.
    static float4x4 from_transform(float3 translation, quaternion rotation = {}, float3 scale = {1, 1, 1});
};
OECS_DETAIL_PREBUILT_STRUCT(float4x4);

/// Applies `b`, then `a`.
float4x4 operator*(const float4x4& a, const float4x4& b);
float4 operator*(const float4x4& matrix, float4 vector);
/// A point is translated and a direction is not. Neither is divided by w.
float3 transform_point(const float4x4& matrix, float3 point);
float3 transform_direction(const float4x4& matrix, float3 direction);
float4x4 transpose(const float4x4& matrix);
float determinant(const float4x4& matrix);
/// Returns the inverse matrix, which is not finite if the determinant is 0.
float4x4 inverse(const float4x4& matrix);

} // namespace oecs
