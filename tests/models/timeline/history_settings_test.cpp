#include "../fixtures.hpp"

#include <models/timeline/history_settings.hpp>
#include <models/values/last_writers.hpp>

#include <oecs/history/timeline.hpp>
#include <oecs/types/random.hpp>

using namespace sample;

class HistorySettingsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void settingsBoundTheHistoryAndLeaveTypesOut() {
        RecordedWorld past;
        HistorySettings settings;
        settings.setProperty("inspector", QVariant::fromValue(&past.inspector));
        settings.reload();
        QVERIFY(settings.setLimit("0").contains("from 1"));
        QCOMPARE(settings.setLimit("3"), "");
        settings.setRecorded("Position", false);
        QCOMPARE(settings.property("leftOut").toStringList(), QStringList{"Position"});
        past.run({"tick 3"});
        QCOMPARE(past.inspector.writers()->of("Position.x"), "tick 0 · outside");

        open(past.inspector);
        QCOMPARE(past.timeline().max_bytes(), size_t{3} << 20U);
    }

    void theNoisiestTypeIsListedFirstAndTheDiskBudgetHoldsForEveryWorld() {
        RecordedWorld past;
        HistorySettings settings;
        settings.setInspector(&past.inspector);
        // Rows that all change alike take next to no room, so each starts somewhere else.
        oecs::Random random{1};
        for (int made = 0; made < 999; ++made) {
            spawn(past.world, oecs::Name{"Bob"}, Position{static_cast<float>(random.below(100'000)) / 7, 0});
        }
        past.run({"tick 50"});
        QVERIFY(settings.setDiskBudget("nan").contains("from 0.01"));
        QCOMPARE(settings.setDiskBudget("0.5"), "");
        QVERIFY(finishes(settings.property("job").value<Job*>()));
        QCOMPARE(settings.property("written").toList().at(0).toMap()["name"], "Position");
        QVERIFY(settings.property("use").toString().startsWith("The history holds ticks 0 to 50, in "));

        auto stored = std::make_unique<oecs::Session>();
        stored->use_store({});
        past.inspector.setSession(std::move(stored));
        QCOMPARE(past.inspector.session()->disk_budget(), quint64{1} << 29U);
    }
};

OECS_TEST_CLASS(HistorySettingsTest);
#include "history_settings_test.moc"
