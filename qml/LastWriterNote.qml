import QtQuick
import Oecs.Kit
import Oecs.Models

// Says who last wrote a value, in the room that the value leaves at the right of its row.
Label {
    id: note

    required property Inspector inspector
    // Such as "Chips.amount".
    required property string path
    required property string value
    // The width that the value and this share.
    required property real room
    readonly property LastWriters writers: inspector.transport.travel.writers

    objectName: "writer:" + path
    width: Math.max(0, Math.min(implicitWidth, room - metrics.advanceWidth - 3 * Theme.gap))
    text: writers.revision >= 0 && visible && path !== "" ? writers.of(path) : ""
    color: Theme.muted
    font.pixelSize: 10

    TextMetrics {
        id: metrics

        font: Theme.valueFont
        text: note.value.slice(0, 80)
    }
    HoverHandler { id: hover }
    Tip {
        text: qsTr("Last written in %1").arg(note.text)
        keys: "Ctrl+H"
        wanted: hover.hovered && note.text !== ""
    }
}
