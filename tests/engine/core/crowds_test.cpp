// What changes its form as it grows: a target's sources, the types in a page, a run of changes, a loop's stride.

#include <support/checks.hpp>

#include <array>
#include <map>
#include <set>

namespace crowds {

struct Speck {
    float x = 0, y = 0, z = 0;
};
OECS_COMPONENT(Speck, x, y, z);

struct Follows {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Follows);

struct Wide {
    alignas(32) double weight = 0;
};
OECS_COMPONENT(Wide, weight);

} // namespace crowds

using namespace crowds;
using namespace oecs;

namespace {

std::vector<Entity> create_many(World& world, std::size_t count) {
    std::vector<Entity> made(count);
    std::ranges::generate(made, [&] { return world.create(); });
    return made;
}

std::vector<Entity> sources_of(const World& world, Entity target) {
    const Sources found = world.sources<Follows>(target);
    return {found.begin(), found.end()};
}

} // namespace

class CrowdsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sourcesStayInOrderAsTheirNumberGrowsAndShrinks() {
        World world;
        World copy;
        // Their versions differ, and are no part of the order.
        for (const Entity early : create_many(world, 2000)) {
            early.id() % 3 == 0 ? world.destroy(early) : void();
        }
        const std::vector<Entity> sources = create_many(world, 3000);
        std::vector<Entity> targets = create_many(world, 6);
        std::map<Entity, Entity> model;
        Random random{7};
        for (int round = 0; round < 60; ++round) {
            // Rounds mostly link or mostly unlink, and the first targets get far more than the last.
            const std::uint64_t linking = round % 20 < 12 ? 9 : 1;
            for (int step = 0; step < 20 + round * 25; ++step) {
                const Entity source = sources[random.below(sources.size())];
                if (random.below(10) < linking) {
                    model[source] = targets[random.below(random.below(random.below(6) + 1) + 1)];
                    world.set(source, Follows{.target = model[source]});
                } else {
                    QCOMPARE(world.remove<Follows>(source), model.erase(source) == 1);
                }
            }
            if (round % 7 == 6) {
                Entity& doomed = targets[static_cast<std::size_t>(round) % 6];
                std::erase_if(model, [&](const auto& link) { return link.second == doomed; });
                world.destroy(doomed);
                doomed = world.create();
            }
            copy.copy_from(world);
            QCOMPARE(world.count(world.query().with<Follows>().build()), model.size());
            for (const Entity target : targets) {
                std::vector<Entity> expected;
                for (const auto& [source, to] : model) {
                    if (to == target) {
                        expected.push_back(source);
                    }
                }
                QVERIFY2(sources_of(world, target) == expected, qPrintable(QString::number(round)));
                QVERIFY(sources_of(copy, target) == expected);
            }
        }
    }

    void aSourceThatIsRetargetedMeanwhileIsSkipped() {
        World world;
        const std::vector<Entity> all = create_many(world, 5);
        for (std::size_t i = 2; i < 5; ++i) {
            world.add(all[i], Follows{.target = all[0]});
        }
        std::vector<Entity> visited;
        for (const Entity source : world.sources<Follows>(all[0])) {
            visited.push_back(source);
            world.set(all[3], Follows{.target = all[1]});
        }
        QVERIFY((visited == std::vector{all[2], all[4]}));
    }

    void destroyingAmongHundredsOfTypesRemovesJustItsOwnInNameOrder() {
        World world;
        World copy;
        std::vector<TypeId> types;
        for (int i = 0; i < 200; ++i) {
            const std::string name = "Kind" + std::to_string(i * 37 % 200);
            types.push_back(world.register_type(*TypeBuilder::component(name).field("x", type_of<int>()).build()));
        }
        std::vector<Entity> entities = create_many(world, 1500);
        std::map<Entity, std::set<std::string>> model;
        const auto names = [](const World& of, const std::vector<TypeId>& ids) {
            std::vector<std::string> found(ids.size());
            std::ranges::transform(ids, found.begin(), [&](TypeId id) { return of.schema().type(id).name(); });
            return found;
        };
        std::vector<TypeId> removed;
        Subscription watch;
        Random random{3};
        for (int step = 1; step <= 20'000; ++step) {
            Entity& entity = entities[random.below(entities.size())];
            const TypeId type = types[random.below(types.size())];
            const std::string& name = world.schema().type(type).name();
            if (random.below(6) > 0) {
                if (model[entity].insert(name).second) {
                    world.add(entity, type);
                } else {
                    model[entity].erase(name);
                    QVERIFY(world.remove(entity, type));
                }
                continue;
            }
            const std::vector<std::string> expected{model[entity].begin(), model[entity].end()};
            QVERIFY(names(world, world.components(entity)) == expected);
            if (step % 50 == 0) {
                copy.copy_from(world);
                QVERIFY(names(copy, copy.components(entity)) == expected);
            }
            removed.clear();
            if (step % 2 == 0) {
                watch = world.observe_entities().subscribe([&](const Change& change) {
                    if (change.type) {
                        removed.push_back(change.type);
                    }
                });
            }
            world.destroy(entity);
            world.post_changes();
            QVERIFY(!watch.is_active() || names(world, removed) == expected);
            watch.reset();
            entity = world.create();
            QVERIFY(world.components(entity).empty());
        }
    }

    void rareRowsAmongManyTypesKeepTheirValuesAsTheyComeAndGo() {
        World world;
        std::vector<TypeId> types;
        for (int i = 0; i < 48; ++i) {
            TypeBuilder type = TypeBuilder::component("rare::Kind" + std::to_string(i));
            type.field("n", Value::of(0));
            i % 2 == 0 ? (void)type.field("text", Value::of(std::string(40, 'x'))) : void();
            types.push_back(world.register_type(*type.build()));
        }
        const std::vector<Entity> entities = create_many(world, 9000);
        std::map<std::pair<std::size_t, Entity>, std::int64_t> model;
        Random random{3};
        for (int round = 0; round < 40; ++round) {
            for (int step = 0; step < 500; ++step) {
                // The last types fill their pages. Ids are mostly at a few places in a page, so that they collide.
                const std::size_t type = random.below(3) == 0 ? 46 + random.below(2) : random.below(types.size());
                const std::size_t place = random.below(type < 46 ? 40 : 800);
                const Entity entity = entities[random.below(9) * 1024 + place];
                if (round % 20 < 14) {
                    model.contains({type, entity}) ? void() : (void)world.add(entity, types[type]);
                    world.get(entity, types[type]).field("n").set_int(model[{type, entity}] = round * 500 + step);
                } else if (const auto next = model.lower_bound({type, entity}); next != model.end()) {
                    QVERIFY(world.remove(next->first.second, types[next->first.first]));
                    model.erase(next);
                }
            }
            round % 3 == 0 ? world.post_changes() : void();
            World copy;
            copy.copy_from(world);
            for (const World* each : {&world, &copy}) {
                std::map<std::pair<std::size_t, Entity>, std::int64_t> found;
                for (std::size_t type = 0; type < types.size(); ++type) {
                    const TypeId id = each->type_id("rare::Kind" + std::to_string(type));
                    for (const Entity entity : each->entities(each->query().any({id}).build())) {
                        found[{type, entity}] = each->read(entity, id).field("n").as_int();
                    }
                }
                QVERIFY2(found == model, std::to_string(round).c_str());
            }
        }
    }

    void aNewSubscriberHearsAChangeThatFollowsOnFromAnEarlierOne() {
        World world;
        const std::vector<Entity> all = create_many(world, 4);
        std::vector<Entity> heard[2];
        const auto listen = [&](std::vector<Entity>& into) {
            return world.observe_component<Speck>().subscribe(
                [&into](const Change& change) { into.push_back(change.entity); });
        };
        const Subscription first = listen(heard[0]);
        world.add<Speck>(all[0]);
        world.add<Speck>(all[2]);
        const Subscription second = listen(heard[1]);
        world.add<Speck>(all[3]);
        world.add<Speck>(all[1]);
        QCOMPARE(world.pending_changes().size(), 4);
        world.post_changes();
        QVERIFY((heard[0] == std::vector{all[0], all[2], all[3], all[1]}));
        QVERIFY((heard[1] == std::vector{all[3], all[1]}));
    }

    void thousandsOfRemovalsEachBringTheirOwnAlignedValue() {
        World world;
        const std::vector<Entity> all = create_many(world, 3000);
        for (const Entity entity : all) {
            world.add(entity, Speck{.z = static_cast<float>(entity.id())});
            world.add(entity, Wide{static_cast<double>(entity.id())});
        }
        std::size_t right = 0;
        const Subscription specks = world.observe_component<Speck>().subscribe(
            [&](const Change& change) { right += change.last<Speck>().z == static_cast<float>(change.entity.id()); });
        const Subscription wides = world.observe_component<Wide>().subscribe([&](const Change& change) {
            const Wide& last = change.last<Wide>();
            right += last.weight == change.entity.id() && reinterpret_cast<std::uintptr_t>(&last) % alignof(Wide) == 0;
        });
        world.clear();
        world.post_changes();
        QCOMPARE(right, 6000);
    }

    void rowsKeepTheirValuesWhenTheirBlocksAreGivenBack() {
        World world;
        const std::vector<Entity> all = create_many(world, 300'000);
        // In an order that leaves every page thin for a long while; the last third stay thin.
        const auto has_one = [](std::size_t i) { return i < 200'000 || i % 50 == 0; };
        for (std::size_t step = 0; step < all.size(); ++step) {
            if (const std::size_t i = step * 100'003 % all.size(); has_one(i)) {
                world.add(all[i], Name{std::to_string(i)});
            }
        }
        world.post_changes();
        world.add(all.back(), Name{"late"});
        for (std::size_t i = 0; i + 1 < all.size(); ++i) {
            const Name* name = world.try_read<Name>(all[i]);
            QVERIFY(has_one(i) ? name != nullptr && name->text == std::to_string(i) : name == nullptr);
        }
        COMPARE_TEXT(world.read<Name>(all.back()).text, "late");
    }

    void columnsOfEveryWidthAndLengthAreSavedAsTheyAre() {
        for (std::size_t fields = 1; fields <= 5; ++fields) {
            TypeBuilder builder = TypeBuilder::component("Row");
            for (std::size_t field = 0; field < fields; ++field) {
                builder.field("f" + std::to_string(field), type_of<std::int32_t>());
            }
            World world;
            const TypeId type = world.register_type(*builder.build());
            const std::vector<Entity> all = create_many(world, 2070 + fields);
            for (const Entity entity : all) {
                world.add(entity, type);
                for (std::size_t field = 0; field < fields; ++field) {
                    world.get(entity, type).field(field).set_int(static_cast<std::int64_t>(entity.id() * 10 + field));
                }
            }
            World loaded;
            QVERIFY(load_from_bytes(loaded, save_to_bytes(world)).empty());
            for (const Entity entity : all) {
                QVERIFY(equal(loaded.read(entity, loaded.type_id("Row")), world.read(entity, type)));
            }
        }
    }

    void everyKindOfLoopVisitsWhatAPlainListHoldsAtAnySizeAndDensity() {
        for (std::uint64_t seed = 0; seed < 120; ++seed) {
            Random random{seed};
            World world;
            std::set<Entity> holders;
            std::uint64_t percent = 100;
            for (const Entity entity : create_many(world, std::array{1, 62, 63, 700, 1022, 1023, 3100}[seed % 7])) {
                percent = random.below(90) == 0 ? std::array{0, 5, 50, 97, 100}[random.below(5)] : percent;
                world.add(entity, Wide{static_cast<double>(entity.id())});
                if (random.below(100) < percent) {
                    world.add(entity, Speck{.x = static_cast<float>(entity.id())});
                    seed % 5 == 0 && random.below(50) == 0 ? void(world.add<Prefab>(entity))
                                                           : void(holders.insert(entity));
                }
            }
            world.post_changes();
            for (std::uint64_t kind = 0; kind < 5; ++kind) {
                // The last two loops take entities out of the query, which they must then pass over.
                std::set<Entity> waiting = holders;
                bool is_right = true;
                const auto visit = [&](Entity entity, const Speck& speck, const Wide& wide) {
                    is_right = is_right && !waiting.empty() && waiting.extract(waiting.begin()).value() == entity &&
                               speck.x == static_cast<float>(entity.id()) && wide.weight == entity.id();
                    const Entity later = world.find(entity.id() + 1 + static_cast<std::uint32_t>(random.below(100)));
                    if (kind >= 3 && random.below(60) == 0 && waiting.erase(later) + holders.erase(later) > 0) {
                        random.below(2) == 0 ? world.destroy(later) : void(world.add<Prefab>(later));
                    }
                };
                if (kind == 0) {
                    world.for_each_chunk<Speck, Wide>([&](EntitySpan entities, Span<Speck> specks, Span<Wide> wides) {
                        for (std::size_t i = 0; i < specks.size(); ++i) {
                            visit(entities[i], specks[i], wides[i]);
                        }
                    });
                } else if (kind % 2 == seed % 2) {
                    world.for_each<Speck, const Wide>(visit);
                } else {
                    for (auto [entity, speck, wide] : world.select<Speck, const Wide>()) {
                        visit(entity, speck, wide);
                    }
                }
                QVERIFY2(is_right && waiting.empty(), qPrintable(QString{"seed %1, loop %2"}.arg(seed).arg(kind)));
            }
        }
    }

    void aLoopOverFewAmongManyMayChangeTheRest() {
        World world;
        const std::vector<Entity> all = create_many(world, 50'000);
        const auto few = [&](std::size_t i) { return all[i * 5000]; };
        for (std::size_t i = 0; i < 6; ++i) {
            world.add(few(i), Speck{.x = static_cast<float>(i)});
        }
        world.post_changes();
        std::vector<float> visited;
        world.for_each<Speck>([&](Entity entity, Speck& speck) {
            if (entity == few(0)) {
                world.remove<Speck>(few(0));
                world.remove<Speck>(few(1));
                world.destroy(few(2));
                world.add(world.create(), Speck{.x = 20});
                world.remove<Speck>(few(3));
                world.add(few(3), Speck{.x = 30});
                world.add(few(7), Speck{.x = 70});
            }
            visited.push_back(speck.x);
        });
        QVERIFY((visited == std::vector<float>{0, 30, 4, 5}));
    }
};

QTEST_GUILESS_MAIN(CrowdsTest)
#include "crowds_test.moc"
