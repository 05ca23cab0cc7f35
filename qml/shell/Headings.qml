pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// The headings of a list's columns. The user can drag their edges, and the widths are remembered.
Item {
    id: headings

    required property Inspector inspector
    // The name under which the widths are remembered.
    required property string name
    // Each is {title, role, width, least, numeric, stretch}. Those that stretch share what the others leave. Where that
    // is less than their own width, all that the user has not resized give way, each down to its least.
    required property var columns
    // The column that shows an arrow, or -1.
    property int sortColumn: -1
    property bool descending: false
    // The widths that the user has chosen, by column; 0 where there is none.
    property var chosen: []
    readonly property int leastWidth: 32
    readonly property var widths: {
        const sum = all => all.reduce((total, pixels) => total + pixels, 0);
        const usual = columns.map((column, index) => !column.stretch && chosen[index] || Theme.scaled(column.width ?? 160));
        const least = columns.map((column, index) => !column.stretch && chosen[index]
            || Math.min(usual[index], Theme.scaled(column.least ?? (column.stretch ? 72 : column.numeric ? column.width : 44))));
        const room = width - 2 * Theme.gap;
        const kept = Math.max(0, Math.min(1, (room - sum(least)) / Math.max(1, sum(usual) - sum(least))));
        const own = usual.map((pixels, index) => Math.floor(least[index] + kept * (pixels - least[index])));
        const share = Math.max(0, Math.floor((room - sum(own)) / columns.filter(column => column.stretch).length));
        return own.map((pixels, index) => pixels + (columns[index].stretch ? share : 0));
    }
    // Where each column's text goes in a row.
    readonly property var cellX: widths.map((_, index) => widths.slice(0, index).reduce((sum, pixels) => sum + pixels, 2 * Theme.gap))
    readonly property var cellWidth: widths.map(pixels => pixels - 3 * Theme.gap)

    signal clicked(int column)

    function keyOf(column: int): string {
        return "columns/" + name + "-" + (columns[column].role ?? column);
    }

    function recall() {
        chosen = columns.map((_, index) => inspector.preferences.length(keyOf(index), 0));
    }

    function resize(column: int, pixels: int) {
        chosen = columns.map((_, index) => index === column ? pixels : chosen[index]);
    }

    objectName: "headings:" + name
    implicitHeight: Theme.rowHeight
    clip: true
    onColumnsChanged: Qt.callLater(recall) // qmllint disable
    Component.onCompleted: recall()

    Repeater {
        model: headings.columns.length
        delegate: MouseArea {
            id: heading

            required property int index
            readonly property var column: headings.columns[index] ?? {}
            // Past a column that stretches, it is a column's left edge that can move.
            readonly property bool growsLeft: headings.columns.slice(0, index).some(other => other.stretch)

            objectName: "heading:" + headings.name + ":" + index
            x: headings.cellX[index] ?? 0
            width: headings.cellWidth[index] ?? 0
            height: headings.height
            Accessible.role: Accessible.ColumnHeader
            Accessible.name: column.title ?? ""
            onClicked: headings.clicked(index)

            Label {
                anchors.fill: parent
                text: (heading.column.title ?? "") + (headings.sortColumn !== heading.index ? "" : headings.descending ? " ↓" : " ↑")
                color: Theme.muted
                font: Theme.smallFont
                horizontalAlignment: heading.column.numeric ? Text.AlignRight : Text.AlignLeft
            }
            MouseArea {
                id: edge

                property real startX
                property int startWidth

                objectName: "edge:" + headings.name + ":" + heading.index
                x: heading.growsLeft ? -width - 1 : heading.width + 1
                width: 3 * Theme.gap - 2
                height: heading.height
                visible: !heading.column.stretch
                hoverEnabled: true
                preventStealing: true
                cursorShape: Qt.SplitHCursor
                onPressed: mouse => {
                    startX = mapToItem(headings, mouse.x, 0).x;
                    startWidth = headings.widths[heading.index];
                }
                onPositionChanged: mouse => {
                    const moved = (mapToItem(headings, mouse.x, 0).x - startX) * (heading.growsLeft ? -1 : 1);
                    if (pressed)
                        headings.resize(heading.index, Math.max(headings.leastWidth, Math.min(startWidth + moved, headings.width - 64)));
                }
                onDoubleClicked: headings.resize(heading.index, 0)
                onReleased: headings.inspector.preferences.setLength(headings.keyOf(heading.index), headings.chosen[heading.index])

                Rectangle {
                    x: edge.width / 2
                    y: Theme.gap
                    width: 1
                    height: edge.height - 2 * y
                    color: edge.containsMouse || edge.pressed ? Theme.accent : Theme.border
                }
            }
        }
    }
    Separator {
        y: headings.height - 1
        width: headings.width
    }
}
