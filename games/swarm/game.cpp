#include "flocks.hpp"

#include <oecs/oecs.hpp>

#include <algorithm>
#include <array>

namespace swarm {

using oecs::Entity;
using oecs::Random;
using oecs::World;

namespace {

/// False for NaN too.
bool is_near_arena(float x, float y) {
    return oecs::math::abs(x) < 10 * arena_width && oecs::math::abs(y) < 10 * arena_height;
}

void reap(World& world) {
    const std::size_t before = world.size();
    world.for_each<const Life>([&](Entity entity, const Life& life) {
        if (!(life.age < life.span)) {
            world.destroy(entity);
        }
    });
    // A leader that an edit has sent astray would take its flock with it for ever.
    world.for_each<const Leader, const Position, const Goal>(
        [&](Entity entity, const Leader& /*leader*/, const Position& position, const Goal& goal) {
            if (!is_near_arena(position.x, position.y) || !is_near_arena(goal.x, goal.y)) {
                world.destroy(entity);
            }
        });
    if (world.size() != before) {
        world.get_singleton<Stats>().died += before - world.size();
    }
}

/// Creates and destroys entities until there are as many as Population asks for.
class MeetPopulation {
public:
    explicit MeetPopulation(const World& world)
        : flying_(world.query().with<Position>().build()),
          orphans_(world.query().with<Follower>().without<Follows>().build()) {}

    void run(World& world) {
        if (world.read_singleton<Population>().target > max_population) {
            world.set_singleton(Population{max_population});
        }
        const std::uint32_t target = world.read_singleton<Population>().target;
        flocks_ = std::min(target, flock_count);
        steering_ = world.type_id("swarm::Steering");
        appoint_leaders(world);

        const std::size_t count = world.count(flying_);
        if (count > target) {
            cull(world, count - target);
        }
        for (std::size_t i = count; i < target; ++i) {
            create_follower(world);
        }
        if (flocks_ > 0) {
            world.for_each<const Flock>(orphans_, [&](Entity orphan, const Flock& flock) {
                world.add(orphan, Follows{.target = leaders_[flock.index % flocks_]});
            });
        }
    }

private:
    void appoint_leaders(World& world) {
        leaders_ = {};
        world.for_each<const Leader, const Position, const Flock>(
            [&](Entity entity, const Leader& /*leader*/, const Position& /*position*/, const Flock& flock) {
                if (flock.index < flocks_ && !leaders_[flock.index]) {
                    leaders_[flock.index] = entity;
                }
            });
        for (std::uint32_t flock = 0; flock < flocks_; ++flock) {
            if (!leaders_[flock]) {
                leaders_[flock] = create_leader(world, flock);
            }
        }
    }

    /// The highest ids go, which keeps the rest in long runs.
    void cull(World& world, std::size_t count) const {
        std::vector<Entity> entities = world.entities(flying_);
        std::erase_if(entities, [&](Entity entity) { return std::ranges::count(leaders_, entity) > 0; });
        world.get_singleton<Stats>().died += count;
        for (std::size_t i = entities.size() - count; i < entities.size(); ++i) {
            // A relationship of the user's own may have taken it with an earlier one.
            if (world.is_alive(entities[i])) {
                world.destroy(entities[i]);
            }
        }
    }

    Entity create_flyer(World& world, std::uint32_t flock, Position position, Temper temper) const {
        ++world.get_singleton<Stats>().born;
        const Entity entity = world.create();
        world.add(entity, position);
        world.add(entity, Velocity{});
        world.add(entity, Goal{position.x, position.y});
        world.add(entity, temper);
        world.add(entity, Flock{static_cast<std::uint8_t>(flock)});
        world.add(entity, steering_);
        world.add<Mover>(entity);
        return entity;
    }

    Entity create_leader(World& world, std::uint32_t flock) const {
        Random random{world.get_singleton<Random>().next()};
        const std::uint32_t column = flock % 3;
        const std::uint32_t row = flock / 3;
        const Position home{arena_width * (static_cast<float>(column) + random.between(0.4F, 0.6F)) / 3,
                            arena_height * (static_cast<float>(row) + random.between(0.45F, 0.55F)) / 2};
        const Entity leader = create_flyer(world, flock, home, Temper{.pace = 0.3F, .daring = 0.1F});
        world.add(leader, Leader{random});
        world.add(leader, oecs::Name{"Leader " + std::to_string(flock)});
        return leader;
    }

    /// On one of two spiral arms around its leader.
    void create_follower(World& world) const {
        Random random{world.get_singleton<Random>().next()};
        const auto flock = static_cast<std::uint32_t>(random.below(flocks_));
        const float daring = oecs::math::sqrt(random.unit());
        const float radius = 200 * daring * random.between(0.9F, 1.1F);
        const float arm = static_cast<float>(random.below(2)) + (random.unit() - random.unit()) * 0.45F;
        const float angle = arm * oecs::math::pi - 7 * daring;
        const Position centre = world.read<Position>(leaders_[flock]);
        const Position place{centre.x + radius * oecs::math::cos(angle), centre.y + radius * oecs::math::sin(angle)};

        const Entity follower = create_flyer(world, flock, place, Temper{random.between(0.9F, 1.1F), daring});
        world.add<Follower>(follower);
        world.add(follower, Follows{.target = leaders_[flock]});
        world.add(follower, Life{.span = random.between(0.5F, 20)});
    }

    oecs::Query flying_;
    oecs::Query orphans_;
    // These three are worked out anew in each run, so there is nothing to save.
    std::array<Entity, flock_count> leaders_{};
    std::uint32_t flocks_ = 0;
    oecs::TypeId steering_{};
};

} // namespace

class Swarm : public oecs::Game {
public:
    [[nodiscard]] std::string title() const override { return "Swarm"; }
    [[nodiscard]] std::string description() const override {
        return "100,000 entities, and up to a million, that follow their leaders, age, die and respawn.";
    }

    void add_systems(oecs::SystemGroup& systems) override {
        systems.add("Reap", oecs::Phase::PostUpdate, reap);
        systems.add("MeetPopulation", oecs::Phase::PostUpdate, MeetPopulation{systems.world()});
    }

    void populate(World& world, std::uint64_t seed) override {
        world.set_singleton(Population{});
        world.set_singleton(Stats{});
        world.set_singleton(Random{seed});
        MeetPopulation{world}.run(world);
    }
};
OECS_GAME(Swarm, "swarm");

} // namespace swarm
