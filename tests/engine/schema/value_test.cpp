// Values whose type is known only at run time: what each kind gives, takes and refuses.

#include <support/components.hpp>

#include <oecs/schema/compare.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/value_text.hpp>

using namespace oecs;
using namespace sample;

namespace hold {

/// Counts its instances, and refuses to be made once there are `most`.
struct Scarce {
    static inline int alive = 0;
    static inline int most = 0;
    int number = 0;

    Scarce() { arrive(); }
    Scarce(const Scarce& other) : number(other.number) { arrive(); }
    Scarce(Scarce&& other) noexcept : number(other.number) { ++alive; }
    Scarce& operator=(const Scarce&) = default;
    ~Scarce() { --alive; }

    static void arrive() {
        if (alive >= most) {
            throw Error{"none left"};
        }
        ++alive;
    }
};
OECS_COMPONENT(Scarce, number);

struct Branch {
    std::vector<Branch> twigs;
};
OECS_STRUCT(Branch, twigs);

struct Cargo {
    std::vector<int> crates;
    std::map<std::string, int> prices;
    std::optional<Position> port;
    int weight = 0;
};
OECS_COMPONENT(Cargo, crates, prices, port, weight);

struct Sailing {
    int days = 0;
    void run() { ++days; }
};
OECS_SYSTEM(Sailing, days);

} // namespace hold

using namespace hold;

class ValueTest : public QObject {
    Q_OBJECT

private slots:
    void askingForWhatAKindDoesNotHaveNamesTheType() {
        Value number = Value::of(7);
        COMPARE_ERROR(Value{}.type(), "there is no value here");
        COMPARE_ERROR(number.view().as_bool(), "as_bool: the value is of type int32");
        COMPARE_ERROR(number.view().as_text(), "as_text: the value is of type int32");
        COMPARE_ERROR(number.ref().append(), "append: the value is of type int32");
        COMPARE_ERROR(number.ref().erase(0), "erase: the value is of type int32");
        COMPARE_ERROR(number.ref().assign(Value::of(1.5)), "a value of type double cannot be used as int32");
        COMPARE_ERROR(number.type().element(), "element: int32 has no elements");
        COMPARE_ERROR(number.type().key(), "key: int32 is not a map");
        COMPARE_ERROR(compare(number, Value::of(7.0)), "compare: int32 and double are different types");
        COMPARE_ERROR(type_of(Kind::List),
                      "type_of: that kind is more than one type; use TypeBuilder, list_of or the like");
        COMPARE_ERROR(Value{type_of<Sailing>()},
                      "hold::Sailing is a system or a managed object, so it cannot be held as a value");
        QCOMPARE(number.as<int>(), 7);
    }

    void aValueThatDoesNotFitIsRefusedAndChangesNothing() {
        float speed = 2;
        FixedString64 name = "kept";
        COMPARE_ERROR(ValueRef::of(speed).set_double(1e39), "the number is outside the range of float");
        COMPARE_ERROR(ValueRef::of(name).set_text({"a\0b", 3}), "fixed_string<64> cannot hold a zero byte");
        QVERIFY(speed == 2 && name == FixedString64{"kept"});
    }

    void everyNumberAndBoolReadsAsADouble() {
        QCOMPARE(Value::of(true).view().as_double(), 1.0);
        QCOMPARE(Value::of(std::int8_t{-3}).view().as_double(), -3.0);
        QCOMPARE(Value::of(std::uint64_t{1} << 63U).view().as_double(), 0x1p63);
    }

    void compiledAndRunTimeContainersKeepTheirOrderAndEraseByPosition() {
        const Type& text = type_of<std::string>();
        const Type& number = type_of<int>();
        for (const TypeRef& type : {type_of<std::map<std::string, int>>().share(), map_of(text, number)}) {
            Value map{*type};
            parse_value(map.ref(), "{pear: 3, apple: 1, fig: 2}");
            QCOMPARE(map.view().element(1).as_int(), 2);
            map.ref().erase(1);
            COMPARE_ERROR(map.ref().erase(2), "there is no element 2 among the 2 of this map<string, int32>");
            COMPARE_TEXT(to_json(map), R"({"apple": 1, "pear": 3})");
        }
        for (const TypeRef& type : {type_of<std::vector<bool>>().share(), list_of(type_of<bool>())}) {
            Value list{*type};
            parse_value(list.ref(), "[true, false, false, true]");
            list.ref().erase(1);
            COMPARE_TEXT(to_json(list), "[true, false, true]");
        }
    }

    void aValueThatFailsHalfMadeDestroysThePartsThatWereMade() {
        const Type& scarce = type_of<Scarce>();
        const TypeRef three = array_of(scarce, 3);
        Scarce::most = 2;
        COMPARE_ERROR(Value{*three}, "none left");
        QCOMPARE(Scarce::alive, 0);

        Scarce::most = 3;
        Value list{*list_of(scarce)};
        list.ref().append();
        list.ref().append();
        COMPARE_ERROR(Value{list}, "none left");
        QCOMPARE(Scarce::alive, 2);
    }

    void aComponentThatCannotBeMadeLeavesTheWorldAsItWas() {
        World world;
        const Entity ship = world.create();
        const TypeId scarce = world.type_id<Scarce>();
        Scarce::most = 0;
        COMPARE_ERROR(world.add(ship, scarce), "none left");
        COMPARE_ERROR((world.create<Position, Scarce>()), "none left");
        QVERIFY(world.size() == 1 && world.components(ship).empty());
        QCOMPARE(world.count(world.query().any<Position, Scarce>().build()), 0U);
        QCOMPARE(Scarce::alive, 0);
    }

    void aPathKnowsItsEndsAndItsUsualSpelling() {
        const FieldPath path{type_of<Cargo>(), " prices[ \"tea\" ] "};
        QVERIFY(&path.root() == &type_of<Cargo>() && &path.type() == &type_of<int>());
        QVERIFY(!path.empty() && FieldPath{type_of<Cargo>()}.empty());
        COMPARE_TEXT(path.text(), R"(prices["tea"])");
        Cargo cargo{.crates = {}, .prices = {{"tea", 1}}, .port = {}};
        path.at(ValueRef::of(cargo)).set_int(9);
        QCOMPARE(cargo.prices.at("tea"), 9);
    }

    void aPathThatLeadsNowhereSaysWhere() {
        Cargo cargo{.crates = {4}, .prices = {}, .port = {}};
        const auto at = [&](const char* text) { return FieldPath{type_of<Cargo>(), text}.at(ValueRef::of(cargo)); };
        COMPARE_ERROR(at("crates[1]"), "Cargo.crates[1]: the list's length is 1");
        COMPARE_ERROR(at("port.x"), "Cargo.port.x: the value on the way there is null");
        COMPARE_ERROR(at("weight[0]"), "column 7: int32 has no elements");
        std::string deep = "twigs[0]";
        for (int i = 0; i < 32; ++i) {
            deep += ".twigs[0]";
        }
        COMPARE_ERROR((FieldPath{type_of<Branch>(), deep}),
                      "column 288: the path is longer than the limit of 64 steps");
    }

    void leavesStopAtTheLimitOfFields() {
        TypeRef type = type_of<Position>().share();
        for (int level = 0; level < 12; ++level) {
            type = TypeBuilder::structure("Pair").field("a", *type).field("b", *type).build();
        }
        const std::vector<FieldPath> leaves = leaf_paths(*type);
        QCOMPARE(leaves.size(), max_fields);
        COMPARE_TEXT(leaves.back().text(), "a.b.b.b.b.b.b.b.b.b.b.b.y");
    }
};

QTEST_APPLESS_MAIN(ValueTest)
#include "value_test.moc"
