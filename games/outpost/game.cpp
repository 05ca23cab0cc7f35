#include "grid.hpp"
#include "outpost.hpp"

namespace outpost {

namespace {

void judge(World& world) {
    const Colony& colony = world.read_singleton<Colony>();
    if (colony.outcome != Outcome::Playing) {
        return;
    }
    if (!world.has<Body>(colony.keep)) {
        world.get_singleton<Colony>().outcome = Outcome::Lost;
        announce(world, "The keep has fallen");
    } else if (world.count(world.query().with<Totem>().build()) == 0) {
        world.get_singleton<Colony>().outcome = Outcome::Won;
        announce(world, "The last totem is down");
    }
}

} // namespace

class Outpost : public oecs::Game {
public:
    [[nodiscard]] std::string title() const override { return "Outpost"; }
    [[nodiscard]] std::string description() const override {
        return "A colony of 5,000 entities to build and defend, with four planted bugs to switch on and hunt.";
    }

    void add_systems(oecs::SystemGroup& systems) override {
        using oecs::Phase;
        bodies_ = watch_bodies(systems.world());

        systems.add("calendar", Phase::PreUpdate, [](oecs::Singleton<Calendar> calendar) { ++calendar->now; });
        systems.add("autoplay", Phase::PreUpdate, autoplay);
        systems.add("raids", Phase::PreUpdate, raids);
        systems.add("work", Phase::PreUpdate, work);
        systems.add("graze", Phase::PreUpdate, graze);
        systems.add("march", Phase::PreUpdate, march);

        systems.add("look_out", look_out);
        systems.add("steer", oecs::Access{}.writes<Motion>().reads<Brain, Body, Transform, Colony>(), steer);
        systems.add("tread", oecs::Access{}.writes<Terrain>().reads<Brain, Transform, Calendar>(), tread);
        systems.add("separate", separate);
        systems.add("move", oecs::Access{}.writes<Transform>().reads<Motion, Terrain>(), move);
        systems.add("rituals", oecs::Access{}.writes<Totem>().reads<Calendar, Bugs>(), rituals);
        systems.add("channel", oecs::Access{}.writes<Shaman>().reads<Totem, Calendar>(), channel);
        systems.add("hexes", hexes);
        systems.add("curses", curses);
        systems.add("fight", fight);
        systems.add("arrows", arrows);
        systems.add("wounds", wounds);

        systems.add("deaths", Phase::PostUpdate, deaths);
        systems.add("injuries", Phase::PostUpdate, injuries);
        systems.add("clear_sites", Phase::PostUpdate, clear_sites);
        systems.add("construct", Phase::PostUpdate, construct);
        systems.add("households", Phase::PostUpdate, households);
        systems.add("breed", Phase::PostUpdate, breed);
        systems.add("survey", Phase::PostUpdate, survey);
        systems.add("regrow", Phase::PostUpdate, regrow);
        systems.add("fade", Phase::PostUpdate, fade);
        systems.add("judge", Phase::PostUpdate, judge);
    }

    void populate(World& world, std::uint64_t seed) override {
        std::seed_seq seeds{seed, seed >> 32U};
        world.set_singleton(Dice{std::mt19937{seeds}});
        world.set_singleton(Bugs{});
        world.set_singleton(Autoplay{});
        load_prefabs(world);
        found_colony(world, 128);
    }

private:
    oecs::Subscription bodies_;
};
OECS_GAME(Outpost, "outpost");

} // namespace outpost
