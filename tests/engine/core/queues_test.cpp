// What waits for its turn: pending commands, unread events and buffered edits.

#include <support/components.hpp>

#include <oecs/schema/value_text.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;

namespace impatient {

struct DrainAgain {
    void execute(World& world) const { world.execute_commands(); }
};
OECS_COMMAND(DrainAgain);

struct ThrowNumber {
    void execute(World& /*world*/) const { throw 7; } // NOLINT(misc-throw-by-value-catch-by-reference)
};
OECS_COMMAND(ThrowNumber);

} // namespace impatient

class QueuesTest : public QObject {
    Q_OBJECT

private slots:
    void aRemovedCommandIsReportedAndNeverRuns() {
        World world;
        const Entity hero = spawn(world, Health{});
        for (const int points : {1, 10, 20}) {
            world.commands().enqueue(Hurt{hero, points});
        }
        support::Trace removed;
        const Subscription watch = world.observe_commands().subscribe([&](const CommandReport& report) {
            if (report.status == CommandStatus::Removed) {
                removed.add(preview(report.command.value));
            }
        });
        const std::uint64_t second = std::as_const(world).commands().pending()[1].serial;
        QVERIFY(world.commands().remove(second));
        QVERIFY(!world.commands().remove(second));
        world.execute_commands();
        COMPARE_TEXT(removed.take(), "{who: 2:v1, points: 10}");
        QCOMPARE(world.read<Health>(hero).points, 79);
    }

    void aCommandThatDrainsOrThrowsAnythingFailsAlone() {
        World world;
        const Entity hero = spawn(world, Health{});
        world.commands().enqueue(impatient::DrainAgain{});
        world.commands().enqueue(impatient::ThrowNumber{});
        world.commands().enqueue(Hurt{hero});
        world.execute_commands();
        const Log<CommandError>& errors = world.commands().errors();
        COMPARE_TEXT(errors[0].message, "execute_commands: the queue is already being drained; what a command enqueues "
                                        "runs in the same drain");
        COMPARE_TEXT(errors[1].message, "an exception that is not a std::exception");
        COMPARE_ERROR(errors[2], "the log has no entry at that index");
        QCOMPARE(world.read<Health>(hero).points, 99);
    }

    void clearedSubscriberErrorsStayCleared() {
        World world;
        const Subscription watch = world.observe_events().subscribe([](const EventReport&) { throw Error{"deaf"}; });
        world.emit(Noise{});
        QCOMPARE(world.subscriber_errors().size(), 1U);
        world.clear_subscriber_errors();
        QVERIFY(world.subscriber_errors().empty());
    }

    void eventsAreReadByTypeIdAndOnlyWhileTheyAreKept() {
        World world;
        world.emit(Noise{1});
        world.emit(Noise{2});
        const Events<Value> noises = world.events(world.type_id<Noise>());
        auto next = noises.begin();
        COMPARE_TEXT(preview(*next++), "{level: 1}");
        COMPARE_TEXT(preview(*next), "{level: 2}");
        COMPARE_ERROR(noises[2], "events: there is no event at that index");
        world.clear();
        COMPARE_ERROR(noises[0], "events: there is no event at that index");
        COMPARE_ERROR(world.events(world.type_id<Health>()), "events: sample::Health is not an event");
    }

    void pendingChangesAndSourcesCanBeWalkedByHand() {
        World world;
        const Subscription watch = world.observe_component<Follows>().subscribe([](const Change&) {});
        const Entity leader = world.create();
        spawn(world, Follows{.target = leader});
        spawn(world, Follows{.target = leader});
        auto change = world.pending_changes().begin();
        COMPARE_TEXT(support::text_of(world, *change++), "+Follows 3");
        COMPARE_TEXT(support::text_of(world, *change), "+Follows 4");
        const Sources followers = world.sources<Follows>(leader);
        auto follower = followers.begin();
        QCOMPARE((*follower++).id(), 3U);
        QCOMPARE((*follower++).id(), 4U);
        QVERIFY(follower == followers.end() && followers.size() == 2);
    }

    void aCopyOfABufferPlaysBackApartFromItsOriginal() {
        World world;
        EditBuffer pair;
        const Entity leader = pair.create();
        pair.add(pair.create(), Follows{.target = leader});
        EditBuffer copy{pair};
        copy.add(copy.create(), Follows{.target = leader});
        const Entity first = pair.play_back(world)(leader);
        pair.destroy(first);
        pair = copy;
        const Entity second = pair.play_back(world)(leader);
        COMPARE_TEXT(ids_of(world.sources<Follows>(first)), "3");
        COMPARE_TEXT(ids_of(world.sources<Follows>(second)), "5 6");
        QVERIFY(pair.empty() && copy.size() == 5);
    }

    void aBufferRefusesWhatIsNoComponentAndAnotherBuffersPlaceholder() {
        World world;
        EditBuffer other;
        EditBuffer edits;
        COMPARE_ERROR(edits.add(world.create(), Value::of(Noise{})), "EditBuffer: sample::Noise is not a component");
        edits.add<Frozen>(other.create());
        COMPARE_ERROR(edits.play_back(world),
                      "play_back: edit 1 of 1: placeholder 1 was not created by this buffer before it was used");
    }

    void aBufferCannotBeUsedByItsOwnPlayback() {
        World world;
        EditBuffer edits;
        const auto refusal = [&](auto use) {
            edits.defer([&](World&, const EditBuffer::Entities&) { use(); });
            return support::error_of([&] { edits.play_back(world); });
        };
        const std::string place = "play_back: edit 1 of 1: ";
        COMPARE_TEXT(refusal([&] { edits.create(); }),
                     place + "EditBuffer: it is being played back; change the world directly instead");
        COMPARE_TEXT(refusal([&] { edits.clear(); }), place + "EditBuffer::clear: it is being played back");
        COMPARE_TEXT(refusal([&] { edits.play_back(world); }),
                     place + "play_back: this buffer is already being played back");
        QVERIFY(edits.empty() && world.size() == 0);
    }
};

QTEST_APPLESS_MAIN(QueuesTest)
#include "queues_test.moc"
