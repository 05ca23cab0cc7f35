#include "play.hpp"

#include "../../games/swarm/flocks.hpp"

#include <QTest>

#include <atomic>
#include <cstdlib>
#include <limits>

using namespace swarm;
using oecs::Entity;

namespace {

std::atomic<std::size_t> allocations = 0;

class Sky : public Play {
public:
    explicit Sky(std::uint32_t target) : Play(oecs::game_named("swarm")) {
        world().set_singleton(Stats{});
        world().set_singleton(oecs::Random{1});
        resize(target);
    }

    void resize(std::uint32_t target) {
        world().set_singleton(Population{target});
        tick();
    }

    template <class... T> [[nodiscard]] std::vector<Entity> all() const {
        return world().entities(world().query().with<T...>().build());
    }

    /// How far a follower is from its leader, on average.
    [[nodiscard]] float spread() const {
        float sum = 0;
        world().for_each<Follows, Position>([&](const Follows& follows, const Position& position) {
            const Position leader = world().read<Position>(follows.target);
            sum += std::hypot(position.x - leader.x, position.y - leader.y);
        });
        return sum / static_cast<float>(all<Follows>().size());
    }
};

} // namespace

// Not inlined, or the compiler would take `free` for the wrong partner of `new`.
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations;
    void* memory = std::malloc(size == 0 ? 1 : size);
    return memory != nullptr ? memory : throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

class SwarmTest : public QObject {
    Q_OBJECT

private slots:
    void startsWithAHundredThousandThatFollowSixLeaders() {
        const Play play{"swarm", 1};
        QCOMPARE(play.the<Population>().target, 100'000U);
        QCOMPARE(play.world().size(), 100'000U);
        std::size_t followers = 0;
        for (auto [entity, leader] : play.world().select<Leader>()) {
            QVERIFY(play.world().sources<Follows>(entity).size() > 15'000);
            followers += play.world().sources<Follows>(entity).size();
        }
        QCOMPARE(followers, 100'000U - 6);
    }

    void theNextTickMeetsAnyTarget() {
        Sky sky{0};
        for (const std::uint32_t target : {500U, 2000U, 7U, 6U, 3U, 1U, 0U, 0U, 1U, 300U}) {
            sky.resize(target);
            QCOMPARE(sky.world().size(), target);
            QCOMPARE(sky.all<Leader>().size(), std::min(target, 6U));
            QCOMPARE(sky.all<Leader>().size() + sky.all<Follows>().size(), target);
            QCOMPARE(sky.the<Stats>().born - sky.the<Stats>().died, target);
        }
    }

    void aTargetPastAMillionIsLoweredToIt() {
        const Sky sky{std::numeric_limits<std::uint32_t>::max()};
        QCOMPARE(sky.the<Population>().target, 1'000'000U);
        QCOMPARE(sky.world().size(), 1'000'000U);
    }

    void followersAgeDieAndAreReplacedWhileTheLeadersFlyOn() {
        Sky sky{1000};
        const std::vector<Entity> leaders = sky.all<Leader>();
        const std::vector<Entity> first = sky.all<Follows>();
        for (int second = 0; second < 21; ++second) {
            const Position before = sky.world().read<Position>(leaders[0]);
            sky.tickTimed(60);
            const Position after = sky.world().read<Position>(leaders[0]);
            QVERIFY(std::hypot(after.x - before.x, after.y - before.y) > 1);
            QVERIFY(after.x > 0 && after.x < arena_width && after.y > 0 && after.y < arena_height);
            QCOMPARE(sky.world().size(), 1000U);
            QVERIFY(sky.spread() > 30 && sky.spread() < 200);
        }
        QVERIFY(sky.all<Leader>() == leaders);
        QVERIFY(std::ranges::none_of(first, [&](Entity entity) { return sky.world().is_alive(entity); }));
    }

    void followersGoWhereTheirLeaderIs() {
        Sky sky{600};
        for (const Entity leader : sky.all<Leader>()) {
            sky.world().remove<Mover>(leader);
            sky.world().patch<Position>(leader, [](Position& position) { position.x += 800; });
        }
        QVERIFY(sky.spread() > 700);
        sky.tickTimed(240);
        QVERIFY(sky.spread() < 200);
    }

    void noTimePassesInALogicalTick() {
        Sky sky{100};
        sky.tickTimed(10);
        const float spread = sky.spread();
        sky.tick(2000);
        QCOMPARE(sky.spread(), spread);
        QCOMPARE(sky.the<Stats>().died, 0U);
    }

    void aLeaderThatIsDestroyedOrSentAstrayIsReplaced() {
        Sky sky{600};
        const std::vector<Entity> leaders = sky.all<Leader>();
        sky.world().destroy(leaders[0]);
        sky.world().set(leaders[1], Position{std::numeric_limits<float>::quiet_NaN(), 0});
        sky.world().set(leaders[2], Goal{1e30F, 0});
        sky.world().set(sky.all<Follows>().back(), Life{.age = std::numeric_limits<float>::quiet_NaN()});
        sky.tickTimed(1);
        QCOMPARE(sky.world().size(), 600U);
        QCOMPARE(sky.all<Follows>().size(), 594U);
        QCOMPARE(sky.the<Stats>().died, 3U);
        sky.tickTimed(2, 1e30F);
        QVERIFY(sky.spread() < 200);
    }

    void threadsChangeNothing() {
        Sky serial{40'000};
        Sky parallel{40'000};
        parallel.systems().set_threads(4);
        serial.tickTimed(30, 0.05F);
        parallel.tickTimed(30, 0.05F);
        QVERIFY(serial.the<Stats>().died > 100);
        QVERIFY(serial.bytes() == parallel.bytes());
    }

    void aSteadyTickAllocatesNothing() {
        Sky sky{5000};
        QVERIFY(allocations > 0);
        sky.tickTimed(600, 0.1F);
        const std::uint64_t died = sky.the<Stats>().died;
        const std::size_t before = allocations;
        sky.tickTimed(300);
        QCOMPARE(allocations - before, 0U);
        QVERIFY(sky.the<Stats>().died > died + 1000);
    }
};

QTEST_APPLESS_MAIN(SwarmTest)
#include "swarm_test.moc"
