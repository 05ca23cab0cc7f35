// Saving and opening recordings, whole and not.
#include <engine/history/arena.hpp>

#include <oecs/history/recording_file.hpp>

#include <QFile>
#include <QTemporaryDir>

using namespace oecs;
using namespace arena;

class RecordingFileTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::filesystem::path file_ = folder_.filePath("run.oecsrec").toStdString();

    [[nodiscard]] QByteArray content() const {
        QFile in{QString::fromStdString(file_)};
        return in.open(QFile::ReadOnly) ? in.readAll() : QByteArray{};
    }
    void write(const QByteArray& data) const {
        QFile out{QString::fromStdString(file_)};
        // Emptying a file first would make some file systems wait for the disk.
        QVERIFY(out.open(QFile::ReadWrite));
        out.write(data);
        out.resize(data.size());
    }
    [[nodiscard]] QString opening() const {
        return refusal([&] { (void)open_recording(file_); }).replace(folder_.path() + '/', "");
    }

private Q_SLOTS:
    void aRangeIsSavedFromTheStartOfItsFirstTick() {
        GameInstance game{"arena", 1};
        const Recorder recorder{game.world()};
        for (int i = 0; i < 6; ++i) {
            game.systems().run_timed(1);
        }
        const History& all = recorder.history();
        save_recording(all, file_, all.end_of_tick(2).value_or(0) + 3, all.end_of_tick(5).value_or(0));
        const History part = open_recording(file_).history;
        QCOMPARE(bytes(part, part.first()), bytes(all, all.end_of_tick(2).value_or(0)));
        QCOMPARE(bytes(part, part.last()), bytes(all, all.end_of_tick(5).value_or(0)));
    }

    void aRecordingOpensWithoutItsTypes() {
        World world;
        const TypeRef mana = TypeBuilder::component("mod::Mana")
                                 .field("amount", Value::of(30))
                                 .field("spells", *list_of(type_of<std::string>()))
                                 .build();
        const TypeId type = world.register_type(*mana);
        {
            const Recorder recorder{world, {.file = file_}};
            world.get(world.create({type}), type).field("spells").append().set_text("frost");
        }
        const History history = open_recording(file_).history;
        QCOMPARE(bytes(history, history.last()), bytes(world));
    }

    void aFileCutAnywhereGivesAnErrorOrTheStepsBefore() {
        GameInstance game{"arena", 1};
        Recorder recorder{game.world(), {.max_bytes = 30'000}};
        recorder.use_store({});
        game.systems().run_timed(1);
        game.systems().run_timed(1);
        const History& whole = recorder.history();
        save_recording(whole, file_);
        const QByteArray all = content();
        std::vector<Moment> reached;
        for (qsizetype size = 0; size < all.size(); ++size) {
            write(all.left(size));
            if (reached.empty() && !opening().isEmpty()) {
                continue;
            }
            const auto [history, warnings, branches] = open_recording(file_);
            if (reached.empty() || history.last() != reached.back()) {
                QCOMPARE(bytes(history, history.last()), bytes(whole, history.last()));
                reached.push_back(history.last());
            } else if (warnings.empty()) {
                QCOMPARE(all[size], '\x93'); // cut between two records
            }
        }
        QVERIFY(std::ranges::is_sorted(reached) && reached.size() > 2);
        QCOMPARE(reached.back(), whole.last());
    }

    void aFlippedByteNeverGivesAWrongWorld() {
        const History whole = played(1, 3);
        save_recording(whole, file_);
        const QByteArray all = content();
        int refused = 0;
        for (qsizetype at = 0; at < all.size(); ++at) {
            QByteArray damaged = all;
            damaged[at] = static_cast<char>(damaged[at] ^ (1 << (at % 8)));
            write(damaged);
            if (const QString why = opening(); !why.isEmpty()) {
                QVERIFY2(why.startsWith("open run.oecsrec: "), qPrintable(why));
                ++refused;
                continue;
            }
            const auto [history, warnings, branches] = open_recording(file_);
            QVERIFY2(history.last() == whole.last() || !warnings.empty(), qPrintable(QString::number(at)));
            QCOMPARE(bytes(history, history.last()), bytes(whole, history.last()));
        }
        QVERIFY(refused > 0);
    }

    void otherFilesAreRefusedByName() {
        write("");
        QCOMPARE(opening(), "open run.oecsrec: the file is empty");
        write("id,name\n1,sword\n2,shield\n3,a long enough line\n");
        QCOMPARE(opening(), "open run.oecsrec: this is not an oecs recording");
        QVERIFY(!is_recording(file_));
        write("");
        save(World{}, file_);
        QCOMPARE(opening(), "open run.oecsrec: this is a snapshot, not a recording");
        write("");
        save_recording(History{}, file_);
        QVERIFY(is_recording(file_));
        write(content().replace("version\x02", "version\x03"));
        QCOMPARE(opening(), "open run.oecsrec: the recording has format version 3, and this program reads up to 2; "
                            "open it with a newer oecs");

        World world;
        QVERIFY(refusal([&] { Recorder{world, {.file = file_ / "inside"}}; }).startsWith("record to "));
        const Recorder afterwards{world};
        QCOMPARE(refusal([&] { Recorder{world}; }), "this world is already being recorded");
    }
};

QTEST_APPLESS_MAIN(RecordingFileTest)
#include "recording_file_test.moc"
