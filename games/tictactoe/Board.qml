pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// The grid, its marks and the winning line. A click selects a cell, and takes it if it is free.
Item {
    id: board

    required property GameContext game
    // Whose mark a click places, or "" if it is nobody's turn to click.
    required property string mover

    readonly property real pitch: width / 3
    readonly property var line: winning.rows.map(row => row.components.Cell)
        .filter(cell => cell !== undefined).sort((a, b) => a.row - b.row || a.column - b.column)

    height: width

    LiveQuery { id: cells; game: board.game; query: "Cell" }
    LiveQuery { id: winning; game: board.game; query: "Cell, Winning" }

    Repeater {
        model: 4
        delegate: Rectangle {
            required property int index
            readonly property real offset: (1 + index % 2) * board.pitch - 2

            x: index < 2 ? offset : 0
            y: index < 2 ? 0 : offset
            width: index < 2 ? 4 : board.width
            height: index < 2 ? board.height : 4
            radius: 2
            color: Theme.outline
        }
    }
    Repeater {
        model: cells
        delegate: MouseArea {
            id: square

            required property string entity
            required property string label
            required property var components
            readonly property var cell: components.Cell ?? {row: -1, column: -1}
            readonly property bool playable: !components.Mark && board.mover !== ""
            readonly property bool pointed: containsMouse || activeFocus

            function choose(place: bool) {
                board.game.select(entity);
                if (place && playable) {
                    board.game.send("PlaceMark", cell);
                }
            }

            objectName: label
            visible: Math.min(cell.row, cell.column) >= 0 && Math.max(cell.row, cell.column) < 3
            x: cell.column * board.pitch + 7
            y: cell.row * board.pitch + 7
            width: board.pitch - 14
            height: width
            hoverEnabled: true
            acceptedButtons: Qt.LeftButton | Qt.RightButton
            cursorShape: Qt.PointingHandCursor
            activeFocusOnTab: true
            onClicked: mouse => choose(mouse.button === Qt.LeftButton)
            Keys.onReturnPressed: choose(true)
            Accessible.role: Accessible.Button
            Accessible.name: label + ", " + (components.Mark?.player ?? qsTr("free"))
            Accessible.onPressAction: choose(true)

            Rectangle {
                anchors.fill: parent
                radius: 8
                color: square.components.Winning ? Theme.faded(Theme.added, 0.16)
                                                 : square.pointed ? Theme.hover : "transparent"
                border.width: board.game.selected === square.entity ? 2 : 0
                border.color: Theme.accent
            }
            Piece {
                anchors.centerIn: parent
                width: Math.round(square.width * 0.62)
                player: square.components.Mark?.player ?? (square.playable && square.pointed ? board.mover : "")
                opacity: square.components.Mark ? 1 : 0.25
            }
        }
    }
    Rectangle {
        readonly property var from: board.line[0] ?? {row: 0, column: 0}
        readonly property var to: board.line[board.line.length - 1] ?? from

        objectName: "winningLine"
        visible: board.line.length > 1
        x: ((from.column + to.column + 1) * board.pitch - width) / 2
        y: ((from.row + to.row + 1) * board.pitch - height) / 2
        width: (Math.min(3, Math.hypot(to.column - from.column, to.row - from.row)) + 0.76) * board.pitch
        height: 6
        radius: 3
        rotation: Math.atan2(to.row - from.row, to.column - from.column) * 180 / Math.PI
        antialiasing: true
        color: Theme.added
    }
}
