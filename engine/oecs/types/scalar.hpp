#pragma once

// Functions of one float, for code that cannot afford <cmath>. They give the same bits on every processor and with
// every C library, which std::sin and its kin do not.

#if !defined(__GNUC__)
extern "C" double sqrt(double);
#endif

// <windows.h> may have defined these two.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

namespace oecs::math {

/// This is the float that is nearest to pi.
inline constexpr float pi = 3.14159265358979323846F;

/// These work as their namesakes in the standard library do. If `a` or `b` is a NaN, `min` and `max` give `a`.
constexpr float min(float a, float b) {
    return b < a ? b : a;
}
constexpr float max(float a, float b) {
    return a < b ? b : a;
}
constexpr float clamp(float value, float low, float high) {
    return min(max(value, low), high);
}
/// Interpolates linearly, giving `a` where `t` is 0 and `b` where it is 1.
constexpr float lerp(float a, float b, float t) {
    return a * (1 - t) + b * t;
}
constexpr float abs(float value) {
    return value <= 0 ? 0 - value : value;
}

/// Returns the correctly rounded square root, or a NaN for a negative value.
inline float sqrt(float value) {
#if defined(__GNUC__)
    return __builtin_sqrtf(value);
#else
    return static_cast<float>(::sqrt(value));
#endif
}

/// The greatest whole number that is not above `value`.
float floor(float value);
/// Angles are in radians. Sine and cosine are within 1e-7 of the truth for angles up to a million.
float sin(float angle);
float cos(float angle);
/// The angle of the point (x, y), from -pi to pi.
float atan2(float y, float x);

} // namespace oecs::math

#pragma pop_macro("max")
#pragma pop_macro("min")
