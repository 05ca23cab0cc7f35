#include <engine/snapshot/fixtures.hpp>

#include <QTemporaryDir>

#include <bit>
#include <random>
#include <sstream>

using namespace oecs;
using namespace saved;

namespace today {

enum class Mood : std::uint8_t { Asleep, Calm, Furious };
OECS_ENUM(Mood, Asleep, Calm, OECS_FORMERLY(Furious, "Angry"));

struct Hero {
    int hit_points = 0;
    Mood mood = Mood::Asleep;
};
OECS_COMPONENT(Hero, OECS_FORMERLY(hit_points, "hp"), mood, OECS_OPTIONS(.former_name = "Knight"));

struct ByGuid {
    int value = 0;
};
OECS_COMPONENT(ByGuid, value, OECS_OPTIONS(.guid = "5b1e"));

struct ById {
    int value = 0;
};
OECS_COMPONENT(ById, value, OECS_OPTIONS(.id = 77));

} // namespace today

namespace {

/// A world with one entity, which has the defaults of these types.
std::string savedWith(std::initializer_list<TypeRef> types) {
    World world;
    const Entity entity = world.create();
    for (const TypeRef& type : types) {
        world.add(entity, Value{*type});
    }
    return save_to_bytes(world);
}

void churn(World& world, std::mt19937& random, int steps) {
    for (int step = 0; step < steps; ++step) {
        const Entity some = world.find(2 + random() % 9000);
        if (!some || random() % 3 != 0) {
            const Entity made = world.create();
            if (random() % 4 != 0) {
                world.add(made, Position{static_cast<float>(step), 1});
            }
            if (some && random() % 4 == 0) {
                world.add(made, Follows{.target = some});
                world.add(made, Name{std::to_string(step)});
            }
        } else {
            world.destroy(some);
        }
    }
}

QString listing(const World& world) {
    QString text;
    for (const Entity entity : world.entities()) {
        text += QString::fromStdString(to_string(entity));
        text += world.has<Position>(entity) ? QString::number(world.read<Position>(entity).x) : "-";
        text += QString::fromStdString(world.has<Name>(entity) ? world.read<Name>(entity).text : "-");
        for (const Entity source : world.sources<Follows>(entity)) {
            text += ' ' + QString::number(world.read<Follows>(source).source.bits());
        }
    }
    return text;
}

} // namespace

class SnapshotTest : public QObject {
    Q_OBJECT

private slots:
    void aLoadBringsBackAllThatWasSaved() {
        World first;
        const Entity a = fill(first);
        const QTemporaryDir folder;
        const std::string path = folder.filePath("é world.oecs").toStdString();
        save(first, path);
        QVERIFY(read_snapshot_header(path) == (SnapshotHeader{"sample", 3, 0}));

        World world;
        world.add<Frozen>(world.create());
        QCOMPARE(lines(load(world, path)), QStringList{});
        QCOMPARE(save_to_bytes(world), save_to_bytes(first));
        const Entity b = world.read<Everything>(a).other;
        QVERIFY(world.has<Frozen>(b) && !world.has<Frozen>(a));
        QVERIFY(world.read<Follows>(a).source == a && world.read<Follows>(a).gap == 3);
        QVERIFY(*world.sources<Follows>(b).begin() == a);
        QCOMPARE(world.read<Node>(b).children[1].children.size(), 1U);
        QCOMPARE(world.read<Planner>(b)->goal, 4);
        QVERIFY(world.has<Planner>(a) && !world.read<Planner>(a));
        QCOMPARE(world.read_singleton<Position>().y, 6.0F);
        QCOMPARE((*world.events<Bumped>().begin()).force, 9);
        QVERIFY(world.has<Position>(world.create<Frozen>()));
        world.execute_commands();
        QCOMPARE(world.read<Position>(a).x, 3.0F);
    }

    void valuesComeBackBitForBitAndTransientsAsDefaults() {
        const auto signalling = std::bit_cast<float>(0xFFA00001U);
        const Everything extreme{.low = INT64_MIN,
                                 .high = UINT64_MAX,
                                 .number = signalling,
                                 .suit = Suit{200},
                                 .padded = {{{true, -0.0, {-1, 2}}, {false, INFINITY, {3, 4}}}},
                                 .vector = {1, -0.0F, 3},
                                 .text = std::string{"a\0\xFF<b>😀", 10},
                                 .fixed = "é",
                                 .wide = "wide",
                                 .asset = AssetRef<Node>{"a/b.png"},
                                 .numbers = {signalling, -0.0F, 0x1p64F},
                                 .bits = {true, false, true},
                                 .maybe = std::optional<std::optional<int>>{std::in_place},
                                 .hands = {{"", {}}, {std::string(256, 'x'), {Suit::Hearts}}},
                                 .cache = "here"};
        World world;
        world.set_singleton(extreme);
        const Entity empty = world.create();
        world.add(empty, Everything{.low = -(1LL << 53) - 1, .numbers = {}});
        load_from_bytes(world, save_to_bytes(world));
        QVERIFY(equal(ValueView::of(world.read_singleton<Everything>()), ValueView::of(extreme)));
        QVERIFY(world.read_singleton<Everything>().cache == nullptr);
        QVERIFY(world.read<Everything>(empty).numbers.empty());
        QCOMPARE(world.read<Everything>(empty).low, -(1LL << 53) - 1);
    }

    void aLoadedWorldGoesOnWithTheSameHandlesInTheSameOrder() {
        for (const unsigned seed : {1U, 2U}) {
            std::mt19937 random{seed};
            World first;
            churn(first, random, 12000);
            World second;
            load_from_bytes(second, save_to_bytes(first));
            std::mt19937 same = random;
            churn(first, random, 500);
            churn(second, same, 500);
            QVERIFY2(listing(first) == listing(second), qPrintable(QString::number(seed)));
            QVERIFY(save_to_bytes(first) == save_to_bytes(second));
        }
    }

    void loadingOneFileThreeTimesGivesTheSameWorld() {
        World world;
        fill(world);
        const std::string bytes = save_to_bytes(world);
        for (int time = 0; time < 3; ++time) {
            world.add<Position>(world.create());
            load_from_bytes(world, bytes);
            QCOMPARE(save_to_bytes(world), bytes);
            QCOMPARE(world.commands().size(), 1U);
        }
    }

    void bytesDependNeitherOnTheOrderOfTypesNorOnWhatWasLookedAt() {
        World plain;
        fill(plain);
        World inspected;
        QVERIFY(!inspected.has_singleton<Planner>() && !inspected.has_singleton<today::Hero>());
        inspected.adopt(this_module());
        load_from_bytes(inspected, savedWith({TypeBuilder::component("gone::Since").build()}));
        load_from_bytes(inspected, savedWith({}));
        load_from_bytes(inspected, save_to_bytes(World{}));
        fill(inspected);
        QCOMPARE(save_to_bytes(inspected), save_to_bytes(plain));
    }

    void retiredIdsCostNextToNothingAndStayRetired() {
        World world;
        std::vector<Entity> batch(5000);
        for (int round = 0; round < 255; ++round) {
            std::ranges::generate(batch, [&] { return world.create(); });
            std::ranges::for_each(batch, [&](Entity entity) { world.destroy(entity); });
        }
        const std::string bytes = save_to_bytes(world);
        QVERIFY(bytes.size() < save_to_bytes(World{}).size() + 64);
        World loaded;
        load_from_bytes(loaded, bytes);
        QCOMPARE(loaded.create().id(), 5002U);
    }

    void aStreamCanHoldOtherDataAroundSnapshots() {
        World world;
        std::stringstream stream;
        save(world, stream);
        fill(world);
        save(world, stream);
        stream << "tail";
        load(world, stream);
        QCOMPARE(world.size(), 0U);
        load(world, stream);
        QCOMPARE(world.size(), 2U);
        QCOMPARE(std::string(std::istreambuf_iterator<char>{stream}, {}), "tail");
    }

    void aLoadIsPostedAtOnceAsRestored() {
        World world;
        const Entity entity = world.create<Position>();
        const std::string bytes = save_to_bytes(world);
        world.set(entity, Position{1, 1});
        std::vector<Change> seen;
        const Subscription watch =
            world.observe_component<Position>().subscribe([&](const Change& change) { seen.push_back(change); });
        load_from_bytes(world, bytes);
        QCOMPARE(seen.size(), 1U);
        QVERIFY(seen[0].restored && seen[0].kind == ChangeKind::ComponentModified);
    }

    void fieldsMatchByNameAndAnUnknownTypeSurvives() {
        const TypeRef unknown = TypeBuilder::component("mod::Mana")
                                    .field("amount", Value::of(100))
                                    .field("spells", Value::of(std::vector<std::string>{"zap"}))
                                    .build();
        const std::string old = savedWith({TypeBuilder::component("Stats")
                                               .field("a", Value::of(1))
                                               .field("b", Value::of(2))
                                               .field("c", Value::of(3))
                                               .build(),
                                           unknown});
        World world;
        const TypeId stats = world.register_type(*TypeBuilder::component("Stats")
                                                      .field("c", type_of<double>())
                                                      .field("a", type_of<int>())
                                                      .field("d", Value::of(9))
                                                      .build());
        QCOMPARE(lines(load_from_bytes(world, old)),
                 QStringList{"Stats.b: the field no longer exists, so its value is dropped"});
        const ValueView value = world.read(world.find(2), stats);
        QVERIFY(value.field("a").as_int() == 1 && value.field("c").as_double() == 3 && value.field("d").as_int() == 9);

        World later;
        QCOMPARE(lines(load_from_bytes(later, save_to_bytes(world))), QStringList{});
        QCOMPARE(save_to_bytes(later), save_to_bytes(world));
        const TypeId mana = later.type_id("Mana");
        QCOMPARE(later.read(later.find(2), mana).field("spells").element(0).as_text(), "zap");
        QCOMPARE(later.read(later.create({mana}), mana).field("amount").as_int(), 100);
    }

    void formerNamesKeepTheMeaningOfEveryValue() {
        const TypeRef mood =
            TypeBuilder::enumeration("today::Mood").enumerator("Calm", 0).enumerator("Angry", 1).build();
        Value angry{*mood};
        angry.ref().set_int(1);
        World world;
        const TypeRef knight =
            TypeBuilder::component("today::Knight").field("mood", angry).field("hp", Value::of(7)).build();
        QCOMPARE(lines(load_from_bytes(world, savedWith({knight}))), QStringList{});
        QCOMPARE(world.read<today::Hero>(world.find(2)).hit_points, 7);
        QVERIFY(world.read<today::Hero>(world.find(2)).mood == today::Mood::Furious);
        QCOMPARE(world.components(world.find(2)).size(), 1U);
    }

    void aGuidOrIdOutranksTheName() {
        World world;
        load_from_bytes(
            world,
            savedWith(
                {TypeBuilder::component("today::ById").field("value", Value::of(1)).options({.guid = "5b1e"}).build(),
                 TypeBuilder::component("Other").field("value", Value::of(2)).options({.id = 77}).build()}));
        QCOMPARE(world.read<today::ByGuid>(world.find(2)).value, 1);
        QCOMPARE(world.read<today::ById>(world.find(2)).value, 2);
    }

    void aComponentWhoseNameIsNowACommandIsReported() {
        World world;
        QCOMPARE(lines(load_from_bytes(world, savedWith({TypeBuilder::component("saved::Push").build()}))),
                 QStringList{"saved::Push: its name or GUID now means another type, so its values are dropped"});
        QVERIFY(world.components(world.find(2)).empty());
    }

    void aWorldSnapshotShowsTheSavedTypesAndLoadsWithItsChanges() {
        World world;
        const Entity a = fill(world);
        const std::string bytes = save_to_bytes(world);
        WorldSnapshot snapshot{world};
        QCOMPARE(lines(load(world, snapshot)), QStringList{});
        QCOMPARE(save_to_bytes(world), bytes);

        QCOMPARE(snapshot.find(a)->components.front().type_name(), "saved::Everything");
        snapshot.singletons.find("Position")->value.field("x").set_double(8);
        snapshot.find(a)->set(today::Hero{5});
        snapshot.find(a)->set(Position{7, 7});
        QVERIFY(snapshot.find(a)->remove("Everything") && !snapshot.find(a)->remove("Everything"));
        const Entity erased = snapshot.entities.back().entity;
        snapshot.entities.pop_back();
        const Entity made = snapshot.create().entity;
        snapshot.pending_commands.push_back(Value::of(Push{a, 10}));
        load(world, snapshot);
        world.execute_commands();
        QCOMPARE(world.read_singleton<Position>().x, 8.0F);
        QCOMPARE(world.read<Position>(a).x, 19.0F);
        QCOMPARE(world.read<today::Hero>(a).hit_points, 5);
        QVERIFY(!world.has<Everything>(a) && !world.has<Follows>(a) && !world.is_alive(erased) && world.is_alive(made));
    }

    void aWorldSnapshotThatNoWorldCouldBeIsRefused() {
        World world;
        const Entity a = fill(world);
        const WorldSnapshot sound{world};
        WorldSnapshot broken = sound;
        broken.entities.push_back({a});
        VERIFY_ERROR(load(world, broken), "listed twice");
        broken = sound;
        broken.find(a)->components.push_back({Value::of(Position{})});
        VERIFY_ERROR(load(world, broken), "has saved::Position twice");
        broken = sound;
        broken.find(a)->set(Push{});
        VERIFY_ERROR(load(world, broken), "saved::Push is not a component");
    }
};

QTEST_APPLESS_MAIN(SnapshotTest)
#include "snapshot_test.moc"
