#pragma once

// The game that wrote fixtures/1.0/museum.*. It has every kind of type and field, and its run takes every kind of step.
// Like those files, it must not change.

#include <oecs/oecs.hpp>

#include <limits>

namespace museum {

enum class Wing : std::int8_t { Cellar = -1, East, West };
OECS_ENUM(Wing, Cellar, East, West);

enum class Seal : std::uint64_t { None = 0, Royal = ~std::uint64_t{0} };
OECS_ENUM(Seal, None, Royal);

struct Padded {
    bool flag = false;
    double number = 0;
    std::int16_t pair[2] = {};
};
OECS_STRUCT(Padded, flag, number, pair);

struct Nothing {};
OECS_STRUCT(Nothing);

/// Has no field of varying size.
struct Plaque {
    bool flag = false;
    std::int8_t i8 = 0;
    std::int16_t i16 = 0;
    std::int32_t i32 = 0;
    std::int64_t i64 = 0;
    std::uint8_t u8 = 0;
    std::uint16_t u16 = 0;
    std::uint32_t u32 = 0;
    std::uint64_t u64 = 0;
    float single = 0;
    double twice = 0;
    Wing wing = Wing::East;
    Seal seal = Seal::None;
    oecs::Entity other{};
    std::array<Padded, 2> padded{};
    Nothing nothing{};
    oecs::float2 flat{};
    oecs::float3 deep{};
    oecs::float4 colour{};
    oecs::quaternion turn{};
    oecs::float4x4 matrix{};
    oecs::Random random{};
    oecs::FixedString64 title{};
    oecs::FixedString<300> caption{};
    oecs::AssetRef<Padded> picture{};
};
OECS_COMPONENT(Plaque, flag, i8, i16, i32, i64, u8, u16, u32, u64, single, twice, wing, seal, other, padded, nothing,
               flat, deep, colour, turn, matrix, random, title, caption, picture,
               OECS_OPTIONS(.guid = "6f1c2a52-8d0e-4b57-9a53-0c7e5d1b3f64", .id = 7, .single_writer = true));

struct Catalogue {
    std::string text{};
    std::vector<float> numbers{7};
    std::vector<bool> bits{};
    std::optional<std::optional<int>> maybe{};
    std::map<std::string, std::vector<Wing>> tours{};
    std::map<int, oecs::Entity> rooms{};
    std::vector<Plaque> plaques{};
    std::vector<Catalogue> annexes{};
    int cache = 0;
};
OECS_COMPONENT(Catalogue, text, numbers, bits, maybe, tours, rooms, plaques, annexes, OECS_TRANSIENT(cache));

struct Visitor {
    std::uint32_t steps = 0;
};
OECS_COMPONENT(Visitor, steps);

struct Child {};
OECS_COMPONENT(Child);

struct Guides {
    oecs::Entity source{}, target{};
    float fee = 0;
};
OECS_RELATIONSHIP(Guides, fee, OECS_OPTIONS(.destroy_with_target = true));

struct Curator {
    std::string name{};
};
OECS_MANAGED(Curator, name, OECS_OPTIONS(.copy = oecs::CopyPolicy::Clone));

struct Arrived {
    oecs::Entity who{};
};
OECS_EVENT(Arrived, who);

struct Admit {
    int count = 1;

    void execute(oecs::World& world) const {
        if (count < 0) {
            throw oecs::Error{"nobody may leave"};
        }
        for (int i = 0; i < count; ++i) {
            world.emit(Arrived{world.create<Visitor>()});
        }
    }
};
OECS_COMMAND(Admit, count);

struct Turnstile {
    std::vector<oecs::Entity> seen{};

    void run(oecs::World& world) {
        for (const Arrived& event : world.events<Arrived>()) {
            seen.push_back(event.who);
        }
    }
};
OECS_SYSTEM(Turnstile, seen);

inline Plaque extremes(oecs::Entity other) {
    return {.flag = true,
            .i8 = INT8_MIN,
            .i16 = INT16_MIN,
            .i32 = INT32_MIN,
            .i64 = INT64_MIN,
            .u8 = UINT8_MAX,
            .u16 = UINT16_MAX,
            .u32 = UINT32_MAX,
            .u64 = UINT64_MAX,
            .single = 0.1F,
            .twice = -std::numeric_limits<double>::denorm_min(),
            .wing = Wing::Cellar,
            .seal = Seal::Royal,
            .other = other,
            .padded = {{{true, 0.1, {-1, 2}}, {false, -0.0, {3, -4}}}},
            .flat = {1, 2},
            .deep = {3, 4, 5},
            .colour = {6, 7, 8, 9},
            .random = oecs::Random{42},
            .title = "Café 博物馆",
            .caption = "A caption",
            .picture = oecs::AssetRef<Padded>{"pictures/vase.png"}};
}

inline Catalogue full_catalogue(oecs::Entity other) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    return {.text = std::string{"not UTF-8: \xFF, and a zero: "} + '\0',
            .numbers = {std::numeric_limits<float>::quiet_NaN(), infinity, -infinity, -0.0F},
            .bits = {true, false, true},
            .maybe = 5,
            .tours = {{"long", {Wing::West, static_cast<Wing>(9)}}, {"", {}}},
            .rooms = {{-1, other}, {2, oecs::Entity{}}},
            .plaques = {extremes(other)},
            .annexes = {{.text = "annexe", .maybe = std::make_optional(std::optional<int>{})}}};
}

class Museum : public oecs::Game {
public:
    [[nodiscard]] std::uint32_t save_version() const override { return 2; }

    void add_systems(oecs::SystemGroup& systems) override {
        systems.set_reads_previous_tick(true);
        systems.add<Turnstile>();
        systems.add("walk", [](oecs::World& world) {
            world.for_each<Visitor>([](oecs::Entity who, Visitor& visitor) { visitor.steps += who.id(); });
            world.commands().enqueue(Admit{});
        });
        systems.add("watch", [](oecs::ReadOnlyLookup<Visitor> before, oecs::Singleton<Plaque> plaque) {
            plaque->u32 += before[plaque->other].steps;
        });
        systems.add("closed", [](oecs::World& world) { world.clear(); });
        oecs::World& world = systems.world();
        naming_ = world.observe_component<Child>().named("naming").subscribe([&world](const oecs::Change& change) {
            if (change.kind == oecs::ChangeKind::ComponentAdded && !change.restored) {
                world.set(change.entity, oecs::Name{"A child"});
            }
        });
    }

    void populate(oecs::World& world, std::uint64_t /*seed*/) override {
        world.register_component<Child, Visitor>();
        const oecs::Entity visitor = world.create<Visitor>();
        const oecs::Entity exhibit = world.create();
        world.add(exhibit, extremes(visitor));
        world.add(exhibit, full_catalogue(visitor));
        world.add<Curator>(exhibit)->name = "Ada";
        world.add(visitor, std::shared_ptr<Curator>{});
        world.add(world.create<oecs::Prefab, Catalogue>(), Guides{.target = visitor, .fee = 2.5F});
        world.set_singleton(Plaque{.other = visitor});
        world.post_changes();
    }

private:
    oecs::Subscription naming_;
};
OECS_GAME(Museum, "museum");

/// Ends in the middle of tick 4, with an unread event and a pending command.
inline void visit(oecs::GameInstance& game) {
    oecs::World& world = game.world();
    game.systems().set_enabled("closed", false);
    game.systems().run_logical();

    for (int version = 1; version <= 255; ++version) {
        world.destroy(world.create());
    }
    world.commands().enqueue(Admit{-1});
    world.commands().enqueue(Admit{40});
    world.execute_commands();
    game.systems().run_timed(0.25F);
    {
        const oecs::WriterScope edit{world, {oecs::WriterKind::Edit, "visit"}};
        world.add<Child>(world.find(5));
        world.patch<Catalogue>(world.find(4), [](Catalogue& catalogue) { catalogue.text = "edited"; });
        world.mark_modified<Plaque>(world.find(3));
        world.remove<Visitor>(world.find(7));
        world.destroy(world.find(8));
        world.destroy(world.find(9));
    }
    world.post_changes();

    game.systems().step_timed(0.5F);
    const std::string part_way = oecs::save_to_bytes(world);
    world.destroy(world.find(10));
    oecs::load_from_bytes(game, part_way);
    game.systems().run_timed(0.5F);

    game.systems().step_timed(0.125F);
    game.systems().step_timed(0.125F);
    world.commands().enqueue(Admit{2});
}

} // namespace museum
