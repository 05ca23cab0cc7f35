// Query text beside the loop that a programmer would write for the same question, and a live list beside a new search.

#include <bench/measure.hpp>

#include <oecs/control/live_matches.hpp>
#include <oecs/oecs.hpp>

namespace {

struct Vigour {
    int now = 0;
    int most = 0;
};
OECS_COMPONENT(Vigour, now, most);
struct Sack {
    std::vector<int> things;
};
OECS_COMPONENT(Sack, things);
struct Serves {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Serves);

void measure(std::size_t size) {
    oecs::World world;
    oecs::Random random;
    std::vector<oecs::Entity> all;
    for (std::size_t made = 0; made < size; ++made) {
        all.push_back(world.create());
        world.add(all.back(), Vigour{static_cast<int>(random.below(100)), static_cast<int>(random.below(100))});
        world.add(all.back(), Sack{std::vector<int>(random.below(2))});
    }
    for (const oecs::Entity entity : all) {
        world.add(entity, Serves{entity, all[random.below(size)]});
    }
    world.post_changes();

    const std::string among = ", " + std::to_string(size);
    const auto compare = [&]<class T>(const std::string& text, T /*component*/, auto holds) {
        const oecs::TextQuery query{world, text};
        std::size_t counted = 0;
        std::size_t looped = 0;
        const auto times =
            bench::interleave(7, {bench::timed([&] { counted = query.count(); }), bench::timed([&] {
                                      looped = 0;
                                      world.for_each<const T>([&](const T& row) { looped += holds(row); });
                                  })});
        bench::check(counted == looped && counted > 0, "both count the same");
        bench::report_times(text + among, times[0], times[1]);
    };
    compare("Vigour.now > Vigour.most", Vigour{}, [](const Vigour& row) { return row.now > row.most; });
    compare("size(Sack.things) > 0", Sack{}, [](const Sack& row) { return !row.things.empty(); });
    compare("Serves -> Vigour.now < 10", Serves{},
            [&](const Serves& link) { return world.read<Vigour>(link.target).now < 10; });

    oecs::detail::LiveMatches live{world, {world, "Serves -> Vigour.now < 10"}};
    live.update();
    std::size_t searched = 0;
    const auto times =
        bench::interleave(7, {bench::timed([&] {
                                  world.set(world.read<Serves>(all[random.below(size)]).target, Vigour{});
                                  world.post_changes();
                                  live.update();
                              }),
                              bench::timed([&] { searched = live.query().count(); })});
    bench::check(live.size() == searched, "the live list has what a search finds");
    bench::report_times("A change at a far end, beside a new search" + among, times[0], times[1]);
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view{"query"}) == argv + argc) {
        return 0;
    }
    bench::heading("Query text, beside a C++ loop");
    for (const std::size_t size : {10'000, 1'000'000}) {
        measure(size);
    }
}
