// How long a reload holds a world up, beside the other way to new types: a save and a load.

#include <bench/measure.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/oecs.hpp>

namespace {

constexpr int entities = 100'000;
constexpr int rounds = 21;

/// Swaps between the first edition of the tests' script and another.
void measure(const std::string& name, const char* other, bool records, bench::Goal goal = {}) {
    const std::shared_ptr<const oecs::Library> editions[] = {oecs::Library::load(OECS_FIXTURES "/libmover_1.so"),
                                                             oecs::Library::load(other)};
    oecs::World world;
    oecs::SystemGroup systems{world};
    reload(systems, {{nullptr, editions[0]}});
    const oecs::TypeId mover = world.type_id("Mover");
    for (int i = 0; i < entities; ++i) {
        world.get(world.create({mover}), mover).field("odometer").set_int(i);
    }
    world.post_changes();
    const auto recorder = records ? std::make_unique<oecs::Recorder>(world) : nullptr;

    std::size_t swaps = 0;
    const auto swap = [&] {
        reload(systems, {{editions[swaps % 2], editions[(swaps + 1) % 2]}});
        ++swaps;
    };
    oecs::World elsewhere;
    elsewhere.adopt(editions[1]->module());
    const auto save_and_load = [&] { load_from_bytes(elsewhere, save_to_bytes(world)); };
    const std::vector<double> seconds = bench::interleave(rounds, {bench::timed(swap), bench::timed(save_and_load)});

    std::int64_t expected = 0;
    for (const oecs::Entity entity : world.entities()) {
        bench::check(world.read(entity, mover).field("odometer").as_int() == expected++, "a value was lost");
    }
    bench::report(name, bench::figure(seconds[0] * 1e3, " ms"), bench::figure(seconds[1] * 1e3, " ms"),
                  seconds[0] * 1e3, " ms", goal);
}

} // namespace

int main() {
    try {
        bench::heading("reload of 100,000 values (peer: save and load)");
        const bench::Goal goal{bench::Goal::AtMost, 3};
        measure("code only", OECS_FIXTURES "/libmover_1.so", false, goal);
        measure("a field added or removed", OECS_FIXTURES "/libmover_5.so", false, goal);
        measure("every field moved, and three retyped", OECS_FIXTURES "/libmover_2.so", false);
        measure("a field added or removed, while recording", OECS_FIXTURES "/libmover_5.so", true);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-reload: %s\n", error.what());
        return 1;
    }
}
