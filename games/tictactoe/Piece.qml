import QtQuick
import Oecs.Kit

// An X or an O; any other player is nothing.
Item {
    id: piece

    required property string player
    readonly property real stroke: Math.max(2, Math.round(width * 0.15))

    component Bar: Rectangle {
        anchors.centerIn: parent
        width: parent.width * 1.2
        radius: height / 2
        antialiasing: true
        color: Theme.series[0]
    }

    height: width

    Bar { visible: piece.player === "X"; height: piece.stroke; rotation: 45 }
    Bar { visible: piece.player === "X"; height: piece.stroke; rotation: -45 }
    Rectangle {
        anchors.fill: parent
        visible: piece.player === "O"
        radius: width / 2
        color: "transparent"
        border.width: piece.stroke
        border.color: Theme.series[1]
    }
}
