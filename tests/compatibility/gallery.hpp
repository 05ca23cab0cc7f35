#pragma once

// The game that wrote fixtures/1.1/gallery*. It has the kinds of field, link, step and note that version 2 of the
// formats has added. Like those files, it must not change.

#include <oecs/oecs.hpp>

#include <bitset>
#include <chrono>
#include <deque>
#include <filesystem>
#include <random>
#include <set>
#include <unordered_map>
#include <variant>

namespace gallery {

enum class Style : std::uint8_t { Oil = 1, Ink = 2, Gilt = 128 };
OECS_FLAGS(Style, Oil, Ink, Gilt);

class Lot {
public:
    explicit Lot(int number = 0) : number_(number) {}
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};
OECS_PROXY(Lot, int, &Lot::number, [](int number) { return Lot{number}; });

struct Lent {
    oecs::Entity to{};
    std::chrono::seconds term{};
};
OECS_STRUCT(Lent, to, term);

/// Has no field of varying size.
struct Label {
    unsigned floor : 3 = 0;
    Style style{};
    char code[6]{};
    Lot lot{};
};
OECS_COMPONENT(Label, floor, style, code, lot);

struct Painting {
    std::variant<std::monostate, Lent, std::string> place{};
    std::bitset<5> checks{};
    std::set<int> years{};
    std::deque<std::string> log{};
    std::unordered_map<std::string, float> bids{};
    std::tuple<int, bool, std::pair<char, double>> size{};
    std::unique_ptr<Lent> promised{};
    std::filesystem::path photo{};
    std::chrono::sys_time<std::chrono::milliseconds> bought{};
    std::minstd_rand whim{};
};
OECS_COMPONENT(Painting, place, checks, years, log, bids, size, promised, photo, bought, whim);

/// It has a fixed size, and is long enough for its changes to be kept as patches.
struct Wall {
    std::array<std::uint16_t, 200> marks{};
};
OECS_COMPONENT(Wall, marks);

struct Guest {
    std::uint32_t steps = 0;
};
OECS_COMPONENT(Guest, steps);

struct Admires {
    oecs::Entity source{}, target{};
    std::uint8_t much = 1;
};
OECS_RELATIONSHIP(Admires, much, OECS_OPTIONS(.many = true, .ordered = true));

struct Bid {
    std::string who{};
    float amount = 0;

    void execute(oecs::World& world) const {
        world.patch<Painting>(world.find(2), [&](Painting& painting) { painting.bids[who] = amount; });
        oecs::Pen{"sales"}.log(who, " bids");
    }
};
OECS_COMMAND(Bid, who, amount);

struct Guard {
    std::vector<std::size_t> counted{};

    void run(oecs::World& world) { counted.push_back(world.count(world.query().changed<Guest>().build())); }
};
OECS_SYSTEM(Guard, counted);

class Gallery : public oecs::Game {
public:
    void add_systems(oecs::SystemGroup& systems) override {
        systems.add<Guard>();
        systems.add("stroll", [](oecs::World& world) {
            for (const oecs::Entity guest : world.entities(world.query().with<Guest>().build())) {
                world.patch<Guest>(guest, [&](Guest& walker) { walker.steps += guest.id(); });
            }
            world.patch<Wall>(oecs::Entity::singleton, [&](Wall& wall) { ++wall.marks[world.tick() * 37 % 200]; });
            world.patch<Painting>(world.find(2), [](Painting& painting) {
                painting.log.push_back("seen by " + std::to_string(painting.whim() % 40));
            });
            oecs::Pen{"paths"}.line({0, 0}, {1, 2});
        });
    }

    void populate(oecs::World& world, std::uint64_t /*seed*/) override {
        const oecs::Entity first = world.create();
        const oecs::Entity second = world.create<Painting>();
        world.add(first, Label{5, Style::Oil | Style::Gilt, "a\0b", Lot{-7}});
        world.add(first, Painting{.place = Lent{second, std::chrono::hours{2}},
                                  .checks = 0b10110,
                                  .years = {1889, -3},
                                  .size = {4, true, {'x', 0.5}},
                                  .promised = std::make_unique<Lent>(),
                                  .photo = "walls/café.png",
                                  .bought = decltype(Painting::bought){std::chrono::milliseconds{-1500}}});
        for (int i = 0; i < 40; ++i) {
            world.create<Guest>();
        }
        world.add(world.find(5), Admires{.target = second, .much = 9});
        world.add(world.find(5), Admires{.target = first});
        world.add(world.find(4), Admires{.target = second});
        world.set_singleton(Wall{});
        world.post_changes();
    }
};
OECS_GAME(Gallery, "gallery");

/// Takes a new game to the end of tick 2.
inline void open_doors(oecs::GameInstance& game) {
    game.systems().run_timed(0.25F);
    game.world().commands().enqueue(Bid{"north", 12.5F});
    game.systems().run_timed(0.25F);
}

/// Takes it on from there to the end of tick 4.
inline void close_doors(oecs::GameInstance& game) {
    oecs::World& world = game.world();
    world.patch<Painting>(world.find(2), [](Painting& painting) { painting.place = "in store"; });
    world.destroy(world.find(3));
    game.systems().run_logical();
    game.systems().run_timed(0.5F);
}

} // namespace gallery
