// Relationships that are `many` or ordered.

#include <support/links.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;
using support::Trace;

namespace {

struct Needs {
    Entity source{}, target{};
};
OECS_RELATIONSHIP(Needs, OECS_OPTIONS(.destroy_with_target = true, .many = true));

struct Mood {
    int total = 0;
    char key = 0;
    void tick(const Links<Likes>& likes, const ItemOf& item) {
        for (const Likes& link : likes) {
            total += link.warmth;
        }
        key = item.key;
    }
};
OECS_BEHAVIOUR(Mood, total, key);

TypeRef knows(TypeOptions options) {
    return TypeBuilder::relationship("mod::Knows").field("years", Value::of(1)).options(options).build();
}

Value link_of(const Type& kind, Entity target, int years) {
    Value link{kind.link_type()};
    link.field("target").set_entity(target);
    link.field("years").set_int(years);
    return link;
}

} // namespace

class LinksTest : public QObject {
    Q_OBJECT

private slots:
    void aSourceHasSeveralTargetsEachWithItsOwnData() {
        World world;
        const auto e = spawn_many(world, 4);
        QCOMPARE(world.add(e[0], Likes{.target = e[3], .warmth = 5}).source, e[0]);
        world.add(e[0], Likes{.target = e[1]});
        world.add(e[2], Likes{.target = e[1]});
        world.set(e[0], Likes{.target = e[2], .warmth = 7});
        world.set(e[0], Likes{.target = e[3], .warmth = 6});
        world.patch<Likes>(e[0], e[1], [](Likes& link) { link.warmth += 2; });
        COMPARE_TEXT(likes_of(world, e[0]), "2>3:3 2>4:7 2>5:6");
        COMPARE_TEXT(ids_of(world.sources<Likes>(e[1])), "2 4");
        QCOMPARE(world.read<Likes>(e[0]).size(), 3U);
        QVERIFY(world.has<Likes>(e[0], e[1]) && !world.has<Likes>(e[1], e[0]) && world.targets<Likes>(e[1]).empty());

        world.patch<Likes>(e[0], e[3], [&](Likes& link) { link.target = e[0]; });
        QVERIFY(world.unlink<Likes>(e[0], e[1]) && !world.unlink<Likes>(e[0], e[1]));
        COMPARE_TEXT(likes_of(world, e[0]), "2>2:6 2>4:7");
        COMPARE_TEXT(ids_of(world.sources<Likes>(e[1])), "4");
        QVERIFY(world.sources<Likes>(e[3]).empty());
    }

    void theVerbsOfLinksServeASingleRelationshipToo() {
        World world;
        const auto e = spawn_many(world, 3);
        world.add(e[0], Follows{.target = e[1]});
        world.patch<Follows>(e[0], e[1], [&](Follows& link) { link = {.target = e[2], .gap = 2}; });
        COMPARE_TEXT(ids_of(world.targets<Follows>(e[0])), "4");
        QCOMPARE(world.read<Follows>(e[0], e[2]).gap, 2.0F);
        QVERIFY(!world.unlink<Follows>(e[0], e[1]) && world.unlink<Follows>(e[0], e[2]) && !world.has<Follows>(e[0]));
    }

    void misuseOfLinksThrowsAndChangesNothing() {
        World world;
        const auto e = spawn_many(world, 4);
        world.add(e[0], Likes{.target = e[1]});
        world.add(e[0], Likes{.target = e[2]});
        world.add(e[1], ItemOf{.target = e[0]});
        world.destroy(e[3]);
        const std::string before = save_to_bytes(world);
        const TypeId likes = world.type_id<Likes>();
        COMPARE_ERROR(world.add(e[0], Likes{.target = e[1]}),
                      "add<Likes>: Entity(2:v1) already has a link to Entity(3:v1); use set to replace it");
        COMPARE_ERROR(world.add(e[0], Likes{}), "add<Likes>: the target for Entity(2:v1) is null");
        COMPARE_ERROR(world.read<Likes>(e[0], e[0]), "read<Likes>: Entity(2:v1) has no link to Entity(2:v1)");
        COMPARE_ERROR(world.patch<Likes>(e[0], e[1], [&](Likes& link) { link.target = e[2]; }),
                      "patch<Likes>: the value for Entity(2:v1) is refused: it has two links to Entity(4:v1)");
        COMPARE_ERROR(
            world.patch(e[0], likes, [](ValueRef row) { row.field("links").clear(); }),
            "patch<Likes>: the value for Entity(2:v1) is refused: it has no link; remove the component instead");
        COMPARE_ERROR(
            world.patch(e[1], world.type_id<ItemOf>(), [](ValueRef row) { row.field("source_order").set_double(-1); }),
            "patch<ItemOf>: the value for Entity(3:v1) is refused: its source_order must be a positive number, or 0 to "
            "go last");
        COMPARE_ERROR(world.move_before<ItemOf>(e[0], e[1], e[2]),
                      "move_before<ItemOf>: Entity(4:v1) has no link to Entity(2:v1)");
        COMPARE_ERROR(world.move_before(e[1], likes, e[0], {}),
                      "move_before<Likes>: it keeps no order; describe it with OECS_OPTIONS(.ordered = true)");
        COMPARE_ERROR(world.unlink(e[0], world.type_id<Health>(), e[1]),
                      "unlink: sample::Health is not a relationship");
        COMPARE_ERROR(TypeBuilder::component("Odd").options({.many = true}).build(),
                      "type Odd: only a relationship can be many or ordered");
        QVERIFY(support::error_of([&] { world.set(e[0], Likes{.target = e[3]}); }).find("is not alive") !=
                std::string::npos);
        QCOMPARE(save_to_bytes(world), before);
    }

    void observersHearTheFirstLinkAddedTheLastRemovedAndTheRestAsModifications() {
        World world;
        const auto e = spawn_many(world, 3);
        Trace trace{world, world.observe_entities()};
        int last_warmth = 0;
        const Subscription watch = world.observe_component<Likes>().subscribe([&](const Change& change) {
            last_warmth = change.last_value != nullptr ? change.last<Likes>()[0].warmth : last_warmth;
        });
        const auto heard = [&] {
            world.post_changes();
            return trace.take();
        };
        world.add(e[0], Likes{.target = e[1], .warmth = 8});
        COMPARE_TEXT(heard(), "+Likes 2");
        world.add(e[0], Likes{.target = e[2]});
        COMPARE_TEXT(heard(), "~Likes 2");
        world.destroy(e[2]);
        COMPARE_TEXT(heard(), "~Likes 2; -entity 4");
        world.destroy(e[1]);
        COMPARE_TEXT(heard(), "-Likes 2; -entity 3");
        QCOMPARE(last_warmth, 8);
    }

    void aSourceDiesWithAnyOfItsTargetsIfTheRelationshipSaysSo() {
        World world;
        const auto e = spawn_many(world, 4);
        for (const auto& [source, target] : {std::pair{1U, 0U}, {2U, 0U}, {2U, 1U}, {2U, 3U}, {1U, 2U}}) {
            world.add(e[source], Needs{.target = e[target]});
        }
        COMPARE_TEXT(ids_of(world.descendants<Needs>(e[0])), "3 4");
        world.destroy(e[0]);
        COMPARE_TEXT(ids_of(world.entities()), "5");
        QVERIFY(world.sources<Needs>(e[3]).empty());
    }

    void cloningAnEntityGivesNoOtherEntityALink() {
        World world;
        const auto e = spawn_many(world, 3);
        const Entity ann = e[0];
        world.add(e[1], Likes{.target = ann});
        world.add(ann, Likes{.target = ann, .warmth = 9});
        world.add(ann, Likes{.target = e[2]});
        const std::vector<Entity> copies = world.clone(ann, 10);
        COMPARE_TEXT(likes_of(world, e[1]), "3>2:1");
        COMPARE_TEXT(likes_of(world, copies[0]), "5>4:1 5>5:9");
    }

    void orderedSourcesComeAsTheyWereLinkedAndMoved() {
        World world;
        const auto e = spawn_many(world, 5);
        const Entity menu = e[1];
        world.add(e[3], ItemOf{.target = menu});
        world.add(e[2], ItemOf{.target = menu});
        world.destroy(e[0]);
        const Entity recycled = spawn(world, ItemOf{.target = menu});
        COMPARE_TEXT(ids_of(world.sources<ItemOf>(menu)), "5 4 2");
        world.move_before<ItemOf>(menu, recycled, e[2]);
        world.set(e[3], ItemOf{.target = menu, .key = 'x'});
        world.patch<ItemOf>(recycled, [](ItemOf& item) { item.key = 'y'; });
        COMPARE_TEXT(ids_of(world.sources<ItemOf>(menu)), "5 2 4");
        world.move_before<ItemOf>(menu, e[3], Entity::null);
        world.add(e[4], ItemOf{.target = e[2]});
        COMPARE_TEXT(ids_of(world.descendants<ItemOf>(menu)), "2 4 6 5");
        world.patch(e[4], world.type_id<ItemOf>(), [&](ValueRef link) { link.field("target").set_entity(menu); });
        COMPARE_TEXT(ids_of(world.sources<ItemOf>(menu)), "2 4 5 6");
    }

    void aCloneKeepsItsChildrensOrderAndGoesLastAmongItsSiblings() {
        World world;
        const auto e = spawn_many(world, 5);
        for (const auto& [source, target] : {std::pair{1U, 0U}, {2U, 0U}, {4U, 1U}, {3U, 1U}}) {
            world.add(e[source], ItemOf{.target = e[target], .key = static_cast<char>('0' + source)});
        }
        world.clone(e[1]);
        std::string keys;
        for (const Entity item : world.descendants<ItemOf>(e[0])) {
            keys += world.read<ItemOf>(item).key;
        }
        COMPARE_TEXT(keys, "1432143");
    }

    void theOrderHoldsHoweverOftenOneGapIsSplit() {
        World world;
        const Entity menu = world.create();
        const std::vector<Entity> items = spawn_many(world, 200);
        for (const Entity item : items) {
            world.add(item, ItemOf{.target = menu});
        }
        for (std::size_t i = items.size() - 1; i > 1; --i) {
            world.move_before<ItemOf>(menu, items[i], items[(i + 1) % items.size() == 0 ? 1 : i + 1]);
        }
        world.move_before<ItemOf>(menu, items[1], items[2]);
        COMPARE_TEXT(ids_of(world.sources<ItemOf>(menu)), ids_of(items));
    }

    void aSourceThatLosesItsLinkDuringAWalkIsSkipped() {
        World world;
        const auto e = spawn_many(world, 3);
        for (const Entity source : e) {
            world.add(source, Likes{.target = e[0]});
            world.add(source, Likes{.target = e[1]});
        }
        std::vector<Entity> visited;
        for (const Entity source : world.sources<Likes>(e[0])) {
            visited.push_back(source);
            world.unlink<Likes>(e[1], e[0]);
        }
        COMPARE_TEXT(ids_of(visited), "2 4");
    }

    void loopsBehavioursLookupsAndEditBuffersReachLinks() {
        World world;
        const auto e = spawn_many(world, 3);
        SystemGroup systems{world};
        systems.add("befriend", [&](Lookup<Likes> likes, Lookup<ItemOf> items, EditBuffer& edits) {
            likes.set(e[1], Likes{.target = e[0], .warmth = likes.read(e[1])[0].warmth + 10});
            items.set(e[2], ItemOf{.target = e[0], .key = static_cast<char>(items[e[1]].key + 2)});
            edits.add(e[2], Likes{.target = edits.create(), .warmth = 4});
            edits.unlink<Likes>(e[2], e[0]);
        });
        systems.add<Mood>();
        for (const Entity entity : {e[2], e[1]}) {
            world.add<Mood>(entity);
            world.add(entity, Likes{.target = e[0]});
            world.add(entity, Likes{.target = e[1], .warmth = 2});
            world.add(entity, ItemOf{.target = e[0]});
        }
        systems.run_logical();
        std::string seen;
        world.for_each<const Mood, Likes, ItemOf>([&](const Mood& mood, const Links<Likes>& likes, const ItemOf& item) {
            seen += std::to_string(mood.total) + mood.key + std::to_string(likes.size()) + item.key + ' ';
        });
        COMPARE_TEXT(seen, "13a2a 6c2c ");
        COMPARE_TEXT(ids_of(world.sources<ItemOf>(e[0])), "4 3");
    }

    void aRelationshipMigratesBetweenOneTargetAndManyAndGainsAnOrder() {
        World one;
        const auto e = spawn_many(one, 3);
        const TypeRef single = knows({});
        one.add(e[1], link_of(*single, e[2], 7));
        one.add(e[0], link_of(*single, e[2], 8));

        World several;
        const TypeRef many = knows({.many = true, .ordered = true});
        const TypeId kind = several.register_type(*many);
        QVERIFY(load_from_bytes(several, save_to_bytes(one)).empty());
        several.add(e[2], link_of(*many, e[2], 9));
        several.add(e[1], link_of(*many, e[0], 3));
        COMPARE_TEXT(ids_of(several.sources(e[2], kind)), "2 3 4");
        QCOMPARE(several.try_read(e[1], kind, e[2]).field("years").as_int(), 7);

        const std::vector<std::string> warnings = load_from_bytes(one, save_to_bytes(several));
        QCOMPARE(warnings.size(), 2U);
        COMPARE_TEXT(warnings[1], "mod::Knows: it now has one target, so only the link to the lowest id is kept");
        QCOMPARE(one.try_read(e[1], one.type_id("Knows"), e[0]).field("years").as_int(), 3);
    }

    void aWorldSnapshotTakesLinksOneByOneAndDropsThoseToErasedEntities() {
        World world;
        const auto e = spawn_many(world, 3);
        world.add(e[0], Likes{.target = e[1]});
        world.add(e[0], Likes{.target = e[2]});
        WorldSnapshot snapshot{world};
        snapshot.find(e[0])->set(Likes{.target = e[0], .warmth = 4});
        snapshot.entities.pop_back();
        load(world, snapshot);
        COMPARE_TEXT(likes_of(world, e[0]), "2>2:4 2>3:1");
    }

    void randomLinksAgreeWithPlainListsAcrossSavesAndCopies() {
        for (std::uint64_t seed = 1; seed <= 20; ++seed) {
            Random random{seed};
            World world;
            std::vector<Entity> e = spawn_many(world, 8);
            std::map<Entity, std::vector<Entity>> queues;
            for (int step = 0; step < 300; ++step) {
                Entity& source = e[random.below(8)];
                const Entity target = e[random.below(8)];
                std::vector<Entity>& queue = queues[target];
                const bool linked = std::ranges::count(queue, source) > 0;
                if (const auto choice = random.below(12); choice < 6) {
                    world.set(source, QueuesAt{.target = target, .errand = std::string(30, 'x') + to_string(target)});
                    linked ? void() : queue.push_back(source);
                } else if (choice == 6) {
                    QCOMPARE(world.unlink<QueuesAt>(source, target), std::erase(queue, source) > 0);
                } else if (choice < 10 && linked) {
                    std::erase(queue, source);
                    const auto place = queue.begin() + random.below(static_cast<std::uint32_t>(queue.size() + 1));
                    world.move_before<QueuesAt>(target, source, place != queue.end() ? *place : Entity::null);
                    queue.insert(place, source);
                } else if (choice == 10) {
                    world.destroy(source);
                    std::ranges::for_each(queues, [&](auto& entry) { std::erase(entry.second, source); });
                    source = world.create();
                } else {
                    World copy;
                    copy.copy_from(world);
                    step % 2 == 0 ? world.copy_from(copy) : void(load_from_bytes(world, save_to_bytes(copy)));
                }
                for (const Entity each : e) {
                    const std::string which = "seed " + std::to_string(seed) + ": ";
                    COMPARE_TEXT(which + ids_of(world.sources<QueuesAt>(each)), which + ids_of(queues[each]));
                    for (const Entity waiting : queues[each]) {
                        QVERIFY(world.read<QueuesAt>(waiting, each).errand.ends_with(to_string(each)));
                    }
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(LinksTest)
#include "links_test.moc"
