pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Previews CSV and MasterMemory tables, and brings them into the open world or a new one.
Dialog {
    id: dialog

    required property Inspector inspector
    required property FileFlow files
    readonly property var tables: importForm.tables
    readonly property bool hasWorld: inspector.document.isOpen
    // Import was asked for while the last choice was still being checked.
    property bool importWhenReady: false

    // `query` finds what came.
    signal imported(string query)

    // With no paths, it asks for one.
    function offer(paths: var) {
        if (paths.length === 0) {
            picker.open();
            return;
        }
        importForm.addFiles(paths);
        open();
    }

    function submit() {
        // A field that is being typed in gives up its text first.
        confirm.forceActiveFocus();
        importWhenReady = importForm.stage !== ImportForm.Ready;
        if (importWhenReady)
            return;
        if (importForm.intoNew)
            files.leave(() => importForm.importTables());
        else
            importForm.importTables();
    }

    function statusOf(stage: int): string {
        switch (stage) {
        case ImportForm.Reading:
            return qsTr("Reading…");
        case ImportForm.Checking:
            return qsTr("Checking…");
        case ImportForm.Importing:
            return qsTr("Importing…");
        case ImportForm.Ready:
            return qsTr("Ready");
        case ImportForm.Faulty:
            return qsTr("Nothing can be imported until the errors are mended");
        default:
            return tables.length > 0 && !tables.some(table => table.included) ? qsTr("No table is chosen") : qsTr("Stopped");
        }
    }

    objectName: "importDialog"
    title: qsTr("Import tables")
    width: Math.min(parent.width - 12 * Theme.gap, 1500)
    height: Math.min(parent.height - 10 * Theme.gap, 860)
    closePolicy: Dialog.CloseOnEscape
    onOpened: confirm.forceActiveFocus()
    onClosed: importForm.clear()
    buttons: [
        Button {
            objectName: "cancelImport"
            text: qsTr("Cancel")
            keys: "Esc"
            onClicked: dialog.close()
        },
        Button {
            id: confirm

            objectName: "confirmImport"
            text: qsTr("Import")
            tip: importForm.intoNew ? qsTr("Make a new world of these tables") : qsTr("Import as one step that can be undone")
            primary: true
            enabled: importForm.stage === ImportForm.Reading || importForm.stage === ImportForm.Checking
                     || importForm.stage === ImportForm.Ready
            onClicked: dialog.submit()
        }
    ]

    ImportForm {
        id: importForm

        inspector: dialog.inspector
        onStageChanged: {
            if (dialog.importWhenReady && stage === ImportForm.Ready)
                submitSoon.start();
            dialog.importWhenReady = dialog.importWhenReady && job.busy;
        }
        onImported: query => {
            dialog.close();
            dialog.imported(query);
        }
    }
    Timer {
        id: submitSoon

        interval: 0
        onTriggered: dialog.submit()
    }
    FileDialog {
        id: picker

        parent: dialog.parent
        title: qsTr("Import a CSV, TSV or MasterMemory file")
        suffix: ""
        onChosen: path => dialog.offer([path])
    }
    RowLayout {
        parent: dialog.footer
        x: dialog.leftPadding
        width: dialog.availableWidth - 170
        height: parent.height
        spacing: 2 * Theme.gap

        Label { text: qsTr("Into") }
        ComboBox {
            objectName: "importInto"
            implicitWidth: 190
            tip: qsTr("The world that the rows go into")
            enabled: dialog.hasWorld
            model: [qsTr("the open world"), qsTr("a new world")]
            currentIndex: importForm.intoNew ? 1 : 0
            onActivated: index => importForm.intoNew = index === 1
        }
        CheckBox {
            objectName: "importPrefabs"
            Layout.leftMargin: 2 * Theme.gap
            text: qsTr("As prefabs")
            tip: qsTr("Rows become templates that systems do not see, and keys look among prefabs")
            on: importForm.prefab
            onSwitched: wanted => importForm.prefab = wanted
        }
        Label {
            objectName: "importStatus"
            Layout.fillWidth: true
            text: dialog.statusOf(importForm.stage)
            color: importForm.stage === ImportForm.Ready ? Theme.added : Theme.muted
            horizontalAlignment: Text.AlignRight
        }
        ProgressBar {
            objectName: "importProgress"
            Layout.preferredWidth: 140
            visible: importForm.job.busy
            value: importForm.job.progress
            Accessible.name: qsTr("Progress")
        }
        ToolButton {
            objectName: "stopReading"
            visible: importForm.job.busy
            text: qsTr("Stop")
            icon.name: "close"
            onClicked: importForm.stop()
        }
    }
    RowLayout {
        anchors.fill: parent
        enabled: importForm.stage !== ImportForm.Importing
        spacing: 3 * Theme.gap

        ImportTables {
            Layout.fillWidth: false
            Layout.preferredWidth: 190
            form: importForm
            onFileWanted: picker.open()
        }
        ColumnLayout {
            spacing: 2 * Theme.gap

            ImportOptions {
                Layout.fillWidth: true
                form: importForm
            }
            ImportGrid {
                id: grid

                Layout.fillWidth: true
                Layout.fillHeight: true
                form: importForm
            }
            ImportFaults {
                Layout.fillWidth: true
                Layout.fillHeight: false
                mostHeight: dialog.height / 5
                form: importForm
                onChosen: fault => {
                    importForm.current = fault.table;
                    grid.reveal(fault.column, fault.row);
                }
            }
        }
    }
}
