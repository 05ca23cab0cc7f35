#include "expect.hpp"
#include "farm.hpp"

#include <oecs/schema/field_path.hpp>
#include <oecs/schema/value_text.hpp>

using namespace oecs;
using namespace farm;

namespace promised {

struct Ledger {
    bool open = false;
    std::uint64_t coins = 0;
    double rate = 0;
    Entity owner;
    std::string note;
    std::array<std::int8_t, 2> pair{};
    std::vector<int> items;
    std::optional<float> debt;
    std::map<std::string, int> prices;
};
OECS_COMPONENT(Ledger, open, coins, rate, owner, note, pair, items, debt, prices);

namespace {

void compiled_types() {
    const Type& plant = type_of<Plant>();
    EXPECT(plant.name() == "farm::Plant" && plant.short_name() == "Plant" && plant.kind() == Kind::Struct);
    EXPECT(plant.role() == Role::Component && plant.size() == sizeof(Plant) && plant.alignment() == alignof(Plant));
    EXPECT(plant.is_component() && !plant.is_tag() && plant.is_trivial() && plant.is_compiled());
    EXPECT(!plant.is_behaviour() && !plant.has_entities() && !plant.can_execute() && plant.share().get() == &plant);
    const Field& height = plant.fields().at(plant.field_index("height"));
    EXPECT(height.name == "height" && height.type == &type_of(Kind::Int32) && height.offset == 0);
    EXPECT(height.former_name == "size" && !height.initial && !plant.find_field("width"));
    const Type& crop = type_of<Crop>();
    const Enumerator& barley = crop.enumerators().at(1);
    EXPECT(barley.name == "Barley" && barley.value == 1 && barley.former_name == "Bere");
    EXPECT(crop.find_enumerator("Barley") == &barley && crop.find_enumerator(1) == &barley);
    EXPECT(crop.kind() == Kind::Enum && crop.role() == Role::Value && crop.element().kind() == Kind::UInt8);
    EXPECT(type_of<Shed>().kind() == Kind::Managed && type_of<Shades>().role() == Role::Relationship);
    EXPECT(type_of<Water>().role() == Role::Command && type_of<Watered>().role() == Role::Event);
    EXPECT(is_signed_integer(Kind::Int8) && is_signed_integer(Kind::Int16) && is_signed_integer(Kind::Int64));
    EXPECT(is_integer(Kind::UInt16) && is_integer(Kind::UInt32) && is_integer(Kind::UInt64));
    EXPECT(is_floating(Kind::Float) && is_number(Kind::Double) && !is_number(Kind::Bool) && !is_number(Kind::Entity));
    EXPECT(is_text(Kind::Text) && is_text(Kind::FixedText) && is_text(Kind::Asset));
    EXPECT(max_nesting >= 64 && max_fields >= 4096 && Schema::max_types >= 65'535);

    EXPECT(same_layout(*find_described_type("farm::Plant"), plant) && !described_types().empty());
    EXPECT(!this_module().types().empty() && this_module().files().empty() &&
           this_module() != game_named("farm").module());
    const ModuleFile file = game_named("farm").module().files().at(0);
    EXPECT(file.name == "almanac.txt" && file.content.starts_with("Sow"));
}

void run_time_types() {
    const Type& number = type_of<int>();
    const TypeRef mood = TypeBuilder::enumeration("mod::Mood", Kind::UInt8).enumerator("Calm", 0, "Quiet").build();
    const TypeRef range = TypeBuilder::structure("mod::Range").field("low", number, "from").build();
    const TypeRef mana = TypeBuilder::component("mod::Mana")
                             .field("amount", Value::of(100), "points")
                             .field("mood", *mood)
                             .field("range", *range)
                             .options({.former_name = "Magic", .guid = "mana", .id = 7, .single_writer = true})
                             .build();
    EXPECT(to_json(Value{*mana}) == R"({"amount": 100, "mood": "Calm", "range": {"low": 0}})");
    EXPECT(mana->former_name() == "Magic" && mana->guid() == "mana" && mana->id() == 7 && mana->single_writer());
    EXPECT(!mana->destroy_with_target() && mana->copy_policy() == CopyPolicy::Reference);
    EXPECT(TypeBuilder::relationship("mod::Owes").build()->fields().size() == 2);
    EXPECT(TypeBuilder::command("mod::Rest", [](ValueView, World&) {}).build()->can_execute());
    EXPECT(TypeBuilder::event("mod::Rested").build()->role() == Role::Event);
    EXPECT(array_of(number, 3)->kind() == Kind::Array && array_of(number, 3)->length() == 3);
    EXPECT(list_of(number)->kind() == Kind::List && optional_of(number)->kind() == Kind::Optional);
    EXPECT(map_of(number, *mood)->kind() == Kind::Map && &map_of(number, *mood)->key() == &number);

    World world;
    const TypeId id = world.register_type(*mana);
    const Schema& schema = world.schema();
    EXPECT(id && !TypeId{} && TypeId{id.index()} == id && schema.ids().size() == schema.size());
    EXPECT(&schema.type(id) == mana.get() && !schema.base(id) && !schema.is_stand_in(id));
    EXPECT(schema.find("mod::Mana") == id && schema.resolve("Mana") == id && schema.display_name(id) == "Mana");
}

void values() {
    Ledger ledger;
    ValueRef ref = ValueRef::of(ledger);
    ref.field(0).set_bool(true);
    ref.field("coins").set_uint(5);
    ref.field("rate").set_double(0.5);
    ref.field("owner").set_entity(Entity::singleton);
    ref.field("note").set_text("hi");
    ref.field("pair").element(1).set_int(-1);
    ref.field("items").append();
    ref.field("items").append().assign(ValueView::of(4));
    ref.field("items").erase(0);
    ref.field("debt").clear();
    ref.field("prices").insert(ValueView::of(std::string{"egg"})).set_int(2);

    const ValueView view{type_of<Ledger>(), &ledger};
    EXPECT(view && !ValueView{} && !ValueRef{} && view.kind() == Kind::Struct && &view.type() == &type_of<Ledger>());
    EXPECT(view.data() == ValueRef(view.type(), &ledger).data() && &view.as<Ledger>() == &ledger);
    EXPECT(view.field(0).as_bool() && view.field("coins").as_uint() == 5 && view.field("rate").as_double() == 0.5);
    EXPECT(view.field("owner").as_entity() == Entity::singleton && view.field("note").as_text() == "hi");
    EXPECT(view.field("items").size() == 1 && view.field("items").element(0).as_int() == 4);
    EXPECT(view.field("prices").entries().at(0).first.as_text() == "egg");
    EXPECT(ValueView::of(std::make_shared<Shed>()).size() == 1);

    Value owned{view};
    Value copy{owned};
    copy = owned;
    owned = Value{std::move(copy)};
    owned.field("coins").set_uint(6);
    const Value& seen = owned;
    EXPECT(seen && !Value{} && &seen.type() == &view.type() && seen.data() == owned.data());
    EXPECT(seen.as<Ledger>().coins == 6 && seen.field("coins").as_int() == 6);
    EXPECT(compare(view, seen) < 0 && equal(seen.view(), owned.ref()));

    const FieldPath path{view.type(), "items[0]", EntityResolver{}};
    EXPECT(&path.root() == &view.type() && path.type().kind() == Kind::Int32 && !path.empty() && !path.offset());
    EXPECT(path.text() == "items[0]" && path.text_after("Ledger") == "Ledger.items[0]");
    path.at(ref).set_int(8);
    EXPECT(path.find(view).as_int() == 8 && leaf_paths(type_of<Plant>()).size() == 2);
}

void text() {
    Plant plant;
    parse_value(ValueRef::of(plant), "{height: 3}", {});
    parse_field_text(ValueRef::of(plant.crop), "Barley", {});
    std::string json;
    append_json(json, ValueView::of(plant));
    EXPECT(json == R"({"height": 3, "crop": "Barley"})" && to_field_text(ValueView::of(plant.crop)) == "Barley");
    EXPECT(preview(ValueView::of(plant), 100).find("Barley") != std::string::npos);
    const Entity entity = parse_entity("42:v3");
    EXPECT(entity_text(entity) == "42:v3" && to_string(entity) == "Entity(42:v3)");
    EXPECT(parse_entity("42", [&](std::uint32_t, std::uint32_t) { return entity; }) == entity);
    EXPECT(std::hash<Entity>{}(entity) == std::hash<Entity>{}(parse_entity("42:v3")));
    EXPECT(quote("a\n") == "\"a\\n\"" && quote_name("a b") == "\"a b\"");
    EXPECT(FixedString64{std::string{"ab"}} == "ab");
    EXPECT_THROW(TextError, parse_entity("?"));
    const TextError error{"a b", 2, 1, "why"};
    EXPECT(error.offset() == 2 && error.length() == 1 && error.column() == 3 && std::string{error.cause()} == "why");
}

} // namespace

void schema() {
    compiled_types();
    run_time_types();
    values();
    text();
}

} // namespace promised
