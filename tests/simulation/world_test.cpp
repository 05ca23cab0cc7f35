#include "simulation.hpp"

#include <support/checks.hpp>

class WorldTest : public QObject {
    Q_OBJECT

public:
    /// A long run is one test function.
    static void initMain() { qputenv("QTEST_FUNCTION_TIMEOUT", "86400000"); }

private slots:
    void aWorldAgreesWithItsTwinWhateverIsDoneToIt() {
        const simulation::Outcome outcome = simulation::simulate(10);
        qInfo("%s", outcome.summary.c_str());
        QVERIFY2(outcome.fault.empty(), outcome.fault.c_str());
        COMPARE_TEXT(outcome.missing, "");
    }
};

QTEST_APPLESS_MAIN(WorldTest)
#include "world_test.moc"
