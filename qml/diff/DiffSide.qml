pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Names one side of a comparison: typed, or picked from a menu.
RowLayout {
    id: side

    required property string name
    required property TimeTravel travel
    property alias text: field.text
    readonly property var branches: travel.branches
    readonly property var choices: ["shown", "previous tick", "start", "present", "this run",
                                    ...branches.map(branch => branch.name || "branch " + branch.number)]

    signal submitted
    signal picked(string choice)
    signal fileWanted

    spacing: 0

    Label {
        rightPadding: 6
        text: side.name
        font: Theme.strongFont
    }
    TextField {
        id: field

        objectName: "diffSide" + side.name
        Layout.fillWidth: true
        Layout.preferredWidth: 100
        rightPadding: Theme.controlHeight
        tip: qsTr("Side %1: a tick's number, a moment, a run or a file").arg(side.name)
        onAccepted: side.submitted()
        onTextChanged: {
            if (!activeFocus)
                cursorPosition = 0;
        }

        ToolButton {
            objectName: "diffChoices" + side.name
            x: field.width - width - 1
            y: 1
            implicitHeight: field.height - 2
            text: qsTr("Choose side %1").arg(side.name)
            icon.name: "expand_more"
            onClicked: menu.open()
        }
        Menu {
            id: menu

            y: field.height + 2
            width: Math.max(field.width, 160)

            Repeater {
                model: side.choices
                delegate: MenuItem {
                    required property string modelData

                    text: modelData
                    onTriggered: side.picked(modelData)
                }
            }
            MenuSeparator {}
            MenuItem {
                text: qsTr("File…")
                icon.name: "folder_open"
                onTriggered: side.fileWanted()
            }
        }
    }
}
