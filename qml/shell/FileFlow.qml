import QtQuick
import Oecs.Kit
import Oecs.Models

// Opening, saving and dropping files, with the questions that they raise.
Item {
    id: flow

    required property Inspector inspector
    readonly property Document document: inspector.document
    // What to do once the open question has been answered.
    property var next: null
    property var afterSave: null

    // With no paths, they have yet to be chosen.
    signal importWanted(var paths)

    // Calls `then` unless the user would rather keep their unsaved edits or history.
    function leave(then: var) {
        next = then;
        if (document.modified)
            unsaved.open();
        else if (inspector.remote.holdsUnsavedHistory())
            unsavedHistory.open();
        else
            proceed();
    }

    function proceed() {
        const then = next;
        next = null;
        if (then)
            then();
    }

    function open(source: string) {
        if (document.isTable(source))
            importWanted([source]);
        else
            leave(() => flow.document.open(source));
    }

    // Asks for a file to read or to save, and calls `then` with its path. With no title, the file is a whole world.
    function choose(title: string, saving: bool, then: var) {
        picker.title = title || (saving ? qsTr("Save a snapshot") : qsTr("Open a snapshot, recording, game module or table"));
        picker.saving = saving;
        picker.then = then;
        picker.open();
    }

    function chooseAndOpen() {
        choose("", false, path => flow.open(path));
    }

    function chooseGame() {
        modulePicker.open();
    }

    function save(then: var) {
        if (!document.hasFile) {
            saveAs(then);
            return;
        }
        afterSave = then;
        document.save();
    }

    function saveAs(then: var) {
        choose("", true, path => {
            flow.afterSave = then;
            flow.document.saveAs(path);
        });
    }

    DropArea {
        id: dropArea

        anchors.fill: parent
        onEntered: drag => drag.accepted = drag.hasUrls
        onDropped: drop => {
            drop.accept(Qt.CopyAction);
            const paths = Array.from(drop.urls).map(url => FilePaths.pathOf(url));
            if (flow.document.isTable(paths[0]))
                flow.importWanted(paths);
            else
                flow.open(paths[0]);
        }
    }
    Rectangle {
        anchors.fill: parent
        visible: dropArea.containsDrag
        color: Theme.faded(Theme.window, 0.9)
        border.color: Theme.accent
        border.width: 2

        EmptyState {
            icon: "file_download"
            title: qsTr("Drop to open or import")
        }
    }
    FileDialog {
        id: picker

        property var then: null

        onChosen: path => then(path)
    }
    FileDialog {
        id: modulePicker

        title: qsTr("Choose the module of this world's game")
        suffix: ".so"
        onChosen: path => flow.leave(() => flow.document.reopenWith(path))
    }
    Timer {
        interval: 200
        running: flow.document.opening !== "" || flow.document.saving !== ""
        onTriggered: waiting.open()
    }
    Connections {
        target: flow.document

        function onOpeningChanged() {
            waiting.close();
        }

        function onTableOffered(path: string) {
            flow.importWanted([path]);
        }

        function onSaveWouldLose(path: string, why: string) {
            overwrite.path = path;
            overwrite.why = why;
            overwrite.open();
        }

        function onSaveEnded(saved: bool) {
            const then = flow.afterSave;
            flow.afterSave = null;
            waiting.close();
            if (saved && then)
                flow.leave(then);
        }
    }
    WorkDialog {
        id: waiting

        objectName: "openingDialog"
        title: flow.document.saving !== "" ? qsTr("Saving %1").arg(flow.document.saving)
                                           : qsTr("Opening %1").arg(flow.document.opening)
        progress: flow.document.progress
        onCancelled: {
            close();
            if (flow.document.saving !== "")
                flow.document.cancelSaving();
            else
                flow.document.cancelOpening();
        }
    }
    Question {
        id: unsaved

        objectName: "unsavedDialog"
        title: qsTr("Save your edits?")
        text: qsTr("%1 has edits by hand that are in no file.").arg(flow.document.title)
        subject: "Edits"
        onSaveChosen: flow.save(flow.next)
        onDiscardChosen: flow.proceed()
    }
    Question {
        id: unsavedHistory

        objectName: "unsavedHistoryDialog"
        title: qsTr("Save the history?")
        text: qsTr("The history of %1, up to where it stopped, is in no file, and the game cannot give it again.").arg(flow.document.title)
        subject: "Recording"
        saveText: qsTr("Save…")
        onSaveChosen: recordingPicker.open()
        onDiscardChosen: flow.proceed()
    }
    Question {
        id: overwrite

        property string path
        property string why

        objectName: "overwriteDialog"
        title: qsTr("Overwrite this file?")
        text: qsTr("Saving to %1 would lose something: %2.").arg(path).arg(why)
        subject: "File"
        discardText: qsTr("Overwrite")
        saveText: qsTr("Save as…")
        onSaveChosen: flow.saveAs(flow.afterSave)
        onDiscardChosen: flow.document.saveAs(path, true)
    }
    FileDialog {
        id: recordingPicker

        saving: true
        title: qsTr("Save a recording")
        suffix: ".oecsrec"
        onChosen: path => exporter.write("start", "present", path, true)
    }
    HistoryExport {
        id: exporter

        inspector: flow.inspector
        onWritten: flow.proceed()
        onFailed: why => flow.inspector.notices.show(Notices.Error, why)
    }
}
