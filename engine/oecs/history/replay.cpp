#include <oecs/history/replay.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/detail/input_player.hpp>
#include <oecs/schema/detail/suggestion.hpp>
#include <oecs/snapshot/detail/frame.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/snapshot/snapshot.hpp>

namespace oecs {

namespace {

using Load = std::function<std::vector<std::string>(const std::string& bytes)>;

// A misspelt name in `only` would make a replay that cannot fail.
void check_names(const History& recording, const World& world, const ReplayOptions& options) {
    std::vector<const Type*> types = recording.types();
    std::ranges::transform(world.schema().ids(), std::back_inserter(types),
                           [&](TypeId id) { return &world.schema().type(id); });
    std::vector<std::string_view> known;
    for (const Type* type : types) {
        known.insert(known.end(), {type->short_name(), type->name()});
    }
    for (const std::vector<std::string>* names : {&options.only, &options.ignore}) {
        for (const std::string& name : *names) {
            if (std::ranges::find(known, name) == known.end()) {
                throw Error{"replay: there is no type \"" + name + '"' + detail::did_you_mean(name, known)};
            }
        }
    }
}

ReplayResult run(const History& recording, World& world, const Load& load, const ReplayOptions& options) {
    check_names(recording, world, options);
    ReplayResult result{{}, {}, load(recording.snapshot(recording.first()))};
    Recorder recorder{world, {.max_bytes = recording.max_bytes()}};
    detail::InputPlayer player{recording, recording.first(), world, recorder};
    player.load = load;
    HistoryCursor expected{recording, recording.first()};
    const DiffOptions compared{options.only, options.ignore, true};
    while (player.moment() < recording.last() && (!result.divergence || options.to_the_end)) {
        const detail::Stretch then{recording, player.moment(),
                                   recording.rest_from(recording.next_tick(player.moment()))};
        const Moment from = recorder.history().last();
        player.play_to(then.to);
        while (!result.divergence && expected.moment() < then.to) {
            expected.advance();
        }
        // A run that was cut off inside a tick has nothing to compare the rest of that tick with.
        const Step& last = recording.step(then.to - 1);
        const bool ends_whole = last.is_input ? last.kind != StepKind::Call : last.kind == StepKind::TickEnd;
        const bool cut_off = then.to == recording.last() && !ends_whole &&
                             (world.tick() != last.clock.tick || world.next_system() != last.clock.next_system);
        if (cut_off) {
            result.warnings.push_back("the recording ends inside tick " + std::to_string(last.tick) +
                                      ", which was run but not compared");
        } else if (!result.divergence) {
            const detail::Stretch now{recorder.history(), std::max(from, recorder.history().first()),
                                      recorder.history().last()};
            result.divergence = find_divergence(then, expected.world(), now, world, compared);
        }
        detail::report_progress({.progress = options.progress},
                                static_cast<double>(then.to - recording.first()) /
                                    static_cast<double>(recording.last() - recording.first()));
    }
    result.warnings.insert(result.warnings.end(), player.skipped.begin(), player.skipped.end());
    result.history = recorder.history().until(recorder.history().last());
    return result;
}

} // namespace

ReplayResult replay(const History& recording, GameInstance& game, const ReplayOptions& options) {
    return run(
        recording, game.world(), [&](const std::string& bytes) { return load_from_bytes(game, bytes); }, options);
}

ReplayResult replay(const History& recording, World& world, const ReplayOptions& options) {
    return run(
        recording, world, [&](const std::string& bytes) { return load_from_bytes(world, bytes); }, options);
}

} // namespace oecs
