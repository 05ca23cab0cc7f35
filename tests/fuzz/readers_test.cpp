// Keeps the harnesses working between runs of the fuzzer.
#include <fuzz/mutation.hpp>
#include <support/checks.hpp>

class ReadersTest : public QObject {
    Q_OBJECT

private slots:
    void eachReaderTakesItsSeedsAndSurvivesTheirMutations_data() {
        QTest::addColumn<std::size_t>("place");
        for (std::size_t place = 0; place < fuzz::readers.size(); ++place) {
            QTest::newRow(fuzz::readers[place]->name.data()) << place;
        }
    }

    void eachReaderTakesItsSeedsAndSurvivesTheirMutations() {
        QFETCH(std::size_t, place);
        const fuzz::Reader& reader = *fuzz::readers[place];
        oecs::Random random{place};
        const auto lengthen = [](std::string& bytes) { bytes += '\xC1'; };
        std::size_t number = 0;
        std::size_t refused = 0;
        for (const std::string& seed : reader.seeds()) {
            QVERIFY2(reader.read(seed), qPrintable(QString{"seed %1 is refused"}.arg(++number)));
            for (int round = 0; round < 10; ++round) {
                const std::string input = reader.is_packed ? fuzz::mutated(seed, random, lengthen)
                                                           : seed.substr(0, random.below(seed.size()));
                refused += reader.read(input) ? 0 : 1;
            }
        }
        QVERIFY(refused > 0);
    }
};

QTEST_APPLESS_MAIN(ReadersTest)
#include "readers_test.moc"
