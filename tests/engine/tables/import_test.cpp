#include <support/checks.hpp>

#include <oecs/snapshot/snapshot.hpp>
#include <oecs/tables/csv_export.hpp>
#include <oecs/tables/import.hpp>

#include <QRegularExpression>
#include <QTemporaryDir>

#include <fstream>
#include <future>
#include <random>
#include <sstream>

using namespace oecs;

namespace keep {

enum class Side : std::uint8_t { Good, DarkOne };
OECS_ENUM(Side, Good, DarkOne);
struct Range {
    int low = 1, high = 2;
};
OECS_STRUCT(Range, low, high);
struct Stats {
    std::int16_t max_hp = 10;
    float speed = 1;
    Range damage{};
    Side side = Side::Good;
};
OECS_COMPONENT(Stats, max_hp, speed, damage, side);
struct Bag {
    std::vector<int> items{};
    std::vector<Range> rolls{};
    std::map<std::string, float> resists{};
    std::optional<int> gold = 5;
    bool locked = false;
};
OECS_COMPONENT(Bag, items, rolls, resists, gold, locked);
struct Memo {
    std::optional<std::string> text{};
    Entity about{};
};
OECS_COMPONENT(Memo, text, about);
struct Exact {
    std::int64_t whole = 0;
    std::uint64_t size = 0;
    double fine = 0;
    float coarse = 0;
};
OECS_COMPONENT(Exact, whole, size, fine, coarse);
struct Flying {};
OECS_COMPONENT(Flying);
struct Follows {
    Entity source{}, target{};
    float gap = 0;
};
OECS_RELATIONSHIP(Follows, gap);

} // namespace keep

namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

std::vector<Table> tables_of(const Files& files) {
    std::vector<Table> tables;
    for (const auto& [name, bytes] : files) {
        tables.push_back(read_tables_from_bytes(bytes, name + ".csv").at(0));
    }
    return tables;
}

struct Keep : World {
    Keep() {
        using namespace keep;
        adopt({&type_of<Stats>(), &type_of<Bag>(), &type_of<Memo>(), &type_of<Exact>(), &type_of<Flying>(),
               &type_of<Follows>(), &type_of<Name>(), &type_of<Prefab>()});
    }

    std::vector<ImportedTable> import(const Files& files, const ImportOptions& options = {}) {
        return TableImport{tables_of(files), schema(), options}.apply(*this);
    }

    /// The error of an import, which must leave the world as it was.
    std::string refusal(const Files& files, const ImportOptions& options = {}) {
        const std::string before = save_to_bytes(*this);
        const std::size_t types = schema().size();
        const std::string error = support::error_of([&] { import(files, options); });
        return save_to_bytes(*this) == before && schema().size() == types ? error : "the world has changed";
    }

    [[nodiscard]] std::string text(std::uint32_t id) const {
        std::string shown;
        for (const TypeId type : components(find(id))) {
            shown += (shown.empty() ? "" : " ") + std::string{schema().type(type).short_name()} +
                     preview(read(find(id), type), 300);
        }
        return shown;
    }

    [[nodiscard]] std::string csv() const {
        std::ostringstream out;
        write_csv(out, *this, entities(), csv_columns(*this, components_of(*this, entities())));
        return out.str();
    }
};

class Listener final : public ImportWriter {
public:
    void use(const Type& type) override { trace.add("use " + type.name()); }
    Entity create() override { return trace.add("create"), detail::make_entity(++made_, 0); }
    void set(Entity entity, ValueRef value) override { trace.add("set " + entity_text(entity) + preview(value)); }
    void remove(Entity entity, const Type& type) override {
        trace.add("remove " + entity_text(entity) + ' ' + type.name());
    }

    support::Trace trace;

private:
    std::uint32_t made_ = 0;
};

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void columnsFillAGamesComponentsByLooseNames() {
        Keep world;
        world.import({{"units", "id,stats.Max HP,Stats.damage.high,keep::Stats.side,Flying,name.text,name.jp\n"
                                "1,30,9,dark one,TRUE,007,x\n2,,4,Side.Good,FALSE,,y\n3,,,,,,z\n"},
                      {"stats", "Max HP;SPEED;damage;remark\n0x10;1,2;(3, 4);fast\n"}});
        COMPARE_TEXT(
            world.text(2),
            R"(Flying{} Stats{max_hp: 30, speed: 1, damage: {low: 1, high: 9}, side: DarkOne} Name{text: "007"} units{id: 1, name.jp: "x"})");
        COMPARE_TEXT(
            world.text(3),
            R"(Stats{max_hp: 10, speed: 1, damage: {low: 1, high: 4}, side: Good} units{id: 2, name.jp: "y"})");
        COMPARE_TEXT(world.text(4), R"(units{id: 3, name.jp: "z"})");
        COMPARE_TEXT(
            world.text(5),
            R"(Stats{max_hp: 16, speed: 1.2, damage: {low: 3, high: 4}, side: Good} stats_row{remark: "fast"})");
        const std::vector<std::string> destinations{"t.id", "Stats.max_hp", "Flying"};
        QCOMPARE(column_destinations(tables_of({{"t", "id,stats.maxhp,flying\n1,2,true"}})[0], world.schema()),
                 destinations);
    }

    void containersAreFilledAsDesignersWriteThem() {
        Keep world;
        world.import({{"bag", "items\trolls\tresists\tgold\tlocked\n1,2\t1,6|2,8\tfire:0.5;ice=1f\t\tyes\n"
                              "[3]\t(Low=3,High=4),(5,6)\t{\"a b\": 2}\t7\t0\n"},
                      {"t", "Bag.items[0],Bag.items.1,Bag.rolls[0].high\n8,9,5\n"}});
        COMPARE_TEXT(
            world.text(2),
            R"(Bag{items: [1, 2], rolls: [{low: 1, high: 6}, {low: 2, high: 8}], resists: {"fire": 0.5, "ice": 1}, gold: null, locked: true})");
        COMPARE_TEXT(
            world.text(3),
            R"(Bag{items: [3], rolls: [{low: 3, high: 4}, {low: 5, high: 6}], resists: {"a b": 2}, gold: 7, locked: false})");
        COMPARE_TEXT(world.text(4),
                     "Bag{items: [8, 9], rolls: [{low: 1, high: 5}], resists: {}, gold: 5, locked: false}");
    }

    void typedCellsFillFieldsOfOtherTypes() {
        const TypeRef row = TypeBuilder::structure("row")
                                .field("MaxHp", Value::of(std::int64_t{7}))
                                .field("Side", Value::of(1))
                                .field("Speed", Value::of(0.5))
                                .field("Damage", Value::of(std::vector{3.0, 4.0}))
                                .build();
        Keep world;
        std::vector<Value> rows(2, Value{*row});
        TableImport{{Table::of_values("Stats", "db", *row, rows)}, world.schema()}.apply(world);
        COMPARE_TEXT(world.text(3), "Stats{max_hp: 7, speed: 0.5, damage: {low: 3, high: 4}, side: DarkOne}");
        rows[1].field("MaxHp").set_int(70000);
        COMPARE_ERROR(TableImport({Table::of_values("Stats", "db", *row, rows)}, world.schema()),
                      "db, table Stats, row 2, column 1 (MaxHp): 70000 is outside the range of int16, -32768 to 32767");
    }

    void cellsAndColumnsThatDoNotFitAreAllReportedAndChangeNothing() {
        Keep world;
        COMPARE_TEXT(world.refusal({{"stats", "max hp,speed,side,damage\n1,1,Good,1|2\n1.5,1e99,Godo,1|2|3\n"}}),
                     "stats.csv, row 3, column 1 (max hp): \"1.5\" is not a whole number\n"
                     "stats.csv, row 3, column 2 (speed): \"1e99\" is outside the range of float\n"
                     "stats.csv, row 3, column 3 (side): Side has no value \"Godo\"; did you mean \"Good\"?\n"
                     "stats.csv, row 3, column 4 (damage): keep::Range takes exactly 2 values, not 3");
        COMPARE_TEXT(
            world.refusal({{"t", "Stats.sped,Stets.speed,Bag.gold,bag.GOLD\n1,2,3,4"}, {"stats", "side,sped\n1,2"}}),
            "t.csv, column 1 (Stats.sped): Stats has no field \"sped\"; did you mean \"speed\"?\n"
            "t.csv, column 2 (Stets.speed): there is no component \"Stets\"; did you mean \"Stats\"?\n"
            "t.csv, column 4 (bag.GOLD): the column \"Bag.gold\" fills Bag.gold already\n"
            "stats.csv, column 2 (sped): Stats has no field \"sped\"; did you mean \"speed\"?");
        QVERIFY(world.refusal({{"t", "id;Stats.speed\n1;1.250"}}).ends_with("give --decimal . or --decimal ,"));
        QVERIFY(world.refusal({{"t", "x\tStats.speed\n0.5\t1,5\n0.5\t1,250"}}).ends_with("or --decimal ,"));
        QVERIFY(world.refusal({{"t", "a\n1"}, {"t", "a\n2"}}).starts_with("t.csv: there is a table called \"t\""));
    }

    void keysBecomeRelationshipsForwardAndAcrossTables() {
        Keep world;
        const auto imported =
            world.import({{"units", "name,kind,Follows.target,Follows.gap,Memo.about\nOrc,+2,Elf,3,Orc\nElf,,,,\n"},
                          {"kind", "id\n1\n2\n"}},
                         {.links = {{{"units", "kind"}, {"kind", "id"}},
                                    {{"units", "Follows.target"}, {"units", "name"}},
                                    {{"units", "memo.about"}, {"UNITS", "name"}}}});
        COMPARE_TEXT(
            world.text(2),
            R"(Follows{source: 2:v1, target: 3:v1, gap: 3} Memo{text: null, about: 2:v1} units{name: "Orc", kind: 2} kind{source: 2:v1, target: 5:v1})");
        COMPARE_TEXT(world.text(3), R"(units{name: "Elf", kind: null})");
        QCOMPARE(imported[0].links, 3U);

        world.import({{"pets", "id,follows\n1,Elf\n"}}, {.links = {{{"pets", "follows"}, {"units", "name"}}}});
        COMPARE_TEXT(support::ids_of(world.sources<keep::Follows>(world.find(3))), "2 6");
    }

    void duplicateBlankAndDanglingKeysAreRefused() {
        Keep world;
        const ImportOptions options{.keys = {{"t", "id"}}, .links = {{{"t", "next"}, {"t", "id"}}}};
        COMPARE_TEXT(world.refusal({{"t", "id,next\n1,9\n1,\n,1\n"}}, options),
                     "t.csv, row 3, column 1 (id): the key \"1\" is a duplicate: row 2 has it too\n"
                     "t.csv, row 4, column 1 (id): the key is blank\n"
                     "t.csv, row 2, column 2 (next): the key \"9\" is dangling: no row has it as its t.id; a blank "
                     "cell makes no link");
        world.import({{"t", "id,next\n1,1\n1,1\n"}});
        COMPARE_TEXT(world.refusal({{"t", "id,next\n1,1\n2,7\n"}}, options),
                     "t.csv, row 2, column 1 (id): the key \"1\" is a duplicate in the world: Entity(2:v1) and "
                     "Entity(3:v1) have it\n"
                     "t.csv, row 3, column 2 (next): the key \"7\" is dangling: no row has it as its t.id; a blank "
                     "cell makes no link");
        COMPARE_TEXT(world.refusal({{"t", "id\n1"}}, {.keys = {{"t", "idd"}}}),
                     "t.csv: --key: there is no column \"idd\"; did you mean \"id\"?");
        COMPARE_TEXT(world.refusal({{"u", "Follows.gap\n1"}}), "u.csv, row 2: Follows has values but no target");
        QCOMPARE(world.import({{"u", "x,y\n1,1\n1,2\n"}}, {.keys = {{"u", "x"}, {"u", "y"}}})[0].created, 2U);
    }

    void importingAgainByKeyUpdatesPrefabsInPlaceAndLeavesTheirClones() {
        Keep world;
        const ImportOptions options{.prefab = true, .keys = {{"t", "id"}}, .links = {{{"t", "up"}, {"t", "id"}}}};
        world.import({{"t", "id,Stats.max_hp,Flying,up\n1,30,true,2\n2,40,false,\n3,50,false,1\n"}}, options);
        QCOMPARE(world.count(Query{}), 0U);
        const Entity clone = world.clone(world.find(2)).at(0);
        world.get<keep::Stats>(world.find(2)).speed = 7;

        support::Trace trace{world, world.observe_entities()};
        const auto again =
            world.import({{"t", "id,Stats.max_hp,Flying,up\n4,60,false,2\n3,50,false,1\n1,35,false,\n"}}, options);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+entity 6; +Stats 6; +t 6; +up 6; +Prefab 6; ~Stats 2; -Flying 2; ~t 2; -up 2");
        COMPARE_TEXT(world.text(2),
                     "Stats{max_hp: 35, speed: 7, damage: {low: 1, high: 2}, side: Good} Prefab{} t{id: 1, up: null}");
        QCOMPARE(world.read<keep::Stats>(clone).max_hp, 30);
        COMPARE_TEXT(support::ids_of(again[0].entities), "6 4 2");
        QVERIFY(again[0].summary.ends_with(
            "; 1 new prefab, 1 updated, 1 unchanged, 2 links, in keep::Stats, keep::Flying, t, up"));
        COMPARE_TEXT(support::ids_of(world.import({{"t", "id\n1\n"}}, {.keys = {{"t", "id"}}})[0].entities), "2");
    }

    void anUpdateKeepsWhatTheTableHasNoColumnFor() {
        Keep world;
        const auto update = [&](const std::string& columns, const std::string& cells) {
            world.import({{"t", "id," + columns + "\n1," + cells}}, {.keys = {{"t", "id"}}});
            return world.text(2);
        };
        update("Stats.max_hp,Stats.speed", "30,4");
        COMPARE_TEXT(update("Stats.max_hp", ""),
                     "Stats{max_hp: 10, speed: 4, damage: {low: 1, high: 2}, side: Good} t{id: 1}");
        QVERIFY(update("Stats.max_hp,Stats.speed,Stats.side,Stats.damage.low", ",,,").starts_with("Stats"));
        COMPARE_TEXT(update("Stats.max_hp,Stats.speed,Stats.side,Stats.damage.high,Stats.damage.low", ",,,,"),
                     "t{id: 1}");

        update("Bag.items,Bag.rolls", "1|2|3,\"3,4|5,6\"");
        QVERIFY(update("Bag.items[1],Bag.rolls[0].high", "9,8")
                    .starts_with("Bag{items: [1, 9, 3], rolls: [{low: 3, high: 8}, {low: 5, high: 6}],"));
        update("Bag.items[0],Bag.items[1],Bag.items[2],Bag.rolls[1].low", "7,,,");
        QVERIFY(world.text(2).starts_with("Bag{items: [7], rolls: [{low: 3, high: 8}, {low: 1, high: 6}],"));

        update("Follows.target,Follows.gap", "2:v1,3");
        QVERIFY(update("Follows.gap", "").find("Follows{source: 2:v1, target: 2:v1, gap: 0}") != std::string::npos);
        QVERIFY(update("Follows.target", "").find("Follows") == std::string::npos);
    }

    void anyTextIsExportedAsUtf8WithoutFormulasAndComesBack() {
        using namespace std::string_literals;
        const std::string pieces[] = {"=", "＝", "-",  "@", "'",    "'",     "\"",      ";",   "\t", "\n", "\r",
                                      " ", ",",  "x1", "é", "\xe9", "\\udc", "\\udce9", "\0"s, "\\", "#"};
        std::mt19937 random{1};
        Keep from;
        for (int row = 0; row < 3000; ++row) {
            std::string text;
            for (auto left = random() % 7; left > 0; --left) {
                text += pieces[random() % std::size(pieces)];
            }
            from.add(from.create(), keep::Memo{text});
        }
        from.add(from.find(2), keep::Bag{.resists = {{"x;=1+1;\xff", 1}}});
        const std::string csv = from.csv();
        const QString text = QString::fromStdString(csv);
        QVERIFY(text.toStdString() == csv);
        QCOMPARE(QRegularExpression{"[;\t\r\n][ \"]*[-=+@＝]"}.match(text).captured(), "");
        Keep to;
        to.import({{"all", csv}});
        for (const Entity entity : from.entities()) {
            COMPARE_TEXT(to.text(entity.id()), from.text(entity.id()));
        }
    }

    void aHandleThatLeadsOutOfAnExportNeverComesToMeanARow() {
        Keep world;
        world.import({{"memos", "entity,Memo.text,Memo.about\n7:v1,a,2:v1\n8:v1,b,7:v1\n"}});
        COMPARE_TEXT(world.text(2), R"(Memo{text: "a", about: 4:v1})");
        COMPARE_TEXT(world.text(3), R"(Memo{text: "b", about: 2:v1})");
        world.destroy(world.find(4));
        QCOMPARE(world.import({{"memos", world.csv()}}, {.keys = {{"memos", "entity"}}})[0].unchanged, 2U);
    }

    void aTablesOwnComponentGrowsWithIt() {
        Keep first;
        first.import({{"t", "id,hp,gold,code\n1,5,6,x\n2,7,8,y\n"}});
        Keep world;
        load_from_bytes(world, save_to_bytes(first));
        const ImportOptions options{.keys = {{"t", "id"}}};
        world.import({{"t", "ID,hp,gold,code,big\n1,5.5,,1.50,9007199254740993\n"}}, options);
        COMPARE_TEXT(world.text(2), R"(t{id: 1, hp: 5.5, gold: null, code: "1.50", big: 9007199254740993})");
        COMPARE_TEXT(world.text(3), R"(t{id: 2, hp: 7, gold: 8, code: "y", big: 0})");
        COMPARE_TEXT(world.refusal({{"t", "id,hp\n1,many\n"}}, options),
                     "t.csv, row 2, column 2 (hp): \"many\" is not a number");
    }

    void anExportImportsToTheSameValues() {
        Keep from;
        const char* texts[] = {"",   " ", "007", "12", "true",         "null",  "=1+1",  "'=1",
                               "'a", "-", " a ", "#x", "a,\"b\"\r\nc", "\té😀", "Total", "1,5"};
        for (const char* text : texts) {
            const Entity entity = from.create();
            from.add(entity, Name{text});
            from.add(entity, keep::Memo{text, from.find(2)});
        }
        constexpr double infinity = std::numeric_limits<double>::infinity();
        from.add(from.find(2), keep::Exact{INT64_MIN, UINT64_MAX, 5e-324, 3.14159274F});
        from.add(from.find(3), keep::Exact{9007199254740993, 0, -infinity, -0.0F});
        from.add(from.find(4), keep::Exact{-1, 1, 1.2345678901234567e19, std::numeric_limits<float>::quiet_NaN()});
        from.add(from.find(4), keep::Bag{{1, 2}, {{3, 4}}, {{"a\"b", 0.1F}}, std::nullopt, true});
        from.add(from.find(5), keep::Stats{.side = static_cast<keep::Side>(9)});
        from.add(from.find(5), keep::Follows{.target = from.find(9), .gap = 2});
        from.create<keep::Memo, keep::Flying>();
        from.create();

        Keep to;
        to.import({{"all", from.csv()}});
        QCOMPARE(save_to_bytes(to), save_to_bytes(from));

        World bare;
        TableImport{tables_of({{"all", from.csv()}}), Schema{}}.apply(bare);
        for (std::uint32_t i = 0; i < std::size(texts); ++i) {
            COMPARE_TEXT(to_field_text(bare.read(bare.find(i + 2), bare.type_id("all")).field("Name.text").element(0)),
                         texts[i]);
        }
        COMPARE_TEXT(to_json(bare.read(bare.find(3), bare.type_id("all")).field("Exact.fine")), "\"-inf\"");

        // Beside the originals, the copies refer to each other. By key, they are the originals.
        to.import({{"all", from.csv()}});
        QCOMPARE(to.read<keep::Follows>(to.find(23)).target, to.find(27));
        QCOMPARE(to.import({{"all", from.csv()}}, {.keys = {{"all", "entity"}}})[0].unchanged, 18U);
        Keep part;
        part.import({{"t", "entity,Follows.target\n7:v1,2:v1\n8:v1,2:v1\n"}});
        COMPARE_TEXT(support::ids_of(part.sources<keep::Follows>(part.find(4))), "2 3");
        COMPARE_TEXT(part.refusal({{"t", "Follows.target\n9:v1\n"}}),
                     "t.csv, row 2, column 1 (Follows.target): Entity(9:v1) is not in the world; import --into the one "
                     "that has it");
    }

    void rowsThatWereAddedToAnExportStandForNoHandle() {
        Keep world;
        world.import({{"memos", "entity,Memo.text,Memo.about\n9:v1,'=old,\n,new,9:v1\n"}});
        COMPARE_TEXT(world.text(2), R"(Memo{text: "=old", about: null})");
        COMPARE_TEXT(world.text(3), R"(Memo{text: "new", about: 2:v1})");
    }

    void theSlowHalfNeedsNoWorldAndAWriterGetsTheChanges() {
        Keep world;
        const ImportOptions options{.keys = {{"t", "id"}}, .links = {{{"t", "up"}, {"t", "id"}}}};
        world.import({{"t", "id,up\n1,1\n2,\n"}}, options);
        const std::string before = save_to_bytes(world);
        TableImport import = std::async(std::launch::async, [&, schema = world.schema()] {
                                 return TableImport{tables_of({{"t", "id,up\n1,\n2,3\n3,\n"}}), schema, options};
                             }).get();
        Listener listener;
        import.apply(world, listener);
        COMPARE_TEXT(listener.trace.take(),
                     "use t; use up; create; set 2:v1{id: 1, up: null}; remove 2:v1 up; set 3:v1{id: 2, up: 3}; "
                     "set 3:v1{source: 3:v1, target: 1:v0}; set 1:v0{id: 3, up: null}");
        QCOMPARE(save_to_bytes(world), before);
        COMPARE_ERROR(import.apply(world), "import: it has been applied already");
    }

    void progressRisesAndCancellingAtAnyPointChangesNothing() {
        const QTemporaryDir folder;
        const std::filesystem::path file = folder.filePath("é ü.csv").toStdString();
        std::ofstream out{file};
        out << "id,name\n";
        for (int i = 0; i < 20'000; ++i) {
            out << i << ",a name that is too long for a small string\n";
        }
        out.close();
        std::vector<double> shares;
        World whole;
        import_tables(whole, {file}, {.progress = [&](double done) { return shares.push_back(done), true; }});
        QVERIFY(shares.size() > 4 && std::ranges::is_sorted(shares) && shares.back() == 1);
        QCOMPARE(whole.read(whole.find(20'001), whole.type_id("é ü")).field("id").as_int(), 19'999);
        for (std::size_t allowed = 0; allowed < shares.size(); ++allowed) {
            World world;
            std::size_t calls = 0;
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, import_tables(world, {file}, {.progress = [&](double) { return calls++ < allowed; }}));
            QCOMPARE(world.size(), 0U);
        }
        QVERIFY(support::error_of([&] { (void)read_tables(file, {.max_bytes = 99}); }).ends_with("limit of 99 bytes"));
    }

    void anOptionThatNamesNothingOrCannotHoldIsRefused() {
        Keep world;
        const Files files{{"units", "id,next\n1,1\n"}};
        const TableLink next{{"units", "next"}, {"units", "id"}};
        COMPARE_TEXT(world.refusal(files, {.keys = {{"unit", "id"}}}),
                     "--key: there is no table \"unit\"; did you mean \"units\"?");
        COMPARE_TEXT(world.refusal(files, {.links = {next, next}}),
                     "units.csv, column 2 (next): --link: the column has a link already");
        COMPARE_TEXT(world.refusal(files, {.links = {{{"units", "next"}, {"Stats", "sped"}}}}),
                     "--link: keep::Stats has no field \"sped\"; did you mean \"speed\"?");
        const auto read = [](const TableReadOptions& options) {
            return read_tables_from_bytes("a\n1", "t.csv", options);
        };
        COMPARE_ERROR(read({.decimal = ';'}), "t.csv: the decimal mark must be a point or a comma");
        COMPARE_ERROR(read({.delimiter = '"'}),
                      "t.csv: the delimiter must be an ASCII character, and no quote or line end");
        COMPARE_ERROR(read({.header_row = 2, .first_row = 2}),
                      "t.csv: the first row of data must come after the header; rows count from 1");
    }

    void aTableWhoseNameOrColumnFitsTwoTypesIsRefused() {
        Keep world;
        world.register_type(*TypeBuilder::event("alarms").build());
        world.register_type(*TypeBuilder::event("alarms_row").build());
        world.register_type(*TypeBuilder::component("mod::Stats").field("speed", type_of<int>()).build());
        COMPARE_TEXT(world.refusal({{"alarms", "level\n1\n"}}),
                     "alarms.csv: the name \"alarms_row\" is taken by another type; rename the file");
        COMPARE_TEXT(world.refusal({{"t", "Stats.speed\n1\n"}}),
                     "t.csv, column 1 (Stats.speed): \"Stats\" may be keep::Stats or mod::Stats; give the whole name");
    }

    void anImportIsCheckedAgainstTheWorldAsItIsThen() {
        Keep world;
        TableImport import{tables_of({{"units", "hp\n1\n"}}), world.schema()};
        import.check(world);
        world.register_type(*TypeBuilder::component("units").field("mana", type_of<double>()).build());
        COMPARE_ERROR(import.check(world),
                      "units.csv: the world's units is not the one that the table was converted for; import it again");
        Keep other;
        import = TableImport{tables_of({{"units", "hp\n7\n"}}), other.schema()};
        import.apply(other);
        COMPARE_TEXT(other.text(2), "units{hp: 7}");
    }

    void aCellIsReadAsADesignerMeantItOrRefused() {
        Keep world;
        world.import({{"t", "Bag.resists;Stats.speed;Stats.damage\n{fire=2};1,5;[3 | 4]\n"}});
        const Entity row = world.find(2);
        QVERIFY(world.read<keep::Bag>(row).resists == (std::map<std::string, float>{{"fire", 2}}));
        QVERIFY(world.read<keep::Stats>(row).speed == 1.5F && world.read<keep::Stats>(row).damage.high == 4);
        COMPARE_TEXT(world.refusal({{"t", "Bag.resists,Stats.max_hp\nice:1|ice:2,lots\n"}}),
                     "t.csv, row 2, column 1 (Bag.resists): the key \"ice\" is given twice\n"
                     "t.csv, row 2, column 2 (Stats.max_hp): \"lots\" is not a whole number");
    }
};

QTEST_APPLESS_MAIN(ImportTest)
#include "import_test.moc"
