// Recordings whose checksums are right, and whose steps no recorder takes.
#include <oecs/history/cursor.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replaying/follower.hpp>
#include <oecs/history/rows/image.hpp>
#include <support/checks.hpp>
#include <support/components.hpp>
#include <support/old_recording.hpp>

#include <QTemporaryDir>

#include <fstream>

using namespace oecs;
using namespace sample;

namespace {

/// The steps of a world in which 2 has a Position and follows 3.
struct Forgery {
    Forgery() {
        const Entity follower = spawn(world, Position{});
        world.add(follower, Follows{.target = world.create()});
        recorder.emplace(world);
    }

    /// The step of what has been done to the world since the last.
    Step& take_step() {
        recorder->flush();
        return steps.emplace_back(recorder->history().step(recorder->history().last() - 1));
    }

    void add_dead(detail::DeadRun run) {
        steps.push_back({.extras = std::make_shared<detail::StepExtras>(detail::StepExtras{.dead = {run}})});
    }

    [[nodiscard]] History open() const {
        std::vector<Step> all{recorder->history().image(0).keyframe()};
        all.insert(all.end(), steps.begin(), steps.end());
        const std::string bytes =
            support::old_recording(support::old_bodies(*recorder->history().recorded_types(), all));
        const QTemporaryDir folder;
        const std::string file = folder.filePath("forged.oecsrec").toStdString();
        std::ofstream{file, std::ios::binary} << bytes;
        return open_recording(file).history;
    }

    /// Without the file and the place, which it must name.
    [[nodiscard]] std::string refusal() const {
        const std::string error = support::error_of([&] { (void)open(); });
        const std::size_t place = error.find("forged.oecsrec: byte ");
        return place == std::string::npos ? error : error.substr(error.find(": ", place + 20) + 2);
    }

    World world;
    std::optional<Recorder> recorder;
    std::deque<Step> steps;
};

WriteGroup take_group(Step& step, ChangeKind kind) {
    const auto found = std::ranges::find(step.writes, kind, &WriteGroup::kind);
    WriteGroup group = std::move(step.writes.at(static_cast<std::size_t>(found - step.writes.begin())));
    step.writes.erase(found);
    return group;
}

} // namespace

class ForgedStepsTest : public QObject {
    Q_OBJECT

private slots:
    void aValueThatComesBeforeItsEntityIsRefused() {
        Forgery forgery;
        spawn(forgery.world, Health{});
        const WriteGroup creation = take_group(forgery.take_step(), ChangeKind::EntityAdded);
        forgery.steps.push_back({.writes = {creation}});
        COMPARE_TEXT(forgery.refusal(), "sample::Health has a value for an id that is not alive");
    }

    void aValueThatOutlivesItsEntityIsRefused() {
        Forgery forgery;
        forgery.world.destroy(forgery.world.find(2));
        const WriteGroup removal = take_group(forgery.take_step(), ChangeKind::ComponentRemoved);
        forgery.steps.push_back({.writes = {removal}});
        COMPARE_TEXT(forgery.refusal(), "sample::Follows has a value for an id that is not alive");
    }

    void anUnmarkedCreationIsRefused() {
        Forgery forgery;
        forgery.world.create();
        forgery.take_step().writes.at(0).marked = false;
        COMPARE_TEXT(forgery.refusal(), "writes: only modified values can be unmarked");
    }

    void aFindingKeepsItsTypeInAHistoryThatNumbersTypesDifferently() {
        Forgery forgery;
        forgery.world.set(forgery.world.find(2), Position{.x = std::numeric_limits<float>::quiet_NaN()});
        Step& step = forgery.take_step();
        detail::RecordedTypes other;
        for (const Type* type : {&type_of<Health>(), &type_of<Velocity>(), &type_of<Frozen>()}) {
            (void)other.number(*type);
        }
        detail::renumber(step, *forgery.recorder->history().tip().types(), other);
        COMPARE_TEXT(other.codec(step.extras->findings.at(0).number).type().name(), "sample::Position");
    }

    void idsThatAreSkippedForAMomentAreRefused() {
        Forgery forgery;
        forgery.add_dead({9, 1, 1});
        forgery.add_dead({4, 5, 1});
        COMPARE_TEXT(forgery.refusal(), "id 4 is skipped");
    }

    void aLivingIdAmongTheDeadIsRefused() {
        Forgery forgery;
        forgery.add_dead({3, 1, 7});
        forgery.add_dead({3, 1, 1});
        COMPARE_TEXT(forgery.refusal(), "the dead ids from 3 do not follow from the steps before");
    }

    void onlyTheLastIdsCanBecomeUnused() {
        Forgery forgery;
        forgery.add_dead({4, 3, 1});
        forgery.add_dead({6, 1, 0});
        COMPARE_TEXT(forgery.refusal(), "no error");
        forgery.add_dead({4, 1, 0});
        forgery.add_dead({4, 1, 1});
        COMPARE_TEXT(forgery.refusal(), "the dead ids from 4 do not follow from the steps before");
    }

    void aLinkThatOutlivesItsTargetIsNeverShown() {
        Forgery forgery;
        forgery.world.destroy(forgery.world.find(3));
        const WriteGroup removal = take_group(forgery.take_step(), ChangeKind::ComponentRemoved);
        forgery.steps.push_back({.writes = {removal}});
        const History history = forgery.open();
        HistoryCursor cursor{history, 0};
        COMPARE_ERROR(cursor.advance(),
                      "sample::Follows of Entity(2:v1) has the target Entity(3:v1), which is not alive");
        QVERIFY(save_to_bytes(cursor.world()) == history.snapshot(0));
    }

    void aLinkThatComesBeforeItsTargetIsNeverShown() {
        Forgery forgery;
        forgery.world.set(forgery.world.find(2), Follows{.target = forgery.world.create()});
        const WriteGroup creation = take_group(forgery.take_step(), ChangeKind::EntityAdded);
        forgery.steps.push_back({.writes = {creation}});
        const History history = forgery.open();
        HistoryCursor cursor{history, 0};
        COMPARE_ERROR(cursor.advance(),
                      "sample::Follows of Entity(2:v1) has the target Entity(4:v1), which is not alive");
        QVERIFY(save_to_bytes(cursor.world()) == history.snapshot(0));
    }

    void aCommandWithTheNameOfAComponentIsNeverShown() {
        Forgery forgery;
        const TypeRef impostor = TypeBuilder::command("sample::Position", [](ValueView, World&) {})
                                     .field("text", Value::of(std::string{}))
                                     .build();
        detail::StepExtras extras{.enqueued = {{1, Value{*impostor}}}};
        forgery.steps.push_back({.extras = std::make_shared<detail::StepExtras>(std::move(extras))});
        forgery.steps.push_back({.extras = std::make_shared<detail::StepExtras>(detail::StepExtras{.dequeued = {1}})});
        const History history = forgery.open();
        HistoryCursor cursor{history, 0};
        COMPARE_ERROR(cursor.advance(), "there are two kinds of sample::Position at once");
        QVERIFY(save_to_bytes(cursor.world()) == history.snapshot(0));
    }

    void aBuiltInComponentInAnotherShapeIsRefused() {
        Forgery forgery;
        const TypeRef impostor = TypeBuilder::component("oecs::Name").field("number", Value::of(1)).build();
        const std::uint32_t number = forgery.recorder->history().tip().types()->number(*impostor);
        forgery.world.add(forgery.world.find(2), Health{});
        forgery.take_step().writes.at(0).number = number;
        QVERIFY(forgery.refusal().ends_with("forged.oecsrec: oecs::Name is built in, and cannot have another shape"));
    }
};

QTEST_APPLESS_MAIN(ForgedStepsTest)
#include "forged_steps_test.moc"
