#include <oecs/oecs.hpp>

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace ledger {

// The program knows these types only from the snapshots that the tests give it.
struct Account {
    std::int64_t balance = 0;
    std::uint64_t number = 0;
    double rate = 0;
    float share = 0;
    std::vector<std::vector<int>> grid{{1, 10}, {10}};
};
OECS_COMPONENT(Account, balance, number, rate, share, grid);

} // namespace ledger

namespace {

struct Outcome {
    int status = -1;
    QString out;
    QString err;

    [[nodiscard]] QJsonObject json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }
};

QByteArray contentOf(const QString& path) {
    QFile file{path};
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "unreadable";
}

QStringList lines(const QStringList& consoleLines) {
    QStringList arguments;
    for (const QString& line : consoleLines) {
        arguments << "-e" << line;
    }
    return arguments;
}

} // namespace

#define VERIFY_REFUSED(outcome, cause)                                                                      \
    do {                                                                                                    \
        const Outcome refused = outcome;                                                                    \
        QVERIFY2(refused.err.startsWith("oecs: ") && refused.err.contains(cause), qPrintable(refused.err)); \
        QCOMPARE(refused.err.count('\n'), 1);                                                               \
        QCOMPARE(refused.out, "");                                                                          \
        QCOMPARE(refused.status, 2);                                                                        \
    } while (false)

class CliTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder;
    QProcessEnvironment environment;

    [[nodiscard]] Outcome start(const QString& program, const QStringList& arguments,
                                const QByteArray& input = {}) const {
        QProcess process;
        process.setWorkingDirectory(folder->path());
        process.setProcessEnvironment(environment);
        process.start(program, arguments);
        process.write(input);
        process.closeWriteChannel();
        const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }
    [[nodiscard]] Outcome oecs(const QStringList& arguments, const QByteArray& input = {}) const {
        return start(OECS_PROGRAM, arguments, input);
    }
    [[nodiscard]] Outcome run(const QString& source, const QStringList& consoleLines,
                              const QStringList& rest = {}) const {
        return oecs(QStringList{"run", source} + lines(consoleLines) + rest);
    }
    [[nodiscard]] Outcome shell(const QString& command) const { return start("sh", {"-c", command}); }
    [[nodiscard]] QByteArray read(const QString& name) const { return contentOf(folder->filePath(name)); }

    void write(const QString& name, const QByteArray& bytes) const {
        QFile file{folder->filePath(name)};
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }

    void writeLedger() const {
        oecs::World world;
        world.set_game("ledger");
        world.create<ledger::Account, oecs::Name>();
        oecs::save(world, folder->filePath("ledger.oecs").toStdString());
    }

private slots:
    void init() {
        folder.emplace();
        environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QFileInfo{OECS_PROGRAM}.path() + ':' + environment.value("PATH"));
    }

    void gamesListsANameFirstOnEachLine() {
        const Outcome games = oecs({"games"});
        QCOMPARE(games.status, 0);
        QStringList names;
        for (const QString& line : games.out.split('\n', Qt::SkipEmptyParts)) {
            names << line.section(' ', 0, 0);
            QCOMPARE(oecs({"dump", names.last(), "--query", "Prefab"}).json()["game"].toString(), names.last());
        }
        QVERIFY(names.contains("blackjack") && names.contains("tictactoe"));
    }

    void aCommandWaitsForTheNextDrain() {
        const Outcome waiting = run("tictactoe", {"PlaceMark row=1 column=2"}, {"--dump"});
        QCOMPARE(waiting.err, "");
        QCOMPARE(QJsonDocument{waiting.json()["pending_commands"].toArray()}.toJson(QJsonDocument::Compact),
                 "[{\"type\":\"tictactoe::PlaceMark\",\"value\":{\"column\":2,\"row\":1}}]");
        const Outcome drained = run("tictactoe", {"PlaceMark row=1 column=2", "drain", "create"}, {"--dump"});
        QCOMPARE(drained.status, 0);
        QVERIFY(drained.json()["pending_commands"].toArray().isEmpty());
        QCOMPARE(drained.json()["tick"].toInt(-1), 0);
        QVERIFY(drained.json()["entities"] != waiting.json()["entities"]);
    }

    void aSavedRunGoesOnAsIfItHadNotStopped() {
        const QString autoplay = "set singleton Autoplay.enabled=true";
        for (const char* game : {"blackjack", "tictactoe"}) {
            QCOMPARE(run(game, {autoplay, "tick 60"}, {"--seed", "7", "--save", "whole.oecs"}).status, 0);
            QCOMPARE(run(game, {autoplay, "tick 25", "step"}, {"--seed", "7", "--save", "part.oecs"}).status, 0);
            QCOMPARE(run("part.oecs", {"tick 35"}, {"--save", "part.oecs"}).status, 0);
            QVERIFY(read("part.oecs") == read("whole.oecs"));
            QVERIFY(run(game, {autoplay, "tick 60"}, {"--seed", "8", "--dump"}).out !=
                    oecs({"dump", "whole.oecs"}).out);
        }
    }

    void aFailureGivesStatusOneAndTheWorldAllTheSame() {
        const Outcome failed = run("tictactoe", {"PlaceMark row=7", "tick", "tick"}, {"--save", "a.oecs", "--dump"});
        QCOMPARE(failed.status, 1);
        QVERIFY2(failed.err.startsWith("oecs: line 2: tick 1: PlaceMark row=7 column=0 failed: "),
                 qPrintable(failed.err));
        QCOMPARE(failed.json()["tick"].toInt(), 2);
        QCOMPARE(oecs({"dump", "a.oecs"}).out, failed.out);

        const Outcome unexpected = run("tictactoe", {"expect 9 Cell", "expect 2 Cell.row == 1"});
        QCOMPARE(unexpected.status, 1);
        QCOMPARE(unexpected.err, "oecs: line 2: expected 2 entities to match Cell.row == 1, but found 3\n");
    }

    void aWrongLineGetsOneMessageAndNothingIsSaved() {
        write("keep.oecs", "precious");
        VERIFY_REFUSED(run("tictactoe", {"tick", "tick", "PlaceMark colum=1"}, {"--save", "keep.oecs", "--dump"}),
                       "line 3, column 11: PlaceMark has no field \"colum\"; did you mean \"column\"?");
        write("lines.txt", "\xEF\xBB\xBF# first\r\n\r\ntick x\r\n");
        VERIFY_REFUSED(run("tictactoe", {}, {"-f", "lines.txt", "--save", "keep.oecs"}), "lines.txt, line 3, column 6");
        VERIFY_REFUSED(run("tictactoe", {}, {"-f", "absent.txt", "--save", "keep.oecs"}), "absent.txt");
        VERIFY_REFUSED(run("tictactoe", {}, {"-f", "."}), "cannot read .");
        QCOMPARE(read("keep.oecs"), "precious");
    }

    void linesAndFilesRunInTheOrderGiven() {
        write("lines.txt", "expect 1 Prefab\ncreate");
        const Outcome outcome = oecs(
            {"run", "tictactoe", "-e", "add 2 Prefab", "-f", "lines.txt", "-e", "remove 2 Prefab", "-f", "-", "-e", ""},
            "expect 0 Prefab\n");
        QCOMPARE(outcome.err, "");
        QCOMPARE(outcome.status, 0);
        QVERIFY(QRegularExpression{"^[0-9]+:v1\n$"}.match(outcome.out).hasMatch());
    }

    void aBadFileGetsOneMessageAndStaysAsItWas() {
        QCOMPARE(run("blackjack", {}, {"--save", "good.oecs"}).status, 0);
        const QByteArray good = read("good.oecs");
        QByteArray corrupt = good;
        corrupt[good.size() / 2] = static_cast<char>(~good[good.size() / 2]);
        QByteArray newer = good;
        newer[good.indexOf("version") + 7] = 99;
        const std::tuple<const char*, QByteArray, const char*> cases[] = {
            {"empty.oecs", "", "empty"},
            {"cut.oecs", good.left(good.size() / 2), "cut short"},
            {"corrupt.oecs", corrupt, "damaged"},
            {"foreign.oecs", "{\"game\": \"blackjack\"}", "not an oecs snapshot"},
            {"newer.oecs", newer, "newer"}};
        for (const auto& [name, bytes, cause] : cases) {
            write("bad.oecs", bytes);
            VERIFY_REFUSED(oecs({"dump", "bad.oecs"}), cause);
            VERIFY_REFUSED(run("bad.oecs", {"tick"}, {"--save", "bad.oecs"}), "bad.oecs");
            QVERIFY2(read("bad.oecs") == bytes, name);
        }
        VERIFY_REFUSED(shell("mkfifo pipe.oecs && oecs dump pipe.oecs"), "it is a pipe");
        VERIFY_REFUSED(oecs({"dump", "absent.oecs"}), "absent.oecs: No such file");
        VERIFY_REFUSED(oecs({"dump", "."}), "Is a directory");
        VERIFY_REFUSED(run("tictactoe", {}, {"--save", "absent/a.oecs"}), "absent/a.oecs");
    }

    void badUsageGetsOneMessage() {
        VERIFY_REFUSED(oecs({}), "a subcommand is needed");
        VERIFY_REFUSED(oecs({"dmup", "tictactoe"}), "did you mean \"dump\"?");
        VERIFY_REFUSED(oecs({"run"}), "SOURCE is required");
        VERIFY_REFUSED(oecs({"run", "tictactoe", "--frobnicate"}), "--frobnicate");
        VERIFY_REFUSED(oecs({"run", "tictactoe", "-e", "tick", "5"}), "5");
        VERIFY_REFUSED(oecs({"run", "blackjak"}), "did you mean \"blackjack\"?");
        VERIFY_REFUSED(oecs({"run", "tictactoe", "--seed=-1"}), "--seed");
        VERIFY_REFUSED(oecs({"dump", "tictactoe", "--query", "Cell, !Cel"}), "--query, column 8");
        VERIFY_REFUSED(oecs({"explain", "tictactoe", "999", "Cell"}), "no living entity has the id 999");
        VERIFY_REFUSED(shell("oecs dump tictactoe >/dev/full"), "standard output");
    }

    void aWorldOfAnUnknownGameCanBeReadAndEditedButNotTicked() {
        writeLedger();
        VERIFY_REFUSED(run("ledger.oecs", {"tick"}), "its game, \"ledger\", is not in this program");
        const Outcome edited = run("ledger.oecs", {"set 2 Account.grid[0][1]=7"}, {"--dump"});
        QVERIFY2(edited.out.contains("\"grid\": [[1, 7], [10]]"), qPrintable(edited.out + edited.err));
    }

    void extremeValuesSurviveEditSaveAndLoad() {
        writeLedger();
        const std::pair<QString, QString> cases[] = {{"balance", "9007199254740993"},
                                                     {"balance", "-9007199254740993"},
                                                     {"balance", "-9223372036854775808"},
                                                     {"number", "18446744073709551615"},
                                                     {"rate", "\"nan\""},
                                                     {"rate", "\"inf\""},
                                                     {"rate", "\"-inf\""},
                                                     {"rate", "-0"},
                                                     {"rate", "5e-324"},
                                                     {"share", "3.1415927"}};
        for (const auto& [field, text] : cases) {
            QCOMPARE(run("ledger.oecs", {"set 2 Account." + field + '=' + text}, {"--save", "ledger.oecs"}).err, "");
            const Outcome dumped = oecs({"dump", "ledger.oecs", "--query", "Account." + field + " == " + text});
            QVERIFY2(dumped.out.contains('"' + field + "\": " + text + ','), qPrintable(dumped.out));
        }
        VERIFY_REFUSED(run("ledger.oecs", {"set 2 Account.balance=9223372036854775808"}), "outside the range");
        VERIFY_REFUSED(run("ledger.oecs", {"set 2 Account.number=-1"}), "outside the range");
    }

    void oddNamesAreSavedExactlyAndFound() {
        writeLedger();
        for (const QString& name : QStringList{"a b.c #d {e} \"f\" \\g <b> 😀", "", QString(255, 'x'),
                                               QString(256, 'x'), QString(257, 'x')}) {
            const QString quoted = QJsonDocument{QJsonArray{name}}.toJson(QJsonDocument::Compact).sliced(1).chopped(1);
            QCOMPARE(run("ledger.oecs", {"set 2 Name.text=" + quoted}, {"--save", "ledger.oecs"}).err, "");
            const QJsonObject found = oecs({"dump", "ledger.oecs", "--query", "Name.text ~ " + quoted}).json();
            QCOMPARE(found["entities"][0]["components"]["oecs::Name"]["text"].toString("absent"), name);
        }
    }

    void theLocaleChangesNeitherFilesNorOutput() {
        if (start("localedef", {"-i", "de_DE", "-f", "UTF-8", folder->filePath("de_DE.UTF-8")}).status != 0) {
            QSKIP("the package locales is not installed");
        }
        QVERIFY(QDir{folder->path()}.mkdir("Größe café"));
        writeLedger();
        environment.insert("LOCPATH", folder->path());
        QStringList results;
        for (const char* locale : {"C", "de_DE.UTF-8"}) {
            environment.insert("LC_ALL", locale);
            const QString file = QString{"Größe café/"} + locale;
            QCOMPARE(run("ledger.oecs", {"set 2 Account rate=1234.5 balance=1234567"}, {"--save", file}).err, "");
            results << oecs({"dump", file}).out + oecs({"dump", file, "--csv"}).out + read(file).toHex() +
                           run("blackjack", {"PlaceBet amount=10", "tick 30 dt=0.25"}, {"--dump"}).out;
        }
        QCOMPARE(start("locale", {"decimal_point"}).out, ",\n");
        QVERIFY(results[0].contains("1234567,0,1234.5,"));
        QCOMPARE(results[1], results[0]);
    }

    void theExamplesInHelpWork() {
        QVERIFY(QRegularExpression{"^oecs [0-9]+[.][0-9]+[.][0-9]+\n$"}.match(oecs({"--version"}).out).hasMatch());
        for (const char* subcommand : {"", "games", "run", "dump", "explain"}) {
            const Outcome help = shell(QString{"oecs %1 --help"}.arg(subcommand));
            QCOMPARE(help.status, 0);
            const QStringList examples = help.out.section("Example", 1).split('\n').filter("  oecs ");
            QVERIFY2(!examples.isEmpty(), subcommand);
            for (const QString& example : examples) {
                const Outcome outcome = shell(example);
                QVERIFY2(outcome.status == 0, qPrintable(example + outcome.err));
            }
        }
    }

    void theCommandsInTheManualPrintWhatItSays() {
        const QString manual = contentOf(OECS_SOURCE_DIR "/docs/command-line.md");
        const QRegularExpression transcript{"^[$] (.*)\n((?:(?![$] |```).*\n)*)", QRegularExpression::MultilineOption};
        int commands = 0;
        for (const QRegularExpressionMatch& match : transcript.globalMatch(manual)) {
            QCOMPARE(shell("exec 2>&1; " + match.captured(1)).out.remove('\r'), match.captured(2));
            ++commands;
        }
        QVERIFY(commands >= 6);
    }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
