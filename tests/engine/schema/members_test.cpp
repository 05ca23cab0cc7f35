// Which members a description must list, and what becomes of those that it cannot save or copy.

#include <support/components.hpp>

#include <oecs/schema/compare.hpp>

#include <any>
#include <queue>

using namespace oecs;
using namespace sample;
using support::Trace;

namespace forgetful {

struct Creature {
    int level = 1;
    bool alive = true;
};
struct Dragon : Creature {
    bool asleep = false;
};
OECS_COMPONENT(Dragon, level, alive);

struct Chest {
    Chest() = default;
    std::string label;
    bool locked = false;
    float weight = 0;
};
OECS_COMPONENT(Chest, label, locked);

struct Shape {
    Shape() = default;
    Shape(const Shape&) = default;
    Shape& operator=(const Shape&) = default;
    virtual ~Shape() = default;
    [[nodiscard]] virtual float area() const { return 0; }
};
struct Square : Shape {
    double side = 0;
    double angle = 0;
};
OECS_COMPONENT(Square, angle);

struct Hoard {
    std::vector<Chest> chests;
};
OECS_COMPONENT(Hoard, chests);

} // namespace forgetful

namespace whole {

struct Named {
    Named() = default;
    Named(const Named&) = default;
    Named& operator=(const Named&) = default;
    virtual ~Named() = default;
    [[nodiscard]] virtual char initial() const { return '?'; }
};
struct Tile : forgetful::Shape, Named {
    float side = 1;
    const char* label = "";
    [[nodiscard]] float area() const override { return side * side; }
    [[nodiscard]] char initial() const override { return 'T'; }
};
OECS_COMPONENT(Tile, side, OECS_TRANSIENT(label));

struct Padded {
    double mass;
    char kind;
};
struct AfterPadding : Padded {
    char grade = 0;
};
OECS_COMPONENT(AfterPadding, mass, kind, grade);

struct Aligned {
    Aligned() = default;
    char kind = 0;
    alignas(16) float lanes[4] = {};
};
OECS_COMPONENT(Aligned, kind, lanes);

struct Order {
    int cost = 0;
    std::unique_ptr<int> path{};
};
OECS_STRUCT(Order, cost, OECS_TRANSIENT(path));

struct Agenda {
    int step = 0;
    std::vector<std::unique_ptr<int>> tasks{};
    std::vector<Order> orders{};
    std::map<std::string, Order> by_name{};
    std::optional<Order> next{};
    Order last[2]{};
};
OECS_COMPONENT(Agenda, step, OECS_TRANSIENT(tasks), orders, by_name, next, last);

struct Mind {
    int goal = 0;
    std::optional<std::queue<std::unique_ptr<int>>> ideas;
};
OECS_MANAGED(Mind, goal, OECS_OPTIONS(.copy = CopyPolicy::Clone));

struct Tree {
    std::vector<Tree> branches{};
    std::any note{};
    std::function<void()> on_fall{};
    std::shared_ptr<std::unique_ptr<int>> shared{};
};
OECS_COMPONENT(Tree, branches, OECS_TRANSIENT(note), OECS_TRANSIENT(on_fall), OECS_TRANSIENT(shared));

struct Body {
    int handle = 0;
    float mass = 1;
};
OECS_COMPONENT(Body, OECS_TRANSIENT(handle), mass);

struct Ragdoll {
    std::vector<Body> limbs;
};
OECS_COMPONENT(Ragdoll, limbs);

struct Sound {
    int voice = 0;
};
OECS_TRANSIENT_COMPONENT(Sound);

} // namespace whole

using namespace whole;

namespace {

Order order(int cost) {
    return {cost, std::make_unique<int>(cost)};
}

Agenda busy_agenda() {
    Agenda agenda{.step = 3, .next = order(4), .last = {order(5), order(6)}};
    agenda.tasks.push_back(std::make_unique<int>(9));
    agenda.orders.push_back(order(7));
    agenda.by_name["dig"] = order(8);
    return agenda;
}

} // namespace

class MembersTest : public QObject {
    Q_OBJECT

private slots:
    void anUnlistedMemberThatCouldBePaddingIsRefusedOnFirstUse() {
        const auto refusal = [](const std::string& type, const std::string& member) {
            return "type forgetful::" + type + ": its describing macro does not list " + member +
                   "; list it there, as OECS_TRANSIENT(member) if it is not to be saved";
        };
        World world;
        COMPARE_ERROR(world.create<forgetful::Dragon>(), refusal("Dragon", R"(the member after "alive")"));
        COMPARE_ERROR(world.create<forgetful::Chest>(), refusal("Chest", R"(the member after "locked")"));
        COMPARE_ERROR(world.create<forgetful::Hoard>(), refusal("Chest", R"(the member after "locked")"));
        COMPARE_ERROR(world.create<forgetful::Square>(), refusal("Square", "its first member"));
        COMPARE_ERROR(world.adopt(this_module()), refusal("Chest", R"(the member after "locked")"));
        QCOMPARE(world.size(), 0U);
    }

    void paddingAndVirtualFunctionsAreNoMembers() {
        World world;
        const Entity entity = world.create<Tile, AfterPadding, Aligned>();
        world.get<Tile>(entity).side = 3;
        world.get<AfterPadding>(entity).grade = 'A';
        world.get<Aligned>(entity).lanes[3] = 2;
        World loaded;
        QVERIFY(load_from_bytes(loaded, save_to_bytes(world)).empty());
        QCOMPARE(static_cast<const forgetful::Shape&>(loaded.read<Tile>(entity)).area(), 9);
        QCOMPARE(static_cast<const Named&>(loaded.read<Tile>(entity)).initial(), 'T');
        QVERIFY(loaded.read<AfterPadding>(entity).grade == 'A' && loaded.read<Aligned>(entity).lanes[3] == 2);
    }

    void aCopyOfAMoveOnlyComponentHasWhatIsDescribedAndDefaultsTheRest() {
        World world;
        const Entity entity = spawn(world, busy_agenda());
        World copied;
        copied.copy_from(world);
        const Entity clone = world.clone(entity).front();
        for (const Agenda* copy : {&world.read<Agenda>(clone), &copied.read<Agenda>(entity)}) {
            QVERIFY(equal(ValueView::of(*copy), ValueView::of(busy_agenda())));
            QVERIFY(copy->tasks.empty() && !copy->orders.at(0).path && !copy->by_name.at("dig").path &&
                    !copy->last[1].path);
        }
        QCOMPARE(*world.read<Agenda>(entity).tasks.at(0), 9);
    }

    void aMoveOnlyComponentLosesNothingOnItsWayIntoAWorld() {
        World world;
        EditBuffer edits;
        const Entity added = edits.create();
        const Entity set = edits.create();
        edits.add(added, busy_agenda());
        edits.set(set, busy_agenda());
        edits.play_back(world);
        world.set(world.create(), busy_agenda());
        int total = 0;
        world.for_each<const Agenda>(
            [&](const Agenda& agenda) { total += *agenda.tasks.at(0) + *agenda.orders.at(0).path; });
        QCOMPARE(total, 3 * (9 + 7));
    }

    void aCloneOfAMoveOnlyObjectHasWhatIsDescribed() {
        World world;
        const Entity entity = world.create();
        Mind& mind = *world.add<Mind>(entity);
        mind.goal = 5;
        mind.ideas.emplace();
        const std::shared_ptr<const Mind> copy = world.read<Mind>(world.clone(entity).front());
        QVERIFY(copy.get() != &mind && copy->goal == 5 && !copy->ideas && mind.ideas);
    }

    void aCopyableComponentIsCopiedWithItsTransientMembers() {
        World world;
        const Entity entity = spawn(world, Tree{.note = 4, .on_fall = [] {}});
        const Tree& copy = world.read<Tree>(world.clone(entity).front());
        QVERIFY(std::any_cast<int>(copy.note) == 4 && copy.on_fall);
    }

    void aLoadReportsTheRowsWhoseTransientMembersItResetsWithTheirLastValues() {
        World world;
        const Entity solid = spawn(world, Body{.handle = 42}, Sound{5}, Position{});
        spawn(world, Body{}, Sound{});
        spawn(world, Ragdoll{{Body{.handle = 43}}}, busy_agenda());
        Trace all{world, world.observe_entities()};
        Trace last;
        const auto watch = [&]<class T>(int (*hidden)(const T&)) {
            return world.observe_component<T>().subscribe(
                [&last, hidden](const Change& change) { last.add(std::to_string(hidden(change.last<T>()))); });
        };
        const Subscription watches[] = {watch(+[](const Body& body) { return body.handle; }),
                                        watch(+[](const Sound& sound) { return sound.voice; }),
                                        watch(+[](const Ragdoll& doll) { return doll.limbs.at(0).handle; }),
                                        watch(+[](const Agenda& agenda) { return *agenda.tasks.at(0); })};
        load_from_bytes(world, save_to_bytes(world));
        COMPARE_TEXT(all.take(), "~Agenda 4; ~Body 2; ~Ragdoll 4; ~Sound 2");
        COMPARE_TEXT(last.take(), "42; 5; 43; 9");
        QVERIFY(world.read<Body>(solid).handle == 0 && world.subscriber_errors().empty());
    }
};

QTEST_APPLESS_MAIN(MembersTest)
#include "members_test.moc"
