// The games, played by clicks on their views in the real window. Any QML warning fails a test.

#include <models/shell/console.hpp>
#include <support/window_driver.hpp>

namespace {

class Player : public WindowDriver {
public:
    using WindowDriver::WindowDriver;

    static QString sample(const QString& game) { return OECS_SOURCE_DIR "/resources/samples/" + game + ".oecs"; }

    QList<QQuickItem*> cardsInHands() const {
        return itemsWhere(view().contentItem(), [](QQuickItem* candidate) {
            return candidate->property("faceDown").isValid() && !candidate->objectName().isEmpty();
        });
    }

    /// The entity that the view takes to be selected.
    QString selected() const {
        const auto hasGame = [](QQuickItem* candidate) { return candidate->property("game").value<QObject*>(); };
        return hasGame(itemsWhere(view().contentItem(), hasGame).first())->property("selected").toString();
    }
};

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRoundOfBlackjackIsPlayedByClicks() {
        Player player{Player::sample("blackjack")};
        QCOMPARE(player.text("news"), "Hit or stand?");
        QCOMPARE(player.cardsInHands().size(), 4);
        player.click("hit");
        QCOMPARE(player.cardsInHands().size(), 5);
        QCOMPARE(player.textsIn("Player"), "Player|19|");
        QVERIFY(!player.item("double").isEnabled());

        QQuickItem& card = *player.cardsInHands().first();
        player.click(card);
        QCOMPARE(player.selected(), card.property("entity").toString());

        player.click("stand");
        QVERIFY(player.find("hit") == nullptr);
        player.click("newRound");
        QCOMPARE(player.cardsInHands().size(), 0);
        player.fill("stake", "25");
        player.click("bet");
        QCOMPARE(player.cardsInHands().size(), 4);
        QCOMPARE(player.textsIn("staked"), "Bet|25|");
    }

    void aTotalThatHasYetToBeScoredIsNotShown() {
        Player player{Player::sample("blackjack")};
        player.runLine("Hit");
        player.runLine("drain");
        QCOMPARE(player.textsIn("Player"), "Player|…|");
        QCOMPARE(player.text("news"), "Paused: tick to score the hands");
        player.runLine("Stand");
        player.runLine("drain");
        QVERIFY(!player.item("hit").isEnabled());
    }

    void aGameOfTicTacToeIsPlayedByClicks() {
        Player player{"tictactoe"};
        for (const char* cell : {"Top right", "Top", "Centre", "Left"}) {
            player.click(cell);
        }
        QVERIFY(player.find("winningLine") == nullptr);
        player.click("Bottom left");
        QCOMPARE(player.selected(), player.item("Bottom left").property("entity").toString());
        QCOMPARE(player.text("news"), "wins");
        QCOMPARE(player.item("winningLine").rotation(), 135);

        player.click("newGame");
        QVERIFY(player.find("winningLine") == nullptr);
        player.click("opponent");
        player.click("Top left");
        QVERIFY(player.item("Top").property("playable").toBool());
        QVERIFY(!player.item("Centre").property("playable").toBool());
        player.runLine("PlaceMark row=2 column=2");
        player.runLine("drain");
        QVERIFY(!player.item("Top").property("playable").toBool());
    }

    void autoplayIsSwitchedOnFromTheView_data() {
        QTest::addColumn<QString>("game");
        QTest::addColumn<QString>("before");
        QTest::newRow("blackjack") << "blackjack"
                                   << "Rounds 0 ";
        QTest::newRow("tictactoe") << "tictactoe"
                                   << "Games|0|";
    }
    void autoplayIsSwitchedOnFromTheView() {
        QFETCH(QString, game);
        QFETCH(QString, before);
        Player player{game};
        const auto stats = [&] { return player.text("stats") + player.textsIn("stats"); };
        QVERIFY2(stats().startsWith(before), qPrintable(stats()));
        player.click("autoplay");
        for (int frame = 0; frame < 15; ++frame) {
            player.press("F10");
        }
        QVERIFY(!stats().startsWith(before));
    }

    void theSwarmIsResizedAndItsLeadersAreLinks() {
        Player player{Player::sample("swarm")};
        QTRY_COMPARE(player.item("points").property("count").toInt(), 3000);
        player.click("population1000");
        player.press("Shift+F10");
        QTRY_COMPARE(player.item("points").property("count").toInt(), 1000);
        player.click("Leader 2");
        QCOMPARE(player.selected(), player.item("Leader 2").property("entity").toString());
    }

    void theOutpostIsPlayedByClicks() {
        Player player{Player::sample("outpost")};
        QVERIFY(player.item("resources").property("count").toInt() > 500);
        QVERIFY(player.item("units").property("count").toInt() > 100);
        const auto clickByTheKeep = [&](double right, double down) {
            const QQuickItem& keep = player.item("Keep");
            const double tile = player.item("island").property("tile").toDouble();
            const QPointF place = keep.boundingRect().center() + QPointF(right, down) * tile;
            QTest::mouseClick(&player.view(), Qt::LeftButton, {}, keep.mapToScene(place).toPoint());
            player.settle();
        };
        const auto tilesFromTheKeep = [&](const QString& name) {
            const auto middle = [&](const QQuickItem& item) { return item.position() + item.boundingRect().center(); };
            const double tile = player.item("island").property("tile").toDouble();
            return ((middle(player.item(name)) - middle(player.item("Keep"))) / tile).toPoint();
        };

        player.click("buyTower");
        QCOMPARE(player.text("news"), "Click where the tower should stand");
        clickByTheKeep(5, -2);
        QCOMPARE(tilesFromTheKeep("Tower"), QPoint(5, -2));
        QVERIFY(!player.item("buyTower").isEnabled());
        player.click("rally");
        clickByTheKeep(-4, 3);
        QCOMPARE(tilesFromTheKeep("Banner"), QPoint(-4, 3));
        QCOMPARE(player.text("stats"), "75 settlers  ·  3 guards");
        player.click("buyGuard");
        QCOMPARE(player.text("stats"), "75 settlers  ·  4 guards");
        player.click("Stone");
        QVERIFY(player.item("Stone").property("checked").toBool());
        player.click("bugs");
        player.click("leak");
        QVERIFY(player.item("leak").property("on").toBool());

        player.click("Keep");
        QCOMPARE(player.selected(), player.item("Keep").property("entity").toString());
        player.runLine("destroy " + player.selected());
        player.press("F10");
        QCOMPARE(player.text("ending"), "The keep has fallen");
        player.click("newColony");
        QVERIFY(player.find("ending") == nullptr && player.find("Tower") == nullptr);
    }

    void aViewSurvivesEditsThatMakeNoSense_data() {
        QTest::addColumn<QString>("game");
        QTest::addColumn<QStringList>("lines");
        QTest::newRow("blackjack") << "blackjack" << QStringList{"add 6 Holds target=4",   "set 6 Card.rank=77",
                                                                 "set 6 Card.suit=9",      "set 3 Chips.amount=nan",
                                                                 "remove 6 Card",          "destroy 4",
                                                                 "remove singleton Round", "remove singleton Table"};
        QTest::newRow("tictactoe") << "tictactoe"
                                   << QStringList{"add 3 Winning", "add 4 Winning", "set 3 Cell.row=2000000000",
                                                  "remove 4 Cell", "destroy 5",     "remove singleton Match"};
        QTest::newRow("outpost") << "outpost" << QStringList{"set 18 Transform.position.x=nan",
                                                             "set 18 Health.max=0",
                                                             "set 19 Look.kind=99",
                                                             "remove 20 Transform",
                                                             "remove singleton Terrain",
                                                             "remove singleton Colony",
                                                             "remove singleton Calendar"};
        QTest::newRow("swarm") << "swarm"
                               << QStringList{"set 2 Position.x=nan", "set 3 Position.y=inf", "destroy 4",
                                              "remove singleton Population"};
    }
    void aViewSurvivesEditsThatMakeNoSense() {
        QFETCH(QString, game);
        QFETCH(QStringList, lines);
        Player player{Player::sample(game)};
        for (const QString& line : lines) {
            QVERIFY2(Console::runAll(player.inspector, {line}), qPrintable(line));
            player.settle();
        }
        QVERIFY(player.find("stats") != nullptr);
    }
};

QTEST_MAIN(ViewsTest)
#include "views_test.moc"
