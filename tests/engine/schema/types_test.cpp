// Describing types at compile time and at run time, and carrying values from one version to the next.

#include <support/components.hpp>

#include <oecs/schema/convert.hpp>
#include <oecs/schema/value_text.hpp>

#include <set>

using namespace oecs;
using namespace sample;
using support::ids_of;
using support::Trace;

namespace vendor {
struct vec2 {
    float u, v;
};
} // namespace vendor
OECS_EXTERNAL_STRUCT(vendor::vec2, u, v);

namespace deck {

enum class Suit : std::int8_t { Clubs = -1, Hearts };
OECS_ENUM(Suit, Clubs, OECS_FORMERLY(Hearts, "Cups"));

struct Card {
    Suit suit = Suit::Clubs;
    std::uint16_t pips[2] = {};
    vendor::vec2 corner{};
    std::optional<double> worth{};
    std::map<std::string, std::vector<bool>> seen{};
    FixedString64 label{};
    AssetRef<Card> face{};
    const char* cache = nullptr;
};
OECS_COMPONENT(Card, suit, pips, corner, OECS_FORMERLY(worth, "price"), seen, label, face, OECS_TRANSIENT(cache),
               OECS_OPTIONS(.guid = "card-guid"));

struct Health {};
OECS_COMPONENT(Health);

namespace {
struct Hidden {};
OECS_COMPONENT(Hidden);
} // namespace

} // namespace deck

namespace {

std::string fields_of(const Type& type) {
    std::string text;
    for (const Field& field : type.fields()) {
        text += (text.empty() ? "" : "; ") + field.name + ": " + field.type->name();
    }
    return text;
}

Value parsed(const Type& type, std::string_view text) {
    Value value{type};
    parse_value(value.ref(), text);
    return value;
}

// What a field that holds `text` becomes when its type changes, and what is reported.
std::string converted(const Type& from, std::string_view text, const Type& to) {
    const auto holder = [](const Type& type) { return TypeBuilder::structure("T").field("f", type).build(); };
    Value after{*holder(to)};
    detail::Converter converter;
    converter.convert(after.ref(), parsed(*holder(from), "{f: " + std::string{text} + '}'));
    const auto warnings = converter.warnings();
    return preview(after.view().field(0)) + (warnings.empty() ? "" : " | " + warnings.front());
}

TypeRef enumeration(std::initializer_list<std::pair<const char*, int>> enumerators, Kind integer = Kind::Int32) {
    TypeBuilder builder = TypeBuilder::enumeration("E", integer);
    for (const auto& [name, value] : enumerators) {
        builder.enumerator(name, value);
    }
    return builder.build();
}

} // namespace

class TypesTest : public QObject {
    Q_OBJECT

private slots:
    void aDescribedTypeHasItsQualifiedNameAndItsFieldsButNotTheTransientOnes() {
        COMPARE_TEXT(type_of<deck::Card>().name(), "deck::Card");
        COMPARE_TEXT(type_of<deck::Hidden>().name(), "deck::Hidden");
        COMPARE_TEXT(fields_of(type_of<deck::Card>()),
                     "suit: deck::Suit; pips: array<uint16, 2>; corner: vendor::vec2; worth: optional<double>; "
                     "seen: map<string, list<bool>>; label: fixed_string<64>; face: asset");
        COMPARE_TEXT(fields_of(type_of<Follows>()), "source: entity; target: entity; gap: float");
        QVERIFY(type_of<Frozen>().is_tag() && type_of<Frozen>().size() == 0);
        QVERIFY(equal(ValueView::of(deck::Card{.cache = "a"}), ValueView::of(deck::Card{})));
    }

    void describingATypeRegistersItAndItsShortNameServesWhereUnambiguous() {
        World world;
        const TypeId card = world.type_id("Card");
        QVERIFY(card == world.type_id<deck::Card>() && card == world.type_id("deck::Card"));
        COMPARE_ERROR(world.type_id("Health"),
                      R"("Health" could be deck::Health or sample::Health; write the full name)");
        COMPARE_ERROR(world.type_id("Cart"), R"(there is no type "Cart"; did you mean "Card"?)");
        QCOMPARE(std::ranges::count(this_module().types(), &type_of<Velocity>()), 1);
    }

    void eachWorldOwnsItsSchemaButHasOneLayoutForAName() {
        const TypeRef narrow = TypeBuilder::component("mod::Mana").field("amount", type_of<std::int8_t>()).build();
        const TypeRef wide = TypeBuilder::component("mod::Mana").field("amount", type_of<double>()).build();
        World first;
        World second;
        first.add(first.create(), parsed(*narrow, "{amount: 1}"));
        second.add(second.create(), parsed(*wide, "{amount: 1.5}"));
        COMPARE_TEXT(preview(first.read(first.find(2), first.type_id("Mana"))), "{amount: 1}");
        COMPARE_TEXT(preview(second.read(second.find(2), second.type_id("Mana"))), "{amount: 1.5}");
        const std::string clash =
            "two different types are both described as mod::Mana; rename one, or move it to a namespace";
        COMPARE_ERROR(first.register_type(*wide), clash);
        COMPARE_ERROR(first.copy_from(second), clash);
        COMPARE_ERROR(first.adopt({wide.get()}), clash);
        COMPARE_ERROR(first.adopt({&type_of<Velocity>(), wide.get()}), clash);
        QVERIFY(first.size() == 1 && !first.schema().find("sample::Velocity"));
    }

    void twoTypesWithOneGuidOrIdAreRefused() {
        World world;
        world.register_type(type_of<deck::Card>());
        world.register_type(*TypeBuilder::component("A").options({.id = 7}).build());
        COMPARE_ERROR(world.register_type(*TypeBuilder::component("B").options({.guid = "card-guid"}).build()),
                      "deck::Card and B both have the GUID card-guid; give one of them another");
        COMPARE_ERROR(world.register_type(*TypeBuilder::component("B").options({.id = 7}).build()),
                      "A and B both have the id 7; give one of them another");
    }

    void aFaultyRunTimeTypeIsRefusedByName() {
        const Type& number = type_of<int>();
        COMPARE_ERROR(TypeBuilder::component("T").field("a", number).field("a", number).build(),
                      R"(type T: "a" is listed twice)");
        COMPARE_ERROR(TypeBuilder::component("T").field("a", type_of<Planner>()).build(),
                      "type T: it has a member of a type that cannot be a field");
        TypeBuilder wide = TypeBuilder::component("T");
        for (int i = 0; i <= 4096; ++i) {
            wide.field("f" + std::to_string(i), number);
        }
        COMPARE_ERROR(wide.build(), "type T: it has more fields than the limit of 4,096");
        TypeRef deep = number.share();
        for (int i = 0; i < 64; ++i) {
            deep = TypeBuilder::structure("T").field("inner", *deep).build();
        }
        COMPARE_ERROR(TypeBuilder::structure("T").field("inner", *deep).build(),
                      "type T: it is nested deeper than the limit of 64");
    }

    void aRunTimeComponentHasEveryVerbByTypeId() {
        World world;
        const TypeId mana = world.register_type(*TypeBuilder::component("mod::Mana")
                                                     .field("amount", Value::of(100))
                                                     .field("spells", *list_of(type_of<std::string>()))
                                                     .build());
        const TypeId cursed = world.register_component(*TypeBuilder::component("mod::Cursed").build(), mana);
        Trace trace{world, world.observe_entities()};
        const Entity wizard = world.create({cursed});
        const Entity pupil = world.create();
        world.get(wizard, mana).field("spells").append().set_text("a spell whose name is too long to be held in place");
        world.add(pupil, world.read(wizard, mana));
        world.patch(pupil, mana, [](ValueRef value) { value.field("amount").set_int(5); });
        world.set(wizard, world.read(wizard, mana));
        COMPARE_TEXT(ids_of(world.entities(world.query().with(mana).without(cursed).build())), "3");
        COMPARE_TEXT(support::names_of(world, world.tags(wizard)), "Cursed");
        QVERIFY(world.remove(wizard, mana) && !world.has(wizard, mana) && !world.try_get(wizard, mana));
        COMPARE_ERROR(world.read(wizard, mana), "read<Mana>: Entity(2:v1) has no Mana");
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+entity 2; +Mana 2; +Cursed 2; +entity 3; +Mana 3; ~Mana 3; ~Mana 2; -Mana 2");
        COMPARE_TEXT(preview(world.read(world.clone(pupil).front(), mana)),
                     R"({amount: 5, spells: ["a spell whose name is too long to be held in place"]})");
    }

    void runTimeRelationshipsCommandsAndEventsBehaveLikeCompiledOnes() {
        World world;
        const TypeRef inside = TypeBuilder::relationship("Inside").options({.destroy_with_target = true}).build();
        const TypeRef burnt = TypeBuilder::event("Burnt").build();
        const auto execute = [&](ValueView command, World& w) {
            w.destroy(command.field("what").as_entity());
            w.emit(Value{*burnt});
        };
        const TypeRef burn = TypeBuilder::command("Burn", execute).field("what", type_of<Entity>()).build();
        const Entity box = world.create();
        const Entity bag = world.create();
        const Entity coin = world.create();
        const TypeId kind = world.register_type(*inside);
        world.add(coin, parsed(*inside, "{target: 2:v1}"));
        COMPARE_ERROR(world.get(coin, kind),
                      "get<Inside>: a relationship is read-only through a reference; use read, set or patch");
        world.patch(coin, kind, [&](ValueRef link) { link.field("target").set_entity(bag); });
        QVERIFY(world.count_sources(box, kind) == 0 && ids_of(world.sources(bag, kind)) == "4");
        world.commands().enqueue(parsed(*burn, "{what: 3:v1}"));
        world.execute_commands();
        COMPARE_TEXT(ids_of(world.entities()), "2");
        QCOMPARE(world.events(world.type_id("Burnt")).size(), 1U);
    }

    void aTypeOfTheWrongRoleIsRefused() {
        World world;
        const Entity entity = spawn(world, Position{});
        COMPARE_ERROR(world.add(entity, Value::of(Hurt{})), "add: sample::Hurt is not a component");
        COMPARE_ERROR(world.query().with(world.type_id<Noise>()), "query: sample::Noise is not a component");
        COMPARE_ERROR(world.commands().enqueue(Value::of(Noise{})), "enqueue<Noise>: sample::Noise is not a command");
        COMPARE_ERROR(world.emit(Value::of(Hurt{})), "emit<Hurt>: sample::Hurt is not an event");
        COMPARE_ERROR(world.sources(entity, world.type_id<Position>()),
                      "sources: sample::Position is not a relationship");
        COMPARE_ERROR(world.remove(entity, TypeId{}), "remove: the TypeId is empty");
        COMPARE_ERROR(world.read(entity, world.type_id<Position>()).as<Velocity>(),
                      "a value of type sample::Position cannot be used as sample::Velocity");
    }

    void fieldsAndEnumeratorsMoveByNameOrFormerName() {
        const TypeRef suit = TypeBuilder::enumeration("deck::Suit").enumerator("Cups", 5).build();
        const TypeRef old = TypeBuilder::component("deck::Card")
                                .field("price", type_of<int>())
                                .field("rank", type_of<int>())
                                .field("suit", *suit)
                                .build();
        deck::Card card{.label = "kept"};
        detail::Converter converter;
        converter.convert(ValueRef::of(card), parsed(*old, "{price: 3, suit: Cups}"));
        converter.convert(ValueRef::of(card), parsed(*old, "{price: 4, suit: Cups}"));
        QVERIFY(card.worth == 4.0 && card.suit == deck::Suit::Hearts && card.label == FixedString64{"kept"});
        QCOMPARE(converter.warnings().size(), 1U);
        COMPARE_TEXT(converter.warnings()[0],
                     "deck::Card.rank: the field no longer exists, so its value is dropped (2 values)");
    }

    void combinedFlagsMoveByName() {
        const TypeRef old = enumeration({{"Fire", 1}, {"Ice", 2}, {"Shock", 4}});
        const TypeRef shifted = enumeration({{"Acid", 1}, {"Fire", 2}, {"Ice", 4}, {"Shock", 8}, {"All", 15}});
        COMPARE_TEXT(converted(*old, "3", *shifted), "6");
        COMPARE_TEXT(converted(*old, "0", *shifted), "0");
        COMPARE_TEXT(converted(*old, "5", *enumeration({{"Fire", 1}, {"Shock", -128}}, Kind::Int8)), "-127");
        COMPARE_TEXT(converted(*old, "7", *enumeration({{"Shock", 1}, {"Fire", 4}})),
                     R"(5 | T.f: E no longer has "Ice", so that flag is dropped)");
    }

    void anyOtherUnnamedValueKeepsItsNumberAndIsReportedIfThatMayMeanSomethingElse() {
        const std::string doubt = " | T.f: the enumerators of E have changed, so a value that had no name keeps its "
                                  "number, and may now mean something else";
        const TypeRef old = enumeration({{"Rat", 0}, {"Bat", 1}, {"Orc", 2}});
        const TypeRef longer = enumeration({{"Rat", 0}, {"Imp", 1}, {"Bat", 2}, {"Orc", 3}});
        COMPARE_TEXT(converted(*old, "300", *longer), "300");
        COMPARE_TEXT(converted(*old, "3", *longer), "Orc" + doubt);
        const TypeRef flags = enumeration({{"Fire", 1}, {"Ice", 4}});
        COMPARE_TEXT(converted(*flags, "17", *enumeration({{"Fire", 2}, {"Ice", 4}})), "17" + doubt);
        COMPARE_TEXT(converted(*flags, "17", *enumeration({{"Fire", 1}, {"Ice", 16}})), "17" + doubt);
        COMPARE_TEXT(converted(*flags, "17", *enumeration({{"Fire", 1}, {"Ice", 8}})), "17");
    }

    void aRetypedValueIsConvertedOrReported() {
        const Type& small = type_of<std::uint8_t>();
        const Type& number = type_of<int>();
        COMPARE_TEXT(converted(number, "255", small), "255");
        COMPARE_TEXT(converted(number, "-1", small),
                     "0 | T.f: was int32 and is now uint8, which cannot hold the value, so it has its default");
        COMPARE_TEXT(converted(type_of<float>(), "2.75", number),
                     "3 | T.f: was float and is now int32, so the value is rounded");
        COMPARE_TEXT(converted(type_of<std::string>(), R"("7")", number),
                     "0 | T.f: was string and is now int32, which cannot be converted, so it has its default");
        COMPARE_TEXT(converted(type_of<FixedString64>(), R"("hi")", type_of<std::string>()), R"("hi")");
        COMPARE_TEXT(converted(*list_of(number), "[1, 2, 3]", *array_of(small, 2)),
                     "[1, 2] | T.f: was list<int32> and is now array<uint8, 2>, so some elements are dropped");
        COMPARE_TEXT(converted(*optional_of(number), "4", small), "4");
    }

    void whatANewTypeCannotHoldIsReportedAndNotGuessedAt() {
        const Type& flag = type_of<bool>();
        const std::string unfit = ", which cannot hold the value, so it has its default";
        COMPARE_TEXT(converted(type_of<int>(), "1", flag), "true");
        COMPARE_TEXT(converted(type_of<int>(), "2", flag),
                     "true | T.f: was int32 and is now bool, so the value is rounded");
        COMPARE_TEXT(converted(type_of<double>(), "nan", type_of<int>()),
                     "0 | T.f: was double and is now int32" + unfit);
        COMPARE_TEXT(converted(type_of<std::string>(), quote(std::string(64, 'x')), type_of<FixedString64>()),
                     R"("" | T.f: was string and is now fixed_string<64>)" + unfit);
    }

    void anEntryWhoseKeyIsLostIsDroppedAndTakesNoOthersPlace() {
        const Type& number = type_of<int>();
        const TypeRef wide = map_of(number, number);
        const TypeRef narrow = map_of(type_of<std::uint8_t>(), number);
        const std::string dropped = ", so some elements are dropped";
        COMPARE_TEXT(converted(*wide, R"({"0": 1, "7": 2, "300": 3})", *narrow),
                     "{0: 1, 7: 2} | T.f: was map<int32, int32> and is now map<uint8, int32>" + dropped);
        COMPARE_TEXT(converted(*map_of(type_of<float>(), number), R"({"0.75": 1, "1": 2, "1.25": 3})", *wide),
                     "{1: 2} | T.f: was map<float, int32> and is now map<int32, int32>" + dropped);
        COMPARE_TEXT(converted(*map_of(type_of<float>(), number), R"({"0.75": 1, "3": 2})", *wide),
                     "{1: 1, 3: 2} | T.f: was float and is now int32, so the value is rounded");
        const TypeRef suit = TypeBuilder::enumeration("deck::Suit").enumerator("Cups", 0).enumerator("Oak", 1).build();
        COMPARE_TEXT(converted(*map_of(*suit, number), "{Cups: 1, Oak: 2}", type_of<std::map<deck::Suit, int>>()),
                     R"({Hearts: 1} | T.f: the key "Oak" no longer exists, so its entry is dropped)");
    }

    void aSetGainsNoElementInThePlaceOfOneThatIsLost() {
        const TypeRef suit = TypeBuilder::enumeration("deck::Suit").enumerator("Cups", 0).enumerator("Oak", 1).build();
        Value old{*list_of(*suit)};
        parse_value(old.ref(), "[Cups, Oak]");
        std::set<deck::Suit> suits;
        detail::Converter converter;
        converter.convert(ValueRef::of(suits), old);
        QVERIFY(suits == std::set{deck::Suit::Hearts});
        QCOMPARE(converter.warnings().size(), 1U);
        QVERIFY(converter.warnings()[0].ends_with(R"("Oak" no longer exists, so that element is dropped)"));
    }

    void aRunTimeTypeNeedsNamesPartsThatFitAndASaneSize() {
        const Type& number = type_of<int>();
        COMPARE_ERROR(TypeBuilder::component("").build(), "type without a name: it needs a name");
        COMPARE_ERROR(TypeBuilder::component("T").field("", number).build(), "type T: a member has no name");
        COMPARE_ERROR(TypeBuilder::structure("T").enumerator("A", 1).build(), "type T: its parts do not fit its kind");
        COMPARE_ERROR(TypeBuilder::enumeration("T", Kind::Float).build(),
                      "type T: an enum must be based on an integer");
        const TypeRef largest = array_of(number, 1U << 24U);
        COMPARE_ERROR(array_of(*largest, 2),
                      "type array<array<int32, 16777216>, 2>: one value is larger than the limit of 64 MiB");
        COMPARE_ERROR(TypeBuilder::structure("T").field("a", *largest).field("b", number).build(),
                      "type T: one value is larger than the limit of 64 MiB");
    }

    void enumsHaveOneLayoutOnlyIfTheirNamesAndNumbersAgree() {
        const auto suit = [](const char* name, int value) {
            return TypeBuilder::enumeration("deck::Suit", Kind::Int8)
                .enumerator("Clubs", -1)
                .enumerator(name, value)
                .build();
        };
        QVERIFY(same_layout(*suit("Hearts", 0), type_of<deck::Suit>()));
        QVERIFY(!same_layout(*suit("Hearts", 1), type_of<deck::Suit>()));
        QVERIFY(!same_layout(*suit("Cups", 0), type_of<deck::Suit>()));
    }

    void aSchemaRefusesAnotherWorldsIdAndANameThatDoesNotFit() {
        Schema schema;
        const TypeId position = schema.add(type_of<Position>());
        COMPARE_ERROR(schema.type(TypeId{}), "the TypeId is empty");
        COMPARE_ERROR(schema.type(TypeId{1}), "that TypeId is not of this world");
        COMPARE_ERROR(schema.add(type_of<Position>()), "the schema already has a type sample::Position");
        COMPARE_ERROR(schema.replace(position, type_of<Velocity>()),
                      "sample::Velocity cannot take the place of sample::Position");
        QVERIFY(schema.size() == 1 && &schema.type(position) == &type_of<Position>());
    }
};

QTEST_APPLESS_MAIN(TypesTest)
#include "types_test.moc"
