import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Writes a range of the history to files.
Dialog {
    id: dialog

    required property Inspector inspector
    readonly property bool asRecording: form.currentIndex === 0

    function chooseFile() {
        if (exporter.job.busy)
            return;
        refusal.text = exporter.check(from.text, to.text);
        if (refusal.text === "")
            picker.open();
    }

    objectName: "exportDialog"
    title: qsTr("Export history")
    unscaledWidth: 480
    contentHeight: content.implicitHeight
    onAboutToShow: {
        from.text = "start";
        to.text = inspector.travel.inPast ? "shown" : "present";
        refusal.text = "";
        from.forceActiveFocus();
    }
    closePolicy: exporter.job.busy ? Dialog.NoAutoClose : Dialog.CloseOnEscape
    buttons: [
        Button {
            text: qsTr("Cancel")
            onClicked: {
                exporter.job.cancel();
                dialog.close();
            }
        },
        Button {
            objectName: "chooseExport"
            text: exporter.job.busy ? qsTr("Writing…") : qsTr("Export…")
            primary: true
            enabled: !exporter.job.busy
            keys: "Enter"
            onClicked: dialog.chooseFile()
        }
    ]

    HistoryExport {
        id: exporter

        inspector: dialog.inspector
        onWritten: dialog.close()
        onFailed: why => refusal.text = why
    }
    FileDialog {
        id: picker

        parent: dialog.parent
        saving: true
        title: dialog.asRecording ? qsTr("Save a recording") : qsTr("Save a snapshot with console lines")
        suffix: dialog.asRecording ? ".oecsrec" : ".oecs"
        companionSuffix: dialog.asRecording ? "" : ".txt"
        onChosen: path => exporter.write(from.text, to.text, path, dialog.asRecording)
    }
    Column {
        id: content

        width: dialog.availableWidth
        spacing: 3 * Theme.gap

        RowLayout {
            width: content.width
            spacing: 2 * Theme.gap

            Label { text: qsTr("From") }
            TextField {
                id: from

                objectName: "exportFrom"
                Layout.preferredWidth: Theme.scaled(72)
                tip: qsTr("A tick, or start, shown or present")
                onAccepted: dialog.chooseFile()
            }
            Label { text: qsTr("to") }
            TextField {
                id: to

                objectName: "exportTo"
                Layout.preferredWidth: Theme.scaled(72)
                tip: from.tip
                onAccepted: dialog.chooseFile()
            }
            Label { text: qsTr("as") }
            ComboBox {
                id: form

                objectName: "exportForm"
                Layout.fillWidth: true
                tip: qsTr("What to write")
                model: [qsTr("a recording"), qsTr("a snapshot with console lines")]
            }
        }
        Paragraph {
            text: dialog.asRecording ? qsTr("Every step with its writes and inputs, and the bookmarks and branches among them. It opens here, with or without the game, and “oecs replay” checks it against today's code.")
                                     : qsTr("The world at the first moment, and beside it a text file of the ticks, commands and edits that followed, for “oecs run -f”.")
        }
        ProgressBar {
            width: content.width
            visible: exporter.job.busy
            value: exporter.job.progress
            Accessible.name: qsTr("Progress")
        }
        Paragraph {
            id: refusal

            objectName: "exportError"
            color: Theme.removed
        }
    }
}
