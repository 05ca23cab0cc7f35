#pragma once

#include <QDir>
#include <QTemporaryDir>

#include <array>
#include <cerrno>
#include <cstdint>
#include <stdexcept>

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Makes a temporary folder the only place where this process and its children can write, even as root, and points
/// the environment into it. It lasts for as long as the process, and must be made before any thread is started.
class Confinement {
public:
    Confinement() {
        QTemporaryDir made;
        if (!made.isValid()) {
            throw std::runtime_error("there is no temporary folder");
        }
        made.setAutoRemove(false);
        outside = QDir(made.path()).canonicalPath();
        removeAtExit(outside);
        const QString inside = outside + "/in";
        for (const char* variable : {"HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                     "XDG_RUNTIME_DIR", "XDG_STATE_HOME", "OECS_SOCKET_DIR"}) {
            const QString folder = inside + '/' + variable;
            QDir().mkpath(folder);
            QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
            qputenv(variable, folder.toUtf8());
        }
        // Neither the user's screen and clipboard nor their editor, terminal, compiler or games.
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("OECS_EDITOR", "true");
        qputenv("TERMINAL", "true");
        qputenv("OECS_CXX", "false");
        qunsetenv("OECS_GAME_PATH");
        enforced = QDir::setCurrent(QDir::homePath()) && allowWritesOnlyIn(inside);
    }

    /// False on a kernel without Landlock, where nothing stops a write.
    bool enforced = false;
    /// A folder of ours that must refuse writes.
    QString outside;

private:
    /// By a child, which is not confined and outlives a crash.
    static void removeAtExit(const QString& folder) {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            return;
        }
        if (fork() == 0) {
            setsid();
            close(ends[1]);
            char nothing = 0;
            while (read(ends[0], &nothing, 1) < 0 && errno == EINTR) {
            }
            QDir(folder).removeRecursively();
            _exit(0);
        }
        close(ends[0]);
    }

    static bool allowWritesOnlyIn(const QString& folder) {
        const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
        // Each version adds a right at the top: the second to move files, the third to truncate them.
        const int rights = 12 + static_cast<int>(std::clamp(version, 1L, 3L));
        const std::uint64_t reading =
            LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
        landlock_ruleset_attr writing{};
        writing.handled_access_fs = ((std::uint64_t{1} << rights) - 1) & ~reading;
        const auto rules = static_cast<int>(syscall(SYS_landlock_create_ruleset, &writing, sizeof writing, 0));
        const auto allow = [rules](const char* path, std::uint64_t access) {
            const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = open(path, O_PATH)};
            const bool added = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
            close(rule.parent_fd);
            return added;
        };
        return rules >= 0 && allow(qPrintable(folder), writing.handled_access_fs) &&
               allow("/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
               syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    }
};
