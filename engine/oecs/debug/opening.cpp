#include <oecs/debug/detail/opening.hpp>

#include <oecs/core/foreign.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/debug/guarded_code.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/modules/game_start.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/snapshot/game_snapshot.hpp>

#include <fstream>

namespace oecs::detail {

namespace {

constexpr std::uint64_t default_seed = 1;

void refuse_mistyped_game(const std::string& name) {
    std::error_code unreadable;
    if (name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, unreadable)) {
        return;
    }
    throw Error{"there is no game or file " + quote(name) + suggest_game(name)};
}

} // namespace

OpenWorld::OpenWorld(const SessionSource& source, const oecs::Progress& progress) {
    std::optional<FoundGame> game = find_available_game(source.name);
    if (game && !source.game.empty() && source.game != source.name) {
        throw Error{quote(source.name) + " is a game, so it cannot be resumed with " + quote(source.game)};
    }
    // By its name and not its content, so that a library which poses as a snapshot is never run.
    if (!game && is_module_name(source.name)) {
        game = load_game_module(source.name, source.game);
    }
    if (!game) {
        open_file(source, progress);
        return;
    }
    game_ = start_game(game->info, source.seed.value_or(default_seed));
    module_path = game->module;
    if (progress && !progress(1)) {
        throw Cancelled{};
    }
}

void OpenWorld::open_file(const SessionSource& source, const oecs::Progress& progress) {
    refuse_mistyped_game(source.name);
    file = source.name;
    // The header has to be read first, to find the game, and a pipe cannot be read twice.
    if (std::error_code unreadable; std::filesystem::is_fifo(file, unreadable)) {
        throw Error{"load " + file + ": it is a pipe; write the snapshot to a file first"};
    }
    if (Library::is_binary(file)) {
        throw Error{"load " + file + ": it is a program or a library, and a game module's name ends in .so"};
    }
    bool cancelled = false;
    const LoadOptions options{.progress = [&](double done) {
        cancelled = progress && !progress(done);
        return !cancelled;
    }};
    try {
        is_recording(file) ? open_recording(source, options) : open_snapshot(source, options);
    } catch (const Error&) {
        if (cancelled) {
            throw Cancelled{};
        }
        throw;
    }
    if (const std::string ecs = foreign_ecs(world()); !game_ && !ecs.empty()) {
        why_it_cannot_tick = "this world cannot tick: it mirrors a game on " + ecs + "; run that game and attach to it";
    }
}

void OpenWorld::choose_game(const SessionSource& source, const std::string& named, const std::string& noun) {
    if (source.seed) {
        throw Error{file + " is a " + noun + ", which has its own random state; a seed is for a new game"};
    }
    std::optional<FoundGame> game;
    try {
        game = source.game.empty() ? find_available_game(named) : oecs::detail::choose_game(source.game, named);
    } catch (const Error& refusal) {
        if (!source.game.empty()) {
            throw;
        }
        // The file can be looked at all the same.
        why_it_cannot_tick = std::string{"this world cannot tick: "} + refusal.what();
        return;
    }
    if (game) {
        game_ = start_game(game->info);
        module_path = game->module;
        return;
    }
    why_it_cannot_tick =
        "this world cannot tick: " +
        (named.empty() ? "its " + noun + " names no game; choose one with --game"
                       : "its game, " + quote(named) + ", is not in this program; name its module with --game");
}

void OpenWorld::open_snapshot(const SessionSource& source, const LoadOptions& options) {
    const std::filesystem::path path = file;
    snapshot = SnapshotFile{path};
    choose_game(source, read_snapshot_header(path).game, "snapshot");
    warnings = game_ ? load(*game_, path, options) : load(world(), path, options);
    snapshot.note_losses(warnings);
    std::string head;
    std::ifstream in = detail::open_file(path);
    append_from(in, 1, head);
    if (has_later_additions(head)) {
        snapshot.note_losses({"the parts that a newer oecs has added"});
    }
}

void OpenWorld::open_recording(const SessionSource& source, const LoadOptions& options) {
    bool has_chosen = false;
    const auto find_code = [&](const std::string& named) {
        std::exchange(has_chosen, true) ? void() : choose_game(source, named, "recording");
        return game_ ? guarded_code_of(game_->info()) : nullptr;
    };
    OpenedRecording opened = oecs::open_recording(file, {.progress = options.progress, .find_code = find_code});
    opened.history.set_code(find_code(opened.history.game()));
    // A program with its own `main` may never have named its world, whose every moment is this game's all the same.
    if (game_ && opened.history.game().empty()) {
        opened.history.store().game_name = {std::string{game_->info().name()}, game_->game().save_version()};
        opened.history.store().forget_tip();
    }
    try {
        const std::string last = opened.history.exact_snapshot(opened.history.last());
        warnings = game_ ? load_from_bytes(*game_, last) : load_from_bytes(world(), last);
    } catch (const Error& error) {
        throw Error{"load " + file + ": " + error.what()};
    }
    // With no game to describe them, the types that the last moment has no value of are known only to the history.
    for (const Type* type : opened.history.types()) {
        if (!game_ && type->role() != Role::System && !world().schema().find(type->name())) {
            world().register_type(*type);
        }
    }
    for (const detail::SystemRecord& system : detail::state_of(world()).system_records()) {
        if (system.faulted && game_) {
            warnings.push_back(
                "system \"" + system.name +
                "\" failed in this recording and is still disabled; to run it again, switch it on in the "
                "Systems panel, or save a snapshot and open that");
        }
    }
    warnings.insert(warnings.begin(), opened.warnings.begin(), opened.warnings.end());
    recording = std::move(opened.history);
    branches = std::move(opened.branches);
}

} // namespace oecs::detail
