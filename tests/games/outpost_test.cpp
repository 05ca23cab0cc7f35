#include "play.hpp"

#include "../../games/outpost/singletons.hpp"

#include <QTest>

using namespace outpost;

namespace {

/// A colony on a small island, whose keep is at (16, 16).
class Island : public Play {
public:
    explicit Island(Bugs bugs = {}, int size = 32) : Play(oecs::game_named("outpost")) {
        // Filling the full island only to replace it is most of a test's time, so that is done once.
        static const std::string start = [] {
            Play full{"outpost", 1};
            full.send("NewColony", "{size: 16}");
            return full.bytes();
        }();
        oecs::load_from_bytes(world(), start);
        world().set_singleton(bugs);
        send("NewColony", "{size: " + std::to_string(size) + "}");
    }

    [[nodiscard]] std::vector<Entity> all(Kind kind) const {
        std::vector<Entity> found = world().entities(world().query().with<Look>().build());
        std::erase_if(found, [&](Entity entity) { return world().read<Look>(entity).kind != kind; });
        return found;
    }
    template <class T, class Test> [[nodiscard]] int count(Test holds) const {
        int found = 0;
        world().for_each<const T>([&](const T& value) { found += holds(value) ? 1 : 0; });
        return found;
    }
    [[nodiscard]] int lostPlaces() const {
        return count<Transform>([](const Transform& at) { return std::isnan(at.position.x); });
    }
    [[nodiscard]] int negativeHealths() const {
        return count<Health>([](const Health& health) { return health.hp < 0; });
    }
    [[nodiscard]] int leakedPuffs() const {
        return static_cast<int>(
            std::ranges::count_if(all(Kind::Puff), [&](Entity puff) { return !world().has<Lifetime>(puff); }));
    }
    /// On so small an island the totems are near enough to shoot the settlers.
    void makePeace() { systems().set_enabled("fight", false); }
    void stock(int amount) {
        world().get_singleton<Colony>().store = {{Good::Wood, amount}, {Good::Stone, amount}, {Good::Food, amount}};
    }
    void playOut(int mostTicks) {
        for (int i = 0; i < mostTicks && the<Colony>().outcome == Outcome::Playing; ++i) {
            tick();
        }
    }
};

} // namespace

class OutpostTest : public QObject {
    Q_OBJECT

private slots:
    void aNewIslandHasAboutFiveThousandEntitiesAndNoBugSwitchedOn() {
        const Play play{"outpost", 1};
        QVERIFY(play.world().size() > 4800 && play.world().size() <= 5000);
        QCOMPARE(play.the<Terrain>().tiles.size(), 128U * 128U);
        QCOMPARE(oecs::to_json(oecs::ValueView::of(play.the<Bugs>())),
                 R"({"spreading_nan": false, "negative_health": false, "leak": false, "slow_system": false})");
        const Entity tower = play.the<Prefabs>().of.at(Kind::Tower);
        QVERIFY(play.world().read<Body>(tower).traits == (Trait::Armoured | Trait::Ranged));
        QVERIFY((play.world().read<Cost>(tower).goods == Goods{{Good::Wood, 150}, {Good::Stone, 100}}));
    }

    void whatLeavesTheResourcesIsInHandOrInStore() {
        Island play;
        play.makePeace();
        play.systems().set_enabled("regrow", false);
        const auto wood = [&] {
            int sum = play.the<Colony>().store.at(Good::Wood);
            play.world().for_each<const Resource>(
                [&](const Resource& r) { sum += r.good == Good::Wood ? r.amount : 0; });
            play.world().for_each<const Inventory>(
                [&](const Inventory& held) { sum += held.goods.contains(Good::Wood) ? held.goods.at(Good::Wood) : 0; });
            return sum;
        };
        const int before = wood();
        play.tick(600);
        QVERIFY(play.the<Colony>().store.at(Good::Wood) > 300);
        QCOMPARE(wood(), before);
    }

    void anIllegalCommandSaysWhyAndChangesNothing() {
        Island play;
        QCOMPARE(play.refusal("Build", "{at: {x: 0, y: 0}}"), "a building needs dry land");
        QCOMPARE(play.refusal("Build", "{at: {x: nan, y: 1e30}}"), "a building needs dry land");
        QCOMPARE(play.refusal("Build", "{at: {x: 17, y: 16}}"), "that is too near a Keep");
        QCOMPARE(play.refusal("Build", "{kind: Totem}"), "a Totem cannot be built; choose House, Farm or Tower");
        QCOMPARE(play.refusal("Rally", "{at: {x: -1, y: 5}}"), "the banner needs dry land");
        QCOMPARE(play.refusal("Hurry"), "only a building that is waiting to be built can be hurried");
        QCOMPARE(play.refusal("NewColony", "{size: 256}"), "a map has from 16 to 255 tiles a side, not 256");
        play.stock(59);
        QCOMPARE(play.refusal("Recruit"), "a Guard takes 60 Food, and the colony has 59");
    }

    void buildingsArePaidForAndBuiltInTurnUnlessOneIsHurried() {
        Island play;
        play.makePeace();
        play.stock(1000);
        QCOMPARE(play.send("Build", "{kind: Tower, at: {x: 20.5, y: 16}}"), "");
        QCOMPARE(play.send("Build", "{kind: House, at: {x: 11.5, y: 16}}"), "");
        QCOMPARE(play.send("Build", "{kind: Farm, at: {x: 16, y: 11.5}}"), "");
        QVERIFY((play.the<Colony>().store == Goods{{Good::Wood, 580}, {Good::Stone, 870}, {Good::Food, 1000}}));
        QCOMPARE(play.send("Hurry", "{site: " + oecs::entity_text(play.all(Kind::Farm).at(0)) + "}"), "");
        const std::size_t settlers = play.all(Kind::Settler).size();
        play.tick(960);
        const auto& news = play.the<Chronicle>().news;
        QCOMPARE(std::vector(news.begin() + 1, news.end()),
                 (std::vector<std::string>{"Farm built", "Tower built", "House built"}));
        QVERIFY(play.all(Kind::Settler).size() > settlers);
    }

    void aColonyThatIsLeftAloneFalls() {
        Island play{{}, 16};
        play.world().get_singleton<Calendar>() = {.next_raid = 0, .raids = 15};
        play.playOut(3000);
        QVERIFY(play.the<Colony>().outcome == Outcome::Lost);
        QCOMPARE(play.refusal("Recruit"), "the game is over; send NewColony first");
        QCOMPARE(play.send("NewColony", "{size: 16}"), "");
        QVERIFY(play.the<Colony>().outcome == Outcome::Playing && play.all(Kind::Raider).empty());
    }

    void guardsWhoAreSentToEachTotemWin() {
        Island play{{}, 24};
        play.stock(2400);
        while (play.send("Recruit").isEmpty()) {
        }
        play.world().set_singleton(Autoplay{true});
        play.playOut(4000);
        QVERIFY(play.the<Colony>().outcome == Outcome::Won);
        QCOMPARE(play.the<Chronicle>().fallen.at(Kind::Totem), 3);
        QVERIFY(play.all(Kind::Shaman).empty());
    }

    void aBugShowsOnlyWhenItIsSwitchedOn_data() {
        QTest::addColumn<QString>("bug");
        for (const char* bug : {"", "spreading_nan", "negative_health", "leak", "slow_system"}) {
            QTest::newRow(*bug != 0 ? bug : "none") << bug;
        }
    }
    void aBugShowsOnlyWhenItIsSwitchedOn() {
        QFETCH(QString, bug);
        Island play{{bug == "spreading_nan", bug == "negative_health", bug == "leak", bug == "slow_system"}};
        play.makePeace();
        play.tick(600);
        QString seen;
        seen += play.lostPlaces() > 0 ? "spreading_nan" : "";
        seen += play.negativeHealths() > 0 ? "negative_health" : "";
        seen += play.leakedPuffs() > 0 ? "leak" : "";
        seen += play.the<Survey>().steps > 10 * play.world().size() ? "slow_system" : "";
        QCOMPARE(seen, bug);
    }

    void theNanStartsWithAFawnAndSpreadsThroughItsHerd() {
        Island play{{.spreading_nan = true}};
        play.tick(120);
        QCOMPARE(play.lostPlaces(), 0);
        play.tick();
        QCOMPARE(play.lostPlaces(), 2);
        play.tick(500);
        QVERIFY(play.lostPlaces() > 20);
    }

    void aTotemsWrappedChargesMakeAHealthNegativeFourHundredTicksLater() {
        Island play{{.negative_health = true}};
        play.makePeace();
        const Entity shaman = play.all(Kind::Shaman).at(0);
        const Entity totem = play.world().read<Shaman>(shaman).totem;
        play.tick(99);
        QCOMPARE(play.world().read<Totem>(totem).charges, 0);
        play.tick();
        QCOMPARE(play.world().read<Totem>(totem).charges, 255);
        play.tick(399);
        QCOMPARE(play.world().read<Shaman>(shaman).power, 261);
        QCOMPARE(play.count<Curse>([](const Curse& curse) { return curse.damage == 2.61F; }), 1);
        QCOMPARE(play.negativeHealths(), 0);
        play.tick();
        QCOMPARE(play.count<Health>([](const Health& health) { return std::round(health.hp) == -103; }), 1);
    }

    void theSlowSurveyFindsWhatTheQuickOneDoes() {
        Island quick;
        Island slow{{.slow_system = true}};
        quick.tick(300);
        slow.tick(300);
        QCOMPARE(slow.the<Survey>().steps, quick.the<Survey>().steps * quick.the<Survey>().steps);
        QVERIFY(slow.the<Survey>().barest == quick.the<Survey>().barest);
    }

    void aBattleIsTheSameOnThreadsAndAcrossLoads() {
        Island straight{{true, true, true, true}, 24};
        straight.world().set_singleton(Autoplay{true});
        straight.world().get_singleton<Calendar>() = {.next_raid = 0, .raids = 4};
        Play other{straight.info()};
        other.systems().set_threads(4);
        oecs::load_from_bytes(other.world(), straight.bytes());
        for (int round = 0; round < 12; ++round) {
            for (int step = 0; step < 1201; ++step) {
                straight.systems().step_logical();
            }
            other.tick(static_cast<int>(straight.world().tick() - other.world().tick()));
            while (other.world().next_system() != straight.world().next_system()) {
                other.systems().step_logical();
            }
            QVERIFY2(other.bytes() == straight.bytes(), qPrintable(QString("in round %1").arg(round)));
            oecs::load_from_bytes(other.world(), other.bytes());
        }
        QVERIFY(straight.the<Chronicle>().fallen.contains(Kind::Raider));
    }
};

QTEST_APPLESS_MAIN(OutpostTest)
#include "outpost_test.moc"
