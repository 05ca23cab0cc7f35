#include <oecs/snapshot/game_snapshot.hpp>

#include <oecs/core/state/contents.hpp>
#include <oecs/snapshot/detail/source.hpp>
#include <oecs/snapshot/world_snapshot.hpp>
#include <oecs/systems/game.hpp>

namespace oecs {
namespace {

std::vector<std::string> load_game(GameInstance& instance, const detail::Frame& frame, const LoadOptions& options) {
    const SnapshotHeader& saved = frame.header();
    const SnapshotHeader present{std::string{instance.info().name()}, instance.game().save_version(), saved.tick};
    if (!saved.game.empty() && saved.game != present.game) {
        throw Error{"the snapshot is of the game \"" + saved.game + "\", not of \"" + present.game + '"'};
    }
    if (saved.game.empty() || saved.save_version == present.save_version) {
        return detail::load_frame(instance.world(), frame, present, options);
    }
    if (saved.save_version > present.save_version) {
        throw Error{"the snapshot has save version " + std::to_string(saved.save_version) + ", and this build of \"" +
                    present.game + "\" reads up to " + std::to_string(present.save_version) + "; use a newer build"};
    }
    WorldSnapshot snapshot{frame, options};
    try {
        instance.upgrade(instance, snapshot);
    } catch (const std::exception& cause) {
        throw Error{"upgrade from save version " + std::to_string(saved.save_version) + ": " + cause.what()};
    }
    detail::report_progress(options, 1);
    snapshot.header.game = present.game;
    snapshot.header.save_version = present.save_version;
    return detail::restore_snapshot(instance.world(), snapshot);
}

template <class Source>
std::vector<std::string> load_source(GameInstance& instance, Source& source, const LoadOptions& options) {
    detail::require_at_rest(instance.world(), "load");
    return detail::with_frame(source, options,
                              [&](const detail::Frame& frame) { return load_game(instance, frame, options); });
}

} // namespace

std::vector<std::string> load(GameInstance& instance, const std::filesystem::path& path, const LoadOptions& options) {
    return load_source(instance, path, options);
}

std::vector<std::string> load(GameInstance& instance, std::istream& in, const LoadOptions& options) {
    return load_source(instance, in, options);
}

std::vector<std::string> load_from_bytes(GameInstance& instance, std::string_view bytes, const LoadOptions& options) {
    return load_source(instance, bytes, options);
}

} // namespace oecs
