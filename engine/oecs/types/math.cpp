#include <oecs/types/math.hpp>

namespace oecs {
namespace {

float4 as_vector(quaternion q) {
    return {q.x, q.y, q.z, q.w};
}
quaternion as_quaternion(float4 v) {
    return {v.x, v.y, v.z, v.w};
}
float3 head(float4 v) {
    return {v.x, v.y, v.z};
}
float4 extend(float3 v, float w) {
    return {v.x, v.y, v.z, w};
}

/// The 2x2 minors of the left and right pairs of columns, from which the determinant and the inverse follow.
struct Minors {
    explicit Minors(const float4x4& m)
        : left(cross(head(m.x), head(m.y))), right(cross(head(m.z), head(m.w))),
          left_w(head(m.x) * m.y.w - head(m.y) * m.x.w), right_w(head(m.z) * m.w.w - head(m.w) * m.z.w) {}

    [[nodiscard]] float determinant() const { return dot(left, right_w) + dot(right, left_w); }

    float3 left, right, left_w, right_w;
};

/// Each of these types is the first few of x, y, z and w, all of one type.
template <class T> const detail::TypeDescription& describe(const char* name) {
    using Member = decltype(T::x);
    static constexpr auto entry = [](const char* member, size_t index) {
        return detail::Entry{member,         nullptr,        detail::description_of<Member>, index * sizeof(Member),
                             sizeof(Member), alignof(Member)};
    };
    static constexpr detail::Entry entries[] = {entry("x", 0), entry("y", 1), entry("z", 2), entry("w", 3)};
    static const detail::TypeDescription description = [name] {
        detail::TypeDescription made = detail::layout_of<T>(Kind::Struct);
        made.name = name;
        made.entries = entries;
        made.entry_count = sizeof(T) / sizeof(Member);
        return made;
    }();
    return description;
}

} // namespace

const detail::TypeDescription& oecs_describe(detail::Tag<float2> /*type*/) {
    return describe<float2>("::oecs::float2");
}

const detail::TypeDescription& oecs_describe(detail::Tag<float3> /*type*/) {
    return describe<float3>("::oecs::float3");
}

const detail::TypeDescription& oecs_describe(detail::Tag<float4> /*type*/) {
    return describe<float4>("::oecs::float4");
}

const detail::TypeDescription& oecs_describe(detail::Tag<quaternion> /*type*/) {
    return describe<quaternion>("::oecs::quaternion");
}

const detail::TypeDescription& oecs_describe(detail::Tag<float4x4> /*type*/) {
    return describe<float4x4>("::oecs::float4x4");
}

quaternion quaternion::from_axis_angle(float3 axis, float angle) {
    return as_quaternion(extend(normalise(axis) * math::sin(angle / 2), math::cos(angle / 2)));
}

quaternion operator*(quaternion a, quaternion b) {
    return as_quaternion(a.w * as_vector(b) + a.x * float4{b.w, -b.z, b.y, -b.x} + a.y * float4{b.z, b.w, -b.x, -b.y} +
                         a.z * float4{-b.y, b.x, b.w, -b.z});
}

float3 operator*(quaternion rotation, float3 vector) {
    const float3 axis = head(as_vector(rotation));
    const float3 twice = 2 * cross(axis, vector);
    return vector + rotation.w * twice + cross(axis, twice);
}

float dot(quaternion a, quaternion b) {
    return dot(as_vector(a), as_vector(b));
}

quaternion inverse(quaternion rotation) {
    return {-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

quaternion normalise(quaternion rotation) {
    return as_quaternion(normalise(as_vector(rotation)));
}

quaternion slerp(quaternion a, quaternion b, float t) {
    const float4 from = as_vector(a);
    const float4 to = dot(a, b) < 0 ? -as_vector(b) : as_vector(b);
    // Unlike the arccosine of the dot product, this stays accurate for close rotations.
    const float angle = 2 * math::atan2(length(from - to), length(from + to));
    if (angle < 1e-6F) {
        return a;
    }
    return as_quaternion((from * math::sin((1 - t) * angle) + to * math::sin(t * angle)) / math::sin(angle));
}

float4x4 float4x4::from_transform(float3 translation, quaternion rotation, float3 scale) {
    return {extend(rotation * float3{scale.x, 0, 0}, 0), extend(rotation * float3{0, scale.y, 0}, 0),
            extend(rotation * float3{0, 0, scale.z}, 0), extend(translation, 1)};
}

float4 operator*(const float4x4& matrix, float4 vector) {
    return matrix.x * vector.x + matrix.y * vector.y + matrix.z * vector.z + matrix.w * vector.w;
}

float4x4 operator*(const float4x4& a, const float4x4& b) {
    return {a * b.x, a * b.y, a * b.z, a * b.w};
}

float3 transform_point(const float4x4& matrix, float3 point) {
    return head(matrix * extend(point, 1));
}

float3 transform_direction(const float4x4& matrix, float3 direction) {
    return head(matrix * extend(direction, 0));
}

float4x4 transpose(const float4x4& matrix) {
    const auto& [x, y, z, w] = matrix;
    return {{x.x, y.x, z.x, w.x}, {x.y, y.y, z.y, w.y}, {x.z, y.z, z.z, w.z}, {x.w, y.w, z.w, w.w}};
}

float determinant(const float4x4& matrix) {
    return Minors{matrix}.determinant();
}

float4x4 inverse(const float4x4& matrix) {
    const auto& [x, y, z, w] = matrix;
    const Minors minors{matrix};
    const float divisor = minors.determinant();
    const auto row = [divisor](float4 column, float3 minor, float3 minor_w) {
        return extend(cross(head(column), minor_w) + minor * column.w, -dot(head(column), minor)) / divisor;
    };
    return transpose({row(y, minors.right, minors.right_w), -row(x, minors.right, minors.right_w),
                      row(w, minors.left, minors.left_w), -row(z, minors.left, minors.left_w)});
}

} // namespace oecs
