#pragma once

#include <QObject>
#include <QtQml/qqmlregistration.h>

class Notices;

/// Opens a file in the user's editor: the command in OECS_EDITOR, VISUAL or EDITOR, or else what the desktop chooses.
class CodeEditor : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_MOC_INCLUDE("notices.hpp")
    /// A failure to open the editor is shown in these notices.
    Q_PROPERTY(Notices* notices MEMBER notices_ NOTIFY noticesChanged)

public:
    using QObject::QObject;

    /// Opens the file at `line`, which counts from 1; 0 is none in particular.
    Q_INVOKABLE void open(const QString& file, int line);

    /// The program and arguments that make `editor` show a line. `{file}` and `{line}` in it are replaced; without
    /// them, the arguments are those that an editor of its name takes. One that needs a terminal is given one.
    static QStringList command(const QString& editor, const QString& file, int line);

Q_SIGNALS:
    void noticesChanged();

private:
    Notices* notices_ = nullptr;
};

/// A place in a source file as short text, such as `steering.cpp:12`.
QString placeText(const std::string& file, int line);
