#include <support/checks.hpp>

#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/remote/socket.hpp>

#include <QTemporaryDir>

#include <sys/socket.h>

namespace fs = std::filesystem;
using oecs::detail::Socket;

class SocketTest : public QObject {
    Q_OBJECT

private slots:
    void aFolderMayBeLongerThanAnAddress() {
        const QTemporaryDir root;
        const fs::path folder = fs::path{root.path().toStdString()} / std::string(200, 'f');
        qputenv("OECS_SOCKET_DIR", folder.c_str());
        oecs::World world;
        oecs::SystemGroup systems{world};
        const std::string name(64, 'n');
        const oecs::Agent agent{world, systems, name};
        COMPARE_TEXT(oecs::find_running_game(name).socket.string(), agent.socket().string());
    }

    void aGameWhoseQueueIsFullIsStillListedAndAttachingSaysWhyNot() {
        const QTemporaryDir folder;
        qputenv("OECS_SOCKET_DIR", folder.path().toUtf8());
        const fs::path path = folder.filePath("stopped@7.sock").toStdString();
        const Socket stopped = Socket::listen(path);
        QCOMPARE(listen(stopped.descriptor(), 1), 0);
        for (int look = 0; look < 5; ++look) {
            QCOMPARE(oecs::running_games().size(), 1U);
        }
        COMPARE_ERROR(oecs::attach("stopped"),
                      "attach to stopped@7: the game takes no connection; it may be stopped in a debugger");
    }
};

QTEST_GUILESS_MAIN(SocketTest)

#include "socket_test.moc"
