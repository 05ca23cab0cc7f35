#include "dungeon.hpp"

#include <oecs/control/live_matches.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/tables/csv_export.hpp>

#include <random>
#include <set>

namespace {

using namespace dungeon;
using oecs::Entity;
using oecs::TextQuery;
using oecs::UnknownNames;

struct Lair : Fixture {
    Lair()
        : Fixture({"create", "add 2 Name text=\"Ace of Caves\"", "add 2 Monster kind=Dragon awake=true",
                   "add 2 Health value=100", "add 2 Position x=0.1 y=nan", "add 2 Bag gold=9007199254740993 keys=[4]",
                   "create", "add 3 Monster kind=Troll", "add 3 Health value=-2", "add 3 Frozen", "add 3 Follows -> 2",
                   "add 3 Position x=-0", "add 3 Bag items=[{count: 5}] serial=18446744073709551615", "create",
                   "add 4 Brain mood=3", "create", "add 5 Prefab", "add 5 Monster", "add singleton Health"}) {}

    [[nodiscard]] QString ids(const std::string& text, UnknownNames unknown = UnknownNames::Refuse) const {
        QString found;
        for (const Entity entity : TextQuery{world, text, unknown}.entities()) {
            found += QString::number(entity.id());
        }
        return found;
    }
};

QString verdicts(const oecs::Explanation& explanation) {
    QStringList lines;
    for (const oecs::TermVerdict& verdict : explanation.terms) {
        lines << qt(std::string(verdict.depth, ' ') + (verdict.holds ? '+' : '-') + verdict.term + ": " +
                    verdict.reason);
    }
    return lines.join('\n');
}

QString offered(const oecs::Completions& completions) {
    QStringList words{QString::number(completions.start)};
    for (const oecs::Completion& item : completions.items) {
        words << qt(item.text);
    }
    return words.join(' ');
}

} // namespace

class TextQueryTest : public QObject {
    Q_OBJECT

private slots:
    void termsSelectEntities() {
        const Lair f;
        const std::pair<const char*, const char*> cases[] = {
            {"", "2345"},
            {"Monster", "23"},
            {"Monster, Prefab", "5"},
            {"dungeon::Health, !Frozen", "2"},
            {"!Health", "4"},
            {"(Frozen | Brain)", "34"},
            {"Frozen | Brain, Health", "3"},
            {"!(Health, !Frozen)", "34"},
            {"Health.value >= 100", "2"},
            {"Health.value < -1.5", "3"},
            {"Health.value != 100", "3"},
            {"Monster.kind == Troll", "3"},
            {"Monster.kind >= 1", "23"},
            {"Monster.kind ~ \"rag\"", "2"},
            {"Monster.awake", "2"},
            {"Position.x == 0.1", "2"},
            {"Position.x == 0", "3"},
            {"Position.y == nan", "2"},
            {"Position.y != nan", "3"},
            {"Position.y < inf", "3"},
            {"Bag.gold == 9007199254740993", "2"},
            {"Bag.gold == 9007199254740992", ""},
            {"Bag.gold == null", "3"},
            {"Bag.serial == 18446744073709551614", ""},
            {"Bag.serial > -1", "23"},
            {"Bag.items[0].count == 5", "3"},
            {"Bag.keys ~ 4", "2"},
            {"Brain.mood == 3", "4"},
            {"Name.text ~ \"ace\"", "2"},
            {"Name.text == \"ace of caves\"", ""},
            {"Follows -> 2", "3"},
            {"Follows->2:v2", ""},
            {"Follows -> 99", ""},
            {"\"troll\"", "3"},
        };
        for (const auto& [text, ids] : cases) {
            QVERIFY2(f.ids(text) == ids, qPrintable(text + (" gives " + f.ids(text))));
        }
    }

    void wrongTextNamesItsColumn() {
        const Lair f;
        const auto error = [&](const std::string& text) { return refusal([&] { (void)f.ids(text); }); };
        QCOMPARE(error("Health, !Frozn"), "column 10: there is no type \"Frozn\"; did you mean \"Frozen\"?");
        QCOMPARE(error("Health.valu > 1"), "column 8: Health has no field \"valu\"; did you mean \"value\"?");
        QCOMPARE(error("Health.value = 1"), "column 14: equality is written ==");
        QCOMPARE(error("Health Frozen"), "column 8: expected a comma between terms, not \"Frozen\"");
        QCOMPARE(error("Health,"), "column 8: expected the name of a component");
        QCOMPARE(error("Hurt"), "column 1: Hurt is not a component");
        QCOMPARE(error("Health -> 2"), "column 1: Health is not a relationship, so it has no target");
        QVERIFY(error("Health.value ~ 1").contains("~ searches text"));
        QVERIFY(error(std::string(100'000, '(')).contains("limit of 64"));
        QVERIFY(error(std::string(100'000, '!')).contains("limit of 64"));
    }

    void bareWordsSearchLabels() {
        Lair f;
        const auto search = [&](const std::string& text) { return f.ids(text, UnknownNames::SearchLabels); };
        QCOMPARE(search("of cav"), "2");
        QCOMPARE(search("Monster Troll"), "3");
        QCOMPARE(search("Health, !troll"), "2");
        QCOMPARE(search("4"), "4");
        QVERIFY(refusal([&] { search("Helth.value > 1"); }).contains("did you mean"));
        for (const std::string& name : {std::string{"a.b #{x} \\ 😀"}, std::string(257, 'y') + 'z'}) {
            f.world.set(f.at(4), oecs::Name{name});
            QCOMPARE(oecs::Labeller{f.world}.label(f.at(4)), name);
            QCOMPARE(search(name), "4");
        }
        f.world.set(f.at(4), oecs::Name{"<b>\"x\", y</b>"});
        QCOMPARE(search("<b>"), "4");
        QCOMPARE(search(oecs::quote("<b>\"x\", y")), "4");
    }

    void labelsAreNamesOrTheMostTellingComponent() {
        Lair f;
        f.run(
            {"create", "create", "add 7 Position", "add 7 Follows -> 2", "set 3 Monster.kind=Rat", "remove 3 Health"});
        const oecs::Labeller labeller{f.world};
        QStringList labels;
        for (const std::uint32_t id : {1U, 2U, 4U, 5U, 6U, 7U}) {
            labels << qt(labeller.label(f.at(id)));
        }
        QCOMPARE(labels.join('|'), "Singletons|Ace of Caves|Brain 3|Monster Rat|Entity 6|Position");
        f.world.set(f.at(2), oecs::Name{"two\nlines" + std::string{}.append(10'000'000, 'x')});
        QVERIFY(labeller.label(f.at(2)).starts_with("two lines") && labeller.label(f.at(2)).size() < 400);
    }

    void oneTextMakesABetterLabelThanAnyNumberOfOtherFields() {
        using oecs::TypeBuilder;
        using oecs::Value;
        oecs::World world;
        const oecs::TypeRef stats = TypeBuilder::component("Stats")
                                        .field("kind", Value::of(Monster{}.kind))
                                        .field("a", Value::of(1))
                                        .field("b", Value::of(2))
                                        .build();
        const oecs::TypeRef title =
            TypeBuilder::component("Title").field("text", Value::of(std::string{"hero"})).build();
        const oecs::Entity hero = world.create({world.register_type(*stats), world.register_type(*title)});
        QCOMPARE(qt(oecs::Labeller{world}.label(hero)), "Title hero");
    }

    void aVerdictIsExplainedTermByTerm() {
        const Lair f;
        const TextQuery query{f.world, "Monster, !Frozen, (Brain | Health.value < 0), Follows -> 4"};
        QVERIFY(!query.explain(f.at(3)).matches);
        QCOMPARE(verdicts(query.explain(f.at(3))), "+Monster: has Monster\n"
                                                   "-!Frozen: has Frozen\n"
                                                   "+(Brain | Health.value < 0): 1 of 2 holds\n"
                                                   " -Brain: has no Brain\n"
                                                   " +Health.value < 0: Health.value is -2\n"
                                                   "-Follows -> 4: Follows.target is 2:v1");
        QVERIFY(qt(TextQuery(f.world, "Monster").explain(f.at(5)).obstacle).contains("prefab"));
        QVERIFY(qt(TextQuery(f.world, "Health").explain(f.at(1)).obstacle).contains("singleton"));
    }

    void aSystemsQueryIsExplainedToo() {
        const Lair f;
        for (const oecs::Query& query : {f.world.query().with<Monster>().without<Frozen>().any<Brain, Health>().build(),
                                         f.world.query().with<Monster>().include_prefabs().build(), oecs::Query{}}) {
            QVERIFY(TextQuery(f.world, query).entities() == f.world.entities(query));
        }
        const TextQuery query{f.world, f.world.query().without<Frozen>().build()};
        QCOMPARE(verdicts(query.explain(f.at(3))), "-!Frozen: has Frozen");
    }

    void completionOffersTypesFieldsAndValues() {
        const Lair f;
        const auto query = [&](const std::string& text) { return offered(TextQuery::complete(f.world, text, 99)); };
        QCOMPARE(query("Health, !fro"), "9 Frozen");
        QCOMPARE(query("Bag.items[0]."), "13 name count");
        QCOMPARE(query("Monster.kind >= r"), "16 Rat Troll Dragon");
        QCOMPARE(query("Name.text ~ \"Hea"), "13");
        const auto line = [&](const std::string& text) { return offered(f.console.complete(text, text.size())); };
        QCOMPARE(line("hu"), "0 Hurt");
        QCOMPARE(line("dr"), "0 drain");
        QCOMPARE(line("Hurt who=2 a"), "11 amount");
        QCOMPARE(line("set 4 "), "6 Brain");
        QCOMPARE(line("set 2 Health.m"), "13 most");
        QCOMPARE(line("add 4 Monster kind=Tr"), "19 Troll");
        QCOMPARE(line("expect 1 Monster.aw"), "17 awake");
        QCOMPARE(line("set 99 H"), "7");
    }

    void lookingChangesNothing() {
        Lair f;
        const std::string before = oecs::save_to_bytes(f.world);
        int changes = 0;
        const auto watch = f.world.observe_entities().subscribe([&](const oecs::Change&) { ++changes; });
        oecs::detail::LiveMatches live{f.world, {f.world, "Health.value > 0 | troll", UnknownNames::SearchLabels}};
        QCOMPARE(live.update().added.size(), 2U);
        QVERIFY(live.query().explain(f.at(2)).matches && f.json().contains("Dragon"));
        f.world.post_changes();
        QCOMPARE(changes, 0);
        QVERIFY(oecs::save_to_bytes(f.world) == before);
    }

    void liveMatchesFollowRandomChanges() {
        for (unsigned seed = 0; seed < 4; ++seed) {
            std::mt19937 random{seed};
            Fixture f;
            oecs::detail::LiveMatches live{f.world, {f.world, "Health.value > 4, !Frozen"}};
            std::set<Entity> kept;
            for (int round = 0; round < 30; ++round) {
                for (int i = round == 0 ? -3000 : 0; i < 200; ++i) {
                    const Entity entity = f.at(2 + random() % 3000);
                    const auto choice = random() % 4;
                    if (!entity) {
                        f.world.create<Health>();
                    } else if (choice == 0) {
                        f.world.destroy(entity);
                    } else if (choice == 1 && !f.world.remove<Frozen>(entity)) {
                        f.world.add<Frozen>(entity);
                    } else {
                        f.world.set(entity, Health{static_cast<int>(random() % 10)});
                    }
                }
                f.world.post_changes();
                while (!live.settled()) {
                    const auto delta = live.update({});
                    QVERIFY(std::ranges::all_of(delta.removed, [&](Entity entity) { return kept.erase(entity) == 1; }));
                    QVERIFY(
                        std::ranges::all_of(delta.added, [&](Entity entity) { return kept.insert(entity).second; }));
                }
                std::vector<Entity> expected;
                for (auto [entity, health] : f.world.select<const Health>()) {
                    if (health.value > 4 && !f.world.has<Frozen>(entity)) {
                        QVERIFY(live.at(expected.size()) == entity && live.contains(entity));
                        QCOMPARE(live.rows_before(entity), expected.size());
                        expected.push_back(entity);
                    }
                }
                QVERIFY2(std::ranges::equal(kept, expected), qPrintable(QString::number(seed)));
                QCOMPARE(live.size(), expected.size());
            }
        }
    }

    void aLargeScanComesInSlicesAndFindsUnmarkedWritesOnRequest() {
        Fixture f;
        for (int i = 0; i < 20'000; ++i) {
            f.world.create<Health>();
        }
        oecs::detail::LiveMatches live{f.world, {f.world, "Health.value == 10"}};
        live.update({});
        QVERIFY(!live.settled() && live.size() > 0 && live.size() < 2000);
        QVERIFY(live.update().many);
        QCOMPARE(live.size(), 20'000U);
        f.world.get<Health>(f.at(7)).value = 0;
        live.recheck();
        QVERIFY(live.update().removed == std::vector{f.at(7)});
    }

    void csvKeepsTextFromBeingFormulas() {
        Lair f;
        f.run({"set 2 Name.text=\"=1+1\"", "add 3 Name text=\"-2, \\\"x\\\"\\n\"", "add 4 Name text=\" @a\""});
        const TextQuery query{f.world, "Name, (Position | Frozen | Follows | !Health)"};
        std::ostringstream out;
        write_csv(out, f.world, query.entities(), csv_columns(f.world, query.shown_types()));
        QCOMPARE(qt(out.str()), "entity,Name.text,Position.x,Position.y,Frozen,Follows.target,Follows.gap\r\n"
                                "2:v1,'=1+1,0.1,nan,false,,\r\n"
                                "3:v1,\"'-2, \"\"x\"\"\n\",-0,0,true,2:v1,0\r\n"
                                "4:v1,' @a,,,false,,\r\n");
    }

    void completionKnowsBoolsNullsConditionsAndTheOperandsOfVerbs() {
        const Fixture f{"create"};
        const auto line = [&](const std::string& text) { return offered(f.console.complete(text, text.size())); };
        QCOMPARE(line("expect 1 Monster.awake == "), "26 true false");
        QCOMPARE(line("expect 1 Grudge.against == "), "27 null");
        QCOMPARE(line("expect 1 Nothing.here == "), "25");
        QCOMPARE(line("tick 3 "), "7 dt=");
        QCOMPARE(line("set si"), "4 singleton");
        QCOMPARE(line("break f"), "6 Follows Frozen fail PartOf Prefab");
        QCOMPARE(line("break fail "), "11 Hurt");
        QCOMPARE(line("break change Health.v"), "20 value");
    }

    void containsLooksAmongElementsAndKeys() {
        Fixture f{{"create", "create"}};
        const oecs::Type& text = oecs::type_of<std::string>();
        f.world.register_type(*oecs::TypeBuilder::component("Shop")
                                   .field("prices", *oecs::map_of(text, oecs::type_of<int>()))
                                   .field("signs", *oecs::list_of(text))
                                   .build());
        f.run({"add 2 Shop prices={tea: 3} signs=[\"open\"]", "add 3 Shop prices={teapot: 4} signs=[\"opening\"]"});
        for (const char* query : {"Shop.prices ~ \"tea\"", "Shop.signs ~ \"open\"", "Shop.prices[\"tea\"] <= 3"}) {
            QVERIFY2(TextQuery(f.world, query).entities() == std::vector{f.at(2)}, query);
        }
    }

    void aQueryWithoutAFieldOrWithTooManyTermsIsRefused() {
        const Fixture f;
        QCOMPARE(refusal([&] {
                     TextQuery{f.world, "Grudge == 2"};
                 }),
                 "column 1: name the field to compare, as in Grudge.against");
        std::string many = "Frozen";
        for (int i = 0; i < 1024; ++i) {
            many += ",Frozen";
        }
        QCOMPARE(refusal([&] {
                     TextQuery{f.world, many};
                 }),
                 "column 7169: the query has more terms than the limit of 1,024");
    }

    void aDeadEntityIsLabelledAndExplainedAsGone() {
        Fixture f{"create"};
        const oecs::Entity gone = f.at(2);
        f.run({"destroy 2"});
        QCOMPARE(qt(oecs::Labeller{f.world}.label(gone)), "2:v1 (gone)");
        const oecs::Explanation why = TextQuery{f.world, "!Health"}.explain(gone);
        QVERIFY(!why.matches && why.terms.empty());
        QCOMPARE(qt(why.obstacle), "Entity(2:v1) is gone");
    }

    void theQueryOfASystemIsExplainedByWhatThatSystemHasYetToSee() {
        oecs::World world;
        oecs::SystemGroup systems{world};
        systems.add("greet", world.query().added<oecs::Name>().build(),
                    [](oecs::World& own, const oecs::Query& query) { (void)own.count(query); });
        const oecs::Entity old = world.create<oecs::Name>();
        systems.run_logical();
        const oecs::Entity young = world.create<oecs::Name>();
        const oecs::TextQuery query{world, *systems.systems().front().query};
        QCOMPARE(query.text(), std::string{"added(Name)"});
        QCOMPARE(query.entities(), std::vector{young});
        QCOMPARE(query.explain(old).terms.front().reason, std::string{"Name is not new to the system"});
    }
};

QTEST_APPLESS_MAIN(TextQueryTest)
#include "text_query_test.moc"
