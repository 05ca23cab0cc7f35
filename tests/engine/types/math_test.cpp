#include <oecs/schema/value.hpp>
#include <oecs/types/math.hpp>

#include <QTest>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

using oecs::float2, oecs::float3, oecs::float4, oecs::float4x4, oecs::quaternion;
namespace math = oecs::math;

static_assert(sizeof(float2) == 8 && sizeof(float3) == 12 && sizeof(float4) == 16 && sizeof(float4x4) == 64);
static_assert(float4{1, 2, 3, 4} * 2 - 1 == float4{1, 3, 5, 7});
static_assert(cross(float3{1, 0, 0}, float3{0, 1, 0}) == float3{0, 0, 1});

namespace {

constexpr int rounds = 2000;

template <class V> using Members = std::array<float, sizeof(V) / sizeof(float)>;

template <class V> Members<V> members(const V& value) {
    return std::bit_cast<Members<V>>(value);
}

template <class V> bool near(const V& a, const V& b, float tolerance = 1e-4F) {
    return std::ranges::equal(members(a), members(b), [=](float x, float y) { return std::fabs(x - y) <= tolerance; });
}

/// Whether `actual` has the very bits that `twin` gives for each member.
template <class V, class Twin> bool agrees(V actual, V a, V b, Twin twin) {
    Members<V> expected{};
    std::ranges::transform(members(a), members(b), expected.begin(), twin);
    return std::memcmp(&actual, expected.data(), sizeof actual) == 0;
}

} // namespace

class MathTest : public QObject {
    Q_OBJECT

    std::mt19937 random_{1};

    template <class V> V any() {
        Members<V> values{};
        for (float& value : values) {
            value = std::uniform_real_distribution<float>{-2, 2}(random_);
        }
        return std::bit_cast<V>(values);
    }

    template <class V> void checkAgainstScalars() {
        for (int round = 0; round < rounds; ++round) {
            const V a = any<V>();
            const V b = any<V>();
            const auto s = any<float>();
            QVERIFY(agrees(a + b, a, b, std::plus{}));
            QVERIFY(agrees(a - b, a, b, std::minus{}));
            QVERIFY(agrees(a * b, a, b, std::multiplies{}));
            QVERIFY(agrees(a / b, a, b, std::divides{}));
            QVERIFY(agrees(s / a - s, a, b, [=](float x, float) { return s / x - s; }));
            QVERIFY(agrees(-abs(a), a, b, [](float x, float) { return -std::fabs(x); }));
            QVERIFY(agrees(min(a, b), a, b, [](float x, float y) { return std::min(x, y); }));
            QVERIFY(agrees(clamp(a, V{}, abs(b)), a, b,
                           [](float x, float y) { return std::clamp(x, 0.0F, std::fabs(y)); }));
            QVERIFY(agrees(lerp(a, b, s), a, b, [=](float x, float y) { return math::lerp(x, y, s); }));
            V c = a;
            (((c += b) *= s) -= b) /= 3;
            QVERIFY(agrees(c, a, b, [=](float x, float y) { return ((x + y) * s - y) / 3; }));

            const Members<V> left = members(a);
            QVERIFY(dot(a, b) == std::inner_product(left.begin(), left.end(), members(b).begin(), 0.0F));
            QVERIFY(near(normalise(a) * distance(a, V{}), a));
            QVERIFY(near(dot(reflect(a, normalise(b)), b), -dot(a, b)));
        }
        QVERIFY(agrees(-V{}, V{}, V{}, [](float, float) { return -0.0F; }));
        QVERIFY(normalise(V{}) == V{});
    }

private slots:
    void theTypesAreDescribedByTheirMembers() {
        const float4x4 matrix = float4x4::from_transform({1, 2, 3});
        QCOMPARE(oecs::ValueView::of(matrix).field("w").field("z").as_double(), 3.0);
        QCOMPARE(oecs::Value{oecs::type_of<quaternion>()}.field("w").as_double(), 1.0);
        QCOMPARE(oecs::type_of<float3>().name(), "oecs::float3");
        QCOMPARE(oecs::type_of<float3>().fields().size(), 3U);
        QCOMPARE(oecs::type_of<float2>().fields().size(), 2U);
    }

    void vectorsGiveTheBitsOfTheirScalarTwins() {
        checkAgainstScalars<float2>();
        checkAgainstScalars<float3>();
        checkAgainstScalars<float4>();
        QCOMPARE(length(float2{3, 4}), 5.0F);
    }

    void trigonometryAgreesWithTheStandardLibrary() {
        for (int round = 0; round < rounds * 10; ++round) {
            const float angle = any<float>() * (round % 2 == 0 ? 4.0F : 5e5F);
            QVERIFY(std::fabs(math::sin(angle) - std::sin(double{angle})) < 1e-7);
            QVERIFY(std::fabs(math::cos(angle) - std::cos(double{angle})) < 1e-7);
            const auto [x, y] = any<float2>();
            QVERIFY(near(math::atan2(y, x), std::atan2(y, x), 3e-7F));
        }
        for (const float y : {0.0F, -0.0F, 1.0F, -INFINITY, NAN}) {
            for (const float x : {0.0F, -0.0F, -1.0F, INFINITY, NAN}) {
                QCOMPARE(math::atan2(y, x), std::atan2(y, x));
            }
        }
        QVERIFY(std::isnan(math::sin(INFINITY)));
        QCOMPARE(math::floor(-1.5F), -2.0F);
    }

    void aRotationFollowsRodriguesFormula() {
        for (int round = 0; round < rounds; ++round) {
            const float3 axis = normalise(any<float3>());
            const auto v = any<float3>();
            const auto angle = any<float>();
            const float3 expected =
                v * std::cos(angle) + cross(axis, v) * std::sin(angle) + axis * (dot(axis, v) * (1 - std::cos(angle)));
            const quaternion a = quaternion::from_axis_angle(axis * 3, angle);
            const quaternion b = normalise(any<quaternion>());
            QVERIFY(near(a * v, expected));
            QVERIFY(near((b * a) * v, b * expected));
            QVERIFY(near(inverse(a) * expected, v));
        }
    }

    void slerpTakesTheShorterArcAtASteadySpeed() {
        const auto turn = [](float angle) { return quaternion::from_axis_angle({1, 2, 3}, angle); };
        QVERIFY(near(slerp(turn(1), turn(3), 0.25F), turn(1.5F)));
        QVERIFY(near(slerp(turn(0), turn(2 * math::pi - 1), 0.5F), turn(-0.5F)));
        QVERIFY(slerp(turn(1), turn(1), 0.5F) == turn(1));
    }

    void matricesAgreeWithPlainLoops() {
        for (int round = 0; round < rounds; ++round) {
            const auto a = any<float4x4>();
            const auto b = any<float4x4>();
            Members<float4x4> product{};
            for (std::size_t cell = 0; cell < 16; ++cell) {
                for (std::size_t k = 0; k < 4; ++k) {
                    product[cell] += members(a)[k * 4 + cell % 4] * members(b)[cell / 4 * 4 + k];
                }
                QVERIFY(members(transpose(a))[cell] == members(a)[cell % 4 * 4 + cell / 4]);
            }
            QVERIFY(members(a * b) == product);
            QVERIFY(near(determinant(a * b), determinant(a) * determinant(b), 0.01F));
            QVERIFY(std::fabs(determinant(a)) < 0.5F || near(a * inverse(a), float4x4{}));
        }
    }

    void aTransformScalesThenRotatesThenTranslates() {
        const quaternion quarter = quaternion::from_axis_angle({0, 0, 1}, math::pi / 2);
        const float4x4 matrix = float4x4::from_transform({10, 20, 30}, quarter, {2, 3, 4});
        QVERIFY(near(transform_point(matrix, {1, 1, 1}), float3{7, 22, 34}));
        QVERIFY(near(transform_direction(matrix, {1, 1, 1}), float3{-3, 2, 4}));
        QVERIFY(near(determinant(matrix), 24.0F));
    }
};

QTEST_APPLESS_MAIN(MathTest)
#include "math_test.moc"
