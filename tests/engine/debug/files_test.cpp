// What is on the disk after a save that was killed, had no room or had no right to write.

#include <engine/history/arena.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/recording_file.hpp>
#include <support/full_disk.hpp>

#include <QDir>
#include <QTemporaryDir>

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

using namespace oecs;
using namespace arena;
using support::FullDisk;
using Then = FullDisk::Then;
namespace fs = std::filesystem;

namespace {

using Save = std::function<void(Session&, const fs::path&)>;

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

    static void addWaysToSave() {
        QTest::addColumn<Save>("saving");
        QTest::addColumn<QString>("verb");
        QTest::newRow("a world") << Save{[](Session& session, const fs::path& to) { save(session.world(), to); }}
                                 << "save";
        QTest::newRow("a session") << Save{&Session::save} << "save";
        QTest::newRow("the start of a recording") << Save{&Session::record_to} << "record to";
        QTest::newRow("a range") << Save{[](Session& session, const fs::path& to) {
            session.export_recording(to, 0, session.moment());
        }} << "record to";
        QTest::newRow("console lines") << Save{[](Session& session, const fs::path& to) {
            session.export_lines(to, to.string() + ".txt", 0, session.moment());
        }} << "export to";
    }

    /// The file opens as a beginning of `whole`, and warns if it was torn. Returns its last moment.
    [[nodiscard]] std::optional<Moment> honestPrefixOf(const History& whole, const QByteArray& all) const {
        const auto [history, warnings] = open_recording(file_);
        const bool ends_between_records = all.startsWith(content()) && all.mid(content().size(), 2) == "\x93\xCF";
        const bool is_honest = bytes(history, history.last()) == bytes(whole, history.last()) &&
                               warnings.size() == (ends_between_records ? 0U : 1U);
        return is_honest ? std::optional{history.last()} : std::nullopt;
    }

private Q_SLOTS:
    void init() { file_ = folder_.emplace().filePath("file").toStdString(); }

    void aSaveThatIsKilledOrFindsTheDiskFullLeavesTheOldFileAlone_data() { addWaysToSave(); }
    void aSaveThatIsKilledOrFindsTheDiskFullLeavesTheOldFileAlone() {
        QFETCH(Save, saving);
        QFETCH(QString, verb);
        const QTemporaryDir elsewhere;
        saving(*played(2), elsewhere.filePath("file").toStdString());
        const std::size_t size = fs::file_size(elsewhere.filePath("file").toStdString());
        put("old");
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
                QCOMPARE(content(), "old");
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
        put("old");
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
            QCOMPARE(content(), "old");
            QCOMPARE(files(), QStringList{"file"});
        }
    }

    void aRunThatIsKilledOrFillsTheDiskLeavesTheStepsBefore() {
        played(4, file_);
        const History whole = open_recording(file_).history;
        const QByteArray all = content();
        for (const Then then : {Then::WritesFail, Then::ProcessDies}) {
            for (const qsizetype missing : {1, 100, 1000}) {
                const QString result = in_child([&] {
                    const FullDisk full{static_cast<std::size_t>(all.size() - missing), then};
                    const auto session = played(4, file_);
                    const bool went_on = bytes(session->world()) == bytes(whole, whole.last());
                    return went_on && session->problems().size() == 1
                               ? QString::fromStdString(session->problems().begin()->message)
                               : "the run suffered, or was not told once";
                });
                QCOMPARE(result, then == Then::ProcessDies
                                     ? "killed"
                                     : "record to " + folder_->filePath("file") + ": File too large");
                QCOMPARE(content(), all.chopped(missing));
                QVERIFY(honestPrefixOf(whole, all) > 0U);
            }
        }
    }

    void aRecordingWhoseLastSectorsAreZerosGivesTheStepsBefore() {
        played(0, file_);
        const qsizetype first_moment = content().size();
        played(30, file_);
        const History whole = open_recording(file_).history;
        const QByteArray all = content();
        Moment reached = 0;
        for (qsizetype kept = (first_moment / 512 + 1) * 512; kept < all.size() - 20; kept += 512) {
            put(all.left(kept));
            const Moment whole_steps = open_recording(file_).history.last();
            put(all.left(kept).leftJustified(all.size(), '\0'));
            reached = honestPrefixOf(whole, all).value_or(0);
            QVERIFY2(reached >= whole_steps && reached <= whole_steps + 1, QByteArray::number(kept));

            put(all.left(kept).leftJustified(all.size(), '\0') + 'x');
            QVERIFY(refusal([&] { (void)open_recording(file_); }).contains("it is damaged"));
        }
        QVERIFY(reached > whole.last() - 10);
    }

    void aRecordingsLimitsCanBeLowered() {
        played(400, file_);
        QVERIFY(refusal([&] {
                    (void)open_recording(file_, {.max_record_bytes = 100});
                }).endsWith(" bytes is over the limit of 100 bytes"));
        const History whole = open_recording(file_).history;
        const auto [history, warnings] = open_recording(file_, {.max_bytes = whole.bytes() / 4});
        QVERIFY(history.first() > 0 && history.bytes() <= whole.bytes() / 4);
        QCOMPARE(bytes(history, history.first()), bytes(whole, history.first()));
        QCOMPARE(warnings, std::vector{"the recording is larger than the history's limit, so it is shown from tick " +
                                       std::to_string(history.tick_at(history.first()))});
    }
};

QTEST_APPLESS_MAIN(FilesTest)
#include "files_test.moc"
