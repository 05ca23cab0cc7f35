import QtQuick
import Oecs.Kit
import Oecs.Models

// Says who last wrote a value, in the room that the value leaves at the right of its row.
Label {
    id: note

    required property LastWriters writers
    // Such as "Chips.amount".
    required property string path
    required property string value
    // The width that the value and this share.
    required property real room
    readonly property bool asked: visible && writers !== null && path !== ""
    readonly property bool unmarked: asked && writers?.revision >= 0 && writers.isUnmarked(path)

    signal followed

    objectName: "writer:" + path
    width: Math.max(0, Math.min(implicitWidth, room - metrics.advanceWidth - 3 * Theme.gap))
    // Qt does not elide a text that has no width, but draws all of it.
    opacity: width > leftPadding ? 1 : 0
    leftPadding: unmarked ? 14 : 0
    text: asked && writers?.revision >= 0 ? writers.of(path) : ""
    color: pointer.containsMouse ? Theme.accent : Theme.muted
    font.pixelSize: Theme.badgeFont.pixelSize
    font.underline: pointer.containsMouse

    TextMetrics {
        id: metrics

        font: Theme.valueFont
        text: note.value.slice(0, 80)
    }
    Icon {
        objectName: "unmarked:" + note.path
        height: note.height
        visible: note.unmarked && note.width >= note.leftPadding
        name: "visibility_off"
        size: 12
        color: Theme.modified
    }
    MouseArea {
        id: pointer

        anchors.fill: parent
        visible: note.text !== ""
        hoverEnabled: true
        cursorShape: Qt.PointingHandCursor
        onClicked: note.followed()
    }
    Tip {
        text: qsTr("Last written in %1. Click for every write.").arg(note.text)
              + (note.unmarked ? "\n" + qsTr("That step did not mark it, and observers hear only of what is marked.") : "")
        keys: "Ctrl+H"
        wanted: pointer.containsMouse
    }
}
