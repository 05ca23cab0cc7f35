// Every type that a member can have works wherever a field does.

#include <support/checks.hpp>
#include <support/every_field.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/control/text_query.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/editor.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/tables/csv_export.hpp>
#include <oecs/tables/import.hpp>

#include <QTemporaryDir>

#include <numeric>
#include <sstream>
#include <thread>

using namespace oecs;
using namespace every;
using namespace std::chrono_literals;

namespace before {

enum class Element : unsigned { Fire = 1, Ice = 2, Shock = 4 };
OECS_ENUM(Element, Fire, Ice, Shock);
struct Rest {
    int left = 0;
};
OECS_STRUCT(Rest, left);
struct Flee {};
OECS_STRUCT(Flee);

struct Beast {
    Element weak{};
    std::int8_t name[4]{};
    std::variant<Rest, Idle, Flee> state;
    std::chrono::milliseconds wait{};
    unsigned kind : 6 = 0;
    std::vector<int> seen;
    std::map<std::string, int> stock;
    int goal = 0;
};
OECS_STRUCT(Beast, weak, name, state, wait, kind, seen, stock, goal);

struct Keeper {
    int count = 300;
    void run(World& /*world*/) {}
};
OECS_SYSTEM(Keeper, count);

} // namespace before

namespace after {

enum class Element : unsigned { Acid = 1, Fire = 2, Ice = 4, Shock = 8 };
OECS_FLAGS(Element, Acid, Fire, Ice, Shock);
constexpr Element operator|(Element a, Element b) {
    return static_cast<Element>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
struct Sleep {
    int left = 0;
};
OECS_STRUCT(Sleep, left, OECS_OPTIONS(.former_name = "Rest"));

struct Beast {
    Element weak{};
    char name[4]{};
    std::variant<Idle, Walking, Sleep> state;
    std::chrono::seconds wait{};
    unsigned kind : 3 = 1;
    std::set<int> seen;
    std::unordered_map<std::string, int> stock;
    std::variant<std::string, int> goal;
};
OECS_COMPONENT(Beast, weak, name, state, wait, kind, seen, stock, goal, OECS_OPTIONS(.former_name = "Brute"));

struct Keeper {
    std::int8_t count = 0;
    void run(World& /*world*/) {}
};
OECS_SYSTEM(Keeper, count);

struct Careless {
    Careless() = default;
    unsigned listed : 3 = 0;
    unsigned char forgotten = 0;
};
OECS_STRUCT(Careless, listed);

} // namespace after

namespace {

struct Luck {
    std::mt19937 twister;
    std::knuth_b shuffled;
};
OECS_COMPONENT(Luck, twister, shuffled);

void know_types(World& world) {
    (void)world.query().with<Unit, Tile, Store, Plan, Pose, Dice, Wallet>().build();
}

void furnish_some(World& world, Random& random) {
    know_types(world);
    for (int i = 0; i < 6; ++i) {
        furnish(world, world.create(), random);
    }
}

std::string json_of(const World& world) {
    std::vector<std::string> lines;
    for (const Entity entity : world.entities()) {
        for (const TypeId type : world.components(entity)) {
            lines.push_back(entity_text(entity) + ' ' + to_json(world.read(entity, type)) + '\n');
        }
    }
    std::ranges::sort(lines);
    return std::accumulate(lines.begin(), lines.end(), std::string{});
}

/// Adds a component called Brute, whose code this program does not have.
void add_brute(World& world, const before::Beast& beast) {
    TypeBuilder builder = TypeBuilder::component("Brute");
    for (const Field& field : type_of<before::Beast>().fields()) {
        builder.field(field.name, Value{ValueView::of(beast).field(field.name)});
    }
    const TypeRef brute = builder.build();
    world.register_type(*brute);
    world.add(world.create(), Value{*brute});
}

struct Desk {
    Desk() { know_types(world); }

    void import(const std::string& csv) {
        TableImport tables{read_tables_from_bytes(csv, "units.csv"), world.schema(), {}};
        session.edit().import_tables(tables);
    }
    [[nodiscard]] std::string found(std::string_view query) const {
        return support::ids_of(TextQuery{world, query}.entities());
    }
    template <class T> [[nodiscard]] std::string shown(std::uint32_t id, std::string_view path = {}) const {
        return to_json(FieldPath{type_of<T>(), path}.find(ValueView::of(world.read<T>(world.find(id)))));
    }

    Session session;
    World& world = session.world();
    Console console{session};
};

} // namespace

class FieldTypesTest : public QObject {
    Q_OBJECT

private slots:
    void everyValueSurvivesFilesAndTextWithOrWithoutItsCode() {
        for (std::uint64_t seed = 1; seed <= 12; ++seed) {
            const auto note = qScopeGuard([&] { QTest::currentTestFailed() ? qInfo("seed %d", int(seed)) : void(); });
            Random random{seed};
            World world;
            furnish_some(world, random);
            const std::string bytes = save_to_bytes(world);
            for (const bool has_code : {true, false}) {
                World loaded;
                has_code ? know_types(loaded) : void();
                QVERIFY(load_from_bytes(loaded, bytes).empty());
                COMPARE_TEXT(json_of(loaded), json_of(world));
                QVERIFY(save_to_bytes(loaded) == bytes);
                for (const Entity entity : loaded.entities()) {
                    for (const TypeId type : loaded.components(entity)) {
                        const ValueView value = loaded.read(entity, type);
                        Value parsed{value.type()};
                        parse_value(parsed.ref(), to_json(value));
                        QVERIFY(equal(parsed, value) && equal(Value{value}, value));
                    }
                }
            }

            std::ostringstream csv;
            write_csv(csv, world, world.entities(), csv_columns(world, components_of(world, world.entities())));
            Desk desk;
            desk.import(csv.str());
            COMPARE_TEXT(json_of(desk.world), json_of(world));
        }
    }

    void aRecordingHoldsEveryMomentAndReplays() {
        const auto start = [](World& world, SystemGroup& systems) {
            know_types(world);
            systems.add("churn", [](World& changing) {
                Random& random = changing.get<Random>(Entity::singleton);
                furnish(changing, changing.entities()[random.below(6)], random);
            });
            (void)world.type_id<Random>();
        };
        World world;
        SystemGroup systems{world};
        start(world, systems);
        furnish_some(world, world.add(Entity::singleton, Random{7}));
        Recorder recorder{world};
        std::vector<std::string> ticks;
        for (int i = 0; i < 6; ++i) {
            ticks.push_back(json_of(world));
            systems.run_logical();
        }
        recorder.flush();
        const QTemporaryDir folder;
        const std::string file = folder.filePath("run.oecsrec").toStdString();
        save_recording(recorder.history(), file);

        const auto session = Session::open({file});
        for (std::size_t tick = ticks.size(); tick-- > 0;) {
            session->go_to_tick(tick);
            COMPARE_TEXT(json_of(session->world()), ticks[tick]);
        }
        World today;
        SystemGroup again{today};
        start(today, again);
        const ReplayResult result = replay(open_recording(file).history, today);
        QVERIFY(!result.divergence && result.warnings.empty());
        COMPARE_TEXT(json_of(today), json_of(world));
    }

    void equalUnorderedContainersGiveEqualBytesAndLoadInOneOrder() {
        const auto saved = [](bool rising) {
            World world;
            Store& store = world.add<Store>(world.create());
            store.stock.reserve(rising ? 1 : 500);
            for (int i = 0; i < 40; ++i) {
                const int number = rising ? i : 39 - i;
                store.stock[std::to_string(number)] = number;
                store.guards.insert(detail::make_entity(static_cast<std::uint32_t>(number) + 2, 1));
            }
            return save_to_bytes(world);
        };
        QVERIFY(saved(true) == saved(false));

        Store roomy;
        Store fresh;
        roomy.stock.reserve(500);
        for (Store* store : {&roomy, &fresh}) {
            ValueRef stock = ValueRef::of(*store).field("stock");
            stock.clear();
            for (const std::string key : {"a", "b", "c", "d", "e", "f"}) {
                stock.insert(ValueView::of(key));
            }
        }
        QVERIFY(std::ranges::equal(roomy.stock, fresh.stock));
    }

    void anOldSaveKeepsItsMeaningOrWarns() {
        World old;
        add_brute(
            old,
            before::Beast{before::Element(3), {'R', 0, 'x', -23}, before::Rest{5}, 2000ms, 7, {3, 1}, {{"ore", 2}}, 4});
        add_brute(old,
                  before::Beast{before::Element(20), {'F', 'u', 'l', 'l'}, before::Flee{}, 1400ms, 60, {2, 2}, {}, 0});
        World now;
        (void)now.type_id<after::Beast>();
        std::string warnings;
        for (const std::string& line : load_from_bytes(now, save_to_bytes(old))) {
            warnings += line + '\n';
        }
        COMPARE_TEXT(json_of(now),
                     R"(2:v1 {"weak": "Fire|Ice", "name": "R\u0000x\udce9", "state": {"Sleep": {"left": 5}}, )"
                     R"("wait": {"seconds": 2}, "kind": 7, "seen": [1, 3], "stock": {"ore": 2}, "goal": {"int32": 4}})"
                     "\n"
                     R"(3:v1 {"weak": "Shock|16", "name": "Full", "state": "Idle", "wait": {"seconds": 1}, "kind": 1, )"
                     R"("seen": [2], "stock": {}, "goal": {"int32": 0}})"
                     "\n");
        COMPARE_TEXT(
            warnings,
            "after::Beast.state: variant<Idle, Walking, Sleep> no longer has \"Flee\", so the field has its default\n"
            "after::Beast.wait: was std::chrono::duration<1/1000> and is now std::chrono::duration<1/1>, so the value "
            "is rounded\n"
            "after::Beast.kind: its bit-field or proxy refuses the value, so it has its default\n"
            "after::Beast.seen: it is now a set, so elements that are equal to others are dropped\n");

        const auto changed = changed_fields(old.read(old.find(2), old.type_id("Brute")),
                                            ValueView::of(now.read<after::Beast>(now.find(2))));
        std::string paths;
        std::ranges::for_each(changed, [&](const FieldChange& change) { paths += change.field + ' '; });
        COMPARE_TEXT(paths, "seen[0] seen[1] goal ");
    }

    void codeThatArrivesAfterALoadWarnsOfWhatItLoses() {
        World old;
        SystemGroup kept{old};
        kept.add<before::Keeper>();
        const TypeRef relic =
            TypeBuilder::component("Relic").field("age", Value::of(1)).field("goal", Value::of(2)).build();
        old.register_type(*relic);
        old.add(old.create(), Value{*relic});
        World world;
        load_from_bytes(world, save_to_bytes(old));
        QVERIFY(world.late_warnings().empty());

        SystemGroup systems{world};
        systems.add<after::Keeper>();
        const TypeRef smaller = TypeBuilder::component("Relic").field("age", Value::of(std::int8_t{})).build();
        world.register_type(*smaller);
        QCOMPARE(world.late_warnings().size(), 2U);
        const auto has = [&](const std::string& line) { return std::ranges::count(world.late_warnings(), line) == 1; };
        QVERIFY(has("Relic.goal: the field no longer exists, so its value is dropped"));
        QVERIFY(
            has("after::Keeper.count: was int32 and is now int8, which cannot hold the value, so it has its default"));
    }

    void whatSuchCodeLosesIsAProblemAndIsNotSavedOver() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("relic.oecs").toStdString();
        World old;
        old.add(old.create(), Value{*TypeBuilder::component("Relic").field("goal", Value::of(2)).build()});
        save(old, file);
        const auto session = Session::open({.name = file, .record = false});
        COMPARE_TEXT(session->loss_on_saving(file), "");

        session->world().register_type(*TypeBuilder::component("Relic").field("age", Value::of(1)).build());
        const std::string loss = "Relic.goal: the field no longer exists, so its value is dropped";
        COMPARE_TEXT(session->problems().back().message, loss);
        COMPARE_ERROR(session->save(file),
                      "save " + file + ": it holds what this world has lost (" + loss + "); choose another name");
    }

    void theConsoleTypesThemAndQueriesFindThem() {
        Desk desk;
        for (const char* line :
             {"create", "add 2 Unit", "add 2 Tile", "add 2 Store", "create", "add 3 Unit", "add 3 Tile",
              "set 2 Unit weak=Fire|Ice name=\"Bob\" cooldown=250", "set 2 Unit state={Walking: {speed: 3}} morale=80",
              "set 2 Unit.state.Walking.goal.x=4", "set 2 Tile kind=63 slope=-8 layers[1]=true",
              "set 2 Store.ranks=[1, 5, 1]", "set 3 Unit weak=Fireproof|Storm state=Hunting"}) {
            desk.console.run(line);
        }
        COMPARE_TEXT(desk.shown<Unit>(2),
                     R"({"state": {"Walking": {"goal": {"x": 4, "y": 0}, "speed": 3}}, "weak": "Fire|Ice", )"
                     R"("name": "Bob", "cooldown": {"milliseconds": 250}, "morale": 80})");
        const Tile& tile = desk.world.read<Tile>(desk.world.find(2));
        QVERIFY(tile.kind == 63 && tile.slope == -8 && !tile.seen && tile.layers == 2);
        COMPARE_TEXT(desk.shown<Store>(2, "ranks"), "[5, 1]");

        for (const auto& [query, ids] :
             std::vector<std::pair<const char*, const char*>>{{"Unit.weak ~ \"Fire\"", "2"},
                                                              {"Unit.weak ~ \"ice\"", "2 3"},
                                                              {"Unit.weak ~ \"Storm\"", "3"},
                                                              {"Unit.weak ~ \"proof\"", "3"},
                                                              {"Unit.weak == Fire|Ice", "2"},
                                                              {"(Unit.weak == None|Store)", "2"},
                                                              {"Unit.state == Walking", "2"},
                                                              {"Unit.state != Walking", "3"},
                                                              {"Unit.state ~ \"hunt\"", "3"},
                                                              {"Unit.state.Walking.speed > 2", "2"},
                                                              {"Unit.name == \"Bob\"", "2"},
                                                              {"Unit.cooldown > 100", "2"},
                                                              {"Unit.morale < 60", "3"},
                                                              {"Tile.kind == 63", "2"},
                                                              {"Tile.slope == 0", "3"},
                                                              {"Tile.layers[1]", "2"},
                                                              {"Store.ranks == [1, 5]", "2"},
                                                              {"Store.ranks ~ 5", "2"}}) {
            COMPARE_TEXT(query + (": " + desk.found(query)), query + (": " + std::string{ids}));
        }

        const std::string unchanged = json_of(desk.world);
        for (const auto& [line, cause] : std::vector<std::pair<const char*, const char*>>{
                 {"set 2 Tile height=1 kind=64", "needs more bits than the bit-field has"},
                 {"set 2 Tile.slope=8", "needs more bits than the bit-field has"},
                 {"set 2 Unit.morale=101", "a percentage runs from 0 to 100"},
                 {"set 2 Unit.state=Wlaking", "has no alternative \"Wlaking\"; did you mean \"Walking\"?"},
                 {"set 2 Unit.state={Idle: {}, Hunting: {}}", "a variant holds only one alternative"},
                 {"set 3 Unit.state.Walking.speed=1", "the variant holds Hunting"},
                 {"set 2 Unit.weak=\"Fire|Icy\"", "has no value \"Icy\""},
                 {"set 2 Unit.weak=Fire|Icy", "has no value \"Icy\""},
                 {"expect 1 Unit, changed(Tile)", "only a system can ask it"},
                 {"expect 1 !added(Tile)", "only a system can ask it"},
                 {"set 2 Unit.name=\"Bartholomew\"", "the text has 11 bytes"}}) {
            const std::string error = support::error_of([&, text = line] { desk.console.run(text); });
            QVERIFY2(error.find(cause) != std::string::npos, error.c_str());
        }
        COMPARE_TEXT(json_of(desk.world), unchanged);
        desk.session.edit().undo();
        COMPARE_TEXT(desk.shown<Unit>(3, "state"), "\"Idle\"");
    }

    void anAttachedGameShowsThemAndTakesEdits() {
        const QTemporaryDir sockets;
        qputenv("OECS_SOCKET_DIR", sockets.filePath("sockets").toUtf8());
        World world;
        SystemGroup systems{world};
        Random random{5};
        furnish_some(world, random);
        const std::string at_first = json_of(world);
        Agent agent{world, systems, "fields"};
        std::string at_last;
        {
            const std::jthread game{[&](const std::stop_token& stop) {
                for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) {
                    agent.poll();
                }
            }};
            const auto session = attach("fields", {.pause = true, .patience = 120s});
            COMPARE_TEXT(json_of(session->world()), at_first);
            Console console{*session};
            console.run("set 2 Unit state={Hunting: {tried: [4, 2, 4]}} weak=Fire|Shock name=\"Al\" morale=7");
            console.run("set 2 Tile kind=33");
            const std::string error = support::error_of([&] { console.run("set 2 Tile kind=64"); });
            QVERIFY2(error.find("bit-field") != std::string::npos, error.c_str());
            at_last = json_of(session->world());
        }
        const Unit& unit = world.read<Unit>(world.find(2));
        QVERIFY((std::get<Hunting>(unit.state).tried == std::set{2, 4}));
        QVERIFY(unit.weak == (Element::Fire | Element::Shock) && unit.morale.value() == 7);
        QVERIFY(std::string{unit.name} == "Al" && world.read<Tile>(world.find(2)).kind == 33);
        COMPARE_TEXT(at_last, json_of(world));
    }

    void aTableWritesThemAsDesignersDo() {
        Desk desk;
        desk.import("Unit.name,Unit.weak,Unit.state,Unit.cooldown,Tile.kind,Store.ranks,Pose.at\n"
                    "Bob,Fire|Ice,Walking(speed=2),250,5,1|2,\"(1, 2, 3)\"\n"
                    "\"[65, 108, 0, 0, 0, 0, 0, 0]\",\"fire, shock\",idle,0,63,,\n");
        COMPARE_TEXT(desk.shown<Unit>(2),
                     R"({"state": {"Walking": {"goal": {"x": 0, "y": 0}, "speed": 2}}, "weak": "Fire|Ice", )"
                     R"("name": "Bob", "cooldown": {"milliseconds": 250}, "morale": 50})");
        COMPARE_TEXT(desk.shown<Unit>(3, "weak") + desk.shown<Tile>(3, "kind") + desk.shown<Store>(2, "ranks") +
                         desk.shown<Pose>(2, "at.z"),
                     "\"Fire|Shock\"63[2, 1]3");
        for (const char* csv :
             {"Tile.kind\n64\n", "Unit.name\nEightful\n", "Unit.state\nFlying\n", "Unit.weak\nFire|Acid\n"}) {
            QVERIFY_THROWS_EXCEPTION(Error, desk.import(csv));
        }
        QCOMPARE(desk.world.entities().size(), 2U);
        COMPARE_TEXT(desk.shown<Unit>(3, "name"), "\"Al\"");
    }

    void aCopyOfAMoveOnlyComponentHasWhatIsDescribed() {
        Random random{3};
        World world;
        furnish_some(world, random);
        World copy;
        copy.copy_from(world);
        COMPARE_TEXT(json_of(copy), json_of(world));
        static_assert(!detail::is_copyable<decltype(Plan::choice)>() && !detail::is_copyable<decltype(Plan::spare)>() &&
                      detail::is_copyable<Store>() && detail::is_copyable<Unit>());
    }

    void randomEnginesGoOnAsTheyWouldHaveAndRefuseAFalseState() {
        World world;
        const Entity owner = world.create();
        Luck& luck = world.add<Luck>(owner);
        luck.twister.discard(700);
        luck.shuffled.discard(3);
        World loaded;
        (void)loaded.type_id<Luck>();
        load_from_bytes(loaded, save_to_bytes(world));
        QVERIFY(loaded.read<Luck>(owner).twister == luck.twister && loaded.read<Luck>(owner).shuffled == luck.shuffled);

        Dice dice;
        std::string far_index;
        for (int i = 0; i < 24; ++i) {
            far_index += "1 ";
        }
        for (const std::string& text : {std::string{"1 2"}, far_index + "0 99 0", far_index + "0 1 0 junk"}) {
            COMPARE_ERROR(ValueRef::of(dice).field("fine").set_text(text),
                          "the text is not a state of this random engine");
        }
        QVERIFY(dice.fine == Dice{}.fine);

        static_assert(std::uniform_random_bit_generator<Random>);
        Random random{1};
        std::set<int> faces;
        for (int i = 0; i < 100; ++i) {
            faces.insert(std::uniform_int_distribution{1, 6}(random));
        }
        QVERIFY((faces == std::set{1, 2, 3, 4, 5, 6}));
    }

    void aRandomEnginesStateIsNoLabel() {
        World world;
        const Entity lucky = world.create<Luck>();
        COMPARE_TEXT(Labeller{world}.label(lucky), "Luck");
        COMPARE_TEXT(Labeller{world}.label(world.create<Dice>()), "Dice");
        world.add<Tile>(lucky);
        QVERIFY(Labeller{world}.label(lucky).starts_with("Tile"));
    }

    void flagsWithNoneSetAreShownAndTypedAsNone() {
        after::Element weak = after::Element::Ice;
        parse_value(ValueRef::of(weak), "None");
        QVERIFY(weak == after::Element{});
        COMPARE_TEXT(to_json(ValueView::of(weak)), "\"None\"");
        parse_value(ValueRef::of(weak), "None|Fire");
        QVERIFY(weak == after::Element::Fire);

        before::Element plain{};
        COMPARE_TEXT(to_json(ValueView::of(plain)), "0");
        QVERIFY_THROWS_EXCEPTION(Error, parse_value(ValueRef::of(plain), "None"));
    }

    void flagsCombineWithOperators() {
        Element weak = Element::Fire | Element::Ice;
        weak &= ~Element::Fire;
        weak |= Element::Shock;
        QVERIFY(weak == Element::Storm && has_flags(weak, Element::Ice) && !has_flags(Element::Ice, weak));
        QVERIFY((after::Element::Acid | after::Element::Ice) == after::Element{5});
    }

    void aMemberBesideABitFieldMustBeListedToo() {
        COMPARE_ERROR(type_of<after::Careless>(),
                      "type after::Careless: its describing macro does not list the member after \"listed\"; list it "
                      "there, as OECS_TRANSIENT(member) if it is not to be saved");
    }
};

QTEST_APPLESS_MAIN(FieldTypesTest)
#include "field_types_test.moc"
