#include "expect.hpp"
#include "farm.hpp"

#include <oecs/history/cursor.hpp>
#include <oecs/history/diff.hpp>
#include <oecs/history/divergence.hpp>
#include <oecs/history/history.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/history/value_diff.hpp>

#include <limits>

using namespace oecs;
using namespace farm;

namespace promised {
namespace {

/// The oak is watered, and then two ticks run.
void play(GameInstance& game, int amount) {
    game.world().commands().enqueue(Water{game.world().find(2), amount});
    game.systems().run_logical();
    game.systems().run_logical();
}

History recorded(int amount) {
    GameInstance game{"farm", 0};
    Recorder recorder{game.world(), {.max_bytes = History::default_max_bytes, .left_out = {}, .file = "farm.oecsrec"}};
    play(game, amount);
    return recorder.history().detached();
}

void walking(const History& history) {
    const Moment first = history.first(), last = history.last(), one = history.end_of_tick(1).value();
    EXPECT(history.game() == "farm" && history.tick_at(last) == 2 && history.next_system_at(last).empty());
    EXPECT(history.previous_tick(last) == one && history.next_tick(one) == last && history.is_at_rest(one));
    EXPECT(history.rest_from(one) == one && history.previous_stop(last) < last && history.next_stop(first) > first);
    EXPECT(!history.types().empty() && history.bytes() < history.max_bytes() && !history.snapshot(one).empty());

    const Entity oak = history.entity_at(last, 2);
    const Write write = history.writes_to(oak, "farm::Plant").at(0);
    EXPECT(write.entity == oak && write.kind == ChangeKind::ComponentModified && write.marked);
    const FieldChange change = changed_fields(write.before, write.after, 10).at(0);
    EXPECT(change.field == "height" && change.before.as_int() == 0 && change.after.as_int() == 5);
    int writes = 0;
    history.visit_writes(oak, "farm::Plant", [&](const Write&) { return ++writes > 0; });
    EXPECT(writes == 3);

    const Step& step = history.step(write.step);
    EXPECT(step.kind == StepKind::Command && !step.is_input && !step.continues && step.tick == 1 && !step.error);
    EXPECT(step.writer.kind() == WriterKind::Command && writer_text(step) == "Water" && step.command);
    EXPECT(step.sender == Writer{} && !step.is_reload() && !step.is_gap() && !step.begins_tick());
    const Step& call = history.step(one);
    EXPECT(step.cause && call.kind == StepKind::Call && call.call == CallKind::Tick && call.group.empty());
    EXPECT(call.call_tick.type == TickType::Logical && history.step(last - 1).kind == StepKind::TickEnd);
    mention(StepKind::Outside, StepKind::Edit, StepKind::System, StepKind::Subscriber, StepKind::Load);
    mention(CallKind::Step, CallKind::Drain, CallKind::Post);
    const WriteGroup& group = step.writes.at(0);
    EXPECT(group.kind == write.kind && group.marked && group.type == write.type && group.count == 1);
    EXPECT(history.write(write.step, 0, 0).entity == oak && history.ids(write.step, 0).contains(2));
    EXPECT(history.index_of(write.step, 0, 2) == 0U);

    History part = history.until(one);
    part.set_max_bytes(1 << 20);
    part.drop_before(first);
    History moved{std::move(part)};
    EXPECT(moved.last() == one);
    moved = History{};

    HistoryCursor cursor{history, first};
    EXPECT(cursor.advance() && cursor.moment() == first + 1);
    cursor.go_to(last);
    EXPECT(cursor.world().tick() == 2);
}

void comparing(const History& a, const History& b) {
    const DiffOptions options{.only = {"Plant"}, .ignore = {"Name"}, .across_versions = false, .max_differences = 5};
    const Difference found =
        diff(HistoryCursor{a, a.last()}.world(), HistoryCursor{b, b.last()}.world(), options).at(0);
    EXPECT(found.entity.id() == 2 && found.type == "farm::Plant" && found.field == "height");
    EXPECT(found.subject == "Plant.height" && found.a == "7" && found.b == "8" && !to_string(found).empty());
    const Divergence parted = first_divergence(a, b, options, [](double) { return true; }).value();
    EXPECT(parted.tick == 1 && parted.step_a && parted.step_b && parted.writer == "Water" && !parted.inputs.empty());
    EXPECT(parted.difference.field == "height" && !to_string(parted).empty());
}

void files(const History& history) {
    save_recording(history, "part.oecsrec", history.first(), history.end_of_tick(1).value());
    save_recording(history, "whole.oecsrec");
    OpenedRecording opened =
        open_recording("whole.oecsrec", {.max_record_bytes = 1 << 20, .max_bytes = 1 << 24, .progress = {}});
    EXPECT(is_recording("part.oecsrec") && opened.warnings.empty() && opened.history.last() == history.last());

    GameInstance game{game_named("farm")};
    const ReplayResult result =
        replay(opened.history, game, {.only = {}, .ignore = {}, .to_the_end = true, .progress = {}});
    EXPECT(!result.divergence && result.warnings.empty() && result.history.tick_at(result.history.last()) == 2);
    EXPECT(!replay(history, game.world(), {}).divergence);

    Recorder recorder{game.world(), std::move(opened.history), RecorderOptions{}};
    recorder.set_max_bytes(1 << 24);
    recorder.leave_out({"Name"});
    recorder.record_to("more.oecsrec");
    Moment stepped = 0;
    Finding finding;
    recorder.on_step([&](Moment number) { stepped = number; });
    recorder.on_finding([&](const Finding& noticed) { finding = noticed; });
    game.world().set_singleton(Weather{std::numeric_limits<float>::quiet_NaN()});
    recorder.flush();
    EXPECT(finding.kind == Finding::Kind::NotANumber && finding.step == stepped && finding.writer == Writer{});
    EXPECT(finding.tick == 2 && finding.entity == Entity::singleton && finding.type && finding.field == "rain");
    EXPECT(finding.count == 1 && !finding.message.empty() && recorder.left_out().size() == 1);
    mention(Finding::Kind::ForgottenMark, Finding::Kind::Failure);
}

void travelling() {
    GameInstance game{"farm", 0};
    const Entity oak = game.world().find(2);
    const auto height = [&] { return game.world().read<Plant>(oak).height; };
    History kept;
    {
        Timeline timeline{game.world(), RecorderOptions{}};
        int steps = 0, branches = 0;
        timeline.on_step([&](Moment) { ++steps; });
        timeline.on_branch([&](Moment) { ++branches; });
        timeline.set_max_bytes(1 << 24);
        play(game, 5);
        timeline.recorder().flush();
        const Moment one = timeline.history().end_of_tick(1).value();
        timeline.go_to(one);
        EXPECT(timeline.in_past() && timeline.moment() == one && height() == 6 && timeline.max_bytes() == 1 << 24);
        const std::uint64_t generation = timeline.generation();
        EXPECT(timeline.resume().empty() && timeline.generation() > generation);
        const Branch& left = timeline.branches().at(0);
        EXPECT(left.fork == one && left.history.last() > one && timeline.switch_to(left.number).empty() &&
               height() == 7);
        const Moment watering = timeline.history().writes_to(oak).at(0).step;
        EXPECT(timeline.amend(watering, Value::of(Water{oak, 50})).empty() && height() == 52);
        timeline.go_to(timeline.history().end_of_tick(1).value());
        EXPECT(timeline.replay_from_here().empty());
        int reports = 0;
        const Progress count = [&](double) { return ++reports > 0; };
        EXPECT(timeline.amend(timeline.history().writes_to(oak).at(0).step, Value::of(Water{oak, 50}), count).empty());
        timeline.go_to(timeline.history().end_of_tick(1).value());
        EXPECT(timeline.replay_from_here(count).empty() && reports > 0);
        timeline.go_to_present();
        EXPECT(height() == 52 && steps > 0 && branches > 0 && Timeline::max_branches >= 16);
        kept = timeline.history().detached();
    }
    const Timeline again{game.world(), std::move(kept), RecorderOptions{}};
    EXPECT(again.history().end_of_tick(1));
}

} // namespace

void history() {
    const History five = recorded(5);
    walking(five);
    comparing(five, recorded(6));
    files(five);
    travelling();
}

} // namespace promised
