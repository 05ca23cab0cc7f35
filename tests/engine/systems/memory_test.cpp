// What ticks and copies take from the heap. This program counts it by replacing operator new.

#include <support/components.hpp>

#include <malloc.h>

#include <atomic>
#include <cstdlib>

using namespace oecs;
using namespace sample;

namespace {

std::atomic<std::size_t> allocations{0};
std::atomic<std::size_t> live_bytes{0};

void* allocate(std::size_t bytes, std::size_t alignment) noexcept {
    void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    ++allocations;
    live_bytes += malloc_usable_size(memory);
    return memory;
}

void* allocate_or_throw(std::size_t bytes, std::size_t alignment) {
    void* memory = allocate(bytes, alignment);
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

void release(void* memory) noexcept {
    live_bytes -= malloc_usable_size(memory);
    std::free(memory);
}

template <class Action> std::size_t allocations_of(Action action) {
    const std::size_t before = allocations;
    action();
    return allocations - before;
}

} // namespace

// clang-format off
void* operator new(std::size_t bytes) { return allocate_or_throw(bytes, 16); }
void* operator new[](std::size_t bytes) { return allocate_or_throw(bytes, 16); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes, 16); }
void* operator new(std::size_t bytes, std::align_val_t at) {
    return allocate_or_throw(bytes, std::max<std::size_t>(16, static_cast<std::size_t>(at)));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
// clang-format on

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
        const std::size_t at_start = live_bytes;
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
                early_memory = live_bytes - at_start;
                early_save = save_to_bytes(world).size();
            }
        }
        QVERIFY(world.size() == 1000 && wave.back().id() > 100'000);
        QVERIFY2(live_bytes - at_start < 3 * early_memory, qPrintable(QString::number(live_bytes - at_start)));
        QVERIFY(save_to_bytes(world).size() < early_save + 1000);
    }

    void aRareLargeComponentCostsItsRowsAndNotItsPages() {
        World world;
        for (int i = 0; i < 200'000; ++i) {
            world.create();
        }
        const std::size_t before = live_bytes;
        for (std::uint32_t id = 2; id < 200'000; id += 1000) {
            world.add<Armour>(world.find(id));
        }
        world.post_changes();
        QVERIFY(live_bytes - before < 200'000 * sizeof(Armour) / 10);
    }
};

QTEST_APPLESS_MAIN(MemoryTest)
#include "memory_test.moc"
