#include "expect.hpp"

#include <oecs/script.hpp>

using namespace oecs;

namespace foreign {
struct Point {
    int x = 0;
};
struct Body {
    int mass = 0;
};
enum Side { Left, Right };
} // namespace foreign
OECS_EXTERNAL_STRUCT(foreign::Point, x);
OECS_EXTERNAL_COMPONENT(foreign::Body, mass);
OECS_EXTERNAL_ENUM(foreign::Side, Left, Right);

namespace promised {

struct Texture;

struct Look {
    AssetRef<Texture> image;
    FixedString64 caption;
    Texture* loaded = nullptr;
};
OECS_STRUCT(Look, image, caption, OECS_TRANSIENT(loaded));

struct Cache {
    Texture* last = nullptr;
};
OECS_TRANSIENT_COMPONENT(Cache);

struct Pose {
    Look look;
    foreign::Point point;
    foreign::Side side = foreign::Left;
    float3 corners[2];
    quaternion turn;
};
OECS_COMPONENT(Pose, look, point, side, corners, turn,
               OECS_OPTIONS(.former_name = "Stance", .guid = "pose-guid", .id = 10, .single_writer = true,
                            .destroy_with_target = false, .copy = CopyPolicy::Reference));

OECS_RELATIONSHIP_ALIAS(Mimics, Pose, Cache);

static_assert(Component<Pose> && PlainComponent<Cache> && RelationshipComponent<Mimics> && Component<foreign::Body>);
static_assert(!Component<Look> && !Managed<Pose> && !Command<Pose> && !Event<Pose> && FloatVector<float3>);
static_assert(__is_same(Stored<Pose>, Pose) && __is_same(Referred<Mimics>, const Relationship<Pose, Cache>));

namespace {

void handles() {
    constexpr Entity none;
    EXPECT(none == Entity::null && !none && Entity::singleton.id() == 1 && Entity::singleton.version() == 1);
    EXPECT(none < Entity::singleton && none <= none && Entity::singleton > none && none >= none);
    EXPECT(Entity::singleton.bits() == 257 && Entity::max_id == 16'777'215 && Entity::max_version == 255);
    const Mimics link{.source = none, .target = Entity::singleton};
    EXPECT(link.source != link.target);

    const Tick tick{.type = TickType::Timed, .delta_time = 0.5F, .number = 1};
    EXPECT(tick != Tick{} && Tick{}.type == TickType::Logical);
    EXPECT(Phase::PreUpdate < Phase::Update && Phase::Update < Phase::PostUpdate);

    const Error error{"no"};
    Error copy{error};
    copy = Error{FixedString64{"yes"}};
    const std::exception& base = error;
    EXPECT(base.what()[0] == 'n' && copy.what()[0] == 'y');
}

void containers() {
    FixedString<4> text{"abc", 1};
    text += "b";
    EXPECT(!text.append("cd") && text == "abc" && text.size() == FixedString<4>::capacity);
    text.clear();
    EXPECT(text == FixedString<4>{} && text.empty() && text < FixedString<4>{"a"} &&
           (text += FixedString<4>{"z"}).c_str()[0] == 'z');

    const AssetRef<Texture> grass{"grass"};
    EXPECT(grass && grass.name()[0] == 'g' && AssetRef<Texture>{} < grass && grass == AssetRef<Texture>{"grass"});

    TempList<int> first(2);
    TempList<int> list{static_cast<TempList<int>&&>(first)};
    list.reserve(8);
    list.resize(3);
    list.push_back(7);
    list.front() = list.back() + list[1];
    list.pop_back();
    const TempList<int>& seen = list;
    EXPECT(seen.size() == 3 && seen.capacity() >= 8 && seen[0] == 7 && seen.end() - seen.begin() == 3);
    EXPECT(list.data() == seen.data() && list.end() - list.begin() == 3);
    const Span<int> all = list;
    EXPECT(all.size() == 3 && all[0] == 7 && all.end() - all.begin() == 3 && Span<int>(all.data(), 1).size() == 1);
    list.clear();
    EXPECT(list.empty() && Span<int>{}.empty() && TempList<int>{}.empty());
    EXPECT_THROW(Error, list[0]);
}

template <class V> bool is_near(V a, V b) {
    return distance(a, b) < 1e-5F;
}

void numbers() {
    Random random{.state = 0};
    EXPECT(random.next() == 0xE220A8397B1DCDAFU && random.below(1) == 0 && random.unit() < 1);
    EXPECT(random.between(2, 2) == 2);

    EXPECT(math::min(1, 2) == 1 && math::max(1, 2) == 2 && math::clamp(5, 0, 1) == 1 && math::lerp(0, 2, 0.5F) == 1);
    EXPECT(math::abs(-1) == 1 && math::sqrt(4) == 2 && math::floor(-0.5F) == -1);
    EXPECT(math::sin(0) == 0 && math::cos(0) == 1 && math::atan2(0, -1) == math::pi);

    float2 a{.x = 1, .y = 2};
    float3 b{.x = 1, .y = 2, .z = 3};
    float4 c{.x = 1, .y = 2, .z = 3, .w = 4};
    EXPECT((a + a - a) * a / a == a && (a + 1 - 1) * 2 / 2 == a && 2 * (1 + (1 - a)) == 4 / a * float2{0.5F, 0});
    EXPECT((b + b - b) * b / b == b && (b + 1 - 1) * 2 / 2 == b && 6 / b + (1 + 2 * (1 - b)) == float3{7, 2, -1});
    EXPECT((c + c - c) * c / c == c && (c + 1 - 1) * 2 / 2 == c && 12 / c + (1 + 2 * (1 - c)) == float4{13, 5, 1, -2});
    EXPECT(((((a += float2{1, 1}) -= float2{1, 1}) *= float2{2, 2}) /= float2{2, 2}) == float2{1, 2});
    EXPECT(((((b += float3{}) -= float3{}) *= float3{2, 2, 2}) /= float3{2, 2, 2}) == float3{1, 2, 3});
    EXPECT(((((c += float4{}) -= float4{}) *= float4{2, 2, 2, 2}) /= float4{2, 2, 2, 2}) == float4{1, 2, 3, 4});
    EXPECT(((((a += 1) -= 1) *= 2) /= 2).y == 2 && ((((b += 1) -= 1) *= 2) /= 2).z == 3);
    EXPECT(((((c += 1) -= 1) *= 2) /= 2).w == 4);
    EXPECT(min(a, -a) == -a && max(a, -a) == a && clamp(a * 2, -a, a) == a && abs(-a) == a && lerp(a, a, 0.5F) == a);
    EXPECT(dot(b, b) == length_squared(b) && length(float2{3, 4}) == 5 && distance(a, a) == 0);
    const float3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
    EXPECT(cross(x, y) == z && normalise(x * 3) == x && reflect(x, x) == -x);

    const quaternion none{.x = 0, .y = 0, .z = 0, .w = 1};
    const quaternion turn = quaternion::from_axis_angle(z, math::pi / 2);
    EXPECT(is_near(turn * x, y) && is_near((turn * inverse(turn)) * x, x) && is_near(slerp(none, turn, 1) * x, y));
    EXPECT(normalise(none) == quaternion{} && dot(none, none) == 1);
    const float4x4 moved = float4x4::from_transform(x, none, {2, 2, 2});
    EXPECT(transform_point(moved, y) == x + y * 2 && transform_direction(moved, y) == y * 2 && determinant(moved) == 8);
    EXPECT(moved * inverse(moved) == float4x4{} && transpose(moved).x.w == 1 &&
           (moved * float4{0, 0, 0, 1}) == moved.w);
    EXPECT(moved.y.y == 2 && moved.z.z == 2);
}

} // namespace

void types() {
    handles();
    containers();
    numbers();
}

} // namespace promised
