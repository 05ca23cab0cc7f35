#pragma once

// What the workloads beside EnTT share.

#include <bench/workloads.hpp>

#include <entt/entity/registry.hpp>

#include <ctime>

namespace bench {

struct Force {
    float x = 0, y = 0, z = 0;
};
OECS_COMPONENT(Force, x, y, z);

struct Scale {
    std::uint32_t count;
    const char* label;

    /// Fewer where each takes longer.
    [[nodiscard]] int rounds(int at_a_million) const { return at_a_million * (count < 1'000'000 ? 3 : 1); }
    [[nodiscard]] std::string name(const std::string& workload) const { return workload + ", " + label; }
};

inline constexpr Goal faster(double times) {
    return {Goal::AtLeast, times};
}
inline constexpr Goal within(double times) {
    return {Goal::AtMost, times};
}

/// This thread's own time, which another program's turn on the core does not count towards.
template <class Work> [[gnu::noinline]] double cpu_seconds(Work&& work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
    };
    const double start = now();
    work();
    return now() - start;
}

/// Times a few calls in a row after one that is not timed, so that none pays for what the others left in the cache.
template <class Work> std::function<double()> warmed(int calls, Work work) {
    return [calls, work]() mutable {
        work();
        return cpu_seconds([&] {
                   for (int call = 0; call < calls; ++call) {
                       work();
                   }
               }) /
               calls;
    };
}

/// A row for two times in seconds, shown for each of `items`.
inline void report_each(const std::string& name, double items, double ours, double peer, Goal goal) {
    report(name, figure(ours / items * 1e9, " ns"), figure(peer / items * 1e9, " ns"),
           goal.direction == Goal::AtMost ? ours / peer : peer / ours, "x", goal);
}

/// 0 to `count` - 1.
inline std::vector<std::uint32_t> shuffled(std::uint32_t count, std::uint64_t seed) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    oecs::Random random{seed};
    for (std::size_t left = count; left > 0; --left) {
        std::swap(order[left - 1], order[random.below(left)]);
    }
    return order;
}

/// The value that entity number `i` starts with.
template <class T> T value_for(std::uint32_t i) {
    return {static_cast<float>(i % 1000), static_cast<float>(i % 7), 1};
}

/// One workload runs on either of these, which have the same verbs and know their entities by number.
struct Ours {
    explicit Ours(std::uint32_t count) : entities(count) {}

    void create(std::uint32_t i) { entities[i] = world.create(); }
    void destroy(std::uint32_t i) { world.destroy(entities[i]); }
    template <class T> void add(std::uint32_t i) { world.add(entities[i], value_for<T>(i)); }
    template <class T> void remove(std::uint32_t i) { world.remove<T>(entities[i]); }
    template <class T> T& get(std::uint32_t i) { return world.get<T>(entities[i]); }
    template <class T> std::size_t count() { return world.count(world.query().with<T>().build()); }
    void end_frame() { world.post_changes(); }

    oecs::World world;
    std::vector<oecs::Entity> entities;
};

/// It keeps EnTT's storages at hand, which spares EnTT a hash lookup in each call.
struct Theirs {
    explicit Theirs(std::uint32_t count) : entities(count) {}

    void create(std::uint32_t i) { entities[i] = ids.generate(); }
    void destroy(std::uint32_t i) { registry.destroy(entities[i]); }
    template <class T> void add(std::uint32_t i) { storage<T>().emplace(entities[i], value_for<T>(i)); }
    template <class T> void remove(std::uint32_t i) { storage<T>().erase(entities[i]); }
    template <class T> T& get(std::uint32_t i) { return registry.get<T>(entities[i]); }
    template <class T> std::size_t count() { return storage<T>().size(); }
    static void end_frame() {}

    template <class T> entt::storage_for_t<T>& storage() {
        if constexpr (std::is_same_v<T, Position>) {
            return positions;
        } else if constexpr (std::is_same_v<T, Velocity>) {
            return velocities;
        } else {
            return registry.storage<T>();
        }
    }

    entt::registry registry;
    entt::storage_for_t<entt::entity>& ids = registry.storage<entt::entity>();
    entt::storage_for_t<Position>& positions = registry.storage<Position>();
    entt::storage_for_t<Velocity>& velocities = registry.storage<Velocity>();
    std::vector<entt::entity> entities;
};

/// Gives T to `count` entities, chosen and ordered at random by `seed`.
template <class T, class Engine> void scatter(Engine& engine, std::uint32_t count, std::uint64_t seed) {
    const std::vector<std::uint32_t> order = shuffled(static_cast<std::uint32_t>(engine.entities.size()), seed);
    std::for_each_n(order.begin(), count, [&](std::uint32_t i) { engine.template add<T>(i); });
    engine.end_frame();
}

/// Creates every entity, and gives each all of T, each type in a random order of its own.
template <class... T, class Engine> void populate(Engine& engine) {
    const auto count = static_cast<std::uint32_t>(engine.entities.size());
    for (std::uint32_t i = 0; i < count; ++i) {
        engine.create(i);
    }
    std::uint64_t seed = 0;
    (scatter<T>(engine, count, ++seed), ...);
}

template <class Engine> void spawn(Engine& engine, std::uint32_t i) {
    engine.create(i);
    engine.template add<Position>(i);
    engine.template add<Velocity>(i);
}

void run_frame();
void run_passes(Scale scale);
void run_aged(Scale scale);
void run_frames(Scale scale);
void run_structure(Scale scale);
void run_types(Scale scale);
void run_relationships(Scale scale);
void run_changes(Scale scale);
void run_snapshots(Scale scale);
void run_memory(Scale scale);
void run_compiling(Scale scale);

} // namespace bench
