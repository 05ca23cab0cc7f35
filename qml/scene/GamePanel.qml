import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    title: qsTr("Game")

    GameView {
        id: view

        objectName: "gameView"
        anchors.fill: parent
        inspector: panel.inspector
    }
    ScatterFields {
        id: numbers

        active: panel.visible && !view.loaded && view.error === ""
        inspector: panel.inspector
    }
    ScatterView {
        id: scatter

        anchors.fill: parent
        visible: numbers.active && numbers.xField !== ""
        source: numbers
    }
    EmptyState {
        objectName: "noGameView"
        visible: !view.loaded && !scatter.visible
        icon: view.error !== "" ? "error_outline" : "videogame_asset"
        title: view.error !== "" ? qsTr("The game's view did not load") : qsTr("No game view")
        hint: view.error !== "" ? view.error
            : !panel.inspector.transport.canTick ? panel.inspector.transport.whyStill
            : qsTr("A game that has a View.qml is drawn here, and so are entities with numeric fields.")
    }
}
