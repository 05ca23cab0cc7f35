#pragma once

#include <oecs/debug/detail/snapshot_file.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/history.hpp>
#include <oecs/snapshot/options.hpp>
#include <oecs/systems/game.hpp>

namespace oecs::detail {

/// A world with its systems, which are those of a game or none.
class OpenWorld {
public:
    /// Empty.
    OpenWorld() = default;
    /// See `Session::open`.
    OpenWorld(const SessionSource& source, const oecs::Progress& progress);

    [[nodiscard]] World& world() const { return game_ ? game_->world() : bare_->world; }
    [[nodiscard]] SystemGroup& systems() const { return game_ ? game_->systems() : bare_->systems; }
    [[nodiscard]] GameInstance* game() const { return game_.get(); }

    /// The file that the game was loaded from, if any.
    std::filesystem::path module_path;
    /// The snapshot or recording that was opened.
    std::string file;
    /// That file again, if it is a snapshot.
    SnapshotFile snapshot;
    /// The world is at its last moment.
    std::optional<History> recording;
    std::vector<Branch> branches;
    std::string why_it_cannot_tick;
    std::vector<std::string> warnings;

private:
    struct Bare {
        World world;
        SystemGroup systems{world};
    };

    void open_file(const SessionSource& source, const oecs::Progress& progress);
    void choose_game(const SessionSource& source, const std::string& named, const std::string& noun);
    void open_snapshot(const SessionSource& source, const LoadOptions& options);
    void open_recording(const SessionSource& source, const LoadOptions& options);

    std::unique_ptr<GameInstance> game_;
    std::unique_ptr<Bare> bare_ = std::make_unique<Bare>();
};

} // namespace oecs::detail
