#include <oecs/history/replay.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/detail/verdict.hpp>
#include <oecs/history/replaying/input_player.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/snapshot/snapshot.hpp>

namespace oecs {

using detail::Stretch;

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

// Whether the recording breaks off in the middle of a call, which today's run has taken to its end.
bool is_cut_off(const HistoryCursor& recorded, const Step& last, const World& today) {
    const bool ends_whole = last.is_input ? last.kind != StepKind::Call : last.kind == StepKind::TickEnd;
    return !ends_whole && (today.tick() != last.clock.tick || today.next_system() != last.clock.next_system ||
                           (today.commands().empty() && !recorded.world().commands().empty()));
}

void compare_cut_off(detail::Verdict& verdict, const Stretch& then, const World& end, const Stretch& now) {
    const std::optional<Moment> cut = breaking_point(then, now);
    if (!cut) {
        verdict.omit("tick " + std::to_string(then.history.step(then.to - 1).tick) +
                     ", in which the recording ends and today's code takes other steps");
        return;
    }
    verdict.compare(then, end, {now.history, now.from, *cut}, HistoryCursor{now.history, *cut}.world());
    // The recording may end because the game crashed there, and then the replay must not pass until it is mended.
    for (Moment number = *cut; number < now.to && !verdict.has_difference(); ++number) {
        if (const Step& step = now.history.step(number); step.error && step.kind == StepKind::System) {
            verdict.blame(then, {}, now, number, {.subject = "failure", .b = step.error});
        }
    }
}

ReplayResult run(const History& recording, World& world, const Load& load, const ReplayOptions& options) {
    check_names(recording, world, options);
    ReplayResult result;
    detail::InputPlayer::restore(recording, recording.first(), world,
                                 [&](const std::string& bytes) { result.warnings = load(bytes); });
    Recorder recorder{world, {.max_bytes = recording.max_bytes()}};
    const History& today = recorder.history();
    detail::InputPlayer player{recording, recording.first(), world, recorder};
    player.load = load;
    HistoryCursor expected{recording, recording.first()};
    detail::Verdict verdict{{options.only, options.ignore, true}, {"the recording", "today's code"}};
    do {
        const Stretch then{recording, player.moment(), recording.rest_from(recording.next_tick(player.moment()))};
        const Moment from = today.last();
        player.play_to(then.to);
        if (!verdict.has_difference()) {
            while (expected.moment() < then.to && expected.advance()) {
            }
            verdict.omit_unrecorded(then, 0);
            const Stretch now{today, std::max(from, today.first()), today.last()};
            if (then.to == recording.last() && then.to > then.from &&
                is_cut_off(expected, recording.step(then.to - 1), world)) {
                compare_cut_off(verdict, then, expected.world(), now);
            } else {
                verdict.compare(then, expected.world(), now, world);
            }
        }
        detail::report_progress({.progress = options.progress},
                                static_cast<double>(then.to - recording.first() + 1) /
                                    static_cast<double>(recording.last() - recording.first() + 1));
    } while (player.moment() < recording.last() && (!verdict.has_difference() || options.to_the_end));
    result.divergence = verdict.result();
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
