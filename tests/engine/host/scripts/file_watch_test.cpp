#include <support/checks.hpp>

#include <oecs/host/scripts/detail/file_watch.hpp>

#include <QTemporaryDir>

#include <fstream>

#include <fcntl.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace {

/// Watches `game/scripts` in a new folder.
struct Watched {
    Watched() {
        fs::create_directories(folder);
        watch.watch({folder});
    }

    void write(const fs::path& file) const { std::ofstream{root / file} << "text"; }

    std::string changes() {
        support::Trace trace;
        for (const fs::path& changed : watch.changes()) {
            trace.add(changed.lexically_relative(root));
        }
        return trace.take();
    }

    QTemporaryDir temporary;
    fs::path root = temporary.path().toStdString();
    fs::path folder = root / "game/scripts";
    oecs::detail::FileWatch watch;
};

} // namespace

class FileWatchTest : public QObject {
    Q_OBJECT

private slots:
    void aFileIsToldOfOnlyOnceItIsWhole() {
        Watched game;
        std::ofstream out{game.folder / "a.cpp"};
        out << "half" << std::flush;
        COMPARE_TEXT(game.changes(), "");
        out.close();
        COMPARE_TEXT(game.changes(), "game/scripts/a.cpp");
        fs::rename(game.folder / "a.cpp", game.folder / "b.cpp");
        COMPARE_TEXT(game.changes(), "game/scripts/a.cpp; game/scripts/b.cpp");
        COMPARE_TEXT(game.changes(), "");
    }

    void aNewLinkIsWholeAtOnce() {
        Watched game;
        game.write("shared.cpp");
        fs::create_symlink(game.root / "shared.cpp", game.folder / "soft.cpp");
        fs::create_hard_link(game.root / "shared.cpp", game.folder / "hard.cpp");
        COMPARE_TEXT(game.changes(), "game/scripts/hard.cpp; game/scripts/soft.cpp");
    }

    void theFolderThatHasThePathNowIsWatched_data() {
        QTest::addColumn<QString>("how");
        for (const char* how :
             {"deleted", "deleted while a shell is in it", "moved", "its parent moved", "moved during a flood"}) {
            QTest::newRow(how) << how;
        }
    }

    void theFolderThatHasThePathNowIsWatched() {
        QFETCH(const QString, how);
        Watched game;
        const int shell = how.contains("shell") ? open(game.folder.c_str(), O_RDONLY | O_CLOEXEC) : -1;
        if (how.contains("flood")) {
            int room = 0;
            std::ifstream{"/proc/sys/fs/inotify/max_queued_events"} >> room;
            game.write("game/scripts/a");
            for (int events = 0; events <= room; events += 2) {
                events % 4 == 0 ? fs::rename(game.folder / "a", game.folder / "b")
                                : fs::rename(game.folder / "b", game.folder / "a");
            }
        }
        if (how.contains("moved")) {
            fs::rename(how.contains("parent") ? game.folder.parent_path() : game.folder, game.root / "old");
        } else {
            fs::remove(game.folder);
        }
        fs::create_directories(game.folder);
        QVERIFY(game.watch.changes().contains(game.folder));

        game.write("game/scripts/new.cpp");
        game.write("old/gone.cpp");
        game.write("old/scripts/gone.cpp");
        COMPARE_TEXT(game.changes(), "game/scripts/new.cpp");
        close(shell);
    }

    void aMissingFolderIsToldOfWhenItComesAndOneThatIsDroppedNoLonger() {
        Watched game;
        QVERIFY(!game.watch.watch({game.root / "later"}));
        game.write("game/scripts/a.cpp");
        COMPARE_TEXT(game.changes(), "");
        fs::create_directory(game.root / "later");
        COMPARE_TEXT(game.changes(), "later");
        game.write("later/b.hpp");
        COMPARE_TEXT(game.changes(), "later/b.hpp");
    }

    void twoPathsToOneFolderComeAndGoOnTheirOwn() {
        Watched game;
        fs::create_directory_symlink(game.folder, game.root / "link");
        QVERIFY(game.watch.watch({game.folder, game.root / "link"}));
        game.write("link/a.cpp");
        COMPARE_TEXT(game.changes(), "game/scripts/a.cpp; link/a.cpp");
        fs::remove(game.root / "link");
        COMPARE_TEXT(game.changes(), "link");
        game.write("game/scripts/a.cpp");
        COMPARE_TEXT(game.changes(), "game/scripts/a.cpp");
    }
};

QTEST_GUILESS_MAIN(FileWatchTest)

#include "file_watch_test.moc"
