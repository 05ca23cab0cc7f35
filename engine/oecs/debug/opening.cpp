#include <oecs/debug/detail/opening.hpp>

#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/text_scanner.hpp>
#include <oecs/snapshot/game_snapshot.hpp>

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

template <class... Seed> std::unique_ptr<GameInstance> start(const GameInfo& game, Seed... seed) {
    try {
        return std::make_unique<GameInstance>(game, seed...);
    } catch (...) {
        throw Error{"the game " + quote(game.name()) + " failed to start: " + exception_message()};
    }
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
    game_ = start(*game, source.seed.value_or(default_seed));
    if (progress && !progress(1)) {
        throw Cancelled{};
    }
}

void OpenWorld::open_snapshot(const Source& source, const oecs::Progress& progress) {
    refuse_mistyped_game(source.name);
    path = source.name;
    // The header has to be read first, to find the game, and a pipe cannot be read twice.
    if (std::error_code unreadable; std::filesystem::is_fifo(path, unreadable)) {
        throw Error{"load " + source.name + ": it is a pipe; write the snapshot to a file first"};
    }
    const SnapshotHeader header = read_snapshot_header(path);
    if (source.seed) {
        throw Error{source.name + " is a snapshot, which has its own random state; a seed is for a new game"};
    }
    if (const auto game = source.game.empty() ? find_game(header.game) : game_named(source.game)) {
        game_ = start(*game);
    }
    bool cancelled = false;
    const LoadOptions options{.progress = [&](double done) {
        cancelled = progress && !progress(done);
        return !cancelled;
    }};
    try {
        warnings = game_ ? load(*game_, path, options) : load(world(), path, options);
    } catch (const Error&) {
        if (cancelled) {
            throw Cancelled{};
        }
        throw;
    }
    if (!game_) {
        why_it_cannot_tick = "this world cannot tick: " +
                             (header.game.empty() ? "its snapshot names no game; choose one with --game"
                                                  : "its game, " + quote(header.game) + ", is not in this program");
    }
}

} // namespace oecs::detail
