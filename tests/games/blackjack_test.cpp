#include "play.hpp"

#include "../../games/blackjack/components.hpp"

#include <QTest>

#include <limits>
#include <set>

using namespace blackjack;
using oecs::Entity;

namespace {

class Casino : public Play {
public:
    /// `ranks` go on top of the deck. The player gets the first and third, the dealer the second and fourth.
    explicit Casino(const QByteArray& ranks = {}, std::uint64_t seed = 1) : Play("blackjack", seed) {
        int position = -100;
        for (const char letter : ranks) {
            const auto rank = static_cast<Rank>(QByteArray{"-A23456789TJQK"}.indexOf(letter));
            for (auto [card, face, place] : world().select<const Card, const InDeck>()) {
                if (face.rank == rank && place.position >= 0) {
                    world().set(card, InDeck{.target = place.target, .position = position++});
                    stacked.push_back(card);
                    break;
                }
            }
        }
    }

    [[nodiscard]] Hand player() const { return world().read<Hand>(the<Table>().player_hand); }
    [[nodiscard]] Hand dealer() const { return world().read<Hand>(the<Table>().dealer_hand); }
    [[nodiscard]] double chips() const { return world().read<Chips>(the<Table>().player).amount; }
    void setChips(double amount) { world().set(the<Table>().player, Chips{amount}); }
    [[nodiscard]] std::vector<int> order() const {
        std::vector<int> positions;
        world().for_each<InDeck>([&](const InDeck& place) { positions.push_back(place.position); });
        return positions;
    }

    std::vector<Entity> stacked;
};

} // namespace

class BlackjackTest : public QObject {
    Q_OBJECT

private slots:
    void startsReadyForABetWithEveryCardInTheDeck() {
        Casino casino;
        std::set<std::string> names;
        std::set<std::pair<Rank, Suit>> faces;
        for (const Entity card : casino.world().sources<InDeck>(casino.the<Table>().deck)) {
            names.insert(casino.world().read<oecs::Name>(card).text);
            faces.emplace(casino.world().read<Card>(card).rank, casino.world().read<Card>(card).suit);
        }
        QCOMPARE(names.size(), 52U);
        QCOMPARE(faces.size(), 52U);
        QVERIFY(names.contains("Queen of hearts"));
        QVERIFY(!casino.the<Autoplay>().enabled);
        casino.tick(5);
        QCOMPARE(casino.the<Round>().stage, Stage::Betting);
        QCOMPARE(casino.chips(), 1000);
    }

    void eachSeedAndEachRoundHasItsOwnShuffle() {
        Casino casino{{}, 7};
        const std::vector<int> first = casino.order();
        QVERIFY(first == Casino({}, 7).order());
        QVERIFY(first != Casino({}, 8).order());
        QCOMPARE(casino.send("NewRound"), "");
        const std::vector<int> second = casino.order();
        QVERIFY(second != first);
        QCOMPARE(std::set(second.begin(), second.end()).size(), 52U);
    }

    void aRoundPaysByTheRules_data() {
        QTest::addColumn<QByteArray>("deck");
        QTest::addColumn<QByteArray>("moves");
        QTest::addColumn<Outcome>("outcome");
        QTest::addColumn<double>("net");
        QTest::addColumn<int>("dealerTotal");
        const auto row = [](const char* name, const char* deck, const char* moves, Outcome outcome, double net,
                            int total) {
            QTest::newRow(name) << QByteArray{deck} << QByteArray{moves} << outcome << net << total;
        };
        row("higher wins", "KTQ9", "Stand", Outcome::Win, 5, 19);
        row("lower loses", "KT89", "Stand", Outcome::Loss, -5, 19);
        row("equal pushes", "KT99", "Stand", Outcome::Push, 0, 19);
        row("a natural pays 3:2 to the half chip", "A5K6", "", Outcome::Natural, 7.5, 11);
        row("two naturals push", "AAKQ", "", Outcome::Push, 0, 21);
        row("the dealer's natural ends it at once", "5K6A", "", Outcome::DealerNatural, -5, 21);
        row("three cards to 21 pay evens", "5K6QT", "Hit Stand", Outcome::Win, 5, 20);
        row("a bust loses before the dealer draws", "KT66Q", "Hit", Outcome::Bust, -5, 16);
        row("the dealer draws to 16", "KT26Q", "Stand", Outcome::DealerBust, 5, 26);
        row("the dealer stands on hard 17", "KT874", "Stand", Outcome::Win, 5, 17);
        row("the dealer stands on soft 17", "KA864", "Stand", Outcome::Win, 5, 17);
        row("the dealer's soft 16 turns hard", "KA85T3", "Stand", Outcome::Loss, -5, 19);
        row("a double wins twice the bet", "5T689", "DoubleDown", Outcome::Win, 10, 18);
        row("a double takes one card only", "2T382", "DoubleDown", Outcome::Loss, -10, 18);
        row("a double can bust", "KT66Q", "DoubleDown", Outcome::Bust, -10, 16);
    }

    void aRoundPaysByTheRules() {
        QFETCH(QByteArray, deck);
        QFETCH(QByteArray, moves);
        QFETCH(double, net);
        Casino casino{deck};
        QCOMPARE(casino.send("PlaceBet", "{amount: 5}"), "");
        QCOMPARE(casino.chips(), 995);
        for (const QString& move : QString{moves}.split(' ', Qt::SkipEmptyParts)) {
            QCOMPARE(casino.send(move.toStdString()), "");
        }
        casino.tick(10);
        QCOMPARE(casino.the<Round>().stage, Stage::Over);
        QTEST(casino.the<Round>().outcome, "outcome");
        QTEST(casino.dealer().total, "dealerTotal");
        QCOMPARE(casino.chips(), 1000 + net);
        QCOMPARE(casino.the<Stats>().rounds, 1U);
        QCOMPARE(casino.the<Stats>().net, net);
        QCOMPARE(casino.the<Stats>().wagered, moves == "DoubleDown" ? 10U : 5U);
        QCOMPARE(casino.the<Stats>().player_naturals, deck.startsWith('A') ? 1U : 0U);
    }

    void anAceCountsElevenUntilThatWouldBust() {
        Casino casino{"A9A95K"};
        casino.send("PlaceBet");
        casino.tick();
        QCOMPARE(casino.player(), (Hand{.total = 12, .soft = true, .cards = 2}));
        casino.send("Hit");
        casino.tick();
        QCOMPARE(casino.player(), (Hand{.total = 17, .soft = true, .cards = 3}));
        casino.send("Hit");
        casino.tick();
        QCOMPARE(casino.player(), (Hand{.total = 17, .soft = false, .cards = 4}));
    }

    void theHoleCardIsHiddenAndUncountedUntilThePlayerStands() {
        Casino casino{"KT98"};
        const oecs::Query hidden = casino.world().query().with<FaceDown>().build();
        casino.send("PlaceBet");
        casino.tick();
        QVERIFY(casino.world().entities(hidden) == std::vector{casino.stacked[3]});
        QCOMPARE(casino.dealer().total, 10);
        casino.send("Stand");
        casino.tick();
        QCOMPARE(casino.world().count(hidden), 0U);
        QCOMPARE(casino.dealer().total, 18);
    }

    void theDealerDrawsOneCardForEachLogicalTickOrEachPause() {
        Casino casino{"K2Q23345"};
        casino.send("PlaceBet");
        casino.send("Stand");
        casino.tick();
        QCOMPARE(casino.dealer().cards, 3);
        casino.tickTimed(2, 0.25F);
        QCOMPARE(casino.dealer().cards, 3);
        casino.tickTimed(1, 0.25F);
        QCOMPARE(casino.dealer().cards, 4);
        casino.tickTimed(1, 1000);
        QCOMPARE(casino.dealer().cards, 5);
        casino.tickTimed(2, 0.25F);
        QCOMPARE(casino.the<Round>().stage, Stage::DealerTurn);
        casino.tick();
        QCOMPARE(casino.the<Round>().outcome, Outcome::Win);
    }

    void anIllegalCommandSaysWhyAndChangesNothing() {
        Casino casino{"2T3645"};
        for (const char* move : {"Hit", "Stand", "DoubleDown"}) {
            QCOMPARE(casino.refusal(move), "no bet has been placed; send PlaceBet first");
        }
        QCOMPARE(casino.refusal("PlaceBet", "{amount: 0}"), "a bet is from 1 to 1000000 chips, not 0");
        QCOMPARE(casino.refusal("PlaceBet", "{amount: -5}"), "a bet is from 1 to 1000000 chips, not -5");
        QCOMPARE(casino.refusal("PlaceBet", "{amount: 1001}"), "that takes 1001 chips, and the player has 1000");
        QCOMPARE(casino.refusal("Rebuy"), "only a player with fewer than 10 chips can rebuy, and this one has 1000");

        casino.send("PlaceBet", "{amount: 600}");
        for (const char* move : {"PlaceBet", "NewRound", "Rebuy"}) {
            QCOMPARE(casino.refusal(move), "a hand is in play; send Hit, Stand or DoubleDown");
        }
        QCOMPARE(casino.refusal("DoubleDown"), "that takes 600 chips, and the player has 400");
        casino.send("Hit");
        QCOMPARE(casino.refusal("DoubleDown"), "only a hand of two cards can be doubled, and this one has 3");
        casino.send("Stand");
        QCOMPARE(casino.refusal("Hit"), "it is the dealer's turn; tick until the round is over");
        casino.tick(5);
        QCOMPARE(casino.refusal("PlaceBet"), "the round is over; send NewRound first");
    }

    void aBustIsFinalEvenBeforeTheNextTick() {
        Casino casino{"KT66Q"};
        casino.send("PlaceBet");
        casino.send("Hit");
        QCOMPARE(casino.refusal("Hit"), "the round has yet to be settled; tick once");
    }

    void playGoesOnWithoutCardsThatWereDestroyed() {
        Casino casino{"KTQ9"};
        casino.send("PlaceBet");
        casino.world().destroy(casino.stacked[0]);
        casino.tick();
        QCOMPARE(casino.player().total, 10);
        casino.world().set_singleton(Autoplay{true});
        casino.tick(200);
        QVERIFY(casino.the<Stats>().rounds > 20);
        QVERIFY(casino.world().commands().errors().empty());
    }

    void editsThatMakeNoSenseAreNamed() {
        Casino casino{"KTQ92"};
        const auto named = [](Entity entity) { return QString::fromStdString(to_string(entity)); };
        casino.setChips(std::numeric_limits<double>::quiet_NaN());
        QCOMPARE(casino.refusal("PlaceBet"), "that takes 10 chips, and the player has nan");
        QCOMPARE(casino.send("Rebuy"), "");
        QCOMPARE(casino.send("PlaceBet"), "");

        casino.world().set(casino.stacked[4], Card{.rank = static_cast<Rank>(200)});
        QCOMPARE(casino.refusal("Hit"),
                 "Card.rank of " + named(casino.stacked[4]) + " is 200, but ranks run from Ace (1) to King (13)");
        for (const Entity card : casino.world().sources<InDeck>(casino.the<Table>().deck)) {
            casino.world().destroy(card);
        }
        QCOMPARE(casino.refusal("Hit"), "the deck has too few cards: 0, and this takes 1");

        casino.send("Stand");
        const Entity hand = casino.the<Table>().dealer_hand;
        casino.world().destroy(hand);
        QCOMPARE(casino.tickErrors(), "PlayDealer: Table.dealer_hand is " + named(hand) + ", which is gone\n");
    }

    void autoplayMakesOneMoveATickAndRebuys() {
        Casino casino{"2T3945K"};
        casino.setChips(9.5);
        casino.world().set_singleton(Autoplay{true});
        QString moves;
        const oecs::Subscription watch =
            casino.world().observe_commands().subscribe([&](const oecs::CommandReport& report) {
                if (report.status != oecs::CommandStatus::Enqueued) {
                    moves += QString::fromStdString(std::string{report.command.value.type().short_name()});
                }
            });
        for (int tick = 0; tick < 6; ++tick) {
            casino.tick();
            moves += ";";
        }
        QCOMPARE(moves, "Rebuy;PlaceBet;Hit;Hit;Hit;NewRound;");
        QCOMPARE(casino.chips(), 999.5);
    }

    void copyingTheDealerLosesWhatTheOddsSay() {
        constexpr std::uint64_t rounds = 200'000;
        Casino casino;
        casino.setChips(1e6);
        casino.world().set_singleton(Autoplay{true});
        for (std::uint64_t tick = 0; tick < 10 * rounds && casino.the<Stats>().rounds < rounds; ++tick) {
            casino.tick();
        }
        const Stats stats = casino.the<Stats>();
        QCOMPARE(stats.rounds, rounds);
        QCOMPARE(stats.wagered, 10 * rounds);
        QCOMPARE(casino.chips(), 1e6 + stats.net);
        QVERIFY(casino.world().commands().errors().empty());
        QVERIFY(isAsLikelyAs(32.0 / 663, stats.player_naturals, rounds));
        const double edge = -stats.net / static_cast<double>(stats.wagered);
        QVERIFY2(std::abs(edge - 0.05685) < 3 * 0.98 / std::sqrt(rounds), qPrintable(QString::number(edge)));
    }
};

QTEST_APPLESS_MAIN(BlackjackTest)
#include "blackjack_test.moc"
