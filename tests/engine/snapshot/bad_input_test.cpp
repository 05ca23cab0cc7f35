#include <engine/snapshot/fixtures.hpp>
#include <oecs/io/checksum.hpp>

#include <QTemporaryDir>

#include <fstream>
#include <sstream>

using namespace oecs;
using namespace saved;
using namespace std::string_literals;

namespace {

void putNumber(std::string& bytes, std::size_t place, std::uint64_t number) {
    for (std::size_t i = 0; i < 8; ++i) {
        bytes[place + 7 - i] = static_cast<char>(number >> (8 * i));
    }
}

// The places that docs/formats.md promises.
constexpr std::size_t versionPlace = 30;
constexpr std::size_t sizePlace = 37;

/// With the right size and checksum, as a faulty writer would leave it.
std::string sealed(std::string bytes) {
    putNumber(bytes, sizePlace, bytes.size());
    putNumber(bytes, bytes.size() - 8, detail::checksum({bytes.data(), bytes.size() - 8}));
    return bytes;
}

std::string replaced(std::string bytes, const std::string& from, const std::string& to) {
    return sealed(bytes.replace(bytes.find(from), from.size(), to));
}

Node nested(int levels) {
    return levels == 1 ? Node{} : Node{{nested(levels - 1)}};
}

struct SaveInside {
    void execute(World& world) const { (void)save_to_bytes(world); }
};
OECS_COMMAND(SaveInside);

} // namespace

class BadInputTest : public QObject {
    Q_OBJECT

    std::string sample_;
    std::unique_ptr<World> world_;
    std::string before_;
    Subscription watch_;
    int changes_ = 0;

    QString refusal(const std::string& bytes, const LoadOptions& options = {}) {
        std::istringstream in{bytes};
        return errorOf([&] { load(*world_, in, options); });
    }

private slots:
    void initTestCase() {
        World world;
        fill(world);
        sample_ = save_to_bytes(world);
    }

    void init() {
        world_ = std::make_unique<World>();
        world_->add(world_->create(), Name{"open"});
        before_ = save_to_bytes(*world_);
        watch_ = world_->observe_entities().subscribe([this](const Change&) { ++changes_; });
    }

    // No refusal may leave a trace in the open world.
    void cleanup() {
        world_->post_changes();
        QCOMPARE(save_to_bytes(*world_), before_);
        QCOMPARE(world_->schema().size(), World{}.schema().size());
        QCOMPARE(changes_, 0);
    }

    void aSnapshotCutAtAnyByteIsRefusedAsCutShort() {
        for (std::size_t size = 1; size < sample_.size(); ++size) {
            const QString error = refusal(sample_.substr(0, size));
            QVERIFY2(error.startsWith("load: the snapshot is cut short after"), qPrintable(error));
        }
    }

    void anOpenTickWhoseTimeNoTickCanHaveIsRefused() {
        World world;
        SystemGroup systems{world};
        systems.add("first", [] {});
        systems.add("second", [] {});
        systems.step_timed(1);
        // -1, infinity and a NaN
        for (const std::string& time : {"\xBF\x80"s, "\x7F\x80"s, "\x7F\xC0"s}) {
            QCOMPARE(refusal(replaced(save_to_bytes(world), "delta_time\xCA\x3F\x80", "delta_time\xCA" + time)),
                     "load: open_tick: its time is negative or not finite");
        }
    }

    void aSnapshotWithAnyByteFlippedIsRefused() {
        for (std::size_t place = 0; place < sample_.size(); ++place) {
            for (const int mask : {0x01, 0xFF}) {
                std::string bytes = sample_;
                bytes[place] = static_cast<char>(bytes[place] ^ mask);
                QVERIFY2(refusal(bytes).startsWith("load: "), qPrintable(QString::number(place)));
            }
        }
    }

    void behindTheChecksumAnyChangedByteGivesAnErrorOrAWorldThatSavesAgain() {
        // Renamed types have no code, so the second pass goes through stand-ins.
        for (const std::string& sound :
             {sample_, sealed(QByteArray::fromStdString(sample_).replace("saved::", "other::").toStdString())}) {
            int loaded = 0;
            for (std::size_t place = sizePlace + 8; place < sound.size() - 8; ++place) {
                for (const int step : {1, -1, 0x80}) {
                    std::string bytes = sound;
                    bytes[place] = static_cast<char>(bytes[place] + step);
                    World world;
                    if (errorOf([&] { load_from_bytes(world, sealed(bytes)); }) == "no error") {
                        const std::string again = save_to_bytes(world);
                        load_from_bytes(world, again);
                        QVERIFY2(save_to_bytes(world) == again, qPrintable(QString::number(place)));
                        ++loaded;
                    }
                }
            }
            QVERIFY(loaded > 100);
        }
    }

    void eachKindOfWrongFileIsNamed() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("a.oecs").toStdString();
        const auto refusalOfFile = [&] {
            return errorOf([&] { load(*world_, path); }).remove("load " + folder.filePath("a.oecs") + ": ");
        };
        QCOMPARE(refusalOfFile(), "No such file or directory");
        std::string newer = sample_;
        newer[versionPlace] = 3;
        std::string corrupt = sample_;
        ++corrupt[200];
        for (const auto& [bytes, message] : std::vector<std::pair<std::string, QString>>{
                 {"", "it is empty"},
                 {"id,name\n1,x\n", "it is not an oecs snapshot"},
                 {newer,
                  "the snapshot has format version 3, and this program reads up to 2; open it with a newer oecs"},
                 {corrupt, "the snapshot is damaged: its checksum does not match"},
                 {sample_ + "x",
                  QString{"the snapshot is damaged: more data follows its %1 bytes"}.arg(sample_.size())}}) {
            std::ofstream{path, std::ios::binary} << bytes;
            QCOMPARE(refusalOfFile(), message);
        }
        std::istringstream foreign{"{}"};
        VERIFY_ERROR((void)read_snapshot_header(foreign), "not an oecs snapshot");
    }

    void noDeclaredSizeIsBelieved() {
        std::string huge = sample_;
        putNumber(huge, sizePlace, 1ULL << 60U);
        QVERIFY(refusal(huge).contains("limit of 4294967296 bytes"));
        QVERIFY(refusal(huge, {.max_bytes = UINT64_MAX}).contains("cut short"));
        QVERIFY(refusal(replaced(sample_, "commands\x91", "commands\xDD\xFF\xFF\xFF\xFF")).contains("ends early"));
        QVERIFY(refusal(replaced(sample_, "versions\x91", "versions\x92\x92\xCE\x7F\xFF\xFF\xFF\x01"))
                    .contains("limit of 16,777,214"));
        QVERIFY(refusal(replaced(sample_, "fixed_string\x40", "fixed_string\xCE\x03\x00\x00\x00"s))
                    .contains("declared larger than the data"));
    }

    void whatNoWorldCouldHoldIsRefusedWithItsPlace() {
        QCOMPARE(refusal(replaced(sample_, "alive\x91\x92\x00\xC4\x08\x0E"s, "alive\x91\x92\x00\xC4\x08\x06"s)),
                 "load: saved::Frozen has a value for id 3, which is not alive");
        QCOMPARE(refusal(replaced(sample_, "\xC0\xC4\x04\x01\x03"s, "\xC0\xC4\x04\x02\x03"s)),
                 "load: saved::Follows of Entity(2:v2) has the target Entity(3:v2), which is not alive");
        QCOMPARE(refusal(replaced(sample_, "\xDC\x00\x10\xC4\x01\x01"s, "\xDC\x00\x10\xC4\x01\x02"s)),
                 "load: saved::Everything.flag: a bool is neither 0 nor 1");
    }

    void theSizeLimitHoldsForLoadAndSave() {
        QVERIFY(refusal(sample_, {.max_bytes = sample_.size() - 1}).contains("more than the limit"));
        World world;
        load_from_bytes(world, sample_, {.max_bytes = sample_.size()});
        QCOMPARE(save_to_bytes(world, {sample_.size()}), sample_);
        VERIFY_ERROR((void)save_to_bytes(world, {sample_.size() - 1}), "more than the limit");
    }

    void aSaveRefusesWhatALoadWouldAndKeepsTheOldFile() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("a.oecs").toStdString();
        World world;
        world.set_singleton(nested(32));
        save(world, path);
        world.set_singleton(nested(33));
        VERIFY_ERROR(save(world, path),
                     "a.oecs: saved::Node.children: the value is nested deeper than the limit of 64");
        load(world, path);
        world.set_singleton(Name{std::string((64U << 20U) + 1, 'x')});
        VERIFY_ERROR(save(world, path), "oecs::Name.text: a value of 67108865 bytes is over the limit of 64 MiB");
        load(world, path);
        QVERIFY(equal(ValueView::of(world.read_singleton<Node>()), ValueView::of(nested(32))));
        std::ofstream closed;
        VERIFY_ERROR(save(world, closed), "could not be written");
    }

    void progressRisesToOneAndCanCancelAtAnyPoint() {
        std::vector<double> reports;
        World world;
        std::istringstream in{sample_};
        load(world, in, {.progress = [&](double done) { return reports.push_back(done), true; }});
        QVERIFY(reports.size() > 3 && std::ranges::is_sorted(reports) && reports.back() == 1);
        for (const double stop : reports) {
            QCOMPARE(refusal(sample_, {.progress = [=](double done) { return done < stop; }}), "load: cancelled");
        }
    }

    void savingAndLoadingWaitForTheWorldToBeAtRest() {
        World world;
        world.create<Position>();
        world.for_each<Position>(
            [&](Position&) { VERIFY_ERROR(load_from_bytes(world, sample_), "inside a query loop"); });
        world.commands().enqueue(SaveInside{});
        world.execute_commands();
        QCOMPARE((*world.commands().errors().begin()).message, "save: this cannot be done inside a command");
    }
};

QTEST_APPLESS_MAIN(BadInputTest)
#include "bad_input_test.moc"
