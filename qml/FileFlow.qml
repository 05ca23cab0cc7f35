import QtQuick
import Oecs.Kit
import Oecs.Models

// Opening, saving and dropping files, with the questions that they raise.
Item {
    id: flow

    required property Document document
    // What to do once the open question has been answered.
    property var next: null
    property var afterSave: null

    // With no paths, they have yet to be chosen.
    signal importWanted(var paths)

    // Calls `then` unless the user would rather keep their unsaved edits.
    function leave(then: var) {
        if (!document.modified) {
            then();
            return;
        }
        next = then;
        unsaved.open();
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

    function chooseAndOpen() {
        picker.saving = false;
        picker.open();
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
        next = then;
        picker.saving = true;
        picker.open();
    }

    DropArea {
        id: dropArea

        anchors.fill: parent
        onEntered: drag => drag.accepted = drag.hasUrls
        onDropped: drop => {
            drop.accept(Qt.CopyAction);
            const paths = Array.from(drop.urls).map(url => flow.document.pathOf(url));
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

        onChosen: path => {
            if (!saving) {
                flow.open(path);
                return;
            }
            flow.afterSave = flow.next;
            flow.document.saveAs(path);
        }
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
    Dialog {
        id: unsaved

        objectName: "unsavedDialog"
        title: qsTr("Save your edits?")
        buttons: [
            Button {
                objectName: "discardEdits"
                text: qsTr("Discard")
                onClicked: {
                    unsaved.close();
                    flow.proceed();
                }
            },
            Button {
                objectName: "keepEditing"
                text: qsTr("Cancel")
                onClicked: unsaved.close()
            },
            Button {
                objectName: "saveEdits"
                text: qsTr("Save")
                primary: true
                focus: true
                onClicked: {
                    unsaved.close();
                    flow.save(flow.next);
                }
            }
        ]

        Label {
            width: unsaved.availableWidth
            text: qsTr("%1 has edits by hand that are in no file.").arg(flow.document.title)
            color: Theme.muted
            wrapMode: Text.Wrap
        }
    }
}
