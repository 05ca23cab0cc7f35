#include "game.hpp"

#include <oecs/entt.hpp>

#include <optional>

namespace entt_bench {

constexpr std::size_t type_count = 30;

template <std::size_t N> struct Part {
    float x = 1;
    float y = 2;
};

template <std::size_t N>
[[gnu::noinline, gnu::no_instrument_function]] void nudge_unnamed(entt::registry& registry, std::size_t round) {
    constexpr std::size_t stride = 100;
    const auto& read = registry.storage<Part<(N + 1) % type_count>>();
    auto& written = registry.storage<Part<N>>();
    const float step = read.empty() ? 1 : read.begin()->y;
    for (std::size_t i = round % stride; i < written.size(); i += stride) {
        written.begin()[static_cast<std::ptrdiff_t>(i)].x += step;
    }
}

template <std::size_t N> [[gnu::noinline]] void nudge(entt::registry& registry, std::size_t round) {
    nudge_unnamed<N>(registry, round);
}

[[gnu::noinline]] void look(entt::registry& registry) {
    (void)registry.storage<Part<0>>();
}

template <std::size_t To, std::size_t From> [[gnu::noinline]] void blend(entt::registry& registry) {
    registry.view<Part<To>, const Part<From>>().each(
        [](Part<To>& to, const Part<From>& from) { to.x = to.x > 100 ? 0 : to.x + from.y * 0.01F; });
}

[[gnu::noinline]] void look_up(entt::registry& registry) {
    for (const entt::entity entity : registry.view<Part<0>>()) {
        registry.get<Part<1>>(entity).x = registry.get<Part<2>>(entity).x * 0.5F;
    }
}

class Game final : public bench::EnttGame {
public:
    explicit Game(Setup setup) : setup_(setup) {
        for (std::size_t i = 0; i < setup.entities; ++i) {
            const entt::entity entity = registry_.create();
            [&]<std::size_t... N>(std::index_sequence<N...>) {
                ((N < setup.types && (N + setup.types - i % setup.types) % setup.types < 4
                      ? void(registry_.emplace<Part<N>>(entity))
                      : void()),
                 ...);
            }(std::make_index_sequence<type_count>{});
        }
    }

    void start(const std::string& name) override {
        debugger_.emplace(registry_, name,
                          oecs::EnttOptions{.history_bytes = setup_.is_recorded ? std::size_t{64} << 20U : 0});
    }

    void run(Tick kind) override {
        const auto tick = debugger_->tick();
        ++round_;
        if (kind == Tick::Still) {
            look(registry_);
        } else if (kind == Tick::FewMove || kind == Tick::AllMove) {
            const auto system = debugger_->system("move");
            auto& positions = registry_.storage<Part<0>>();
            const std::size_t stride = kind == Tick::AllMove ? 1 : 100;
            for (std::size_t i = round_ % stride; i < positions.size(); i += stride) {
                positions.begin()[static_cast<std::ptrdiff_t>(i)].x += 0.25F;
            }
        } else if (kind == Tick::ThirtyNamed) {
            [&]<std::size_t... N>(std::index_sequence<N...>) {
                (nudge<N>(registry_, round_), ...);
            }(std::make_index_sequence<type_count>{});
        } else if (kind == Tick::ThirtyUnnamed) {
            [&]<std::size_t... N>(std::index_sequence<N...>) {
                (nudge_unnamed<N>(registry_, round_), ...);
            }(std::make_index_sequence<type_count>{});
        } else {
            blend<0, 1>(registry_);
            blend<1, 2>(registry_);
            blend<2, 3>(registry_);
            look_up(registry_);
            blend<3, 0>(registry_);
            blend<0, 2>(registry_);
            blend<1, 3>(registry_);
        }
    }

    [[nodiscard]] double checksum() const override {
        double sum = 0;
        registry_.view<Part<0>>().each([&](const Part<0>& part) { sum += part.x; });
        return sum;
    }

private:
    Setup setup_;
    entt::registry registry_;
    std::size_t round_ = 0;
    std::optional<oecs::EnttDebugger> debugger_;
};

std::unique_ptr<bench::EnttGame> make_game(bench::EnttGame::Setup setup) {
    return std::make_unique<Game>(setup);
}

} // namespace entt_bench
