#include "subcommand.hpp"

#include <oecs/systems/game.hpp>

#include <iostream>

namespace oecs::cli {

namespace {

Status list_games(const Arguments& /*arguments*/) {
    std::size_t width = 0;
    for (const GameInfo& game : games()) {
        width = std::max(width, game.name().size());
    }
    for (const GameInfo& game : games()) {
        const std::string description = game.description();
        std::cout << game.name() << std::string(width + 2 - game.name().size(), ' ')
                  << (description.empty() ? game.title() : description) << '\n';
    }
    return Status::Success;
}

} // namespace

Subcommand games_subcommand() {
    return {"games", "List the games, one name first on each line", {}, "Example:\n  oecs games", list_games};
}

} // namespace oecs::cli
