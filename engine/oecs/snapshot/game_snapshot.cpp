#include <oecs/snapshot/game_snapshot.hpp>

#include <oecs/core/state/contents.hpp>
#include <oecs/snapshot/detail/source.hpp>
#include <oecs/snapshot/world_snapshot.hpp>
#include <oecs/systems/game.hpp>

namespace oecs {

std::vector<std::string> detail::load_as_game(World& world, GameInstance* instance, const Frame& frame,
                                              const LoadOptions& options) {
    const SnapshotHeader& saved = frame.header();
    const SnapshotHeader present = instance != nullptr ? SnapshotHeader{std::string{instance->info().name()},
                                                                        instance->game().save_version(), saved.tick}
                                                       : SnapshotHeader{world.game(), world.save_version(), saved.tick};
    if (!saved.game.empty() && saved.game != present.game) {
        throw Error{"the snapshot is of the game \"" + saved.game + "\", not of \"" + present.game + '"'};
    }
    if (saved.game.empty() || saved.save_version == present.save_version) {
        return load_frame(world, frame, present, options);
    }
    if (saved.save_version > present.save_version) {
        throw Error{"the snapshot has save version " + std::to_string(saved.save_version) + ", and this build of \"" +
                    present.game + "\" reads up to " + std::to_string(present.save_version) + "; use a newer build"};
    }
    if (instance == nullptr) {
        throw Error{"the snapshot has save version " + std::to_string(saved.save_version) +
                    ", and only the game can upgrade it to " + std::to_string(present.save_version) +
                    "; merge it into the GameInstance, or open and save it first"};
    }
    WorldSnapshot snapshot{frame, options};
    try {
        instance->upgrade(*instance, snapshot);
    } catch (const std::exception& cause) {
        throw Error{"upgrade from save version " + std::to_string(saved.save_version) + ": " + cause.what()};
    }
    report_progress(options, 1);
    snapshot.header.game = present.game;
    snapshot.header.save_version = present.save_version;
    return restore_snapshot(world, snapshot);
}

namespace {

template <class Source>
std::vector<std::string> load_source(GameInstance& instance, Source& source, const LoadOptions& options) {
    detail::require_at_rest(instance.world(), "load");
    return detail::with_frame(source, options, [&](const detail::Frame& frame) {
        return detail::load_as_game(instance.world(), &instance, frame, options);
    });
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
