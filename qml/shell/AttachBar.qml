import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// How things stand with an attached game, and what can be done about it.
Rectangle {
    id: bar

    required property Inspector inspector
    required property TimeActions actions
    readonly property RemoteGame remote: inspector.remote
    readonly property bool sound: remote.health === RemoteGame.Sound
    readonly property bool ended: remote.health === RemoteGame.Ended
    readonly property color tint: sound ? Theme.accent : ended ? Theme.removed : Theme.modified

    signal detachWanted()

    objectName: "attachBar"
    implicitHeight: Theme.barHeight + 1
    visible: remote.attached
    color: sound ? Theme.panel : Qt.tint(Theme.panel, Theme.faded(tint, 0.12))

    RowLayout {
        x: 3 * Theme.gap
        width: bar.width - 5 * Theme.gap
        height: Theme.barHeight
        spacing: 2 * Theme.gap

        Icon {
            name: bar.sound && !bar.remote.wait.noticeable ? "link" : bar.ended ? "link_off" : "hourglass_empty"
            color: bar.tint
        }
        Label {
            objectName: "attachStatus"
            Layout.fillWidth: true
            text: bar.remote.status
            color: bar.sound ? Theme.muted : Theme.text
        }
        Badge {
            objectName: "gaps"
            visible: bar.remote.gaps > 0
            text: bar.remote.gaps === 1 ? qsTr("1 GAP") : qsTr("%1 GAPS").arg(bar.remote.gaps)
            tint: Theme.modified
            Accessible.role: Accessible.StaticText
            Accessible.name: text

            HoverHandler { id: hover }
            Tip {
                text: qsTr("The game ran faster than this window could follow. The timeline marks where steps are missing.")
                wanted: hover.hovered
            }
        }
        ComboBox {
            objectName: "group"
            visible: bar.remote.groups.length > 1
            tip: qsTr("The group of systems that is listed and stepped")
            model: bar.remote.groups
            currentIndex: bar.remote.group
            onActivated: index => bar.remote.chooseGroup(index)
        }
        Button {
            objectName: "resumeHere"
            visible: enabled
            action: bar.actions.resumeHere
            tip: qsTr("Load the game with the moment that is shown")
        }
        Button {
            objectName: "saveHistory"
            visible: bar.ended
            action: bar.actions.exportRange
            tip: qsTr("Save the history as a recording")
        }
        Button {
            objectName: "reconnect"
            visible: enabled
            action: bar.actions.reconnect
            primary: true
            tip: qsTr("Follow the game again, keeping this history and these breakpoints")
        }
        ToolButton {
            objectName: "detach"
            visible: !bar.ended
            labelled: true
            text: qsTr("Detach")
            tip: qsTr("Close this world and let the game run on")
            onClicked: bar.detachWanted()
        }
    }
    WorkDialog {
        objectName: "waitDialog"
        parent: bar.Window.contentItem
        title: qsTr("Waiting for the game")
        progress: bar.remote.wait.progress
        visible: bar.remote.wait.slow
        onCancelled: bar.remote.wait.cancel()
    }
    Separator {
        y: Theme.barHeight
        width: bar.width
    }
}
