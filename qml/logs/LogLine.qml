import QtQuick
import Oecs.Kit

// A line of a log. It starts with its tick, which leads to its moment, and is dimmed while an earlier one is shown.
Item {
    id: line

    required property Headings under
    required property int index
    required property string tick
    required property bool future

    signal visited

    opacity: future ? Theme.disabledOpacity : 1

    EntityLink {
        readonly property real room: line.under?.cellWidth[0] ?? 0

        objectName: "tick:" + line.tick
        x: (line.under?.cellX[0] ?? 0) + room - width
        width: Math.min(implicitWidth, room)
        height: Theme.rowHeight
        text: line.tick
        font.family: Theme.valueFamily
        onFollowed: line.visited()
    }
}
