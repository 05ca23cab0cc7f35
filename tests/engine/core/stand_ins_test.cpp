// Types that a world first knows from a snapshot alone, and whose code comes later.

#include <support/components.hpp>

#include <oecs/schema/value_text.hpp>

using namespace oecs;
using support::ids_of;

namespace {

/// The types of a mod, which the program does not describe. Its second edition has wider numbers and one more field.
struct Mod {
    explicit Mod(bool second) : number(second ? type_of<double>() : type_of<int>()) {
        TypeBuilder builder = TypeBuilder::component("mod::Mana").field("amount", number);
        mana = (second ? builder.field("most", Value::of(50)) : builder).build();
    }

    static void drain(ValueView command, World& world) { world.destroy(command.field("who").as_entity()); }

    const Type& number;
    TypeRef mana;
    TypeRef serves = TypeBuilder::relationship("mod::Serves").field("pay", number).build();
    TypeRef spark = TypeBuilder::event("mod::Spark").field("heat", number).build();
    TypeRef banish = TypeBuilder::command("mod::Banish", drain).field("who", type_of<Entity>()).build();
};

Value parsed(const TypeRef& type, std::string_view text) {
    Value value{*type};
    parse_value(value.ref(), text);
    return value;
}

/// A wizard, 2, whose imp, 3, is about to be banished.
std::string firstEdition() {
    const Mod mod{false};
    World world;
    world.add(world.create(), parsed(mod.mana, "{amount: 7}"));
    world.add(world.create(), parsed(mod.serves, "{target: 2:v1, pay: 3}"));
    world.emit(parsed(mod.spark, "{heat: 9}"));
    world.commands().enqueue(parsed(mod.banish, "{who: 3:v1}"));
    return save_to_bytes(world);
}

} // namespace

class StandInsTest : public QObject {
    Q_OBJECT

private slots:
    void withoutItsCodeACommandFailsAndTheValuesStay() {
        World world;
        load_from_bytes(world, firstEdition());
        QVERIFY(world.schema().is_stand_in(world.type_id("Mana")));
        world.execute_commands();
        COMPARE_TEXT(world.commands().errors().back().message,
                     "mod::Banish cannot run: it is known only from a file, without its game's code");
        COMPARE_TEXT(ids_of(world.entities()), "2 3");
    }

    void codeThatComesLaterTakesOverValuesLinksEventsAndCommands() {
        World world;
        load_from_bytes(world, firstEdition());
        const TypeId mana = world.type_id("Mana");
        const TypeId serves = world.type_id("Serves");
        const Query wizards = world.query().with(mana).build();
        const Mod mod{true};
        world.adopt({mod.mana.get(), mod.serves.get(), mod.spark.get(), mod.banish.get()});

        QVERIFY(!world.schema().is_stand_in(mana) && &world.schema().type(mana) == mod.mana.get());
        COMPARE_TEXT(ids_of(world.entities(wizards)), "2");
        COMPARE_TEXT(preview(world.read(world.find(2), mana)), "{amount: 7, most: 50}");
        COMPARE_TEXT(ids_of(world.sources(world.find(2), serves)), "3");
        QCOMPARE(world.read(world.find(3), serves).field("pay").as<double>(), 3.0);
        QCOMPARE(world.events(world.type_id("Spark"))[0].field("heat").as<double>(), 9.0);

        world.execute_commands();
        QVERIFY(world.commands().errors().empty() && world.sources(world.find(2), serves).empty());
        world.destroy(world.find(2));
        QVERIFY(world.size() == 0 && world.count(wizards) == 0);
    }

    void codeCannotTakeOverInsideALoopOrAsAnotherKindOfType() {
        World world;
        load_from_bytes(world, firstEdition());
        const Mod mod{true};
        COMPARE_ERROR(world.for_each<>([&](Entity) { world.register_type(*mod.mana); }),
                      "mod::Mana was loaded without its code, which cannot take over inside a loop or a recording; "
                      "register it before the load");
        COMPARE_ERROR(world.register_type(*TypeBuilder::event("mod::Mana").build()),
                      "two different types are both described as mod::Mana; rename one, or move it to a namespace");
        QCOMPARE(save_to_bytes(world), firstEdition());
    }

    void aCopyBringsItsCodeAndItsArchetypes() {
        const Mod mod{true};
        World source;
        source.register_component(*mod.mana, source.type_id<sample::Position>());
        World world;
        load_from_bytes(world, firstEdition());
        world.copy_from(source);
        const Entity wizard = world.create({world.type_id("Mana")});
        COMPARE_TEXT(support::names_of(world, world.components(wizard)), "Mana Position");
        COMPARE_TEXT(preview(world.read(wizard, world.type_id("Mana"))), "{amount: 0, most: 50}");
    }

    void aTypeThatASubscriberFirstUsesDuringALoadKeepsItsId() {
        World world;
        TypeId met;
        const Subscription watch = world.observe_entities().subscribe([&](const Change& change) {
            if (!change.restored) {
                met = world.type_id<sample::Health>();
            }
        });
        world.create();
        load_from_bytes(world, firstEdition());
        world.post_changes();
        QVERIFY(met == world.type_id<sample::Health>());
        COMPARE_TEXT(preview(world.read(world.find(2), world.type_id("Mana"))), "{amount: 7}");
    }
};

QTEST_APPLESS_MAIN(StandInsTest)
#include "stand_ins_test.moc"
