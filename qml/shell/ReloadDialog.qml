pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// What the last reload of the game's module changed, and what it lost.
Dialog {
    id: dialog

    required property ModuleReloader reloader

    objectName: "reloadReport"
    implicitWidth: 680
    contentHeight: 280
    title: reloader.outcome
    buttons: Button {
        text: qsTr("Close")
        primary: true
        focus: true
        onClicked: dialog.close()
    }

    Rectangle {
        anchors.fill: parent
        radius: Theme.radius
        color: Theme.panel
        border.color: Theme.border

        ListView {
            id: list

            objectName: "reloadLines"
            anchors.fill: parent
            anchors.margins: 2 * Theme.gap
            spacing: Theme.gap
            clip: true
            model: dialog.reloader.report
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.vertical: ScrollBar {}
            delegate: RowLayout {
                id: line

                required property var modelData

                width: list.width
                spacing: 2 * Theme.gap
                Accessible.role: Accessible.ListItem
                Accessible.name: modelData.text

                Icon {
                    Layout.alignment: Qt.AlignTop
                    name: line.modelData.lost ? "warning" : "check_circle"
                    color: line.modelData.lost ? Theme.modified : Theme.added
                }
                Label {
                    Layout.fillWidth: true
                    text: line.modelData.text
                    wrapMode: Text.Wrap
                }
            }
        }
        EmptyState {
            visible: list.count === 0
            icon: "check_circle"
            title: qsTr("Only the code changed")
            hint: qsTr("The game has the same types and systems as before.")
        }
    }
}
