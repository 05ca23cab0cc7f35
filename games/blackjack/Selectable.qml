import QtQuick
import Oecs.Kit
import Oecs.Models

// Makes its parent a link to an entity, and rings it while that entity is selected.
MouseArea {
    id: link

    required property GameContext game
    required property string entity
    property string label
    property real radius: 6

    anchors.fill: parent
    enabled: entity !== ""
    hoverEnabled: true
    cursorShape: Qt.PointingHandCursor
    activeFocusOnTab: true
    onClicked: game.select(entity)
    Keys.onReturnPressed: game.select(entity)
    Accessible.role: Accessible.Link
    Accessible.name: label
    Accessible.onPressAction: game.select(entity)

    Rectangle {
        readonly property bool selected: link.enabled && link.game.selected === link.entity

        anchors.fill: parent
        anchors.margins: -3
        visible: selected || link.containsMouse || link.activeFocus
        radius: link.radius + 3
        color: "transparent"
        border.width: selected ? 3 : 2
        border.color: selected ? "#ffd45e" : "#99ffffff"
    }
    Tip {
        text: link.label
        wanted: link.containsMouse
    }
}
