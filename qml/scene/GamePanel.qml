import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    title: qsTr("Game")
    place: "centre"
    order: 10
    applies: view.loaded || view.error !== ""

    GameView {
        id: view

        objectName: "gameView"
        anchors.fill: parent
        inspector: panel.inspector
    }
    EmptyState {
        objectName: "noGameView"
        visible: view.error !== ""
        icon: "error_outline"
        title: qsTr("The game's view did not load")
        hint: view.error
    }
}
