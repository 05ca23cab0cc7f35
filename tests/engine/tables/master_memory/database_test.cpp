#include <support/checks.hpp>
#include <support/packed_tables.hpp>

#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/tables/import.hpp>

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <random>

namespace master {

enum class Element : std::uint16_t { Fire = 1, Ice = 300 };
OECS_ENUM(Element, Fire, Ice);
struct Reward {
    int amount = 0;
    std::string item;
};
OECS_STRUCT(Reward, amount, item);
struct Spell {
    std::uint8_t id = 0;
    Element element = Element::Fire;
    double price = 0;
    Reward reward;
    std::map<int, std::string> ranks;
};
OECS_COMPONENT(Spell, id, element, price, reward, ranks);

} // namespace master

namespace {

using oecs::Table;
using support::database;
using support::pack;

const std::string folder = OECS_SOURCE_DIR "/../shared/data/mastermemory/";

#define NEEDS_SHARED_DATA                               \
    if (!std::filesystem::exists(folder)) {             \
        QSKIP("../shared/data/mastermemory is absent"); \
    }

QByteArray contentOf(const std::string& name) {
    QFile file{QString::fromStdString(folder + name)};
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray{};
}

std::vector<Table> read(const std::string& bytes, const oecs::TableReadOptions& options = {}) {
    return oecs::read_tables_from_bytes(bytes, "db.bytes", options);
}

/// The JSON of each row's component, after an import, a save and a load.
std::vector<std::string> imported(const Table& table) {
    oecs::World first;
    const std::vector<oecs::Entity> entities = oecs::TableImport{{table}, first.schema()}.apply(first).at(0).entities;
    oecs::World world;
    oecs::load_from_bytes(world, oecs::save_to_bytes(first));
    std::vector<std::string> rows;
    for (const oecs::Entity entity : entities) {
        rows.push_back(oecs::to_json(world.read(entity, world.type_id(table.name))));
    }
    return rows;
}

/// The type and the values of a column that has these cells.
std::string columnOf(const std::vector<std::string>& cells) {
    std::string rows;
    for (const std::string& cell : cells) {
        rows += "{\"c\" = " + cell + "},";
    }
    const Table table = read(database({{"t", pack('[' + rows + ']')}})).at(0);
    std::string text = table.columns.at(0).type->name() + ':';
    for (const std::string& row : imported(table)) {
        text += row.substr(5, row.size() - 6);
    }
    return text;
}

/// An LZ4 block that has them as they are.
std::string lz4(const std::string& bytes) {
    const std::size_t more = bytes.size() - 15;
    return bytes.size() < 15 ? static_cast<char>(bytes.size() << 4U) + bytes
                             : '\xF0' + std::string(more / 255, '\xFF') + static_cast<char>(more % 255) + bytes;
}

std::string ext(std::int8_t type, const std::string& payload) {
    std::string bytes;
    oecs::detail::PackWriter{bytes}.ext(type, payload);
    return bytes;
}

std::string bin(const std::string& payload) {
    std::string bytes;
    oecs::detail::PackWriter{bytes}.binary(payload);
    return bytes;
}

std::string refusalOf(const std::string& table) {
    return support::error_of([&] { (void)read(database({{"t", table}})); });
}

} // namespace

class MasterMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void unnamedRowsGiveTheirExpectedValues() {
        NEEDS_SHARED_DATA
        for (const std::string name : {"mastertools", "edges"}) {
            QJsonObject tables;
            for (const Table& table : oecs::read_tables(folder + name + ".bytes")) {
                QJsonArray rows;
                for (const std::string& row : imported(table)) {
                    const QJsonObject fields = QJsonDocument::fromJson(QByteArray::fromStdString(row)).object();
                    QJsonArray cells;
                    while (cells.size() < fields.size()) {
                        cells << fields["column" + QString::number(cells.size() + 1)];
                    }
                    rows << cells;
                }
                tables[QString::fromStdString(table.name)] = rows;
            }
            QVERIFY(!tables.isEmpty());
            QCOMPARE(tables, QJsonDocument::fromJson(contentOf(name + ".expected.json")).object());
        }
        QVERIFY(oecs::read_tables(folder + "notables.bytes").empty());
    }

    void everyCommonCSharpTypeIsRead() {
        NEEDS_SHARED_DATA
        const std::string start = R"({"Id": 1, "Guid": "00112233-4455-6677-8899-aabbccddeeff", )";
        const std::string offset = R"("Offset": "2024-01-02T03:04:05+09:00", "Span": 900000000, )";
        const std::string middle =
            R"("Money": "-12.50", "MaybeInt": 7, "Text": "スライム", "Char": 65, "Flag": true, "F32": 1, "F64": -0, )"
            R"("I64": -9223372036854775808, "U64": 18446744073709551615, "Blob": [1, 2, 3], "Ints": [1, -1, 70000], )"
            R"("Dict": {"1": "a"}, "Nested": [10, 0.1], "Tuple": {"item1": 1, "item2": "x"}, "V2": [1, 2], )"
            R"("V3": [1, 2, 3], "Q": [0, 0, 0, 1], "Color": [1, 0.5, 0, 1], "Color32": [255, 128, 0, 255], )"
            R"("Bounds": [[1, 2, 3], [4, 6, 8]], )";
        const std::vector<std::string> rows = imported(oecs::read_tables(folder + "alltypes.bytes").at(0));
        QCOMPARE(rows.size(), 3U);
        COMPARE_TEXT(rows[0], start + R"("Utc": "2024-01-02T03:04:05Z", "Unspecified": "2024-01-02T03:04:05Z", )" +
                                  offset + R"("Enum": 300, )" + middle + R"("Path": [[1, 2, 3]]})");
        QVERIFY(rows[1].find(R"("Utc": "2024-01-02T03:04:05.1234567Z")") != std::string::npos);
        QVERIFY(rows[1].find(R"("MaybeInt": null, "Text": null)") != std::string::npos);
        QVERIFY(rows[2].find(R"("Utc": "0001-01-01T00:00:00Z")") != std::string::npos);
        QVERIFY(rows[2].find(R"("Blob": null, "Ints": [])") != std::string::npos);

        const Table native = oecs::read_tables(folder + "alltypes-native-resolvers.bytes").at(0);
        COMPARE_TEXT(imported(native).at(0),
                     start + R"("Utc": 5250083632877387904, "Unspecified": 638397614450000000, )" + offset +
                         R"("Enum": "Ice", )" + middle + "\"Path\": " +
                         oecs::quote(R"({"ext": 31, "bytes": [12, 195, 0, 0, 128, 63, 0, 0, 0, 64, 0, 0, 64, 64]})") +
                         '}');
        QVERIFY(native.summary().ends_with(
            "MasterMemory, LZ4, Guid read as Guid, Money read as decimal, Path of mixed kinds kept as text"));
    }

    void aTableOfSixBlocksIsJoined() {
        NEEDS_SHARED_DATA
        const std::vector<std::string> rows = imported(oecs::read_tables(folder + "ext98.bytes").at(0));
        QCOMPARE(rows.size(), 10000U);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            COMPARE_TEXT(rows[i],
                         "{\"column1\": " + std::to_string(i) + ", \"column2\": \"n" + std::to_string(i % 7) +
                             "\", \"column3\": null, \"column4\": null, \"column5\": " + std::to_string(i % 3) + '}');
        }
    }

    void plainAndCompressedTablesAreAlikeWhateverTheFileIsCalled() {
        const std::string rows = pack(R"([[1, "a long enough name"], [2, ""]])");
        const std::string size = pack(std::to_string(rows.size()));
        const std::string blocks = '\x93' + ext(98, pack("3") + pack(std::to_string(rows.size() - 3))) +
                                   bin(lz4(rows.substr(0, 3))) + bin(lz4(rows.substr(3)));
        const std::vector<Table> tables =
            oecs::read_tables_from_bytes(database({{"a", rows}, {"b", ext(99, size + lz4(rows))}, {"c", blocks}}),
                                         "units.csv", {.columns = {{"a", {"id", "name"}}}});
        COMPARE_TEXT(imported(tables.at(0)).at(1), R"({"id": 2, "name": ""})");
        COMPARE_TEXT(imported(tables.at(1)).at(0), R"({"column1": 1, "column2": "a long enough name"})");
        QCOMPARE(imported(tables.at(2)), imported(tables.at(1)));
        QVERIFY(tables[1].columns[0].unnamed);
    }

    void textThatBeginsLikeAHeaderIsStillText() {
        // In Shift-JIS these begin with the bytes of a map, a text and an array of two.
        for (const char* start : {"\x82\xA0\x92\x86", "\x82\xA1x\x92\x86", "\x80"}) {
            const std::string file = std::string{start} + ",b\n1,2\n";
            QVERIFY(oecs::read_tables_from_bytes(file, "t.csv", {.keep_faults = true}).at(0).dialect);
        }
    }

    void aColumnGetsTheNarrowestTypeThatKeepsEveryValue() {
        COMPARE_TEXT(columnOf({"null", "null"}), "optional<string>: null null");
        COMPARE_TEXT(columnOf({"\"\"", "null", "\" 007\""}), R"(optional<string>: "" null " 007")");
        COMPARE_TEXT(columnOf({"true", "null"}), "optional<bool>: true null");
        COMPARE_TEXT(columnOf({"-1", "9007199254740993"}), "int64: -1 9007199254740993");
        COMPARE_TEXT(columnOf({"1", "18446744073709551615"}), "uint64: 1 18446744073709551615");
        COMPARE_TEXT(columnOf({"-1", "18446744073709551615"}), R"(string: "-1" "18446744073709551615")");
        COMPARE_TEXT(columnOf({"1", "0.1f", "xca7fc00000"}), R"(float: 1 0.1 "nan")");
        COMPARE_TEXT(columnOf({"16777217", "0.5f"}), "double: 16777217 0.5");
        COMPARE_TEXT(columnOf({"9007199254740993", "0.5"}), R"(string: "9007199254740993" "0.5")");
        COMPARE_TEXT(columnOf({"1", "\"a\"", "[true]", "null"}), R"(optional<string>: "1" "a" "[true]" null)");
        COMPARE_TEXT(columnOf({"xd40507"}), "string: \"{\\\"ext\\\": 5, \\\"bytes\\\": [7]}\"");
    }

    void nestedValuesKeepTheirStructure() {
        COMPARE_TEXT(columnOf({"[]", "[]"}), "list<string>: [] []");
        COMPARE_TEXT(columnOf({"[1, null]", "[]", "null"}), "optional<list<optional<int64>>>: [1, null] [] null");
        COMPARE_TEXT(columnOf({R"([[1, "a"], [2, "b"]])"}),
                     R"(list<t_c>: [{"item1": 1, "item2": "a"}, {"item1": 2, "item2": "b"}])");
        COMPARE_TEXT(columnOf({R"([[1, 2], ["a"]])"}), R"(t_c: {"item1": [1, 2], "item2": ["a"]})");
        COMPARE_TEXT(columnOf({R"({"x" = 1, "y" = "a"})", R"({"x" = 2, "y" = null})"}),
                     R"(t_c: {"x": 1, "y": "a"} {"x": 2, "y": null})");
        COMPARE_TEXT(columnOf({R"([1, "a"])", "[2]"}), "string: \"[1, \\\"a\\\"]\" \"[2]\"");
    }

    void aUnionKeepsItsTagAndEachBody() {
        COMPARE_TEXT(columnOf({R"([0, [5, "fire"]])", "[1, [2.5f]]", "null"}),
                     "optional<t_c>: {\"item1\": 0, \"item2\": \"[5, \\\"fire\\\"]\"} {\"item1\": 1, \"item2\": "
                     "\"[2.5]\"} null");
    }

    void aDictionaryMayHaveAnyKey() {
        COMPARE_TEXT(columnOf({R"({"a" = 1})", R"({"" = 2})", "{}"}), R"(map<string, int64>: {"a": 1} {"": 2} {})");
        COMPARE_TEXT(columnOf({"{-5 = [1], 7 = []}"}), R"(map<int64, list<int64>>: {"-5": [1], "7": []})");
        COMPARE_TEXT(columnOf({"{true = 1}"}), R"(map<bool, int64>: {"true": 1})");
        COMPARE_TEXT(columnOf({"{xd6ff00000000 = 1}"}), R"(map<string, int64>: {"1970-01-01T00:00:00Z": 1})");
        COMPARE_TEXT(columnOf({"{[1, 2] = true}"}), R"(list<t_c>: [{"key": [1, 2], "value": true}])");
        COMPARE_TEXT(columnOf({"{0.0 = 1, -0.0 = 2}"}),
                     R"(list<t_c>: [{"key": 0, "value": 1}, {"key": -0, "value": 2}])");
        COMPARE_TEXT(columnOf({R"({1 = 2, "1" = 3})"}), "string: \"[[1, 2], [\\\"1\\\", 3]]\"");
    }

    void sixteenBytesAreAGuidOrDecimalOnlyIfAllLookIt() {
        const std::string zeros = "xc410" + std::string(32, '0');
        COMPARE_TEXT(
            columnOf({"xc41000001c00ffffffffffffffffffffffff", "xc41000000300000000000500000000000000", zeros}),
            R"(string: "7.9228162514264337593543950335" "0.005" "0")");
        COMPARE_TEXT(columnOf({"xc410" + std::string(32, '1')}).substr(0, 20), "list<uint8>: [17, 17");
        COMPARE_TEXT(columnOf({zeros}).substr(0, 18), "list<uint8>: [0, 0");
        COMPARE_TEXT(columnOf({"[xd6ff00000000, -210]"}), R"(string: "1970-01-01T00:00:00-03:30")");
    }

    void namedRowsMayDifferInOrderAndLeaveCellsOut() {
        const std::string bytes = database({{"t", pack(R"([{"a" = 1, "b" = [2]}, {"c" = "x", "a" = 3}])")}});
        QCOMPARE(imported(read(bytes).at(0)),
                 (std::vector<std::string>{R"({"a": 1, "b": [2], "c": null})", R"({"a": 3, "b": null, "c": "x"})"}));
        COMPARE_TEXT(imported(read(bytes, {.text = true}).at(0)).at(0), R"({"a": "1", "b": "[2]", "c": null})");
    }

    void rowsFillAGamesOwnComponent() {
        oecs::World world;
        world.adopt(oecs::this_module());
        const auto import = [&](const std::string& row) {
            const oecs::TableReadOptions named{.columns = {{"Spell", {"Id", "Element", "Price", "Reward", "Ranks"}}}};
            return oecs::TableImport{read(database({{"Spell", pack('[' + row + ']')}}), named), world.schema()}.apply(
                world);
        };
        const oecs::Entity made = import(R"([7, 300, "-12.50", [3, "gem"], {2 = "b"}])").at(0).entities.at(0);
        COMPARE_TEXT(
            oecs::to_json(oecs::ValueView::of(world.read<master::Spell>(made))),
            R"({"id": 7, "element": "Ice", "price": -12.5, "reward": {"amount": 3, "item": "gem"}, "ranks": {"2": "b"}})");
        const std::string refusal = support::error_of([&] { import(R"([256, 1, "0", [3, "gem"], {}])"); });
        QVERIFY2(refusal.starts_with("db.bytes, table Spell, row 1, column 1 (Id): "), refusal.c_str());
    }

    void damageIsReportedWithItsPlace() {
        COMPARE_TEXT(refusalOf(pack(R"([[1, "a"], [2, xc1]])")),
                     "db.bytes, table t, row 2, column 2: the table is damaged: this is not MessagePack");
        COMPARE_TEXT(refusalOf(pack(R"([{"id" = 1, "name" = xa1ff}])")),
                     "db.bytes, table t, row 1, column 2 (name): the table is damaged: text is not UTF-8");
        COMPARE_TEXT(refusalOf(pack(R"([{"id" = 1, "id" = 2}])")),
                     "db.bytes, table t, row 1: the table is damaged: a map repeats a key");
        COMPARE_TEXT(refusalOf(pack("[[1]]") + pack("1")),
                     "db.bytes, table t: the table is damaged: more data follows the end");
        COMPARE_TEXT(refusalOf(pack("7")), "db.bytes, table t: the table is damaged: it is not an array of rows");
        COMPARE_TEXT(refusalOf(pack("[[1, 2], [3], null, {}]")),
                     "db.bytes, table t, row 2, column 2: it has 1 cell, but row 1 has 2\n"
                     "db.bytes, table t, row 3: the rows above are arrays, but this is nil\n"
                     "db.bytes, table t, row 4: the rows above are arrays, but this is a map");
        COMPARE_TEXT(refusalOf(ext(5, "x")),
                     "db.bytes, table t: the compressed data is damaged: extension 5 is not a known compression");
        COMPARE_ERROR(read(pack(R"({"a" = [0, 1], "b" = [0, 1]})") + pack("[]")),
                      R"(db.bytes: the MasterMemory header is damaged: the tables "a" and "b" overlap)");
    }

    void theFaultsOfAllTablesComeAtOnceAndAPreviewKeepsTheSoundOnes() {
        const std::string bytes = database({{"a", pack("[1]")}, {"b", pack("[[1]]")}, {"c", pack("[[1]]")}});
        const std::string cut = bytes.substr(0, bytes.size() - 1);
        COMPARE_ERROR(read(cut), "db.bytes, table a, row 1: a row is an array or a map, but this is an integer\n"
                                 "db.bytes, table c: the file is cut short: the table should have 3 bytes, and has 2");
        const std::vector<Table> tables = read(cut, {.keep_faults = true});
        QVERIFY(!tables.at(0).faults.empty() && tables.at(1).faults.empty() && tables.at(1).row_count() == 1);
    }

    void noDeclaredSizeIsBelieved() {
        COMPARE_TEXT(refusalOf(pack("xddffffffff9101")),
                     "db.bytes, table t, row 2: the table is damaged: the data ends early");
        COMPARE_TEXT(refusalOf(pack("x91ddffffffff01")),
                     "db.bytes, table t, row 1, column 2: the table is damaged: the data ends early");
        COMPARE_TEXT(refusalOf(ext(99, pack("2000000000") + lz4("\x90"))),
                     "db.bytes, table t: the compressed data is damaged: 2 bytes cannot expand to the 2000000000 that "
                     "they declare");
        COMPARE_TEXT(refusalOf(ext(99, pack("9") + lz4("\x90"))),
                     "db.bytes, table t: the compressed data is damaged: LZ4 block 1 does not expand to the 9 bytes "
                     "that it declares");
        QVERIFY(support::error_of([] { (void)read(pack(R"({"t" = [0, 18446744073709551615]})")); }).ends_with("has 0"));
    }

    void limitsAreRefusedByName() {
        const auto nested = [](std::size_t depth) {
            std::string value = "1";
            for (std::size_t i = 0; i < depth; ++i) {
                value = '[' + value + ", null]";
            }
            return pack("[[" + value + "]]");
        };
        QCOMPARE(imported(read(database({{"t", nested(20)}})).at(0)).size(), 1U);
        QCOMPARE(imported(read(database({{"t", nested(63)}})).at(0)).size(), 1U);
        COMPARE_TEXT(refusalOf(nested(64)),
                     "db.bytes, table t, row 1, column 1: the value is nested past the limit of 64 levels");
        COMPARE_TEXT(refusalOf(pack("x91dc1001") + std::string(4097, '\1')),
                     "db.bytes, table t, row 1: it has more columns than the limit of 4,096");
        const std::string bomb = ext(99, pack("2000") + std::string(20, '\0'));
        COMPARE_ERROR(read(database({{"t", bomb}}), {.max_bytes = 100}),
                      "db.bytes, table t: decompressed, the database is larger than the limit of 100 bytes");
    }

    void readingReportsProgressAndCanBeCancelled() {
        const std::string bytes = database({{"a", pack("[[1]]")}, {"b", pack("[[2]]")}});
        std::vector<double> told;
        (void)read(bytes, {.progress = [&](double done) { return told.push_back(done), true; }});
        QVERIFY(std::ranges::is_sorted(told) && told.front() < 0.5 && told.back() > 0.5 && told.back() <= 1);
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled, (void)read(bytes, {.progress = [](double) { return false; }}));
    }

    void aCutFileIsRefusedAndADamagedOneNeverCrashes() {
        const std::string rows = pack(R"([{"id" = 1, "v" = [1.5f, {2 = "b"}], "at" = [xd6ff00000000, 60]}])");
        const std::string whole =
            database({{"plain", rows}, {"packed", ext(99, pack(std::to_string(rows.size())) + lz4(rows))}});
        for (std::size_t size = 1; size < whole.size(); ++size) {
            QVERIFY_THROWS_EXCEPTION(oecs::TableError, (void)read(whole.substr(0, size)));
        }
        std::mt19937 random{1};
        int refused = 0;
        for (int round = 0; round < 3000; ++round) {
            std::string bytes = whole;
            bytes[random() % bytes.size()] = static_cast<char>(random());
            try {
                oecs::World world;
                oecs::TableImport{read(bytes), world.schema()}.apply(world);
            } catch (const oecs::TableError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 1000);
    }
};

QTEST_APPLESS_MAIN(MasterMemoryTest)
#include "database_test.moc"
