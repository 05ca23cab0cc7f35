import QtQuick
import Oecs.Kit
import Oecs.Models

// A column's heading. A click sorts, and its right edge is dragged to resize.
MouseArea {
    id: heading

    required property TableModel table
    // One of the model's `columns`.
    required property var column

    objectName: "heading:" + column.heading
    x: column.x
    width: column.width
    clip: column.cut > 0
    hoverEnabled: true
    activeFocusOnTab: true
    Accessible.role: Accessible.ColumnHeader
    Accessible.name: column.heading
    onClicked: table.sortBy(column.index)
    Keys.onReturnPressed: table.sortBy(column.index)
    Keys.onEnterPressed: table.sortBy(column.index)
    Keys.onLeftPressed: table.resizeColumn(column.index, column.cut + width - Theme.indent)
    Keys.onRightPressed: table.resizeColumn(column.index, column.cut + width + Theme.indent)

    Rectangle {
        anchors.fill: parent
        color: heading.containsMouse || heading.activeFocus ? Theme.hover : "transparent"
    }
    Label {
        x: heading.column.numeric ? 20 : 2 * Theme.gap
        width: heading.width - 20 - 2 * Theme.gap
        height: heading.height
        text: heading.column.heading
        font: Theme.strongFont
        elide: Text.ElideLeft
        horizontalAlignment: heading.column.numeric ? Text.AlignRight : Text.AlignLeft
    }
    Icon {
        x: heading.column.numeric ? 6 : heading.width - width - 6
        height: heading.height
        visible: heading.column.order !== 0
        name: heading.column.order > 0 ? "arrow_upward" : "arrow_downward"
        size: 13
        color: Theme.accent
    }
    Separator {
        x: heading.width - 1
        width: 1
        height: heading.height
    }
    MouseArea {
        objectName: "edge:" + heading.column.heading
        x: heading.width - width
        width: 7
        height: heading.height
        cursorShape: Qt.SplitHCursor
        preventStealing: true
        onPositionChanged: mouse => heading.table.resizeColumn(heading.column.index, heading.column.cut + x + mouse.x + 3)
    }
    Tip {
        text: qsTr("Sort by %1").arg(heading.column.heading)
        wanted: heading.containsMouse && !heading.pressed
    }
}
