#include <oecs/types/scalar.hpp>

#include <cmath>
#include <numbers>

// Only operations that IEEE 754 defines exactly are used here.
namespace oecs::math {
namespace {

constexpr double half_turn = std::numbers::pi;
constexpr double quarter_turn = half_turn / 2;

/// The sine of `angle` plus a number of quarter turns.
float shifted_sine(float angle, int quarters) {
    if (!std::isfinite(angle)) {
        return NAN;
    }
    int quadrant = 0;
    const double rest = std::remquo(double{angle}, quarter_turn, &quadrant);
    quadrant = (quadrant + quarters) & 3;

    // Taylor's series, innermost term first: the sine's in even quadrants, the cosine's in odd ones.
    const bool is_sine = quadrant % 2 == 0;
    double sum = 1;
    for (int power = is_sine ? 11 : 12; power > 1; power -= 2) {
        sum = 1 - sum * (rest * rest / (power * (power - 1)));
    }
    return static_cast<float>((is_sine ? rest * sum : sum) * (quadrant < 2 ? 1 : -1));
}

/// For a ratio from 0 to 1.
double arctangent(double ratio) {
    // Halving the angle twice makes the series short.
    for (int halving = 0; halving < 2; ++halving) {
        ratio /= 1 + std::sqrt(1 + ratio * ratio);
    }
    double sum = 0;
    for (int power = 13; power > 0; power -= 2) {
        sum = 1.0 / power - sum * ratio * ratio;
    }
    return 4 * ratio * sum;
}

} // namespace

float floor(float value) {
    return std::floor(value);
}

float sin(float angle) {
    return shifted_sine(angle, 0);
}

float cos(float angle) {
    return shifted_sine(angle, 1);
}

float atan2(float y, float x) {
    const double across = std::fabs(x);
    const double up = std::fabs(y);
    double angle = up == 0 ? 0 : quarter_turn / 2;
    if (up != across) {
        angle = up < across ? arctangent(up / across) : quarter_turn - arctangent(across / up);
    }
    return std::copysign(static_cast<float>(std::signbit(x) ? half_turn - angle : angle), y);
}

} // namespace oecs::math
