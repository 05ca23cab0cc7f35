#include "debug_command.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/host/installation.hpp>
#include <oecs/host/shell_word.hpp>
#include <oecs/schema/value_text.hpp>

#include <QDateTime>
#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QUuid>

QString prepareDebugCommand(const oecs::History& history, const oecs::GameCode& code, const oecs::Cause& write) {
    constexpr int daysKept = 7;
    QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/oecs/debug");
    folder.mkpath(".");
    for (const QFileInfo& old : folder.entryInfoList({"tick-*.oecsrec"}, QDir::Files)) {
        if (old.lastModified().daysTo(QDateTime::currentDateTime()) > daysKept) {
            folder.remove(old.fileName());
        }
    }
    const QString name =
        QString("tick-%1-%2.oecsrec").arg(write.tick).arg(QUuid::createUuid().toString(QUuid::Id128).left(8));
    const std::string file = QFile::encodeName(folder.filePath(name)).toStdString();
    // The file ends with the write, so that is the last which `oecs debug` finds.
    oecs::save_recording(history, file, write.step.value(), *write.step + 1, {.with_detail = true});

    std::vector<std::string> words{oecs::installation().programs / "oecs", "debug", file,
                                   toQt(write.entity).toStdString()};
    if (!write.type.empty()) {
        words.push_back(oecs::quote_name(write.type) + (write.field.empty() || write.field[0] == '[' ? "" : ".") +
                        write.field);
    }
    if (!code.module.empty()) {
        words.insert(words.end(), {"--game", code.module});
    }
    if (!code.scripts_folder.empty()) {
        words.insert(words.end(), {"--scripts", code.scripts_folder});
    }
    return toQt(oecs::detail::shell_command(words));
}

bool runInTerminal(const QString& command) {
    // The window stays after a failure, so that its message can be read.
    return QProcess::startDetached(qEnvironmentVariable("TERMINAL", "x-terminal-emulator"),
                                   {"-e", "sh", "-c", command + " || { echo Press Enter to close.; read -r line; }"});
}
