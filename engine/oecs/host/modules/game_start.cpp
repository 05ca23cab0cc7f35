#include <oecs/host/modules/game_start.hpp>

#include <oecs/host/faults/containment.hpp>
#include <oecs/io/error_context.hpp>

namespace oecs::detail {

void run_starting(const GameInfo& game, World* world, const std::function<void()>& action) {
    with_context([&] { return "the game \"" + std::string{game.name()} + "\" failed to start"; },
                 [&] {
                     run_contained({game.module().detail(), world, world == nullptr}, action);
                 });
}

std::unique_ptr<GameInstance> start_game(const GameInfo& game, std::optional<std::uint64_t> seed) {
    std::unique_ptr<GameInstance> started;
    run_starting(game, nullptr, [&] {
        started = seed ? std::make_unique<GameInstance>(game, *seed) : std::make_unique<GameInstance>(game);
        // Tools ask for these later, where nothing would guard them.
        (void)(started->game().title() + started->game().description());
    });
    started->upgrade = [](const GameInstance& instance, WorldSnapshot& snapshot) {
        run_contained({.code = instance.info().module().detail(), .may_be_slow = true},
                      [&] { instance.game().upgrade(snapshot); });
    };
    return started;
}

} // namespace oecs::detail
