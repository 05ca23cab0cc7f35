// What ticks and copies take from the heap.

#include <support/components.hpp>
#include <support/heap.hpp>

using namespace oecs;
using namespace sample;

namespace {

template <class Action> std::size_t allocations_of(Action action) {
    const std::size_t before = support::allocation_count();
    action();
    return support::allocation_count() - before;
}

} // namespace

namespace sample {

struct Walker {
    int steps = 0;
    void tick(Entity self, Position& p, Commands commands, Emitter<Noise> noises, EditBuffer& edits) {
        TempList<float> path(8);
        p.x += path[0];
        if ((++steps + self.id()) % 100 == 0) {
            commands.enqueue(Hurt{self});
            noises.emit({steps});
            edits.set(self, Velocity{});
        }
    }
};
OECS_BEHAVIOUR(Walker, steps);

struct Armour {
    float plates[64] = {};
};
OECS_COMPONENT(Armour, plates);

} // namespace sample

class MemoryTest : public QObject {
    Q_OBJECT

private slots:
    void aSteadyTickAllocatesNothing() {
        World world;
        QVERIFY(allocations_of([&] {
                    for (int i = 0; i < 2000; ++i) {
                        spawn(world, Walker{}, Position{}, Velocity{}, Health{});
                    }
                }) > 0);
        std::size_t heard = 0;
        const Query moving = world.query().with<Position, Velocity>().without<Frozen>().build();
        const auto hear = [&](const Change&) { ++heard; };
        const Subscription subscriptions[] = {
            world.observe_entities().subscribe(hear), world.observe(moving).subscribe(hear),
            world.observe_component<Frozen>().subscribe(hear),
            world.observe_entities()
                .filter([](const Change& c) { return c.entity.id() < 9; })
                .subscribe_batch([&](const ChangeBatch& batch) { heard += batch.size(); }),
            world.observe_commands().subscribe([&](const CommandReport&) { ++heard; })};
        SystemGroup systems{world};
        systems.add<Walker>();
        systems.add("a system whose name is too long to be held in place", [&](World& w, Tick tick) {
            w.for_each<Position, const Velocity>(moving, [](Position& p, const Velocity& v) { p.y += v.y; });
            for (auto [entity, health] : w.select<const Health>()) {
                if (entity.id() < 100) {
                    tick.number % 2 == 0 ? w.set<Frozen>(entity) : void(w.remove<Frozen>(entity));
                }
            }
            heard += w.events<Noise>().size() + w.count(moving);
        });
        const auto run = [&] {
            for (int tick = 0; tick < 20; ++tick) {
                systems.run_timed(0.1F);
            }
        };
        run();
        heard = 0;
        QCOMPARE(allocations_of(run), 0U);
        QVERIFY(heard > 20 * 2000U);
    }

    void repeatedCopiesReuseTheirMemory() {
        World world;
        for (int i = 0; i < 3000; ++i) {
            spawn(world, Position{}, Follows{.target = Entity::singleton}, std::make_shared<Planner>());
        }
        World copy;
        copy.copy_from(world);
        copy.copy_from(world);
        world.set(world.find(9), Position{1, 2});
        QCOMPARE(allocations_of([&] { copy.copy_from(world); }), 0U);
        QCOMPARE(copy.read<Position>(copy.find(9)).y, 2.0F);
    }

    // Each id starts near its last version, which brings the retirements of 25,000 ticks into 100.
    void memoryAndSaveSizeFollowTheLiveCountAsIdsRetire() {
        const std::size_t at_start = support::live_bytes();
        World world;
        std::size_t early_memory = 0;
        std::size_t early_save = 0;
        std::vector<Entity> wave;
        for (int tick = 1; tick <= 100; ++tick) {
            for (const Entity old : std::exchange(wave, {})) {
                world.destroy(old);
            }
            while (wave.size() < 1000) {
                const Entity entity = world.create();
                entity.version() == Entity::max_version ? wave.push_back(entity) : world.destroy(entity);
            }
            for (const Entity entity : wave) {
                world.add<Armour>(entity);
                world.add(entity, Follows{.target = wave.front()});
            }
            world.post_changes();
            if (tick == 10) {
                early_memory = support::live_bytes() - at_start;
                early_save = save_to_bytes(world).size();
            }
        }
        QVERIFY(world.size() == 1000 && wave.back().id() > 100'000);
        QVERIFY2(support::live_bytes() - at_start < 3 * early_memory,
                 qPrintable(QString::number(support::live_bytes() - at_start)));
        QVERIFY(save_to_bytes(world).size() < early_save + 1000);
    }

    void aRareLargeComponentCostsItsRowsAndNotItsPages() {
        World world;
        for (int i = 0; i < 200'000; ++i) {
            world.create();
        }
        const std::size_t before = support::live_bytes();
        for (std::uint32_t id = 2; id < 200'000; id += 1000) {
            world.add<Armour>(world.find(id));
        }
        world.post_changes();
        QVERIFY(support::live_bytes() - before < 200'000 * sizeof(Armour) / 10);
    }

    void hundredsOfRareTypesCostFarLessThanAPageForEachRow() {
        World world;
        std::vector<TypeId> types;
        while (types.size() < 500) {
            types.push_back(world.register_type(
                *TypeBuilder::component("rare::Kind" + std::to_string(types.size())).field("n", Value::of(1)).build()));
        }
        const std::size_t before = support::live_bytes();
        Random random{1};
        for (int i = 0; i < 100'000; ++i) {
            world.create({types[random.below(types.size())]});
        }
        world.post_changes();
        // A page of 4 KiB for each type and 1,024 ids would be 2,000 bytes for each row.
        QCOMPARE_LT(support::live_bytes() - before, std::size_t{100'000} * 600);
    }
};

QTEST_APPLESS_MAIN(MemoryTest)
#include "memory_test.moc"
