pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Item {
    id: view

    required property GameContext game
    readonly property size leastSize: Qt.size(460, 330)
    // What a click on the island does: "" selects, "Rally" moves the banner, and any other builds that kind.
    property string tool: ""
    readonly property bool over: (colony.value.outcome ?? "Playing") !== "Playing"

    LiveSingleton { id: colony; game: view.game; type: "Colony" }
    LiveSingleton { id: chronicle; game: view.game; type: "Chronicle" }
    LiveSingleton { id: bugs; game: view.game; type: "Bugs" }

    Island {
        id: island

        anchors { fill: parent; rightMargin: orders.width + 17 }
        game: view.game
        tool: view.tool
        onAimed: (column, row) => {
            const at = {x: column, y: row};
            if (view.tool === "Rally" ? view.game.send("Rally", {at}) : view.game.send("Build", {kind: view.tool, at}))
                view.tool = "";
        }
        onCancelled: view.tool = ""

        Plate {
            anchors { left: parent.left; bottom: parent.bottom; margins: 8 }
            width: news.width + 16
            height: 22

            Label {
                id: news

                objectName: "news"
                anchors.centerIn: parent
                width: Math.min(implicitWidth, island.width - 32)
                text: view.tool === "" ? (chronicle.value.news ?? []).slice(-1).join()
                    : view.tool === "Rally" ? qsTr("Click where the guards should gather")
                    : qsTr("Click where the %1 should stand").arg(view.tool.toLowerCase())
            }
        }
        Plate {
            anchors { right: parent.right; top: parent.top; margins: 8 }
            width: planted.width + 4
            height: planted.height + 4

            Column {
                id: planted

                anchors.centerIn: parent
                rightPadding: showBugs.checked ? 16 : 0

                ToolButton {
                    id: showBugs

                    objectName: "bugs"
                    text: qsTr("Planted bugs")
                    icon.name: "bug_report"
                    checkable: true
                    labelled: checked
                    tint: Object.values(bugs.value).includes(true) ? Theme.removed : Theme.text
                }
                Repeater {
                    model: showBugs.checked ? ["spreading_nan", "negative_health", "leak", "slow_system"] : []
                    delegate: CheckBox {
                        required property string modelData

                        objectName: modelData
                        x: 8
                        text: modelData
                        on: bugs.value[modelData] ?? false
                        onSwitched: wanted => bugs.set(modelData, wanted)
                    }
                }
            }
        }
        Plate {
            anchors.centerIn: parent
            visible: view.over
            width: ending.width + 48
            height: ending.height + 32

            ColumnLayout {
                id: ending

                anchors.centerIn: parent
                spacing: 12

                Label {
                    objectName: "ending"
                    font: Theme.displayFont
                    text: colony.value.outcome === "Won" ? qsTr("The island is yours") : qsTr("The keep has fallen")
                    color: colony.value.outcome === "Won" ? Theme.added : Theme.removed
                }
                Button {
                    objectName: "newColony"
                    Layout.alignment: Qt.AlignHCenter
                    text: qsTr("Found a new colony")
                    primary: true
                    onClicked: view.game.send("NewColony", island.size >= 16 ? {size: island.size} : {})
                }
            }
        }
    }
    Separator { anchors.left: island.right; height: parent.height; vertical: true }
    Orders {
        id: orders

        anchors { top: parent.top; right: parent.right; bottom: parent.bottom; margins: 8 }
        width: 176
        game: view.game
        colony: colony.value
        tool: view.tool
        onPicked: tool => view.tool = view.tool === tool ? "" : tool
    }
}
