pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Picks a file to open or save. Qt 6.4's own dialog replaces a file without asking.
Dialog {
    id: dialog

    property bool saving: false
    // A title in place of the usual one.
    property string purpose
    // Added to the name of a file to save, unless it ends so.
    property string suffix: ".oecs"
    // Added to that name for a second file that is saved with it, if there is one.
    property string companionSuffix
    // The warning that the user has been given, of files that are there already.
    property string replacing

    signal chosen(string path)

    function warningOf(path: string): string {
        const companion = companionSuffix !== "" && browser.exists(path + companionSuffix);
        if (!browser.exists(path))
            return companion ? qsTr("%1 is there already.").arg(path + companionSuffix) : "";
        return companion ? qsTr("%1 and its %2 are there already.").arg(path).arg(companionSuffix)
                         : qsTr("%1 is there already.").arg(path);
    }

    function submit() {
        if (name.text === "" || browser.enter(name.text)) {
            name.clear();
            return;
        }
        const path = browser.pathOf(saving && !name.text.endsWith(suffix) ? name.text + suffix : name.text);
        const warning = saving ? warningOf(path) : "";
        if (warning !== "" && replacing !== warning) {
            replacing = warning;
            return;
        }
        close();
        chosen(path);
    }

    function pick(index: int) {
        if (index >= 0 && index < list.count) {
            list.currentIndex = index;
            name.text = browser.entries[index].name;
        }
    }

    implicitWidth: 600
    contentHeight: 340
    title: purpose || (saving ? qsTr("Save a snapshot") : qsTr("Open a snapshot, recording, game module or table"))
    onAboutToShow: {
        browser.enter(".");
        name.clear();
        name.forceActiveFocus();
    }
    buttons: [
        Button {
            text: qsTr("Cancel")
            onClicked: dialog.close()
        },
        Button {
            objectName: "chooseFile"
            text: !dialog.saving ? qsTr("Open") : dialog.replacing !== "" ? qsTr("Replace") : qsTr("Save")
            primary: true
            enabled: name.length > 0
            onClicked: dialog.submit()
        }
    ]

    FileBrowser {
        id: browser

        suffix: dialog.suffix
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 2 * Theme.gap

        RowLayout {
            ToolButton {
                text: qsTr("Parent folder")
                icon.name: "arrow_upward"
                onClicked: browser.enter("..")
            }
            ToolButton {
                text: qsTr("Home folder")
                icon.name: "home"
                onClicked: browser.enter("~")
            }
            ValueLabel {
                Layout.fillWidth: true
                text: browser.folder
                elide: Text.ElideLeft
            }
        }
        Rectangle {
            Layout.fillWidth: true
            Layout.fillHeight: true
            radius: Theme.radius
            color: Theme.panel
            border.color: Theme.border

            ListView {
                id: list

                anchors.fill: parent
                anchors.topMargin: Theme.gap
                anchors.bottomMargin: Theme.gap
                clip: true
                model: browser.entries
                currentIndex: -1
                highlightMoveDuration: 0
                onModelChanged: currentIndex = -1
                boundsBehavior: Flickable.StopAtBounds
                T.ScrollBar.vertical: ScrollBar {}
                delegate: ListRow {
                    required property int index
                    required property var modelData

                    width: list.width
                    height: Theme.rowHeight
                    text: modelData.name
                    symbol: modelData.isFolder ? "folder" : "insert_drive_file"
                    selected: list.currentIndex === index
                    onClicked: dialog.pick(index)
                    onDoubleClicked: dialog.submit()
                }
            }
        }
        TextField {
            id: name

            objectName: "fileName"
            Layout.fillWidth: true
            implicitHeight: Theme.controlHeight
            placeholderText: qsTr("Name or path")
            onTextChanged: dialog.replacing = ""
            Keys.onReturnPressed: dialog.submit()
            Keys.onEnterPressed: dialog.submit()
            Keys.onUpPressed: dialog.pick(list.currentIndex - 1)
            Keys.onDownPressed: dialog.pick(list.currentIndex + 1)
        }
        Label {
            objectName: "replaceWarning"
            Layout.fillWidth: true
            visible: dialog.replacing !== ""
            text: dialog.replacing
            color: Theme.modified
            elide: Text.ElideLeft
        }
    }
}
