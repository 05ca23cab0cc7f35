#include <oecs/schema/compare.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/type_builder.hpp>

#include <QTest>

#include <bit>
#include <random>

namespace texts {

enum class Suit : std::uint8_t { Clubs, Hearts };
OECS_ENUM(Suit, Clubs, Hearts);
struct Item {
    std::string name;
    int count = 1;
};
OECS_STRUCT(Item, name, count);
struct Bag {
    std::vector<Item> items;
    std::map<Suit, double> prices;
    std::optional<Item> spare;
    std::array<float, 2> size{};
    oecs::Entity owner;
    std::vector<bool> seen;
};
OECS_COMPONENT(Bag, items, prices, spare, size, owner, seen);
struct Tree {
    std::vector<Tree> children;
};
OECS_COMPONENT(Tree, children);
struct Brain {
    int mood = 3;
    int secret = 0;
};
OECS_MANAGED(Brain, mood);

} // namespace texts

namespace {

using namespace texts;
using oecs::ValueRef;
using oecs::ValueView;

template <class T> QString json(const T& value) {
    return QString::fromStdString(oecs::to_json(ValueView::of(value)));
}

template <class T> T parsed(std::string_view text, T value = {}) {
    oecs::parse_value(ValueRef::of(value), text);
    return value;
}

template <std::invocable Action> QString refusal(Action action) {
    try {
        action();
    } catch (const oecs::Error& error) {
        return error.what();
    }
    return "not refused";
}

template <class T> QString refusal(std::string_view text) {
    return refusal([&] { parsed<T>(text); });
}

Bag fullBag() {
    return {{{"rope", 2}, {"axe", 10}}, {{Suit::Hearts, 0.1}}, Item{"pin", 3}, {1.5F, -2},
            oecs::Entity::singleton,    {true, false}};
}

} // namespace

class ValueTextTest : public QObject {
    Q_OBJECT

private slots:
    void everyKindHasItsJsonAndReadsBack() {
        const QString text = R"({"items": [{"name": "rope", "count": 2}, {"name": "axe", "count": 10}], )"
                             R"("prices": {"Hearts": 0.1}, "spare": {"name": "pin", "count": 3}, )"
                             R"("size": [1.5, -2], "owner": "1:v1", "seen": [true, false]})";
        QCOMPARE(json(fullBag()), text);
        QCOMPARE(json(parsed<Bag>(text.toStdString())), text);
        QCOMPARE(json(Bag{}),
                 R"({"items": [], "prices": {}, "spare": null, "size": [0, 0], "owner": null, "seen": []})");
        QCOMPARE(json(parsed(json(Bag{}).toStdString(), fullBag())), json(Bag{}));
        QCOMPARE(json(static_cast<Suit>(9)), "9");
    }

    void integersAreExactAndStayInRange() {
        for (const char* text : {"9007199254740993", "-9007199254740993", "-9223372036854775808"}) {
            QCOMPARE(json(parsed<std::int64_t>(text)), text);
        }
        QCOMPARE(json(parsed<std::uint64_t>("18446744073709551615")), "18446744073709551615");
        QCOMPARE(parsed<int>("-0x10"), -16);
        QCOMPARE(parsed<int>(" +7.00 "), 7);
        QCOMPARE(refusal<std::uint64_t>("18446744073709551616"),
                 "column 1: 18446744073709551616 is outside the range of uint64");
        QVERIFY(refusal<std::int64_t>("-9223372036854775809").contains("outside the range"));
        QVERIFY(refusal<std::int64_t>("9223372036854775808").contains("outside the range"));
        QCOMPARE(refusal<std::uint8_t>("-1"), "column 1: -1 is outside the range of uint8, 0 to 255");
        QCOMPARE(refusal<int>("1.5"), R"(column 1: expected a whole number, not "1.5")");
    }

    void anyFloatReadsBackBitForBit() {
        std::mt19937_64 random{1};
        for (int i = 0; i < 20'000; ++i) {
            const auto wide = std::bit_cast<double>(random() >> (i % 2 * 12));
            const auto narrow = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
            if (!std::isnan(wide) && !std::isnan(narrow)) {
                QVERIFY2(parsed<double>(json(wide).toStdString()) == wide, qPrintable(json(wide)));
                QVERIFY2(parsed<float>(json(narrow).toStdString()) == narrow, qPrintable(json(narrow)));
            }
        }
        QCOMPARE(json(0.1F), "0.1");
        QCOMPARE(json(parsed<std::vector<float>>(R"([nan, "inf", -inf, -0])")), R"(["nan", "inf", "-inf", -0])");
        QCOMPARE(refusal<float>("1e39"), "column 1: 1e39 is outside the range of float");
        QCOMPARE(refusal<float>("1,5"), "column 2: a number has no comma; decimals follow a point, as in 1.5");
    }

    void anUntouchedNanKeepsItsBits() {
        const std::vector<float> odd{std::bit_cast<float>(0xFFC00123U)};
        QCOMPARE(std::bit_cast<std::uint32_t>(parsed("nan", odd[0])), 0xFFC00123U);
        QCOMPARE(std::bit_cast<std::uint32_t>(parsed("[nan]", odd)[0]), 0xFFC00123U);
    }

    void anyBytesSurviveAsText() {
        std::mt19937 random{2};
        for (int i = 0; i < 2000; ++i) {
            std::string bytes(random() % 12, ' ');
            std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
            QCOMPARE(parsed<std::string>(json(bytes).toStdString()), bytes);
        }
        QCOMPARE(json(std::string{"<b>\"é\\\n\1😀"}), "\"<b>\\\"é\\\\\\n\\u0001😀\"");
        QCOMPARE(parsed<std::string>(R"("\ud83d\ude00\u00e9")"), std::string{"😀é"});
        QCOMPARE(refusal<std::string>(R"("\ud83d")"), "column 2: this is half of a surrogate pair");
    }

    void aWrongTextNamesItsColumnAndChangesNothing_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("error");
        QTest::newRow("field") << R"({items: [{name: "é", cont: 1}]})"
                               << R"(column 22: Item has no field "cont"; did you mean "count"?)";
        QTest::newRow("enumerator") << "{items: [], prices: {Hart: 1}}"
                                    << R"(column 22: Suit has no value "Hart"; did you mean "Hearts"?)";
        QTest::newRow("twice") << "{items: [], items: []}"
                               << R"(column 13: "items" is given twice)";
        QTest::newRow("key twice") << "{prices: {Clubs: 1, 0: 2}}"
                                   << R"(column 21: "0" is given twice)";
        QTest::newRow("short array") << "{size: [1]}"
                                     << "takes exactly 2 values, not 1";
        QTest::newRow("unquoted") << "{spare: {name: pin}}"
                                  << R"(column 16: expected text in double quotes, not "pin")";
        QTest::newRow("cut") << "{items: [],\n seen: [true"
                             << "line 2, column 13: expected \",\" or \"]\"";
        QTest::newRow("trailing") << "{items: []} x"
                                  << R"(column 13: expected nothing more, not "x")";
        QTest::newRow("version") << "{owner: 4:v256}"
                                 << "column 9: there is no entity 4:v256: versions run from 1 to 255";
        QTest::newRow("id") << "{owner: 4294967298:v1}"
                            << "ids run from 1 to 16777215";
    }
    void aWrongTextNamesItsColumnAndChangesNothing() {
        QFETCH(QString, text);
        QFETCH(QString, error);
        Bag bag = fullBag();
        const QString refused = refusal([&] { oecs::parse_value(ValueRef::of(bag), text.toStdString()); });
        QVERIFY2(refused.contains(error), qPrintable(refused));
        QCOMPARE(json(bag), json(fullBag()));
    }

    void aWrongScalarSaysWhatWasExpected() {
        QCOMPARE(refusal<bool>("yes"), R"(column 1: expected true or false, not "yes")");
        QCOMPARE(refusal<double>("1.2.3"), R"(column 1: expected a number, not "1.2.3")");
        QCOMPARE(refusal<int>("[1]"), "column 1: expected a whole number, not \"[\"");
        QCOMPARE(refusal<oecs::Entity>("4:3"),
                 R"(column 1: expected an entity such as 42, 42:v3 or singleton, not "4:3")");
        QCOMPARE(refusal<Item>("{count 1}"), R"(column 8: expected ":", not "1")");
        QCOMPARE(refusal<Item>("{: 1}"), R"(column 2: expected a name, not ":")");
        QCOMPARE(refusal<Item>(R"(["a", 1, 2])"), "column 10: texts::Item takes exactly 2 values");
    }

    void aWrongQuotedTextSaysHowToWriteIt() {
        QCOMPARE(refusal<std::string>("\"open"), "column 1: this text has no closing quote");
        QCOMPARE(refusal<std::string>("\"caf\xE9\""), "column 5: this character is not UTF-8; save the text as UTF-8");
        QCOMPARE(refusal<std::string>("\"\\u12\""), R"(column 2: \u takes four hexadecimal digits)");
        QCOMPARE(refusal<std::string>("\"C:\\games\""),
                 "column 4: this is not a JSON escape; a backslash is written \\\\");
    }

    void aFaultInBareTextCoversAllOfIt() {
        oecs::FixedString64 label;
        try {
            oecs::parse_field_text(ValueRef::of(label), std::string(70, 'x'));
            QFAIL("not refused");
        } catch (const oecs::TextError& error) {
            QCOMPARE(error.cause(), "the text has 70 bytes, and fixed_string<64> holds 63");
            QVERIFY(error.offset() == 0 && error.length() == 70 && error.column() == 1);
        }
    }

    void nestingHasALimit() {
        std::string text;
        for (int i = 0; i < 100'000; ++i) {
            text += "{children: [";
        }
        QVERIFY(refusal<Tree>(text).contains("limit of 64"));
        Tree tree;
        for (int i = 0; i < 40; ++i) {
            tree = Tree{.children = std::vector<Tree>(1, tree)};
        }
        QVERIFY(refusal([&] { json(tree); }).contains("limit of 64"));
        QVERIFY(oecs::preview(ValueView::of(tree), 10'000).find("…") != std::string::npos);
    }

    void anIdAloneGoesToTheResolver() {
        const auto resolve = [](std::uint32_t id, std::uint32_t version) {
            return oecs::detail::make_entity(id, version == 0 ? 7 : version);
        };
        QCOMPARE(oecs::entity_text(oecs::parse_entity("42", resolve)), std::string{"42:v7"});
        QCOMPARE(oecs::entity_text(oecs::parse_entity("Entity(42:v3)", resolve)), std::string{"42:v3"});
        QVERIFY(oecs::parse_entity("singleton") == oecs::Entity::singleton);
        QCOMPARE(refusal<oecs::Entity>("42"), "column 1: give the entity's version too, as in 42:v1");
    }

    void fieldsShowAndTakeBareForms() {
        const auto retyped = []<class T>(const T& value, const char* shown) {
            QCOMPARE(oecs::to_field_text(ValueView::of(value)), std::string{shown});
            T read{};
            oecs::parse_field_text(ValueRef::of(read), shown);
            QCOMPARE(json(read), json(value));
        };
        retyped(std::string{R"( "a" \ )"}, R"( "a" \ )");
        retyped(Suit::Hearts, "Hearts");
        retyped(3.14159274F, "3.1415927");
        retyped(oecs::Entity::singleton, "1:v1");
        retyped(std::optional<std::string>{"null"}, R"("null")");
        retyped(std::optional<Suit>{Suit::Clubs}, "Clubs");
        retyped(std::optional<std::string>{}, "null");
    }

    void aPreviewIsShortWhateverTheValue() {
        QCOMPARE(oecs::preview(ValueView::of(Item{"rope", 2})), std::string{R"({name: "rope", count: 2})"});
        QCOMPARE(oecs::preview(ValueView::of("aéé" + std::string{}.append(10'000'000, 'x')), 5), std::string{"\"aé…"});
        QCOMPARE(oecs::preview(ValueView::of(std::vector<int>(1'000'000)), 8), std::string{"[0, 0, 0…"});
    }

    void aManagedObjectKeepsItsIdentityAndSecrets() {
        auto brain = std::make_shared<Brain>(Brain{3, 9});
        const Brain* object = brain.get();
        const ValueRef ref{oecs::type_of<Brain>(), &brain};
        QVERIFY(refusal([&] { oecs::parse_value(ref, "{mood: 4, x: 1}"); }).contains("no field"));
        QCOMPARE(brain->mood, 3);
        oecs::parse_value(ref, "{mood: 5}");
        QVERIFY(brain.get() == object);
        QCOMPARE(brain->secret, 9);
        QCOMPARE(oecs::FieldPath(ref.type(), "mood").find(ref).as_int(), 5);
    }

    void pathsReachIntoContainers() {
        Bag bag = fullBag();
        const auto path = [](const char* text) { return oecs::FieldPath{oecs::type_of<Bag>(), text}; };
        path("items[1].count").at(ValueRef::of(bag)).set_int(7);
        path("seen[1]").at(ValueRef::of(bag)).set_bool(true);
        QCOMPARE(bag.items[1].count, 7);
        QVERIFY(bag.seen[1]);
        QCOMPARE(path("prices[Hearts]").find(ValueView::of(bag)).as_double(), 0.1);
        QCOMPARE(path("spare.count").find(ValueView::of(bag)).as_int(), 3);
        QVERIFY(!path("items[2].count").find(ValueView::of(bag)));
        QVERIFY(reinterpret_cast<char*>(&bag) + path("size[1]").offset().value() == static_cast<void*>(&bag.size[1]));
        QVERIFY(!path("spare.count").offset());
        QCOMPARE(refusal([&] { (void)path("prices[Clubs]").at(ValueRef::of(bag)); }),
                 R"(Bag.prices["Clubs"]: the map has no key Clubs)");
        QCOMPARE(refusal([&] { path("items[0].nam"); }), R"(column 10: Item has no field "nam"; did you mean "name"?)");
        QVERIFY(refusal([&] { path("size[2]"); }).contains("has no element 2"));
    }

    void oddNamesAreQuotedInPaths() {
        const auto type = oecs::TypeBuilder::component("Row").field("a.b c", oecs::type_of<Item>()).build();
        const auto leaves = oecs::leaf_paths(*type);
        QCOMPARE(leaves.size(), 2U);
        QCOMPARE(leaves[1].text_after("Row"), std::string{R"(Row."a.b c".count)"});
    }
};

QTEST_APPLESS_MAIN(ValueTextTest)
#include "value_text_test.moc"
