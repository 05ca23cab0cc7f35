// A whole frame of seven systems, in small worlds and in larger ones.

#include <bench/entt/peers.hpp>
#include <bench/frame_game.hpp>

#include <array>

namespace bench {

namespace {

/// Each of three components has a bit in the mask of those that an entity lacks.
template <class T>
constexpr unsigned lack_bit =
    std::is_same_v<T, Heading> ? 1 : (std::is_same_v<T, Mood> ? 2 : std::is_same_v<T, Weapon> * 4);

struct OurFrame {
    OurFrame() { add_frame_systems(systems, screen); }

    template <class... T> void spawn(unsigned lacks, const T&... values) {
        const oecs::Entity entity = entities.emplace_back(world.create());
        (((lacks & lack_bit<T>) == 0 ? void(world.add(entity, values)) : void()), ...);
    }
    template <class T> const T& get(std::uint32_t i) { return world.read<T>(entities[i]); }
    void run() { systems.run_timed(frame_time); }

    Screen screen;
    oecs::World world;
    oecs::SystemGroup systems{world};
    std::vector<oecs::Entity> entities;
};

/// A peer calls each system through a pointer, and does nothing between two.
struct PeerFrame {
    void run() const {
        for (const auto& system : systems) {
            system();
        }
    }

    Screen screen;
    std::vector<std::function<void()>> systems;
};

struct ViewFrame : PeerFrame {
    ViewFrame() {
        for_each_frame_system(screen, [&]<class... T>(const char* /*name*/, Over<T...> /*all*/, auto body) {
            systems.emplace_back([this, body] { registry.view<T...>().each(body); });
        });
    }

    template <class... T> void spawn(unsigned lacks, const T&... values) {
        const entt::entity entity = entities.emplace_back(registry.create());
        (((lacks & lack_bit<T>) == 0 ? void(registry.emplace<T>(entity, values)) : void()), ...);
    }
    template <class T> const T& get(std::uint32_t i) { return registry.get<T>(entities[i]); }

    entt::registry registry;
    std::vector<entt::entity> entities;
};

/// Packed arrays: a table for each combination of components, in which a system loops from end to end.
struct ArrayFrame : PeerFrame {
    template <class... T> using Columns = std::tuple<std::vector<T>...>;
    using Table = Columns<Place, Heading, Mood, Life, Weapon, Side, Look>;

    template <class T> std::vector<std::remove_const_t<T>>& column(unsigned lacks) {
        return std::get<std::vector<std::remove_const_t<T>>>(tables[lacks]);
    }

    ArrayFrame() {
        for_each_frame_system(screen, [&]<class... T>(const char* /*name*/, Over<T...> /*all*/, auto body) {
            systems.emplace_back([this, body] {
                for (unsigned lacks = 0; lacks < tables_used; ++lacks) {
                    [&](std::size_t count, T*... rows) {
                        for (std::size_t i = 0; i < count; ++i) {
                            body(rows[i]...);
                        }
                    }(std::min({column<T>(lacks).size()...}), column<T>(lacks).data()...);
                }
            });
        });
    }

    template <class... T> void spawn(unsigned lacks, const T&... values) {
        places.emplace_back(lacks, column<Place>(lacks).size());
        tables_used = std::max(tables_used, lacks + 1);
        (((lacks & lack_bit<T>) == 0 ? column<T>(lacks).push_back(values) : void()), ...);
    }
    template <class T> const T& get(std::uint32_t i) { return column<T>(places[i].first)[places[i].second]; }

    std::array<Table, 8> tables;
    unsigned tables_used = 0;
    std::vector<std::pair<unsigned, std::size_t>> places;
};

template <class Engine> void spawn_actors(Engine& engine, std::uint32_t count, bool with_gaps) {
    oecs::Random random{count};
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto lacks = static_cast<unsigned>(with_gaps ? random.below(8) & random.below(8) : 0);
        std::apply([&](const auto&... values) { engine.spawn(lacks, values...); }, random_actor(random));
    }
}

template <class Peer> void check_beside(OurFrame& ours, Peer& peer) {
    for (std::uint32_t i = 0; i < ours.entities.size(); ++i) {
        check(ours.get<Place>(i) == peer.template get<Place>(i) && ours.get<Life>(i) == peer.template get<Life>(i) &&
                  ours.get<Look>(i).symbol == peer.template get<Look>(i).symbol,
              "the frames have moved apart");
    }
    // Who is drawn last in a cell depends on the order of the rows.
    const auto is_drawn = [](std::uint8_t cell) { return cell != 0; };
    check(std::ranges::equal(ours.screen.cells, peer.screen.cells, {}, is_drawn, is_drawn), "the screens differ");
}

void compare_frame(Scale scale, bool with_gaps) {
    // Each round starts anew, because the entities walk off the screen, and drawing them would then cost nothing.
    const int frames = static_cast<int>(std::clamp(400'000 / scale.count, 20U, 2000U));
    std::vector<double> samples[3];
    for (int round = 0; round < 21; ++round) {
        OurFrame ours;
        ViewFrame views;
        ArrayFrame arrays;
        const auto time = [&](auto& engine) {
            spawn_actors(engine, scale.count, with_gaps);
            return warmed(frames, [&] { engine.run(); })();
        };
        samples[0].push_back(time(ours));
        samples[1].push_back(time(views));
        samples[2].push_back(time(arrays));
        check_beside(ours, views);
        check_beside(ours, arrays);
    }
    const std::string name = with_gaps ? "Seven systems, with gaps" : "Seven systems";
    const bool is_small = scale.count < 1000;
    // A larger world need meet only one of its two goals.
    report_each(scale.name(name + ": views"), scale.count, median(samples[0]), median(samples[1]),
                faster(is_small ? 2 : 2.8));
    if (!is_small) {
        report_each(scale.name(name + ": packed arrays"), scale.count, median(samples[0]), median(samples[2]),
                    within(1.05));
    }
}

} // namespace

void run_frame() {
    for (const Scale scale : {Scale{64, "64"}, Scale{1000, "1,000"}, Scale{16'000, "16,000"}}) {
        compare_frame(scale, false);
        compare_frame(scale, true);
    }
}

} // namespace bench
