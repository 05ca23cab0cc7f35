// What is on the disk after a save or a recording that was refused, killed, continued or branched, or had no room.

#include <engine/history/arena.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/timeline.hpp>
#include <support/full_disk.hpp>
#include <support/outdated_save.hpp>

#include <QDir>
#include <QTemporaryDir>

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace oecs;
using namespace arena;
using support::FullDisk;
using Then = FullDisk::Then;
namespace fs = std::filesystem;

namespace {

using Save = std::function<void(Session&, const fs::path&)>;

void start_recording(Session& session, const fs::path& file) {
    session.record_to(file);
}

/// What `action` returns or throws in a process of its own; or "killed".
QString in_child(const std::function<QString()>& action) {
    int ends[2];
    if (pipe(ends) != 0) {
        return "no pipe";
    }
    const pid_t child = fork();
    if (child == 0) {
        QString result;
        const QString error = refusal([&] { result = action(); });
        const QByteArray text = (result + error).toUtf8();
        _exit(write(ends[1], text.data(), static_cast<std::size_t>(text.size())) == text.size() ? 0 : 1);
    }
    close(ends[1]);
    QFile answer;
    answer.open(ends[0], QFile::ReadOnly, QFile::AutoCloseHandle);
    const QString text = answer.readAll();
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? "killed" : text;
}

bool has_unnamed_files(const fs::path& folder) {
    const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY, 0600);
    return descriptor >= 0 && close(descriptor) == 0;
}

std::unique_ptr<Session> played(int ticks, const fs::path& record_to = {}) {
    auto session = Session::open({.name = "arena"});
    record_to.empty() ? void() : session->record_to(record_to);
    for (int i = 0; i < ticks; ++i) {
        session->tick(0.1F);
    }
    return session;
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;
    fs::path file_;

    [[nodiscard]] QByteArray content() const {
        QFile in{file_};
        return in.open(QFile::ReadOnly) ? in.readAll() : QByteArray{};
    }
    void put(const QByteArray& data) const { std::ofstream{file_, std::ios::binary}.write(data.data(), data.size()); }
    [[nodiscard]] QStringList files() const { return QDir{folder_->path()}.entryList(QDir::Files | QDir::Hidden); }

    /// Fills the file with something of the kind that `saving` writes, and returns that.
    [[nodiscard]] QByteArray putEarlier(const Save& saving) const {
        saving(*played(0), file_);
        fs::remove(file_.string() + ".txt");
        return content();
    }

    static void addWaysToSave() {
        QTest::addColumn<Save>("saving");
        QTest::addColumn<QString>("verb");
        QTest::newRow("a world") << Save{[](Session& session, const fs::path& to) { save(session.world(), to); }}
                                 << "save";
        QTest::newRow("a session") << Save{&Session::save} << "save";
        QTest::newRow("the start of a recording") << Save{start_recording} << "record to";
        QTest::newRow("a range") << Save{[](Session& session, const fs::path& to) {
            session.export_recording(to, 0, session.moment());
        }} << "record to";
        QTest::newRow("console lines") << Save{[](Session& session, const fs::path& to) {
            session.export_lines(to, to.string() + ".txt", 0, session.moment());
        }} << "export to";
    }

    /// The file opens as a beginning of `whole`. Returns its last moment.
    [[nodiscard]] std::optional<Moment> prefixOf(const History& whole) const {
        const History history = open_recording(file_).history;
        return bytes(history, history.last()) == bytes(whole, history.last()) ? std::optional{history.last()}
                                                                              : std::nullopt;
    }

private Q_SLOTS:
    void init() { file_ = folder_.emplace().filePath("file").toStdString(); }

    void aSaveThatIsKilledOrFindsTheDiskFullLeavesTheOldFileAlone_data() { addWaysToSave(); }
    void aSaveThatIsKilledOrFindsTheDiskFullLeavesTheOldFileAlone() {
        QFETCH(Save, saving);
        QFETCH(QString, verb);
        const QTemporaryDir elsewhere;
        saving(*played(2), elsewhere.filePath("file").toStdString());
        // The times of steps make a recording's size vary a little, and one that has only begun has no index yet.
        const std::size_t whole = fs::file_size(elsewhere.filePath("file").toStdString());
        const bool begins = QByteArray{QTest::currentDataTag()}.startsWith("the start");
        const std::size_t size = begins ? whole / 2 : whole - (verb == "record to" ? 64 : 0);
        const QByteArray old = putEarlier(saving);
        for (const Then then : {Then::WritesFail, Then::ProcessDies}) {
            for (const std::size_t room : {std::size_t{0}, std::size_t{1}, size / 2, size - 1}) {
                const QString result = in_child([&] {
                    const auto session = played(2);
                    const FullDisk full{room, then};
                    return saving(*session, file_), "saved";
                });
                QCOMPARE(result, then == Then::ProcessDies
                                     ? "killed"
                                     : verb + ' ' + folder_->filePath("file") + ": File too large");
                QCOMPARE(content(), old);
                if (then == Then::WritesFail || has_unnamed_files(file_.parent_path())) {
                    QCOMPARE(files(), QStringList{"file"});
                }
            }
        }
    }

    void aReadOnlyFolderOrFileIsRefusedAndLeftAlone_data() { addWaysToSave(); }
    void aReadOnlyFolderOrFileIsRefusedAndLeftAlone() {
        QFETCH(Save, saving);
        QFETCH(QString, verb);
        const QByteArray old = putEarlier(saving);
        for (const auto& [of_folder, of_file] : {std::pair{0555, 0666}, std::pair{0777, 0444}}) {
            fs::permissions(file_.parent_path(), static_cast<fs::perms>(of_folder));
            fs::permissions(file_, static_cast<fs::perms>(of_file));
            const QString result = in_child([&] {
                const auto session = played(2);
                constexpr uid_t nobody = 65534;
                if (geteuid() == 0 && setuid(nobody) != 0) {
                    return "still root";
                }
                return saving(*session, file_), "saved";
            });
            fs::permissions(file_.parent_path(), fs::perms::owner_all);
            if (result == "still root") {
                QSKIP("root may write anywhere, and cannot become another user here");
            }
            QCOMPARE(result, verb + ' ' + folder_->filePath("file") + ": Permission denied");
            QCOMPARE(content(), old);
            QCOMPARE(files(), QStringList{"file"});
        }
    }

    void onlyAFileOfTheSameKindIsReplacedByAnyPath_data() { addWaysToSave(); }
    void onlyAFileOfTheSameKindIsReplacedByAnyPath() {
        QFETCH(Save, saving);
        QFETCH(QString, verb);
        const bool records = verb == "record to";
        const QByteArray own = putEarlier(saving);
        put("");
        const QByteArray other = putEarlier(records ? Save{&Session::save} : Save{start_recording});
        const fs::path folder = file_.parent_path();
        fs::create_symlink("file", folder / "link");
        fs::create_hard_link(file_, folder / "twin");
        for (const auto& [old, noun] : {std::pair{other, records ? "a snapshot" : "a recording"},
                                        {"int main() {}", "text"},
                                        {"\x89PNG\r\n", "a picture"},
                                        {QByteArray(9, '\0'), "other data"}}) {
            put(old);
            for (const fs::path& path : {file_, folder / "link", folder / "twin", folder / "." / "file"}) {
                QCOMPARE(refusal([&] { saving(*played(1), path); }),
                         verb + ' ' + path.c_str() + ": it holds " + noun + ", not " +
                             (records ? "a recording" : "a snapshot") + "; choose another name, or delete it first");
                QCOMPARE(content(), old);
                QCOMPARE(files(), (QStringList{"file", "link", "twin"}));
            }
        }
        for (const QByteArray& old : {own, QByteArray{}}) {
            put(old);
            saving(*played(0), folder / "link");
            QCOMPARE(content(), own);
        }
    }

    void theOwnerAndGroupAreKept_data() { addWaysToSave(); }
    void theOwnerAndGroupAreKept() {
        QFETCH(Save, saving);
        put("");
        if (chown(file_.c_str(), 1234, 5678) != 0) {
            QSKIP("only root can give a file away");
        }
        saving(*played(1), file_);
        struct stat now {};
        QVERIFY(stat(file_.c_str(), &now) == 0 && now.st_size > 0);
        QCOMPARE(std::pair(now.st_uid, now.st_gid), std::pair(1234U, 5678U));
    }

    void anExportWritesNeitherFileIfOneIsRefused() {
        const auto session = played(2);
        const fs::path folder = file_.parent_path();
        const auto exporting = [&](const fs::path& lines) {
            return refusal([&] { session->export_lines(folder / "a.oecs", lines, 0, session->moment()); });
        };
        session->save(file_);
        QVERIFY(exporting(file_).contains("it holds a snapshot, not text"));
        QVERIFY(exporting(folder / "." / "a.oecs").endsWith("the snapshot goes to the same file"));
        put("int main() {}");
        fs::create_symlink("file", folder / "a.txt");
        QVERIFY(exporting(folder / "a.txt").contains("holds another kind of text"));
        QCOMPARE(content(), "int main() {}");
        QCOMPARE(files(), (QStringList{"a.txt", "file"}));
    }

    void aSnapshotIsNotSavedOverWithLessThanItHolds() {
        support::save_outdated(file_, "arena", "arena::Gone");
        Session::open({.name = file_})->save(file_);

        support::save_outdated(file_, "arena", "arena::Health");
        const QByteArray old = content();
        const auto session = Session::open({.name = file_});
        QVERIFY(
            refusal([&] { session->save(file_); }).contains("it holds what this world has lost (arena::Health.colour"));
        QVERIFY(
            refusal([&] { session->export_lines(file_, file_.string() + ".txt", 0, 0); }).contains("Health.colour"));
        QCOMPARE(content(), old);

        const PendingSave anyway = session->begin_save(file_);
        anyway.write();
        session->end_save(anyway);
        QCOMPARE(session->loss_on_saving(file_), "");
    }

    void whatAnotherProgramHasSavedSinceIsNotSavedOver() {
        played(1)->save(file_);
        const auto session = Session::open({.name = file_});
        played(1)->save(file_);
        session->tick();
        session->save(file_);
        session->save(file_);

        played(3)->save(file_);
        const QByteArray theirs = content();
        QVERIFY(refusal([&] { session->save(file_); }).contains("another program has written to it"));
        QCOMPARE(content(), theirs);
        fs::remove(file_);
        session->save(file_);
        QCOMPARE(content(), bytes(session->world()));
    }

    void aFileThatIsBeingRecordedToTakesNoOtherOutput() {
        auto first = played(1, file_);
        const auto second = played(1);
        QVERIFY(refusal([&] { second->record_to(file_); }).contains("another run is recording to it"));
        QVERIFY(refusal([&] { save_recording(second->history(), file_); }).contains("another run is recording to it"));
        QVERIFY(in_child([&] { return played(1, file_), "recorded"; }).contains("another run is recording to it"));
        first->record_to(file_);
        first->go_to(0);
        first->tick();
        QVERIFY(refusal([&] { second->record_to(file_); }).contains("another run is recording to it"));
        const History kept = open_recording(file_).history;
        QCOMPARE(bytes(kept, kept.last()), bytes(first->world()));
        first.reset();
        second->record_to(file_);
        QCOMPARE(open_recording(file_).history.last(), second->history().last());
    }

    void aRecordingThatFailsToBeginLeavesNoFile() {
        const auto session = played(1);
        const FullDisk full{10};
        QVERIFY(refusal([&] { session->record_to(file_); }).endsWith("File too large"));
        QCOMPARE(files(), QStringList{});
    }

    // The twin keeps its whole history in memory.
    void aFileHoldsThePresentBranchFromItsStartHoweverLittleIsInMemory() {
        for (std::uint64_t seed = 1; seed < 6; seed += 2) {
            GameInstance game{game_named("arena"), seed};
            GameInstance twin{game_named("arena"), seed};
            Timeline small{game.world(), {.max_bytes = 300'000, .file = file_}};
            Timeline whole{twin.world()};
            Random ours{seed};
            Random theirs{seed};
            for (int round = 0; round < 12; ++round) {
                for (int i = 0; i < 60; ++i) {
                    act(game, ours);
                    act(twin, theirs);
                }
                for (Timeline* timeline : {&small, &whole}) {
                    timeline->recorder().flush();
                    timeline->go_to(timeline->history().last() - 20);
                    (void)timeline->resume();
                    if (round % 3 == 2) {
                        (void)timeline->switch_to(timeline->branches().back().number);
                    }
                }
                const auto [kept, warnings, saved_branches] = open_recording(file_);
                QVERIFY2(warnings.empty() && kept.last() == whole.history().last(),
                         QByteArray::number(qulonglong{seed}));
                for (const Moment moment : {Moment{0}, kept.last() / 2, kept.last()}) {
                    QCOMPARE(bytes(kept, moment), bytes(whole.history(), moment));
                }
            }
            QVERIFY(small.history().first() == 0 && small.history().bytes() <= 300'000);
        }
    }

    void aContinuedRecordingKeepsTheTicksThatAreNotInMemory() {
        const fs::path copy = file_.string() + "2";
        for (const fs::path& output : {copy, file_}) {
            for (const bool branches : {false, true}) {
                played(200, file_);
                put(content().chopped(3));
                const History all = open_recording(file_).history;
                History tail = open_recording(file_, {.max_bytes = 10'000}).history;
                const Moment fork = all.end_of_tick(branches ? 195 : 199).value_or(0);
                GameInstance game{game_named("arena")};
                load_from_bytes(game, all.snapshot(fork));
                const Recorder recorder{game.world(), branches ? tail.until(fork) : std::move(tail), {.file = output}};
                game.world().commands().enqueue(Hurt{game.world().find(2), 1});
                game.systems().run_logical();

                const auto [kept, warnings, saved_branches] = open_recording(output);
                QVERIFY(warnings.empty());
                QCOMPARE(bytes(kept, 0), bytes(all, 0));
                QCOMPARE(bytes(kept, fork), bytes(all, fork));
                QCOMPARE(bytes(kept, kept.last()), bytes(game.world()));
            }
        }
    }

    void aRecordingThatHasChangedSinceItWasReadIsNotContinued() {
        played(2, file_);
        const auto session = Session::open({.name = file_});
        played(3, file_);
        const QByteArray theirs = content();
        QVERIFY(refusal([&] { session->record_to(file_); }).contains("written to since it was read"));
        QCOMPARE(content(), theirs);
    }

    void aDeviceCanFollowABranch() {
        const auto session = played(2, "/dev/null");
        session->go_to_tick(1);
        session->tick();
        QCOMPARE(session->world().tick(), 2U);
        QCOMPARE(session->problems().size(), 0U);
    }

    void aRecorderWithNoCallbackSaysOnceThatTheDiskIsFull() {
        const QString heard = in_child([&] {
            int ends[2];
            if (pipe(ends) != 0 || dup2(ends[1], STDERR_FILENO) < 0) {
                return QString{"no pipe"};
            }
            GameInstance game{game_named("arena"), 1};
            const Recorder recorder{game.world(), {.file = file_}};
            const QString before = QString::fromStdString(recorder.failure());
            const FullDisk full{fs::file_size(file_)};
            game.systems().run_logical();
            game.systems().run_logical();
            std::fputs("|", stderr);
            std::string printed(1000, '\0');
            printed.resize(static_cast<std::size_t>(read(ends[0], printed.data(), printed.size())));
            return before + QString::fromStdString(printed + recorder.failure());
        });
        QCOMPARE(heard, QString{"oecs: %1\n|%1"}.arg("record to " + folder_->filePath("file") + ": File too large"));
    }

    void aRunThatIsKilledOrFillsTheDiskLeavesTheStepsBefore() {
        played(40, file_);
        const History whole = open_recording(file_).history.detached();
        for (const Then then : {Then::WritesFail, Then::ProcessDies}) {
            Moment reached = 0;
            for (const std::size_t room : {5'000, 10'000, 20'000}) {
                const QString result = in_child([&] {
                    // The disk has no room for a backlog, so each step is written as it ends.
                    const auto session = Session::open({.name = "arena"});
                    {
                        const FullDisk no_backlog{room};
                        session->record_to(file_);
                    }
                    const FullDisk full{room, then};
                    while (session->world().tick() < 40) {
                        session->tick(0.1F);
                    }
                    const bool went_on = bytes(session->world()) == bytes(whole, whole.last());
                    return went_on && session->problems().size() == 1
                               ? QString::fromStdString(session->problems().begin()->message)
                               : "the run suffered, or was not told once";
                });
                QCOMPARE(result, then == Then::ProcessDies
                                     ? "killed"
                                     : "record to " + folder_->filePath("file") + ": File too large");
                QCOMPARE(fs::file_size(file_), room);
                QVERIFY(prefixOf(whole) > std::exchange(reached, open_recording(file_).history.last()));
            }
        }
    }

    void aRecordingWhoseLastSectorsAreZerosGivesTheStepsBefore() {
        played(0, file_);
        const qsizetype first_moment = content().size();
        {
            const auto session = played(0, file_);
            session->set_history_limit(60'000);
            while (session->world().tick() < 30) {
                session->tick(0.1F);
            }
        }
        const QByteArray all = content();
        const History whole = open_recording(file_).history;
        fs::remove(file_);
        Moment reached = 0;
        for (qsizetype kept = (first_moment / 512 + 1) * 512; kept < all.size() - 20; kept += 512) {
            put(all.left(kept));
            const Moment whole_steps = open_recording(file_).history.last();
            put(all.left(kept).leftJustified(all.size(), '\0'));
            // The zeros may spare the outlines of one more block, and with them its first inputs.
            QCOMPARE_GE(prefixOf(whole), std::optional{whole_steps});
            QCOMPARE_GE(whole_steps, reached);
            QCOMPARE(open_recording(file_).warnings.empty(), false);
            reached = whole_steps;
        }
        QCOMPARE(reached, whole.last());
    }

    void aRecordingsLimitsCanBeLowered() {
        played(400, file_);
        QVERIFY(refusal([&] {
                    (void)open_recording(file_, {.max_record_bytes = 100});
                }).endsWith(" bytes is over the limit of 100 bytes"));
        const History whole = open_recording(file_).history;
        const auto [history, warnings, branches] = open_recording(file_, {.max_bytes = whole.bytes() / 4});
        QCOMPARE(bytes(history, 0), bytes(whole, 0));
        QCOMPARE(bytes(history, whole.last() / 2), bytes(whole, whole.last() / 2));
        QVERIFY(warnings.empty() && history.bytes() <= whole.bytes() / 4);
    }
};

QTEST_APPLESS_MAIN(FilesTest)
#include "files_test.moc"
