// What holds for all the built-in games, their samples and the examples.

#include "play.hpp"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <map>

namespace {

QByteArray sourceFile(const QString& path) {
    QFile file(QStringLiteral(OECS_SOURCE_DIR "/") + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "cannot read " + path.toUtf8();
}

std::string sample(const QString& game) {
    return sourceFile("resources/samples/" + game + ".oecs").toStdString();
}

void edit(oecs::World& world, std::string_view singleton, std::string_view fields) {
    world.patch(oecs::Entity::singleton, world.type_id(singleton),
                [&](oecs::ValueRef value) { oecs::parse_value(value, fields); });
}

/// Makes a game small, and busy without input.
void stir(Play& play) {
    if (play.info().name() == "swarm") {
        edit(play.world(), "Population", "{target: 40}");
    } else {
        edit(play.world(), "Autoplay", "{enabled: true}");
    }
    if (play.info().name() == "outpost") {
        play.send("NewColony", "{size: 16}");
        edit(play.world(), "Calendar", "{now: 280, next_raid: 285}");
    }
    play.tick();
}

using Contents = std::map<std::pair<oecs::Entity, oecs::TypeId>, std::string>;

Contents contentsOf(const oecs::World& world) {
    std::vector<oecs::Entity> entities = world.entities();
    entities.push_back(oecs::Entity::singleton);
    Contents contents;
    for (const oecs::Entity entity : entities) {
        for (const oecs::TypeId type : world.components(entity)) {
            contents[{entity, type}] = oecs::to_json(world.read(entity, type));
        }
    }
    return contents;
}

} // namespace

class EveryGameTest : public QObject {
    Q_OBJECT

    static void eachGame() {
        QTest::addColumn<QString>("game");
        for (const char* game : {"blackjack", "outpost", "swarm", "tictactoe"}) {
            QTest::newRow(game) << game;
        }
    }

private slots:
    void carriesItsViewAndItsTables_data() { eachGame(); }
    void carriesItsViewAndItsTables() {
        QFETCH(QString, game);
        const oecs::Module module = oecs::game_named(game.toStdString()).module();
        QStringList names;
        for (const oecs::ModuleFile& file : module.files()) {
            QVERIFY(module.file(file.name) == file.content);
            names << QString::fromUtf8(file.name);
            QCOMPARE(QByteArrayView{file.content}, sourceFile("games/" + game + "/" + names.last()));
        }
        QVERIFY(names.contains("View.qml"));
        QVERIFY_THROWS_EXCEPTION(oecs::Error, (void)module.file("view.qml"));
        QCOMPARE(names, QDir(OECS_SOURCE_DIR "/games/" + game).entryList({"*.qml", "*.csv"}, QDir::Files, QDir::Name));
    }

    void goesOnTheSameFromASaveAfterAnySystem_data() { eachGame(); }
    void goesOnTheSameFromASaveAfterAnySystem() {
        QFETCH(QString, game);
        Play straight{game.toStdString(), 3};
        stir(straight);
        const std::string start = straight.bytes();
        std::string saved = start;
        for (std::size_t step = 0; step < std::max<std::size_t>(300, 31 * straight.systems().size()); ++step) {
            Play resumed{straight.info()};
            QVERIFY(oecs::load_from_bytes(resumed.world(), saved).empty());
            resumed.systems().step_timed(0.2F);
            straight.systems().step_timed(0.2F);
            saved = resumed.bytes();
            QVERIFY2(saved == straight.bytes(), qPrintable(QString("after step %1").arg(step)));
        }
        QVERIFY(straight.world().tick() > 30);
    }

    void theSeedDecidesTheRun_data() { eachGame(); }
    void theSeedDecidesTheRun() {
        QFETCH(QString, game);
        const auto run = [&](std::uint64_t seed) {
            Play play{game.toStdString(), seed};
            stir(play);
            play.tickTimed(50);
            play.world().remove(oecs::Entity::singleton,
                                play.world().type_id(game == "outpost" ? "Dice" : "oecs::Random"));
            return play.bytes();
        };
        const std::string first = run(1);
        QVERIFY(first == run(1));
        QVERIFY(first != run(2));
    }

    void marksEveryWrite_data() { eachGame(); }
    void marksEveryWrite() {
        QFETCH(QString, game);
        Play play{game.toStdString(), 5};
        stir(play);
        oecs::World& world = play.world();
        Contents mirror = contentsOf(world);
        const Contents start = mirror;
        const oecs::Subscription watch = world.observe_entities().subscribe([&](const oecs::Change& change) {
            if (change.kind == oecs::ChangeKind::EntityAdded || change.kind == oecs::ChangeKind::EntityRemoved) {
                return;
            }
            if (world.has(change.entity, change.type)) {
                mirror[{change.entity, change.type}] = oecs::to_json(world.read(change.entity, change.type));
            } else {
                mirror.erase({change.entity, change.type});
            }
        });
        for (int step = 0; step < 400; ++step) {
            play.systems().step_timed(0.2F);
            QVERIFY2(mirror == contentsOf(world), qPrintable(QString("after step %1").arg(step)));
        }
        QVERIFY(mirror != start);
    }

    void itsSampleOpensAndTicks_data() { eachGame(); }
    void itsSampleOpensAndTicks() {
        QFETCH(QString, game);
        Play play{oecs::game_named(game.toStdString())};
        QVERIFY2(oecs::load_from_bytes(play.world(), sample(game)).empty(), "run resources/make-samples");
        QCOMPARE(QString::fromStdString(play.world().game()), game);
        const std::uint64_t tick = play.world().tick();
        play.tickTimed(10);
        QCOMPARE(play.tickErrors(), "");
        QCOMPARE(play.world().tick(), tick + 11);
        QVERIFY(play.world().size() >= 9 && play.world().size() <= 5000);
    }

    void theBlackjackSampleWaitsForThePlayer() {
        Play play{oecs::game_named("blackjack")};
        oecs::load_from_bytes(play.world(), sample("blackjack"));
        play.tickTimed(100);
        QCOMPARE(play.send("Hit"), "");
        QCOMPARE(play.send("Stand"), "");
    }

    void theDocsShowAnExampleAndWhatItPrints_data() {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("page");
        QTest::newRow("quick start") << "quickstart"
                                     << "main.cpp"
                                     << "README.md";
        QTest::newRow("patrol") << "quickstart-patrol"
                                << "patrol.cpp"
                                << "docs/games.md";
    }
    void theDocsShowAnExampleAndWhatItPrints() {
        QFETCH(QString, program);
        QFETCH(QString, source);
        QFETCH(QString, page);
        const QTemporaryDir folder;
        QProcess example;
        example.setWorkingDirectory(folder.path());
        example.start(OECS_EXAMPLES_DIR "/" + program, {});
        QVERIFY(example.waitForFinished());
        QCOMPARE(example.exitStatus(), QProcess::NormalExit);
        QCOMPARE(example.exitCode(), 0);
        const QByteArray output = example.readAllStandardOutput();
        const QByteArray text = sourceFile(page);
        QVERIFY(text.contains("```cpp\n" + sourceFile("games/quickstart/" + source) + "```\n"));
        QVERIFY2(text.contains("```text\n" + output + "```\n"), output);
    }
};

QTEST_GUILESS_MAIN(EveryGameTest)
#include "every_game_test.moc"
