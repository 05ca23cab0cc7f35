#include "subcommand.hpp"

#include <oecs/host/game_modules.hpp>
#include <oecs/remote/attach.hpp>

#include <iostream>

namespace oecs::cli {

namespace {

Status list_running() {
    for (const RunningGame& game : running_games()) {
        std::cout << game.id << "  " << game.socket.string() << '\n';
    }
    return Status::Success;
}

Status list_games(const Arguments& arguments) {
    if (arguments.has("--running")) {
        return list_running();
    }
    std::vector<std::string> refused;
    const std::vector<FoundGame> games = available_games(&refused);
    for (const std::string& reason : refused) {
        std::cerr << "oecs: warning: " << reason << '\n';
    }
    std::size_t width = 0;
    for (const auto& [game, module] : games) {
        width = std::max(width, game.name().size());
    }
    for (const auto& [game, module] : games) {
        const std::string description = game.description();
        std::cout << game.name() << std::string(width + 2 - game.name().size(), ' ')
                  << (description.empty() ? game.title() : description) << '\n';
    }
    return Status::Success;
}

} // namespace

Subcommand games_subcommand() {
    return {"games",
            "List the built-in and installed games, one name first on each line",
            {{"--running", "", "List those that can be attached to instead, each with its socket"}},
            "Examples:\n  oecs games\n  oecs games --running",
            list_games};
}

} // namespace oecs::cli
