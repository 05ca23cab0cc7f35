pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// How the colony stands, and the buttons that give it orders.
ColumnLayout {
    id: orders

    required property GameContext game
    required property var colony
    property string tool: ""
    readonly property bool playing: colony.outcome === "Playing"
    readonly property var keep: keeps.rows[0]?.components.Health ?? {hp: 0, max: 1}
    readonly property var symbols: ({Wood: "park", Stone: "landscape", Food: "spa"})

    signal picked(string tool)

    function costOf(kind: string): var {
        return wares.rows.find(row => row.components.Look.kind === kind)?.components.Cost.goods ?? {};
    }

    spacing: Theme.gap

    LiveSingleton { id: calendar; game: orders.game; type: "Calendar" }
    LiveSingleton { id: autoplay; game: orders.game; type: "Autoplay" }
    LiveQuery { id: wares; game: orders.game; query: "Prefab, Look, Cost" }
    LiveQuery { id: keeps; game: orders.game; query: "Health, Look.kind == Keep" }
    LiveQuery { id: totems; game: orders.game; query: "Totem" }
    LiveQuery { id: settlers; game: orders.game; query: "Inventory" }
    LiveQuery { id: guards; game: orders.game; query: "ChildOf, Motion" }

    RowLayout {
        Label { Layout.fillWidth: true; font: Theme.strongFont; text: qsTr("Totems left: %1").arg(totems.count) }
        Badge {
            objectName: "raid"
            visible: orders.playing
            tint: Theme.removed
            text: qsTr("Raid in %1 s").arg(Math.max(0, Math.ceil((calendar.value.next_raid - calendar.value.now) / 60)) || 0)
        }
    }
    RowLayout {
        Label { text: qsTr("Keep"); color: Theme.muted }
        ProgressBar { Layout.fillWidth: true; value: Math.max(0, Math.min(1, orders.keep.hp / orders.keep.max)) || 0 }
    }
    Label {
        objectName: "stats"
        color: orders.colony.starving ? Theme.removed : Theme.muted
        text: qsTr("%1 settlers  ·  %2 guards").arg(settlers.count).arg(guards.count)
    }
    RowLayout {
        Layout.topMargin: Theme.gap
        Layout.bottomMargin: Theme.gap
        spacing: 2

        Repeater {
            model: Object.keys(orders.symbols)
            delegate: Button {
                required property string modelData

                objectName: modelData
                Layout.fillWidth: true
                Layout.preferredWidth: 1
                enabled: orders.playing
                flat: true
                checked: orders.colony.focus === modelData
                icon.name: orders.symbols[modelData]
                text: orders.colony.store?.[modelData] ?? 0
                tip: qsTr("%1 in store. Click to have more of it fetched").arg(modelData)
                onClicked: orders.game.send("Focus", {good: modelData})
            }
        }
    }
    Repeater {
        model: [{kind: "Tower", symbol: "gps_fixed", tip: qsTr("Shoots at raiders within ten tiles")},
                {kind: "Farm", symbol: "grass", tip: qsTr("Grows four food a second")},
                {kind: "House", symbol: "home", tip: qsTr("Makes room for fifteen more settlers")},
                {kind: "Guard", symbol: "shield", tip: qsTr("Recruits a guard, who joins the banner")}]
        delegate: Button {
            id: ware

            required property var modelData
            readonly property var cost: orders.costOf(modelData.kind)

            objectName: "buy" + modelData.kind
            Layout.fillWidth: true
            enabled: orders.playing && Object.keys(cost).every(good => cost[good] <= orders.colony.store[good])
            checked: orders.tool === modelData.kind
            labelled: false
            text: modelData.kind
            tip: modelData.tip
            onClicked: modelData.kind === "Guard" ? orders.game.send("Recruit") : orders.picked(modelData.kind)

            RowLayout {
                anchors { fill: parent; leftMargin: 6; rightMargin: 6 }
                spacing: 2

                Icon { name: ware.modelData.symbol; color: Theme.accent }
                Label { Layout.fillWidth: true; Layout.leftMargin: 2; text: ware.text }
                Repeater {
                    model: Object.keys(orders.symbols).filter(good => good in ware.cost)
                    delegate: Row {
                        id: price

                        required property string modelData

                        Icon { anchors.verticalCenter: parent.verticalCenter; size: 12; name: orders.symbols[price.modelData] }
                        Label { font: Theme.smallFont; color: Theme.muted; text: ware.cost[price.modelData] ?? "" }
                    }
                }
            }
        }
    }
    Button {
        objectName: "rally"
        Layout.fillWidth: true
        enabled: orders.playing
        checked: orders.tool === "Rally"
        icon.name: "flag"
        text: qsTr("Send the guards")
        tip: qsTr("Moves the banner. Plant it by a totem to attack that")
        onClicked: orders.picked("Rally")
    }
    Item { Layout.fillHeight: true }
    Switch {
        objectName: "autoplay"
        text: qsTr("Autoplay")
        on: autoplay.value.enabled ?? false
        onSwitched: wanted => autoplay.set("enabled", wanted)
    }
}
