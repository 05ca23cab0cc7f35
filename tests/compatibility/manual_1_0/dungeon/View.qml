import QtQuick
import Oecs.Kit
import Oecs.Models

Item {
    id: view

    required property GameContext game

    LiveQuery { id: cells; game: view.game; query: "Cell" }
    LiveSingleton { id: autoplay; game: view.game; type: "Autoplay" }

    Repeater {
        model: cells
        delegate: Button {
            required property string entity
            required property var components

            x: components.Cell.column * 90
            y: 40 + components.Cell.row * 40
            text: components.Mark ? components.Mark.player : "Free"
            primary: view.game.selected === entity
            onClicked: view.game.send("PlaceMark", components.Cell)
        }
    }
    Switch {
        text: "Autoplay"
        on: autoplay.value.enabled ?? false
        onSwitched: wanted => autoplay.set("enabled", wanted)
    }
    Scatter { anchors.fill: parent; game: view.game; xField: "Position.x"; yField: "Position.y" }
}
