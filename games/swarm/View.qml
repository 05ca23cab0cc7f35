pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Item {
    id: view

    required property GameContext game
    readonly property size leastSize: Qt.size(440, 160)

    function grouped(number: var): string {
        return Number(number ?? 0).toLocaleString(Qt.locale("en_GB"), "f", 0);
    }

    LiveSingleton { id: population; game: view.game; type: "Population" }
    LiveSingleton { id: stats; game: view.game; type: "Stats" }
    LiveQuery { id: leaders; game: view.game; query: "Leader, Position, Flock" }

    Rectangle {
        id: sky

        // The arena is 1600 by 900. It is centred, and whichever side has room to spare shows more.
        readonly property real zoom: Math.max(0.01, Math.min(width / 1700, height / 1000))

        anchors { fill: parent; bottomMargin: controls.height + 16 }
        clip: true
        color: Theme.dark ? "#0b0d12" : "#f8f9fc"

        Scatter {
            id: points

            objectName: "points"
            anchors.fill: parent
            game: view.game
            xField: "Position.x"
            yField: "Position.y"
            colourField: "Flock.index"
            colours: Theme.series
            ringColour: Theme.text
            bounds: Qt.rect(800 - width / sky.zoom / 2, 450 - height / sky.zoom / 2,
                            width / sky.zoom, height / sky.zoom)
            pointSize: (population.value.target ?? 0) > 10000 ? 1 : 2
        }
        Repeater {
            model: leaders
            delegate: Rectangle {
                id: leader

                required property string entity
                required property string label
                required property var components

                objectName: label
                x: ((Number(components.Position?.x) || 0) - points.bounds.x) * sky.zoom - radius
                y: ((Number(components.Position?.y) || 0) - points.bounds.y) * sky.zoom - radius
                width: 12
                height: 12
                radius: 6
                color: Theme.text
                border.width: 2
                border.color: sky.color
                Accessible.role: Accessible.Link
                Accessible.name: label
                Accessible.onPressAction: view.game.select(entity)

                Rectangle {
                    anchors { fill: parent; margins: -4 }
                    visible: view.game.selected === leader.entity
                    radius: width / 2
                    color: "transparent"
                    border.width: 2
                    border.color: Theme.text
                }
                MouseArea {
                    id: pointer

                    anchors { fill: parent; margins: -4 }
                    hoverEnabled: true
                    cursorShape: Qt.PointingHandCursor
                    onClicked: view.game.select(leader.entity)
                }
                Tip { text: leader.label; wanted: pointer.containsMouse }
            }
        }
        Separator { anchors.bottom: parent.bottom; width: parent.width }
    }

    RowLayout {
        id: controls

        anchors { left: parent.left; right: parent.right; bottom: parent.bottom; margins: 8 }
        spacing: Theme.gap

        Label { Layout.rightMargin: Theme.gap; text: qsTr("Population"); color: Theme.muted }
        Repeater {
            model: [1000, 10000, 100000, 1000000]
            delegate: Button {
                required property int modelData

                objectName: "population" + modelData
                text: view.grouped(modelData)
                tip: qsTr("The next tick meets it")
                primary: population.value.target === modelData
                onClicked: population.set("target", modelData)
            }
        }
        Label {
            objectName: "stats"
            Layout.fillWidth: true
            horizontalAlignment: Text.AlignRight
            color: Theme.muted
            text: qsTr("Born %1  ·  Died %2").arg(view.grouped(stats.value.born)).arg(view.grouped(stats.value.died))
        }
    }
}
