#include "cave.hpp"

#include <oecs/debug/profile.hpp>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include <random>

using namespace dungeon;

namespace {

oecs::TimedRun stretch(oecs::WriterKind kind, const char* name, std::uint32_t thread, std::uint64_t start,
                       std::uint64_t nanoseconds) {
    return {.writer = {kind, name}, .thread = thread, .start = start, .nanoseconds = nanoseconds};
}

QString summary(const oecs::Profile& profile) {
    QStringList rows;
    for (const oecs::RunTimes& row : profile.rows()) {
        rows << qt(row.kind + ' ' + row.name + ' ' + std::to_string(row.runs));
    }
    rows.sort();
    return rows.join("; ");
}

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

private slots:
    void timeOnSeveralThreadsCountsOnceAndTheRecordersApart() {
        using enum oecs::WriterKind;
        const oecs::TickRuns tick{7,
                                  90,
                                  {stretch(System, "move", 0, 0, 100),
                                   stretch(System, "move", 1, 10, 120),
                                   stretch(System, "think", 2, 20, 30),
                                   {.is_recorder = true, .start = 130, .nanoseconds = 40},
                                   stretch(Command, "Hit", 0, 170, 200),
                                   stretch(Command, "Hit", 0, 370, 10),
                                   stretch(System, "move", 0, 380, 5)}};
        oecs::Profile profile;
        profile.add(tick);
        QStringList rows;
        for (const oecs::RunTimes& row : profile.rows()) {
            rows << QString("%1 %2 %3 %4 %5")
                        .arg(qt(row.name))
                        .arg(row.runs)
                        .arg(row.mean)
                        .arg(row.worst)
                        .arg(row.worst_tick);
        }
        QCOMPARE(rows.join("; "), "Hit 2 105 200 7; move 1 135 135 7; think 1 30 30 7");
        QCOMPARE(profile.ticks().worst, 345U);
        QCOMPARE(profile.recorder().worst, 40U);
    }

    void thePercentileIsNeverLowAndWithinOnePercent() {
        for (unsigned seed = 1; seed <= 40; ++seed) {
            std::mt19937_64 random{seed};
            std::vector<std::uint64_t> times(1 + random() % 1500);
            oecs::Profile profile;
            for (std::uint64_t& time : times) {
                time = random() % (std::uint64_t{2} << (random() % 40));
                profile.add({.runs = {stretch(oecs::WriterKind::System, "any", 0, 0, time)}});
            }
            std::ranges::sort(times);
            const std::uint64_t exact = times[(times.size() * 99 + 99) / 100 - 1];
            const oecs::RunTimes row = profile.rows().at(0);
            QVERIFY2(row.percentile_99 >= exact && row.percentile_99 <= exact + exact / 100,
                     qPrintable(QString::number(seed)));
            QCOMPARE(row.worst, times.back());
        }
    }

    void aTickThatIsSteppedThroughIsOneTickWhoseRunsFollowEachOther() {
        Cave cave;
        cave.run({"tick 2000", "step", "step"});
        const oecs::History& history = cave.session.history();
        QCOMPARE(summary(oecs::profile_of(history)), "command Hurt 4002; system bleed 2001; system walk 2001");
        std::uint64_t ticks = 0;
        oecs::visit_ticks(history, history.first(), history.last(), [&](const oecs::TickRuns& tick) {
            QCOMPARE(tick.tick, ++ticks);
            QCOMPARE(history.tick_at(tick.end), tick.tick);
            QStringList order;
            std::uint64_t total = 0;
            for (const oecs::TimedRun& run : tick.whole_runs()) {
                order << qt(std::string{run.writer.name()});
                total += run.nanoseconds;
            }
            QCOMPARE(order.join(' '), "bleed Hurt Hurt walk");
            QCOMPARE(tick.game_time(), total);
        });
        QCOMPARE(ticks, 2001U);
    }

    void aTraceHasACompleteEventForEachRun() {
        const QTemporaryDir folder;
        Cave cave;
        cave.session.systems().add("say \"hi\"", [](oecs::World&) {});
        cave.run({"tick 400"});
        oecs::write_trace(cave.session.history(), folder.filePath("run.json").toStdString());
        QFile file{folder.filePath("run.json")};
        QVERIFY(file.open(QIODevice::ReadOnly));
        std::map<QString, int> counts;
        double reached = 0;
        for (const QJsonValue item : QJsonDocument::fromJson(file.readAll())["traceEvents"].toArray()) {
            ++counts[item["ph"].toString() + ' ' + item["cat"].toString() + ' ' + item["name"].toString()];
            QVERIFY(item["ts"].toDouble() >= reached - 0.0005);
            reached = item["ts"].toDouble() + item["dur"].toDouble();
        }
        const std::map<QString, int> expected{
            {"X system bleed", 400}, {"X system walk", 400}, {"X system say \"hi\"", 400}, {"X command Hurt", 800}};
        QCOMPARE(counts, expected);
    }

    void aTraceReplacesNoOtherKindOfFileAndNothingIfItIsCancelled() {
        const QTemporaryDir folder;
        Cave cave;
        cave.run({"tick"});
        const std::filesystem::path saved = folder.filePath("world.json").toStdString();
        cave.session.save(saved);
        const auto size = std::filesystem::file_size(saved);
        QVERIFY_THROWS_EXCEPTION(oecs::Error, oecs::write_trace(cave.session.history(), saved));
        QCOMPARE(std::filesystem::file_size(saved), size);
        const std::filesystem::path trace = folder.filePath("run.json").toStdString();
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled,
                                 oecs::write_trace(cave.session.history(), trace, [](double) { return false; }));
        QVERIFY(!std::filesystem::exists(trace));
    }

    void aTimeHasThreeFiguresInTheUnitThatSuitsIt() {
        QStringList texts;
        for (const std::uint64_t time :
             {0ULL, 999ULL, 1000ULL, 12'540ULL, 999'600ULL, 74'100'000ULL, 1'234'000'000'000ULL}) {
            texts << qt(oecs::duration_text(time));
        }
        QCOMPARE(texts.join(", "), "0 ns, 999 ns, 1.00 µs, 12.5 µs, 1.00 ms, 74.1 ms, 1234 s");
    }
};

QTEST_GUILESS_MAIN(ProfileTest)
#include "profile_test.moc"
