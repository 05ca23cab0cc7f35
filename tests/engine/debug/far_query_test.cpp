// Query text that compares fields, counts elements and follows links, and the conditions and bounds built on it.

#include "cave.hpp"

#include <oecs/control/amounts.hpp>
#include <oecs/control/live_matches.hpp>

#include <random>
#include <set>
#include <thread>

namespace dungeon {

struct Knows {
    oecs::Entity source{}, target{};
    int warmth = 0;
    int trust = 0;
};
OECS_RELATIONSHIP(Knows, warmth, trust, OECS_OPTIONS(.many = true));
struct Squad {
    std::vector<oecs::Entity> members;
    std::optional<oecs::Entity> leader;
};
OECS_COMPONENT(Squad, members, leader);

} // namespace dungeon

namespace {

using namespace dungeon;
using oecs::Entity;
using oecs::TextQuery;
using oecs::World;

struct Warren : Fixture {
    Warren()
        : Fixture({"create",
                   "create",
                   "create",
                   "create",
                   "create",
                   "add 2 Name text=\"Queen Rat\"",
                   "add 2 Health value=12 most=10",
                   "add 2 Bag items=[{name: \"rat\", count: 12}] keys=[4, 12] serial=18446744073709551615",
                   "add 2 Knows -> 3 warmth=1 trust=2",
                   "add 2 Knows -> 4 warmth=5 trust=9",
                   "add 3 Health value=-2",
                   "add 3 Follows -> 2",
                   "add 3 Grudge against=4",
                   "add 3 Bag gold=10",
                   "add 3 Knows -> 2 warmth=3 trust=1",
                   "add 4 Frozen",
                   "add 4 Follows -> 3",
                   "add 4 Grudge against=6",
                   "add 4 Monster",
                   "add 5 Squad members=[4, 3] leader=2",
                   "add 5 Health value=3",
                   "add singleton Position x=3",
                   "destroy 6"}) {}

    [[nodiscard]] QString ids(const std::string& text, oecs::UnknownNames unknown = {}) const {
        QString found;
        for (const Entity entity : TextQuery{world, text, unknown}.entities()) {
            found += QString::number(entity.id());
        }
        return found;
    }
    [[nodiscard]] QString why(const std::string& text, std::uint32_t id) const {
        QStringList lines;
        for (const oecs::TermVerdict& verdict : TextQuery{world, text}.explain(at(id)).terms) {
            lines << qt(std::string(verdict.depth, ' ') + (verdict.holds ? '+' : '-') + verdict.term + ": " +
                        verdict.reason);
        }
        return lines.join('\n');
    }
};

/// A random term as text, and as plain C++ that uses nothing of the evaluator.
struct Twin {
    std::string text;
    std::function<bool(Entity)> holds;
};

class TwinMaker {
public:
    TwinMaker(const World& world, std::mt19937& random) : world_(world), random_(random) {}

    Twin term(int depth) {
        switch (random_() % (depth == 0 ? 4 : 10)) {
        case 0:
            return {"Frozen", [this](Entity e) { return world_.has<Frozen>(e); }};
        case 1:
            return {"size(Knows) > 1", [this](Entity e) { return targets(1, e).size() > 1; }};
        case 2:
        case 3:
            return comparison();
        case 4: {
            const Twin part = term(depth - 1);
            return {'!' + part.text, [part](Entity e) { return !part.holds(e); }};
        }
        case 5:
        case 6: {
            const bool both = random_() % 2 == 0;
            const Twin a = term(depth - 1);
            const Twin b = term(depth - 1);
            return {'(' + a.text + (both ? ", " : " | ") + b.text + ')',
                    [=](Entity e) { return both ? a.holds(e) && b.holds(e) : a.holds(e) || b.holds(e); }};
        }
        default: {
            const std::size_t way = random_() % ways.size();
            const Twin far = term(depth - 1);
            return {ways[way] + far.text,
                    [=, this](Entity e) { return std::ranges::any_of(targets(way, e), far.holds); }};
        }
        }
    }

private:
    static constexpr std::array<const char*, 4> ways{"Follows -> ", "Knows->", "Grudge.against -> ",
                                                     "Squad.members -> "};

    [[nodiscard]] std::vector<Entity> targets(std::size_t way, Entity e) const {
        std::vector<Entity> found;
        if (way == 0 && world_.has<Follows>(e)) {
            found = {world_.read<Follows>(e).target};
        } else if (way == 1 && world_.has<Knows>(e)) {
            std::ranges::copy(world_.targets<Knows>(e), std::back_inserter(found));
        } else if (way == 2 && world_.has<Grudge>(e)) {
            found = {world_.read<Grudge>(e).against};
        } else if (way == 3 && world_.has<Squad>(e)) {
            found = world_.read<Squad>(e).members;
        }
        std::erase_if(found, [this](Entity target) { return !world_.is_alive(target); });
        return found;
    }

    Twin comparison() {
        std::string text = "Health.most";
        std::function<bool(int, Entity)> exceeds = [this](int value, Entity e) {
            return world_.has<Health>(e) && value > world_.read<Health>(e).most;
        };
        for (auto hops = random_() % 3; hops > 0; --hops) {
            const std::size_t way = random_() % ways.size();
            text.insert(0, ways[way]);
            exceeds = [=, this](int value, Entity e) {
                return std::ranges::any_of(targets(way, e), [&](Entity far) { return exceeds(value, far); });
            };
        }
        if (random_() % 5 == 0) {
            const Entity start = world_.find(2);
            text.insert(0, oecs::entity_text(start) + " -> ");
            exceeds = [=, this](int value, Entity) { return world_.is_alive(start) && exceeds(value, start); };
        }
        return {"Health.value > " + text,
                [=, this](Entity e) { return world_.has<Health>(e) && exceeds(world_.read<Health>(e).value, e); }};
    }

    const World& world_;
    std::mt19937& random_;
};

std::string random_edit(const World& world, std::mt19937& random) {
    const std::vector<Entity> all = world.entities();
    const auto any = [&] { return all[random() % all.size()]; };
    const auto id = [](Entity entity) { return std::to_string(entity.id()); };
    const Entity entity = any();
    const std::string target = id(any());
    const auto put = [&](bool has) { return (has ? "set " : "add ") + id(entity); };
    switch (random() % 9) {
    case 0:
        return all.size() > 8 ? "destroy " + id(entity) : "create";
    case 1:
        return "create";
    case 2:
        return (world.has<Frozen>(entity) ? "remove " : "add ") + id(entity) + " Frozen";
    case 3:
        return put(world.has<Follows>(entity)) + " Follows -> " + target;
    case 4: {
        const bool has = world.has<Knows>(entity);
        const auto is_target = [&](Entity known) { return id(known) == target; };
        return (has && std::ranges::any_of(world.targets<Knows>(entity), is_target) ? "remove " : "add ") + id(entity) +
               " Knows -> " + target;
    }
    case 5:
        return put(world.has<Grudge>(entity)) + " Grudge against=" + target;
    case 6:
        return put(world.has<Squad>(entity)) + " Squad members=[" + target + ", " + id(any()) + ']';
    default: {
        const std::string value = std::to_string(random() % 6);
        return put(world.has<Health>(entity)) + " Health value=" + value + " most=" + std::to_string(random() % 6);
    }
    }
}

} // namespace

class FarQueryTest : public QObject {
    Q_OBJECT

private slots:
    void termsCompareFieldsCountElementsAndFollowLinks() {
        const Warren f;
        const std::pair<const char*, const char*> cases[] = {
            {"Health.value > Health.most", "2"},
            {"Health.value<=Health.most", "35"},
            {"Health.value == Bag.items[0].count", "2"},
            {"Health.most == Bag.gold", "3"},
            {"Bag.serial > Health.value", "23"},
            {"Bag.keys ~ Health.value", "2"},
            {"Name.text ~ Bag.items[0].name", "2"},
            {"Name.text == Bag.items[0].name", ""},
            {"Knows.warmth > Knows.trust", "3"},
            {"Health.value < Knows.trust", "3"},
            {"size(Bag.items) > 0", "2"},
            {"size(Bag.keys) > size(Bag.items)", "2"},
            {"size(Name.text) == 9", "2"},
            {"size(Knows) == 2", "2"},
            {"Follows -> Health.value > Health.most", "3"},
            {"Follows->Follows->Name", "4"},
            {"Follows -> (Health.value < 0, Bag)", "4"},
            {"Follows -> !Name | Squad", "45"},
            {"Follows -> \"queen\"", "3"},
            {"Follows -> \"2:v1\"", "3"},
            {"Knows -> Frozen", "2"},
            {"Knows, !Knows -> !Health", "3"},
            {"Grudge.against -> Frozen", "3"},
            {"Grudge.against -> 4", "3"},
            {"Grudge, !Grudge.against -> ()", "4"},
            {"Squad.members -> Health.value < 0", "5"},
            {"Squad.leader -> size(Bag.keys) == 2", "5"},
            {"Health.value < Follows -> Health.value", "3"},
            {"Grudge.against != Follows.target", "34"},
            {"Health.value == singleton -> Position.x", "5"},
            {"Health.value > 5->Health.value", "2"},
            {"Health.value > 6:v1 -> Health.value", ""},
        };
        for (const auto& [text, ids] : cases) {
            QVERIFY2(f.ids(text) == ids, qPrintable(text + (" gives " + f.ids(text))));
        }
        QCOMPARE(f.ids("size(Knows) > 0, Follows -> queen", oecs::UnknownNames::SearchLabels), "3");
        const TextQuery query{f.world, "Follows -> Frozen, Health.value > Bag.serial"};
        QCOMPARE(query.shown_types(), (std::vector{f.id<Follows>(), f.id<Health>(), f.id<Bag>()}));
    }

    void aPrefabIsReachedByALinkWithoutBringingInOthers() {
        Warren f;
        f.run({"add 2 Prefab", "add 5 Follows -> 2", "add 5 Prefab"});
        QCOMPARE(f.ids("Follows -> Prefab"), "3");
    }

    void wrongTextSaysWhatToWrite() {
        const Warren f;
        const auto error = [&](const std::string& text) { return refusal([&] { (void)f.ids(text); }); };
        QCOMPARE(error("Health.value > Health.mots"),
                 "column 23: Health has no field \"mots\"; did you mean \"most\"?");
        QCOMPARE(error("Health.value > Monster.awake"),
                 "column 16: Monster.awake is of type bool, which cannot be compared with int32");
        QCOMPARE(error("Health.value -> Frozen"), "column 1: Health.value holds no entity, so -> cannot follow it");
        QCOMPARE(error("Grudge.against.Health.value > 1"), "column 15: an entity is followed with ->, not with a dot");
        QCOMPARE(error("Squad.members -> 3"), "column 18: to find an entity in a list, write ~ in place of ->");
        QCOMPARE(error("Follows -> Frozn"), "column 12: there is no type \"Frozn\"; did you mean \"Frozen\"?");
        QVERIFY(error("Follows ->").contains("expected a target"));
        QVERIFY(error("size(Health.value) > 1").startsWith("column 6: size(…) counts a list"));
        QCOMPARE(error("size(Bag.keys)"), "column 15: expected one of == != < <= > >= ~");
        std::string chain;
        for (int i = 0; i < 100; ++i) {
            chain += "Follows -> ";
        }
        QVERIFY(error(chain + "Frozen").contains("limit of 64"));
        QVERIFY(error("Health.value > " + chain + "Health.most").contains("limit of 64"));
    }

    void aLongChainThroughManyLinksIsWalkedOnce() {
        Warren f;
        f.run({"add 2 Knows -> 2", "add 3 Knows -> 3"});
        std::string chain;
        for (int i = 0; i < 60; ++i) {
            chain += "Knows -> ";
        }
        QCOMPARE(f.ids(chain + "Brain"), "");
        QCOMPARE(f.ids("Health.value > " + chain + "Health.most"), "2");
    }

    void anExplanationShowsBothSidesAndTheFarEnd() {
        const Warren f;
        QCOMPARE(f.why("Health.value > Health.most, size(Bag.keys) > 0, Health.most < Follows -> Health.value", 3),
                 "-Health.value > Health.most: Health.value is -2, and Health.most is 10\n"
                 "-size(Bag.keys) > 0: size(Bag.keys) is 0\n"
                 "+Health.most < Follows -> Health.value: Health.most is 10, and Follows.target -> Health.value is 12");
        QCOMPARE(f.why("Knows -> Frozen", 2), "+Knows -> Frozen: Knows.target is 3:v1, 4:v1\n"
                                              " +Frozen: for 4:v1, has Frozen");
        QCOMPARE(f.why("Grudge.against -> Health", 4),
                 "-Grudge.against -> Health: Grudge.against is 6:v1, which leads to no living entity");
    }

    void completionKnowsTargetsOtherFieldsAndTheNewConditions() {
        const Cave f;
        const auto line = [&](const std::string& text) {
            const oecs::Completions completions = f.console.complete(text, text.size());
            QStringList words{QString::number(completions.start)};
            for (const oecs::Completion& item : completions.items) {
                words << qt(item.text);
            }
            return words.join(' ');
        };
        QCOMPARE(line("expect < 5 Follows -> Fro"), "22 Frozen");
        QCOMPARE(line("expect 5 Follows->Health.m"), "25 most");
        QCOMPARE(line("expect 5 Health.value > Hea"), "24 Health");
        QCOMPARE(line("expect 5 Health.value > Health.m"), "31 most");
        QCOMPARE(line("expect 5 siz"), "9 size(");
        QCOMPARE(line("expect 5 size(Bag.k"), "18 keys");
        QCOMPARE(line("break count >= 5 Fro"), "17 Frozen");
        QCOMPARE(line("break event "), "12 Died");
        QCOMPARE(line("break slow 5ms w"), "15 walk");
    }

    void queriesLiveMatchesAndBreakpointsAgreeWithANaiveTwin() {
        for (unsigned seed = 0; seed < 25; ++seed) {
            std::mt19937 random{seed};
            Fixture f{"create", "create", "create"};
            for (int i = 0; i < 60; ++i) {
                f.console.run(random_edit(f.world, random));
            }
            TwinMaker maker{f.world, random};
            const Twin twin = maker.term(3);
            const QByteArray place = QByteArray::number(seed) + ": " + twin.text.c_str();
            const auto naive = [&] {
                std::vector<Entity> found;
                std::ranges::copy_if(f.world.entities(), std::back_inserter(found), twin.holds);
                return found;
            };
            oecs::detail::LiveMatches live{f.world, {f.world, twin.text}};
            std::vector<Entity> before = naive();
            const std::size_t bound = before.size();
            f.console.run("break " + twin.text);
            f.console.run("break count > " + std::to_string(bound) + ' ' + twin.text);
            std::uint64_t new_matches = 0;
            std::uint64_t crossings = 0;
            for (int round = 0; round < 80; ++round) {
                f.console.run(random_edit(f.world, random));
                const std::vector<Entity> now = naive();
                QVERIFY2(live.query().entities() == now, place);
                live.update();
                QVERIFY2(live.size() == now.size(), place);
                QVERIFY2(std::ranges::all_of(now, [&](Entity entity) { return live.contains(entity); }), place);
                new_matches += std::ranges::includes(before, now) ? 0 : 1;
                crossings += before.size() <= bound && now.size() > bound ? 1 : 0;
                QVERIFY2(f.session.breakpoints().all().at(0).hits == new_matches, place);
                QVERIFY2(f.session.breakpoints().all().at(1).hits == crossings, place);
                before = now;
            }
        }
    }

    void expectTakesABound() {
        Cave cave;
        const auto failure = [&](const std::string& line) { return qt(cave.console.run(line).failure); };
        for (const char* line : {"expect < 3 Health", "expect <=2 Health", "expect != 0", "expect == 1 Position"}) {
            QCOMPARE(failure(line), "");
        }
        QCOMPARE(failure("expect < 2 Health"), "expected fewer than 2 entities to match Health, but found 2");
        QCOMPARE(failure("expect >= 1 Frozen"), "expected at least 1 entity to match Frozen, but found 0");
        QVERIFY(refusal([&] { failure("expect Health < 2"); }).contains("as in 2 or < 100"));
        QVERIFY(refusal([&] { failure("expect ~ 2 Health"); }).contains("a count is compared with"));
    }

    void aBreakpointStopsAtAnEventOrACountAndASearchFindsTheSame() {
        for (const auto& [condition, message] :
             {std::pair{"event Died", "tick 10: Hurt emitted Died who=2:v1"},
              {"event", "tick 10: Hurt emitted Died who=2:v1"},
              {"count < 1 Health.value > 5", "tick 15: Hurt took the count of Health.value > 5 from 1 to 0"},
              {"Follows -> Health.value < 18", "tick 3: Hurt made 2:v1 match Follows -> Health.value < 18"}}) {
            Cave cave;
            cave.run({"add 2 Follows -> 3"});
            cave.console.run(std::string{"break "} + condition);
            QCOMPARE(qt(to_string(cave.session.breakpoints().all().at(0).condition)), condition);
            cave.run({"tick 100"});
            QCOMPARE(cave.stop(), message);
            QCOMPARE(qt(cave.search(condition, cave.session.moment() + 1).value_or(oecs::Hit{}).message), message);
        }
    }

    void aSlowStepStopsTheGame() {
        Cave cave;
        cave.session.systems().add("doze", [](World&, oecs::Tick tick) {
            std::this_thread::sleep_for(std::chrono::milliseconds{tick.number == 1 ? 6 : 0});
        });
        cave.run({"break slow 3600s", "break slow 0.005 s doze", "tick 3"});
        QVERIFY2(cave.stop().startsWith("tick 1: doze took "), qPrintable(cave.stop()));
        QCOMPARE(qt(cave.console.run("break").output), "break slow 3600s  # 0 hits\nbreak slow 5ms doze  # 1 hit");
        for (const char* line :
             {"break slow 5", "break slow", "break slow -1ms", "break slow nanms", "break slow 1h"}) {
            QVERIFY2(refusal([&] { cave.run({line}); }).contains("such as 5ms"), line);
        }
    }

    void aComponentNamedLikeANewerKeywordIsStillAQuery() {
        Cave cave;
        cave.world.register_type(*oecs::TypeBuilder::component("event").build());
        cave.run({"break event", "add 3 event"});
        QCOMPARE(cave.stop(), "tick 0: inspector made 3:v1 match event");
    }

    void aReplacedBreakpointKeepsItsPlaceAndARefusedOneItsCondition() {
        Cave cave;
        oecs::Breakpoints& breakpoints = cave.session.breakpoints();
        cave.run({"break Health.value < 9", "break nan"});
        const std::uint64_t id = breakpoints.replace(1, "Health.value < 5");
        QVERIFY(refusal([&] { breakpoints.replace(id, "Helth"); }).contains("did you mean"));
        QCOMPARE(refusal([&] { breakpoints.replace(id, "nan"); }), "there is a breakpoint on nan already");
        cave.run({"tick 100"});
        QCOMPARE(qt(cave.console.run("break").output), "break Health.value < 5  # 1 hit\nbreak nan  # 0 hits");
        QCOMPARE(cave.health(2), 4);
    }

    void aDtMayBeAFraction() {
        Cave cave;
        float seen = 0;
        cave.session.systems().add("clock", [&](World&, oecs::Tick tick) { seen = tick.delta_time; });
        cave.run({"tick dt=1/60"});
        QVERIFY(seen == 1.0F / 60 && oecs::parse_delta_time("1 / 60") == seen);
        QCOMPARE(qt(oecs::delta_time_text(seen)), "1/60");
        QCOMPARE(qt(oecs::delta_time_text(0.016F) + ' ' + oecs::delta_time_text(0) + ' ' + oecs::delta_time_text(0.5F)),
                 "0.016 0 0.5");
        for (const char* line : {"tick dt=1/0", "tick dt=0/0", "step dt=1/-60"}) {
            QVERIFY2(refusal([&] { cave.run({line}); }).contains("dt is a number of seconds"), line);
        }
    }
};

QTEST_APPLESS_MAIN(FarQueryTest)
#include "far_query_test.moc"
