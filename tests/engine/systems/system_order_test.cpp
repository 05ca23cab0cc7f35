// The order of a group's systems, and that brief systems run as timed ones do.

#include <support/components.hpp>

using namespace oecs;
using namespace sample;

namespace {

/// What one system declares. Position, Velocity and Health have a bit each.
struct Planned {
    std::string name;
    Phase phase;
    std::uint64_t writes;
    std::uint64_t awaits;
};

template <class... T> void add_reader(SystemGroup& systems, const Planned& planned) {
    Access access;
    (planned.writes & 1U) != 0 ? void(access.writes<Position>()) : void();
    (planned.writes & 2U) != 0 ? void(access.writes<Velocity>()) : void();
    (planned.writes & 4U) != 0 ? void(access.writes<Health>()) : void();
    systems.add(planned.name, [](ReadOnlyLookup<T, Reads::CurrentTick>... /*lookups*/) {},
                {.phase = planned.phase, .access = access});
}

std::string naive_order(std::vector<Planned> left) {
    std::ranges::stable_sort(left, {}, &Planned::phase);
    std::string order;
    while (!left.empty()) {
        const auto is_ready = [&](const Planned& reader) {
            return reader.phase == left.front().phase && std::ranges::none_of(left, [&](const Planned& writer) {
                       return &writer != &reader && writer.phase == reader.phase &&
                              (writer.writes & reader.awaits) != 0;
                   });
        };
        const auto ready = std::ranges::find_if(left, is_ready);
        const auto next = ready != left.end() ? ready : left.begin();
        order += next->name + ' ';
        left.erase(next);
    }
    return order;
}

/// A game of brief systems that note all that they can see, and now and then do something that needs the scheduler.
struct Busybodies {
    static constexpr std::uint64_t count = 6;

    explicit Busybodies(std::uint64_t seed) : random{seed} {
        if (seed % 2 == 0) {
            systems.keep_errors();
        }
        for (std::uint64_t i = 0; i < count; ++i) {
            systems.add(std::to_string(i), [this, asks = seed % 3 == 0](Events<Noise> noises) { act(noises, asks); });
        }
    }

    void note(const std::string& what) {
        log += what + " by " + std::string{world.writer().name()} + " before " + world.next_system() + '\n';
    }

    void act(Events<Noise> noises, bool asks_what_changed) {
        note(std::to_string(noises.size()) + " noises, " + std::to_string(world.read<Health>(hero).points) + " points");
        if (asks_what_changed && random.below(2) == 0) {
            note(std::to_string(world.count(world.query().changed<Health>().build())) + " changed");
        }
        switch (random.below(24)) {
        case 0:
            return world.emit(Noise{1});
        case 1:
            return world.commands().enqueue(Hurt{hero});
        case 2:
            return world.mark_modified<Health>(hero);
        case 3:
            return systems.set_enabled(std::to_string(random.below(count)), false);
        case 4:
            throw Error{"it gives up"};
        default:
            return;
        }
    }

    void tick() {
        systems.set_enabled(std::to_string(random.below(count)), true);
        note(support::error_of([&] { systems.run_logical(); }));
        if (random.below(40) == 0) {
            load_from_bytes(world, save_to_bytes(world));
        }
    }

    Random random;
    std::string log;
    World world;
    SystemGroup systems{world};
    Entity hero = world.create<Health>();
    Subscription watch = world.observe_component<Health>().subscribe([this](const Change& change) {
        note("heard");
        if (!change.restored) {
            systems.set_enabled(std::to_string(random.below(count)), random.below(2) == 0);
        }
    });
};

} // namespace

class SystemOrderTest : public QObject {
    Q_OBJECT

private slots:
    void theOrderIsThatOfANaiveSearchAsSystemsComeAndGo() {
        constexpr std::pair<std::uint64_t, void (*)(SystemGroup&, const Planned&)> kinds[] = {
            {0, add_reader<>},         {0, add_reader<>},       {1, add_reader<Position>},
            {2, add_reader<Velocity>}, {4, add_reader<Health>}, {5, add_reader<Position, Health>}};
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            Random random{seed};
            World world;
            SystemGroup systems{world};
            std::vector<Planned> planned;
            for (int step = 0; step < 30; ++step) {
                if (random.below(20) < planned.size()) {
                    const auto leaving = planned.begin() + static_cast<std::ptrdiff_t>(random.below(planned.size()));
                    QVERIFY(systems.remove(leaving->name) && !systems.contains(leaving->name));
                    planned.erase(leaving);
                } else {
                    const auto [awaits, add] = kinds[random.below(seed % 4 == 0 ? 2 : std::size(kinds))];
                    planned.push_back({std::to_string(step), random.below(4) == 0 ? Phase::PreUpdate : Phase::Update,
                                       random.below(8) & random.below(8), awaits});
                    add(systems, planned.back());
                }
                QCOMPARE(systems.size(), planned.size());
                if (random.below(2) == 0) {
                    std::string order;
                    std::ranges::for_each(systems.systems(), [&](const SystemInfo& one) { order += one.name + ' '; });
                    QVERIFY2(order == naive_order(planned), qPrintable("seed " + QString::number(seed)));
                }
            }
        }
    }

    // Once a group has been asked for its systems, every run is timed, and none takes the short way.
    void lookingAtTheSystemsChangesNothingInTheirRun() {
        for (std::uint64_t seed = 0; seed < 12; ++seed) {
            Busybodies unwatched{seed};
            Busybodies watched{seed};
            QCOMPARE(watched.systems.systems().size(), Busybodies::count);
            for (int tick = 0; tick < 300; ++tick) {
                unwatched.tick();
                watched.tick();
            }
            QVERIFY2(unwatched.log == watched.log, qPrintable("seed " + QString::number(seed)));
            QVERIFY(save_to_bytes(unwatched.world) == save_to_bytes(watched.world));
            QCOMPARE(unwatched.systems.errors().size(), watched.systems.errors().size());
            QVERIFY(std::ranges::equal(unwatched.systems.systems(), watched.systems.systems(), {}, &SystemInfo::runs,
                                       &SystemInfo::runs));
        }
    }
};

QTEST_APPLESS_MAIN(SystemOrderTest)
#include "system_order_test.moc"
