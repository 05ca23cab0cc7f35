#pragma once

#include <oecs/oecs.hpp>

#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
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

struct Outcome {
    int status = -1;
    QString out;
    QString err;

    [[nodiscard]] QJsonObject json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }
};

inline QByteArray contentOf(const QString& path) {
    QFile file{path};
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "unreadable";
}

inline QStringList lines(const QStringList& consoleLines) {
    QStringList arguments;
    for (const QString& line : consoleLines) {
        arguments << "-e" << line;
    }
    return arguments;
}

#define VERIFY_REFUSED(outcome, cause)                                                                      \
    do {                                                                                                    \
        const Outcome refused = outcome;                                                                    \
        QVERIFY2(refused.err.startsWith("oecs: ") && refused.err.contains(cause), qPrintable(refused.err)); \
        QCOMPARE(refused.err.count('\n'), 1);                                                               \
        QCOMPARE(refused.out, "");                                                                          \
        QCOMPARE(refused.status, 2);                                                                        \
    } while (false)

/// Runs the `oecs` program in a folder of its own.
class CliFixture {
public:
    /// Gives the next test an empty folder.
    void begin() {
        folder.emplace();
        environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QFileInfo{OECS_PROGRAM}.path() + ':' + environment.value("PATH"));
    }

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

    std::optional<QTemporaryDir> folder;
    QProcessEnvironment environment;
};
