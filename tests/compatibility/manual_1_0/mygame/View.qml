// What the inspector shows in its Game tab. It holds no state: it reads the world and sends commands.
pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Item {
    id: view

    required property GameContext game

    LiveQuery { id: balls; game: view.game; query: "Position, Velocity" }
    LiveSingleton { id: score; game: view.game; type: "Score" }

    Label {
        id: caption

        anchors { top: parent.top; margins: 8; horizontalCenter: parent.horizontalCenter }
        text: qsTr("Bounces: %1. Space plays, and a click adds a ball.").arg(score.value.bounces ?? 0)
    }

    Rectangle {
        id: arena

        // Pixels for each unit of a Position; 100 is arena_size.
        readonly property real zoom: width / 100

        anchors { top: caption.bottom; margins: 12; horizontalCenter: parent.horizontalCenter }
        width: Math.max(1, Math.min(view.width, view.height - y) - 16)
        height: width
        color: Theme.window
        border.color: Theme.border

        MouseArea {
            anchors.fill: parent
            onClicked: mouse => view.game.send("AddBall", {x: mouse.x / arena.zoom, y: mouse.y / arena.zoom})
        }
        Repeater {
            model: balls
            delegate: Rectangle {
                id: ball

                required property string entity
                required property var components

                x: (components.Position?.x ?? 0) * arena.zoom - radius
                y: (components.Position?.y ?? 0) * arena.zoom - radius
                width: 14
                height: 14
                radius: 7
                color: view.game.selected === entity ? Theme.modified : Theme.accent

                MouseArea { anchors.fill: parent; onClicked: view.game.select(ball.entity) }
            }
        }
    }
}
