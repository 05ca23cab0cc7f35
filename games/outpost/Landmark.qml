import QtQuick
import Oecs.Kit
import Oecs.Models

// A building, a totem, a shaman or the banner. A click selects it, and hurries it if it has yet to be built.
Rectangle {
    id: mark

    required property GameContext game
    required property string entity
    required property string label
    required property var components
    required property rect bounds
    required property real tile
    readonly property string kind: String(components.Look?.kind)
    readonly property bool site: components.Site !== undefined
    readonly property real health: components.Health ? components.Health.hp / components.Health.max : 1
    readonly property color tint: components.Body?.side === "Horde" ? Theme.removed
                                : kind === "Banner" ? Theme.modified : components.Body ? Theme.accent : Theme.muted

    objectName: label
    z: kind === "Banner" ? 1 : 0
    x: ((Number(components.Transform?.position.x) || 0) - bounds.x) * tile - width / 2
    y: ((Number(components.Transform?.position.y) || 0) - bounds.y) * tile - height / 2
    width: Math.min(40, Math.max(14, tile * 3.2)) * (kind === "Keep" || kind === "Totem" ? 1.5 : 1)
    height: width
    radius: components.Body?.side === "Colony" ? width / 4 : width / 2
    color: site ? Theme.panel : tint
    border.width: game.selected === entity ? 2 : 1
    border.color: game.selected === entity ? Theme.text : site ? tint : Theme.panel
    Accessible.role: Accessible.Link
    Accessible.name: label
    Accessible.onPressAction: game.select(entity)

    Icon {
        anchors.centerIn: parent
        size: mark.width * 0.75
        color: mark.site ? mark.tint : Theme.panel
        name: ({Keep: "account_balance", House: "home", Farm: "grass", Tower: "gps_fixed", Totem: "whatshot",
                Shaman: "flash_on", Banner: "flag"})[mark.kind] ?? "help"
    }
    ProgressBar {
        anchors { top: parent.bottom; topMargin: 1 }
        width: parent.width
        height: 3
        visible: mark.site || mark.health < 1
        value: Math.max(0, Math.min(1, mark.site ? mark.components.Site?.progress / 100 : mark.health)) || 0
    }
    MouseArea {
        id: pointer

        anchors.fill: parent
        hoverEnabled: true
        cursorShape: Qt.PointingHandCursor
        onClicked: {
            mark.game.select(mark.entity);
            if (mark.site)
                mark.game.send("Hurry", {site: mark.entity});
        }
    }
    Tip { text: mark.site ? qsTr("%1: click to build it next").arg(mark.label) : mark.label; wanted: pointer.containsMouse }
}
