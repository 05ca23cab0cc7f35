import QtQuick
import Oecs.Kit

// A line of a log. It starts with its tick, which leads to its moment, and is dimmed while an earlier one is shown.
Row {
    id: line

    required property int index
    required property string tick
    required property bool future

    signal visited

    spacing: 3 * Theme.gap
    opacity: future ? Theme.disabledOpacity : 1

    Item {
        width: 56
        height: Theme.rowHeight

        EntityLink {
            objectName: "tick:" + line.tick
            x: 56 - width
            height: Theme.rowHeight
            text: line.tick
            font.family: Theme.valueFamily
            onFollowed: line.visited()
        }
    }
}
