import QtQuick
import QtQuick.Dialogs as Platform
import QtQuick.Templates as T
import Oecs.Models

// Asks for a file with the platform's own dialog. The question before a file is replaced is ours, because Qt 6.4's
// stand-in for that dialog does not ask, and no dialog knows of the suffix or the companion.
Item {
    id: dialog

    property bool saving: false
    property string title
    // The suffix of the files to list. It is added to the name of a file to save, unless that ends so.
    property string suffix: ".oecs"
    // This is added to that name for a second file that is saved with it, if there is one.
    property string companionSuffix
    readonly property string patterns: saving || suffix !== ".oecs" ? "*" + suffix : "*.oecs *.oecsrec *.so *.csv *.tsv *.bytes"
    property Platform.FileDialog picker: null

    signal chosen(string path)

    // Each use gets a new dialog, so that nothing of the last choice is offered for this one.
    function open() {
        if (picker)
            picker.destroy();
        picker = maker.createObject(dialog, {
            title,
            acceptLabel: saving ? qsTr("Save") : qsTr("Open"),
            currentFolder: FilePaths.folder,
            fileMode: saving ? Platform.FileDialog.SaveFile : Platform.FileDialog.OpenFile,
            nameFilters: (suffix !== "" ? [qsTr("Files of this kind (%1)").arg(patterns)] : []).concat(qsTr("All files (*)"))
        }) as Platform.FileDialog;
        picker.open();
    }

    function take(name: string) {
        const path = saving && !name.endsWith(suffix) ? name + suffix : name;
        const there = Array.from(new Set([path, path + companionSuffix])).filter(file => FilePaths.exists(file));
        if (saving && there.length > 0) {
            replacing.path = path;
            replacing.text = (there.length > 1 ? qsTr("%1 are there already.") : qsTr("%1 is there already.")).arg(there.join(qsTr(" and ")));
            replacing.open();
        } else {
            chosen(path);
        }
    }

    Component {
        id: maker

        Platform.FileDialog {
            options: Platform.FileDialog.DontConfirmOverwrite // qmllint disable
        }
    }
    Connections {
        target: dialog.picker

        function onAccepted() {
            FilePaths.folder = dialog.picker.currentFolder;
            Qt.callLater(dialog.take, FilePaths.pathOf(dialog.picker.selectedFile)); // qmllint disable
        }
    }
    Question {
        id: replacing

        property string path

        parent: T.Overlay.overlay
        title: qsTr("Replace it?")
        subject: "Replaced"
        discardText: qsTr("Replace")
        saveText: qsTr("Choose another…")
        onDiscardChosen: dialog.chosen(path)
        onSaveChosen: dialog.open()
    }
}
