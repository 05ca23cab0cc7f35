// The whole API in one page, as a user first meets it, in a program that includes Qt before the engine.

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include "api_shared.hpp"

#include <support/checks.hpp>

#include <QRegularExpression>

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

// api_other_source.cpp describes other types under the first two names, and the same type under the last.
namespace {
struct Twice {
    int number = 0;
};
OECS_COMPONENT(Twice, number);

struct Timer {
    float left = 0;
};
OECS_COMPONENT(Timer, left);
} // namespace

struct Repeated {
    int number = 7;
};
OECS_COMPONENT(Repeated, number);

namespace {

// The error that `action` throws, without the folders and lines of the places that it names.
template <class Action> QString error_by_file(Action action) {
    return support::shown(support::error_of(action)).replace(QRegularExpression{R"([./][^:]*/(\w+\.cpp):\d+)"}, "\\1");
}

QString clash(const QString& name) {
    return "two different types are both described as " + name +
           ", at api_other_source.cpp and api_test.cpp; rename one, or move it to a namespace";
}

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
        oecs::World world;
        const oecs::Entity entity = world.create();
        QCOMPARE(error_by_file([&] { world.add<Twice>(entity); }), clash("Twice"));
        QCOMPARE(error_by_file([&] { (void)world.type_id("Twice"); }), clash("Twice"));
        COMPARE_ERROR(world.add<Frozen>(entity), "no error");
    }

    void typesOfTwoUnnamedNamespacesAreNotMergedHoweverAlike() {
        oecs::World world;
        QCOMPARE(error_by_file([&] { world.create<Timer>(); }), clash("Timer"));
        QCOMPARE(error_by_file([&] { world.adopt(oecs::this_module()); }), clash("Timer"));
        QCOMPARE(world.size(), 0U);
    }

    void oneTypeMayBeSeenByTwoSourceFiles() {
        oecs::World world;
        const oecs::Entity entity = world.create<Shared, Repeated>();
        COMPARE_TEXT(support::names_of(world, world.components(entity)), "Repeated Shared");
    }

    void typesThatTheLinkerMergedAreToldApartByTheirDefaults() {
        // This is the row that a second source file, with another `Repeated`, would add.
        const Repeated other{60};
        const oecs::detail::Registration row{&oecs::detail::module_anchor,
                                             oecs::detail::description_of<Repeated>,
                                             {"/game/zoo.cpp", 3, sizeof other, "number", &other}};
        oecs::World world;
        const QString error = error_by_file([&] { world.create<Repeated>(); });
        QVERIFY2(error.startsWith("two different types are both described as Repeated") && error.contains("zoo.cpp"),
                 qPrintable(error));
    }
};

QTEST_APPLESS_MAIN(ApiTest)
#include "api_test.moc"
