import QtQuick
import Oecs.Kit

// Offers to skip or change the command that a step ran. With no step, it only keeps its place.
ToolButton {
    required property TimeActions actions
    required property real step

    implicitHeight: Theme.rowHeight
    enabled: step >= 0 && actions.canReplay
    opacity: enabled ? 1 : 0
    text: qsTr("Skip or change the command, and replay")
    icon.name: "call_split"
    tint: hovered ? Theme.text : Theme.muted
    onClicked: actions.amend(step)
}
