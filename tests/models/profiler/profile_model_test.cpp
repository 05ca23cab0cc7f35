#include "../fixtures.hpp"

#include <models/profiler/profile_model.hpp>
#include <models/systems/systems_model.hpp>

#include <random>
#include <span>

using namespace sample;

class ProfileModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSlowestTickOfARangeIsThatOfAPlainSearch() {
        std::mt19937 random(3);
        TickTimes ticks;
        std::vector<float> plain;
        for (int round = 0; round < 2000; ++round) {
            plain.push_back(static_cast<float>(random() % 100'000));
            ticks.add({.game = plain.back()});
            const auto [from, last] = std::minmax({random() % plain.size(), random() % plain.size()});
            QCOMPARE(ticks[ticks.slowest(from, last + 1)].game,
                     std::ranges::max(std::span{plain}.subspan(from, last + 1 - from)));
        }
    }

    void theTableReadInSlicesIsThatOfTheWholeHistoryThroughBranches() {
        RecordedWorld past;
        Tested<ProfileModel> model(&past.inspector);
        for (const char* line : {"tick 3000", "Hurt who=2", "tick", "goto 2000", "tick 7"}) {
            past.run({line});
            QTRY_COMPARE(model.progress(), 1.0);
            QStringList rows;
            const oecs::Profile whole = oecs::profile_of(past.timeline().history());
            std::vector<oecs::RunTimes> all = whole.rows();
            all.insert(all.end(), {whole.ticks(), whole.recorder()});
            for (const oecs::RunTimes& row : all) {
                rows
                    << QString("%1 %2 %3").arg(QString::fromStdString(row.name)).arg(row.runs).arg(timeText(row.worst));
            }
            QCOMPARE(model.table({"name", "runs", "worst"}), rows.join("; "));
        }
        QCOMPARE(model.get(0, "runs"), "2007");
        QCOMPARE(model.ticks().size(), 2007U);
    }

    void theProfilerAndSystemsGiveTheTimesOfTheTickShown() {
        RecordedWorld past;
        past.run({"tick 100", "goto 31"});
        Tested<ProfileModel> model(&past.inspector);
        Tested<SystemsModel> systems(&past.inspector);
        const oecs::Step drift = past.timeline().history().outline(past.timeline().moment() - 2);
        QCOMPARE(drift.writer.name(), "drift");
        QCOMPARE(model.shownTick().tick, 31U);
        QCOMPARE(model.get(0, "shown"), timeText(drift.nanoseconds));
        QCOMPARE(systems.get(0, "time"), timeText(drift.nanoseconds));
        QCOMPARE(systems.get(0, "times").value<QList<double>>().size(), 31);
    }
};

OECS_TEST_CLASS(ProfileModelTest);
#include "profile_model_test.moc"
