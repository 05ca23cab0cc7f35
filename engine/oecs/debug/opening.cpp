#include <oecs/debug/detail/opening.hpp>

#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/text_scanner.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/snapshot/world_snapshot.hpp>

namespace oecs::detail {

namespace {

constexpr std::uint64_t default_seed = 1;

void refuse_mistyped_game(const std::string& name) {
    std::error_code unreadable;
    if (name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, unreadable)) {
        return;
    }
    std::vector<std::string_view> known;
    for (const GameInfo& game : games()) {
        known.push_back(game.name());
    }
    throw Error{"there is no game or file " + quote(name) + did_you_mean(name, known)};
}

} // namespace

OpenWorld::OpenWorld(const Source& source, const oecs::Progress& progress) {
    const std::optional<GameInfo> game = find_game(source.name);
    if (!game) {
        open_snapshot(source, progress);
        return;
    }
    if (!source.game.empty() && source.game != source.name) {
        throw Error{quote(source.name) + " is a game, so it cannot be resumed with " + quote(source.game)};
    }
    try {
        game_ = std::make_unique<GameInstance>(*game, source.seed.value_or(default_seed));
    } catch (...) {
        throw Error{"the game " + quote(source.name) + " failed to start: " + exception_message()};
    }
    if (progress && !progress(1)) {
        throw Cancelled{};
    }
}

void OpenWorld::open_snapshot(const Source& source, const oecs::Progress& progress) {
    refuse_mistyped_game(source.name);
    path = source.name;
    const SnapshotHeader header = read_snapshot_header(path);
    if (source.seed) {
        throw Error{source.name + " is a snapshot, which has its own random state; a seed is for a new game"};
    }
    const std::optional<GameInfo> game = source.game.empty() ? find_game(header.game) : game_named(source.game);
    bool cancelled = false;
    const LoadOptions options{.progress = [&](double done) {
        cancelled = progress && !progress(done);
        return !cancelled;
    }};
    try {
        if (game) {
            resume(*game, header, options);
            return;
        }
        warnings = load(world(), path, options);
    } catch (const Error&) {
        if (cancelled) {
            throw Cancelled{};
        }
        throw;
    }
    why_it_cannot_tick = "this world cannot tick: " +
                         (header.game.empty() ? "its snapshot names no game"
                                              : "its game, " + quote(header.game) + ", is not in this program") +
                         "; choose one with --game";
}

void OpenWorld::resume(const GameInfo& game, const SnapshotHeader& header, const LoadOptions& options) {
    game_ = std::make_unique<GameInstance>(game);
    const std::uint32_t version = game_->game().save_version();
    if (header.save_version > version) {
        throw Error{"load " + path.string() + ": it is a save of version " + std::to_string(header.save_version) +
                    ", and this " + std::string{game.name()} + " reads up to version " + std::to_string(version)};
    }
    if (header.save_version < version) {
        WorldSnapshot snapshot{path, options};
        game_->game().upgrade(snapshot);
        warnings = load(world(), snapshot);
    } else {
        warnings = load(world(), path, options);
    }
    world().set_game(std::string{game.name()}, version);
}

} // namespace oecs::detail
