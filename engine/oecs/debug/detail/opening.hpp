#pragma once

#include <oecs/debug/session.hpp>
#include <oecs/systems/game.hpp>

namespace oecs::detail {

/// A world with its systems, which are those of a game or none.
class OpenWorld {
public:
    /// Empty.
    OpenWorld() = default;
    /// See `Session::open`.
    OpenWorld(const Source& source, const oecs::Progress& progress);

    [[nodiscard]] World& world() const { return game_ ? game_->world() : bare_->world; }
    [[nodiscard]] SystemGroup& systems() const { return game_ ? game_->systems() : bare_->systems; }

    std::filesystem::path path;
    std::string why_it_cannot_tick;
    std::vector<std::string> warnings;

private:
    struct Bare {
        World world;
        SystemGroup systems{world};
    };

    void open_snapshot(const Source& source, const oecs::Progress& progress);

    std::unique_ptr<GameInstance> game_;
    std::unique_ptr<Bare> bare_ = std::make_unique<Bare>();
};

} // namespace oecs::detail
