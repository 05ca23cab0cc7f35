#include "code_editor.hpp"

#include "notices.hpp"

#include <QDesktopServices>
#include <QFileInfo>
#include <QProcess>
#include <QUrl>

namespace {

bool isOneOf(const QString& name, const char* names) {
    return QString(names).split(' ').contains(name);
}

QStringList placeArguments(const QString& editor) {
    if (isOneOf(editor, "code code-insiders codium cursor")) {
        return {"--goto", "{file}:{line}"};
    }
    if (isOneOf(editor, "subl sublime_text zed zeditor hx helix")) {
        return {"{file}:{line}"};
    }
    if (editor == "qtcreator") {
        return {"-client", "{file}:{line}"};
    }
    if (isOneOf(editor, "clion idea rider kate kwrite")) {
        return {"--line", "{line}", "{file}"};
    }
    return {"+{line}", "{file}"};
}

} // namespace

QStringList CodeEditor::command(const QString& editor, const QString& file, int line) {
    QStringList words = QProcess::splitCommand(editor);
    if (words.isEmpty()) {
        return {};
    }
    if (!editor.contains("{file}")) {
        const QString name = QFileInfo(words.front()).completeBaseName();
        if (isOneOf(name, "vi vim nvim nano pico micro hx helix kak joe mcedit ed editor") || words.contains("-nw")) {
            words = QStringList{qEnvironmentVariable("TERMINAL", "x-terminal-emulator"), "-e"} + words;
        }
        words << placeArguments(name);
    }
    // The file last, so that nothing in its name is replaced.
    return words.replaceInStrings("{line}", QString::number(std::max(line, 1))).replaceInStrings("{file}", file);
}

void CodeEditor::open(const QString& file, int line) {
    // An absolute path cannot be taken for an option.
    const QString path = QFileInfo(file).absoluteFilePath();
    QStringList words;
    for (const char* variable : {"OECS_EDITOR", "VISUAL", "EDITOR"}) {
        words = words.isEmpty() ? command(qEnvironmentVariable(variable), path, line) : words;
    }
    QString failure;
    if (!QFileInfo::exists(path)) {
        failure = tr("%1 is not there any more").arg(path);
    } else if (words.isEmpty() ? !QDesktopServices::openUrl(QUrl::fromLocalFile(path))
                               : !QProcess::startDetached(words.front(), words.mid(1))) {
        failure = tr("%1 could not be started. Set OECS_EDITOR to a command such as: code --goto {file}:{line}")
                      .arg(words.value(0, tr("An editor")));
    }
    if (!failure.isEmpty() && notices_) {
        notices_->show(Notices::Error, failure);
    }
}

QString placeText(const std::string& file, int line) {
    const QString name = QFileInfo(QString::fromStdString(file)).fileName();
    return line > 0 ? name + ':' + QString::number(line) : name;
}
