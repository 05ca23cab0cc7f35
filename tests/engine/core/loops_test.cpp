// Queries, and the loops over them.

#include <support/components.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;

namespace {

// Runs `body(entity, name)` through one of the two kinds of loop.
template <class Body> void loop(bool select, World& world, const Query& query, Body body) {
    if (!select) {
        world.for_each<Name>(query, body);
        return;
    }
    for (auto [entity, name] : world.select<Name>(query)) {
        body(entity, name);
    }
}

std::string long_name(Entity entity) {
    return "a name that is too long to be held in place: " + to_string(entity);
}

void spawn_named(World& world, int count) {
    for (int i = 0; i < count; ++i) {
        const Entity entity = world.create();
        world.add(entity, Name{long_name(entity)});
    }
}

} // namespace

class LoopsTest : public QObject {
    Q_OBJECT

private slots:
    void termsSelectInAscendingId() {
        World world;
        for (unsigned bits = 0; bits < 8; ++bits) {
            world.create();
        }
        for (unsigned bits = 8; bits-- > 0;) {
            const Entity entity = world.find(2 + bits);
            (bits & 1U) != 0 ? world.set<Position>(entity) : void();
            (bits & 2U) != 0 ? world.set<Health>(entity) : void();
            (bits & 4U) != 0 ? world.set<Frozen>(entity) : void();
        }
        const auto matches = [&](const QueryBuilder& builder) { return ids_of(world.entities(builder.build())); };
        COMPARE_TEXT(matches(world.query()), "2 3 4 5 6 7 8 9");
        COMPARE_TEXT(matches(world.query().with<Position, Health>()), "5 9");
        COMPARE_TEXT(matches(world.query().with<Position>().without<Frozen>()), "3 5");
        COMPARE_TEXT(matches(world.query().without<Position, Health>()), "2 6");
        COMPARE_TEXT(matches(world.query().any<Position, Health>()), "3 4 5 7 8 9");
        COMPARE_TEXT(matches(world.query().any<Position, Health>().any<Frozen, Velocity>()), "7 8 9");
        COMPARE_TEXT(matches(world.query().with<Health>().without<Health>()), "");
        const Query query = world.query().with<Position>().without<Frozen>().any<Health, Velocity>().build();
        COMPARE_TEXT(to_string(query, world.schema()), "Position, !Frozen, (Health | Velocity)");
        QVERIFY(world.count(query) == 1 && world.ids(query).contains(5) && world.matches(query, world.find(5)));
    }

    void aLoopTakesFromNoTypeToSevenOfEveryKind() {
        World world;
        const Entity other = spawn(world, Position{});
        const Entity entity = spawn(world, Position{1, 0}, Velocity{2, 0}, Health{3}, Frozen{}, Name{"4"},
                                    Follows{.target = other, .gap = 5}, std::make_shared<Planner>(Planner{6}));
        int visits = 0;
        world.for_each<>([&] { ++visits; });
        QCOMPARE(visits, 2);
        world.for_each<Position, const Velocity, Health, Frozen, const Name, Follows, Planner>(
            [](Position& p, const Velocity& v, Health& h, Frozen&, const Name& n, const Follows& f, auto& planner) {
                p.y = p.x + v.x + f.gap + static_cast<float>(h.points + std::stoi(n.text) + planner->goal);
            });
        QCOMPARE(world.read<Position>(entity).y, 21.0F);
    }

    void survivorsAreVisitedOnceAndReferencesStayGood_data() {
        QTest::addColumn<bool>("select");
        QTest::newRow("for_each") << false;
        QTest::newRow("select") << true;
    }
    void survivorsAreVisitedOnceAndReferencesStayGood() {
        QFETCH(bool, select);
        World world;
        spawn_named(world, 100);
        std::vector<Entity> visited;
        std::vector<const Name*> held;
        bool intact = true;
        loop(select, world, {}, [&](Entity entity, Name& name) {
            visited.push_back(entity);
            held.push_back(&name);
            world.remove<Name>(entity);
            world.add(entity, Name{"again"});
            world.destroy(world.find(entity.id() + 1));
            spawn_named(world, 1000);
            for (std::size_t i = 0; i < held.size(); ++i) {
                intact = intact && held[i]->text == long_name(visited[i]);
            }
        });
        QVERIFY(intact);
        QCOMPARE(visited.size(), 50U);
        for (std::uint32_t i = 0; i < 50; ++i) {
            COMPARE_TEXT(to_string(visited[i]), "Entity(" + std::to_string(2 + 2 * i) + ":v1)");
        }
        world.post_changes();
        COMPARE_TEXT(world.read<Name>(visited.back()).text, "again");
    }

    void anEntityIsJudgedAtTheStartAndAtItsTurn_data() { survivorsAreVisitedOnceAndReferencesStayGood_data(); }
    void anEntityIsJudgedAtTheStartAndAtItsTurn() {
        QFETCH(bool, select);
        World world;
        spawn_named(world, 5);
        world.add<Frozen>(world.find(6));
        std::vector<Entity> visited;
        loop(select, world, world.query().without<Frozen>().build(), [&](Entity entity, Name&) {
            visited.push_back(entity);
            if (entity.id() == 2) {
                world.remove<Name>(world.find(4));
                world.add<Frozen>(world.find(5));
                world.remove<Frozen>(world.find(6));
            } else if (entity.id() == 3) {
                world.add<Name>(world.find(4));
            }
        });
        COMPARE_TEXT(ids_of(visited), "2 3 4");
    }

    void aReferenceFromAnInnerLoopLastsUntilTheOutermostEnds() {
        World world;
        spawn_named(world, 1);
        world.for_each<>([&](Entity entity) {
            const Name* inner = nullptr;
            for (auto [same, name] : world.select<Name>()) {
                inner = &name;
                world.destroy(same);
            }
            spawn_named(world, 1);
            COMPARE_TEXT(inner->text, long_name(entity));
        });
    }

    void postLoadAndCopyThrowInsideALoopButNotAfterIt() {
        World world;
        World other;
        spawn_named(world, 2);
        const std::string bytes = save_to_bytes(world);
        for ([[maybe_unused]] auto row : world.select<Name>()) {
            COMPARE_ERROR(world.post_changes(),
                          "post_changes: a query loop is running, and a post would move its rows; post after the loop");
            QVERIFY(support::error_of([&] { load_from_bytes(world, bytes); }).ends_with("inside a query loop"));
            COMPARE_ERROR(world.copy_from(other), "copy_from: this cannot be done inside a query loop");
            COMPARE_ERROR(other.copy_from(world), "copy_from: this cannot be done inside a query loop");
            break;
        }
        COMPARE_ERROR(world.for_each<Name>([](Name&) { throw Error{"thrown"}; }), "thrown");
        COMPARE_ERROR(world.post_changes(), "no error");
        QCOMPARE(world.size(), 2U);
    }

    void aQueryStaysGoodAcrossLoadsAndCopies() {
        World world;
        const Query hurt = world.query().with<Health>().build();
        World other;
        spawn(other, Position{});
        spawn(other, Health{});
        world.copy_from(other);
        COMPARE_TEXT(ids_of(world.entities(hurt)), "3");
        spawn(other, Health{});
        load_from_bytes(world, save_to_bytes(other));
        COMPARE_TEXT(ids_of(world.entities(hurt)), "3 4");
    }

    void chunksCoverEveryMatchOnceAsSpansOfNeighbours() {
        World world;
        for (int i = 0; i < 3000; ++i) {
            const Entity entity = spawn(world, Health{i + 2}, Position{});
            i % 700 == 5 || (i > 2500 && i % 2 == 0) ? world.set<Frozen>(entity) : void();
        }
        const Query query = world.query().without<Frozen>().build();
        std::vector<Entity> visited;
        std::size_t longest = 0;
        world.for_each_chunk<Position, const Health>(query,
                                                     [&](EntitySpan who, Span<Position> p, Span<const Health> h) {
                                                         longest = std::max(longest, who.size());
                                                         for (std::size_t i = 0; i < who.size(); ++i) {
                                                             visited.push_back(who[i]);
                                                             p[i].x += static_cast<float>(h[i].points);
                                                         }
                                                     });
        QVERIFY(visited == world.entities(query));
        QVERIFY(longest > 500);
        for (const Entity entity : world.entities()) {
            QCOMPARE(world.read<Position>(entity).x, world.has<Frozen>(entity) ? 0 : static_cast<float>(entity.id()));
        }

        std::vector<Entity> by_id;
        world.for_each_chunk(query, {world.type_id<Health>()}, [&](EntitySpan who, Span<const ValueView> first) {
            for (std::size_t i = 0; i < who.size(); ++i) {
                by_id.push_back(world.find(static_cast<std::uint32_t>((&first[0].as<Health>())[i].points)));
            }
        });
        QVERIFY(by_id == visited);
    }

    void structuralChangeInsideAChunkLoopThrows() {
        World world;
        const Entity entity = spawn(world, Health{}, std::make_shared<Planner>());
        const std::string cause =
            ": the structure cannot change inside a chunk loop; record the change in an EditBuffer";
        EditBuffer edits;
        world.for_each_chunk<Health>([&](Span<Health>) {
            COMPARE_ERROR(world.create(), "create" + cause);
            COMPARE_ERROR(world.destroy(entity), "destroy" + cause);
            COMPARE_ERROR(world.set<Frozen>(entity), "set<Frozen>" + cause);
            COMPARE_ERROR(world.remove<Health>(entity), "remove<Health>" + cause);
            edits.destroy(entity);
            COMPARE_ERROR(edits.play_back(world), "play_back" + cause);
        });
        COMPARE_ERROR(world.for_each_chunk({}, {world.type_id<Planner>()}, [](EntitySpan, Span<const ValueView>) {}),
                      "for_each_chunk<Planner>: a managed component cannot be asked for as a span");
        edits.play_back(world);
        QCOMPARE(world.size(), 0U);
    }

    void anOptionalComponentIsNullWhereItIsAbsent_data() {
        QTest::addColumn<int>("gap");
        QTest::newRow("neighbours") << 1;
        QTest::newRow("scattered") << 97;
    }
    void anOptionalComponentIsNullWhereItIsAbsent() {
        QFETCH(int, gap);
        World world;
        for (int i = 0; i < 3000; ++i) {
            const Entity entity = world.create();
            i % gap == 0 ? world.set<Position>(entity) : void();
            i % 3 == 0 && i < 2000 ? world.set(entity, Health{i}) : void();
            i % 5 == 0 ? world.set<Frozen>(entity) : void();
        }
        std::size_t right = 0;
        const auto check = [&](Entity entity, const Health* health, const Position& position, const Frozen* frozen) {
            right += health == world.try_read<Health>(entity) && &position == world.try_read<Position>(entity) &&
                     (frozen != nullptr) == world.has<Frozen>(entity);
        };
        world.for_each<Health*, Position, const Frozen*>(check);
        std::as_const(world).for_each<Health*, Position, Frozen*>(check);
        for (auto [entity, health, position, frozen] : world.select<Health*, Position, Frozen*>()) {
            static_assert(std::is_same_v<decltype(health), Health*>);
            check(entity, health, position, frozen);
        }
        for (auto [entity, health, position, frozen] : std::as_const(world).select<Health*, Position, Frozen*>()) {
            static_assert(std::is_same_v<decltype(health), const Health*>);
            check(entity, health, position, frozen);
        }
        QCOMPARE(right, 4 * world.count(world.query().with<Position>().build()));
    }

    void anOptionalComponentIsLookedUpAtItsTurnAndOutlastsItsRemoval() {
        World world;
        spawn_named(world, 3);
        world.remove<Name>(world.find(4));
        world.add(world.find(2), Follows{.target = world.find(3)});
        world.add<Planner>(world.find(3));
        std::string seen;
        world.for_each<Name*, Follows*, Planner*>(
            [&](Entity entity, Name* name, const Follows* follows, std::shared_ptr<Planner>* planner) {
                world.remove<Name>(world.find(3));
                world.remove<Name>(entity);
                world.set(world.find(4), Name{"late"});
                seen += (name != nullptr ? name->text : "none") + (follows != nullptr ? " follows" : "") +
                        (planner != nullptr ? " plans; " : "; ");
            });
        COMPARE_TEXT(seen, long_name(world.find(2)) + " follows; none plans; late; ");
    }
};

QTEST_APPLESS_MAIN(LoopsTest)
#include "loops_test.moc"
