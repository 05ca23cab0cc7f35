// The whole API in one page, as a user first meets it, in a program that includes Qt before the engine.

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <support/checks.hpp>

#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"

struct Card {};
struct Hand {};

// clang-format off
struct Position { float x = 0, y = 0; };
OECS_COMPONENT(Position, x, y);
struct Velocity { float x = 0, y = 0; };
OECS_COMPONENT(Velocity, x, y);
struct Frozen {};
OECS_COMPONENT(Frozen);
enum class Suit : std::uint8_t { Clubs, Hearts };
OECS_ENUM(Suit, Clubs, Hearts);
struct Range { int low = 0, high = 0; };
OECS_STRUCT(Range, low, high);
struct Follows { oecs::Entity source{}, target{}; float gap = 0; };
OECS_RELATIONSHIP(Follows, gap);
OECS_RELATIONSHIP_ALIAS(Holds, Card, Hand);
struct Push { oecs::Entity who; float dx = 0; void execute(oecs::World&) const; };
OECS_COMMAND(Push, who, dx);
// clang-format on

void Push::execute(oecs::World& world) const {
    world.get<Position>(who).x += dx;
}

// api_other_source.cpp describes another type under this name.
namespace {
struct Twice {
    int number = 0;
};
OECS_COMPONENT(Twice, number);
} // namespace

class ApiTest : public QObject {
    Q_OBJECT

private slots:
    void theApiPageCompilesAndDoesWhatItSays() {
        const QTemporaryDir folder;
        QVERIFY(QDir::setCurrent(folder.path()));

        oecs::World world;
        oecs::Entity a = world.create(), b = world.create();
        world.add(a, Position{1, 2});
        world.add<Frozen>(b);
        world.set(a, Velocity{1, 0});
        world.get<Position>(a).x += 1;
        world.mark_modified<Position>(a);
        world.patch<Position>(a, [](Position& p) { p.y = 0; });
        Position copy = world.read<Position>(a);
        world.add(a, Follows{.target = b});
        for (oecs::Entity follower : world.sources<Follows>(b)) {
        }
        world.set_singleton(Position{});

        oecs::Query moving = world.query().with<Position, Velocity>().without<Frozen>().build();
        world.for_each<Position, const Velocity>(moving, [](Position& p, const Velocity& v) {});
        for (auto [entity, p, v] : world.select<Position, const Velocity>()) {
        }

        oecs::Subscription watch = world.observe(moving).subscribe([](const oecs::Change& c) {});

        oecs::SystemGroup systems{world};
        systems.add("move", [](oecs::World& w, oecs::Tick tick) {});
        world.commands().enqueue(Push{a, 2});
        systems.run_timed(1.0F / 60);
        systems.run_logical();
        world.execute_commands();
        world.post_changes();

        oecs::save(world, "world.oecs");
        oecs::load(world, "world.oecs");
        QVERIFY(copy.x == 2 && copy.y == 0 && world.read<Position>(a).x == 4 && world.tick() == 2);
        QVERIFY(world.add(b, Holds{.target = a}).source == b && world.type_id("Holds") == world.type_id<Holds>());
        world.destroy(a);
        QVERIFY(!world.is_alive(a) && !world.has<Holds>(b));
    }

    void twoLayoutsUnderOneNameAreAnErrorWhereverTheTypeIsUsed() {
        const char* const clash =
            "two different types are both described as Twice; rename one, or move it to a namespace";
        oecs::World world;
        const oecs::Entity entity = world.create();
        COMPARE_ERROR(world.add<Twice>(entity), clash);
        COMPARE_ERROR(world.type_id("Twice"), clash);
        COMPARE_ERROR(world.adopt(oecs::this_module()), clash);
        COMPARE_ERROR(world.add<Frozen>(entity), "no error");
    }
};

QTEST_APPLESS_MAIN(ApiTest)
#include "api_test.moc"
