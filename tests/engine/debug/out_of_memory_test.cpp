// Fails each allocation of a load in turn.

#include <engine/snapshot/fixtures.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/history/recording_file.hpp>
#include <support/checks.hpp>
#include <support/heap.hpp>

#include <QTemporaryDir>

#include <deque>
#include <set>

using namespace oecs;
using namespace saved;
using support::Shortage;

namespace scarce {

/// A second kind of object, so that they can be let go of by halves.
struct Sound {
    std::string file{};
};
OECS_MANAGED(Sound, file);

struct Diarist {
    std::vector<std::string> pages{};
    std::map<int, std::string> index{};

    void run(World& world) {
        pages.emplace_back(20 + world.size(), 'x');
        index[static_cast<int>(world.size())] = pages.back();
    }
};
OECS_SYSTEM(Diarist, pages, index);

class Scarce : public Game {
public:
    std::uint32_t version = 3;

    [[nodiscard]] std::uint32_t save_version() const override { return version; }
    void add_systems(SystemGroup& systems) override { systems.add<Diarist>(); }
    void populate(World& world, std::uint64_t seed) override {
        for (std::uint64_t i = 0; i < 40 * seed; ++i) {
            const Entity entity = world.create();
            i % (seed + 1) == 0 ? (void)world.add(entity, Position{static_cast<float>(seed), 0}) : void();
            i % 70 == 0 ? (void)world.add<Sound>(entity) : void();
        }
    }
};
OECS_GAME(Scarce, "sample");

} // namespace scarce

namespace {

constexpr std::size_t all_the_rest = SIZE_MAX;

/// Keeps a set of entities from what it hears, and notes whatever does not follow from what it heard before.
class Follower {
public:
    Follower(const Observable<Change>& changes, ChangeKind comes, ChangeKind goes)
        : subscription_(changes.subscribe([=, this](const Change& change) {
              const Shortage exempt{0, 0};
              if ((change.kind == comes && !entities_.insert(change.entity).second) ||
                  (change.kind == goes && entities_.erase(change.entity) == 0)) {
                  faults_ += "heard twice of " + to_string(change.entity) + ' ';
              }
          })) {}

    [[nodiscard]] std::string text() const { return faults_ + support::ids_of(entities_); }

private:
    std::set<Entity> entities_;
    std::string faults_;
    Subscription subscription_;
};

/// A game under way, with changes that its subscribers have yet to hear.
struct Scene {
    Scene(bool subscribed, bool recorded) {
        if (subscribed) {
            followers.emplace_back(world.observe(placed), ChangeKind::EntityAdded, ChangeKind::EntityRemoved);
            followers.emplace_back(world.observe_component<Position>().filter(
                                       [](const Change& change) { return change.entity != Entity::singleton; }),
                                   ChangeKind::ComponentAdded, ChangeKind::ComponentRemoved);
        }
        if (recorded) {
            recorder.emplace(world).on_finding([this](const Finding& /*finding*/) { has_warned = true; });
        }
        game.game().populate(world, 2);
        game.systems().run_logical();
        world.destroy(world.find(5));
        world.set<Position>(world.find(3));
        world.add<Planner>(world.find(4));
    }

    GameInstance game{game_named("sample")};
    World& world = game.world();
    Query placed = world.query().with<Position>().build();
    std::deque<Follower> followers;
    bool has_warned = false;
    std::optional<Recorder> recorder;
};

struct Outcome {
    bool struck;
    bool threw;
};

template <class Action> Outcome in_shortage(std::size_t first, std::size_t count, Action action) {
    const Shortage shortage{first, count};
    try {
        action();
    } catch (const std::exception&) {
        return {shortage.has_struck(), true};
    }
    return {shortage.has_struck(), false};
}

} // namespace

class OutOfMemoryTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::filesystem::path snapshot_ = folder_.filePath("a.oecs").toStdString();
    std::filesystem::path recording_ = folder_.filePath("a.oecsrec").toStdString();

private slots:
    void initTestCase() {
        GameInstance game{"sample", 1};
        World& world = game.world();
        const Recorder recorder{world, {.file = recording_}};
        game.systems().run_logical();
        game.systems().run_logical();
        fill(world);
        const TypeRef unknown = TypeBuilder::component("mod::Mana").field("amount", Value::of(30)).build();
        world.create({world.register_type(*unknown)});
        save(world, snapshot_);
    }

    void aLoadThatRunsOutOfMemoryChangesNothing_data() {
        QTest::addColumn<bool>("subscribed");
        QTest::addColumn<bool>("recorded");
        QTest::addColumn<bool>("upgraded");
        QTest::addColumn<std::size_t>("failures");
        QTest::newRow("alone, upgraded, once") << false << false << true << std::size_t{1};
        QTest::newRow("subscribed, for good") << true << false << false << all_the_rest;
        QTest::newRow("subscribed, recorded, once") << true << true << false << std::size_t{1};
        QTest::newRow("recorded, for good") << false << true << false << all_the_rest;
    }
    void aLoadThatRunsOutOfMemoryChangesNothing() {
        QFETCH(bool, subscribed);
        QFETCH(bool, recorded);
        QFETCH(bool, upgraded);
        QFETCH(std::size_t, failures);
        const auto load_into = [&](Scene& scene) {
            static_cast<scarce::Scarce&>(scene.game.game()).version += upgraded ? 1 : 0;
            return load(scene.game, snapshot_);
        };
        Scene plenty{false, false};
        const std::string before = save_to_bytes(plenty.world);
        const std::vector<std::string> all_warnings = load_into(plenty);
        const std::string after = save_to_bytes(plenty.world);
        QCOMPARE(all_warnings.size(), 1U);

        std::size_t first = 0;
        for (Outcome outcome{true, true}; outcome.struck; ++first) {
            const QByteArray place = "allocation " + QByteArray::number(qulonglong{first});
            Scene scene{subscribed, recorded};
            std::vector<std::string> warnings;
            outcome = in_shortage(first, failures, [&] { warnings = load_into(scene); });
            QVERIFY2(save_to_bytes(scene.world) == (outcome.threw ? before : after), place);
            QVERIFY2(outcome.threw ? outcome.struck : warnings == all_warnings, place);

            scene.world.post_changes();
            for (const Follower& follower : scene.followers) {
                QVERIFY2(follower.text() == support::ids_of(scene.world.entities(scene.placed)), place);
            }
            // With no memory at all, a recorder that has to stop cannot say so; it must still hold no wrong world.
            if (scene.recorder) {
                scene.recorder->flush();
                const bool has_stopped = support::error_of([&] { scene.recorder->leave_out({}); }) != "no error";
                QVERIFY2(!has_stopped || scene.has_warned || failures == all_the_rest, place);
                const History& history = scene.recorder->history();
                QVERIFY2(has_stopped || scene.has_warned ||
                             history.snapshot(history.last()) == save_to_bytes(scene.world),
                         place);
            }
        }
        QVERIFY(first > 300);
    }

    void aSessionOpensWholeOrNotAtAll_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("snapshot") << QString::fromStdString(snapshot_);
        QTest::newRow("recording") << QString::fromStdString(recording_);
    }
    void aSessionOpensWholeOrNotAtAll() {
        QFETCH(QString, file);
        const SessionSource source{.name = file.toStdString()};
        const std::unique_ptr<Session> other = Session::open(source);
        const std::string whole = save_to_bytes(other->world());
        std::size_t first = 0;
        for (Outcome outcome{true, true}; outcome.struck; ++first) {
            std::unique_ptr<Session> session;
            outcome = in_shortage(first, 1, [&] { session = Session::open(source); });
            const QByteArray place = "allocation " + QByteArray::number(qulonglong{first});
            QVERIFY2(outcome.threw ? outcome.struck : save_to_bytes(session->world()) == whole, place);
            QVERIFY2(outcome.threw || session->problems().size() > other->problems().size() ||
                         session->history().snapshot(session->moment()) == whole,
                     place);
        }
        QVERIFY(first > 300);
        QVERIFY(save_to_bytes(other->world()) == whole);
    }
};

QTEST_APPLESS_MAIN(OutOfMemoryTest)
#include "out_of_memory_test.moc"
