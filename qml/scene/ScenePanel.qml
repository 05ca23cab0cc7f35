import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// A map of any world: its entities as points, with their links and what the game has drawn.
Panel {
    id: panel

    required property Inspector inspector
    property alias xField: numbers.wantedX
    property alias yField: numbers.wantedY
    property alias colourField: numbers.wantedColour
    property alias coloursByQuery: bar.byQuery
    property alias colourQuery: query.text
    property alias switchedLayers: map.switchedLayers
    property alias following: map.following
    property alias viewpoint: map.viewpoint

    title: qsTr("Scene")
    place: "centre"
    order: 15
    repeatable: true
    remembered: ["xField", "yField", "colourField", "coloursByQuery", "colourQuery", "switchedLayers", "following", "viewpoint"]

    SceneFields {
        id: numbers

        active: panel.visible
        inspector: panel.inspector
    }
    ColumnLayout {
        anchors.fill: parent
        anchors.margins: Theme.gap
        spacing: Theme.gap

        SceneBar {
            id: bar

            Layout.fillWidth: true
            fields: numbers
            map: map
            room: panel.width
            onQueryWanted: query.forceActiveFocus()
        }
        QueryField {
            id: query

            objectName: "sceneQuery"
            Layout.fillWidth: true
            visible: bar.byQuery
            inspector: panel.inspector
            placeholderText: qsTr("Colour what matches a query or name")
        }
        Rectangle {
            Layout.fillWidth: true
            Layout.fillHeight: true
            radius: Theme.radius
            color: Theme.window
            border.color: pointer.activeFocus ? Theme.outline : Theme.border

            SceneAxes {
                objectName: "sceneAxes"
                anchors.fill: parent
                anchors.margins: 1
                visible: !nothing.visible
                bounds: map.shownBounds
                area: Qt.rect(map.x - x, map.y - y, map.width, map.height)
                gridColour: Theme.border
                textColour: Theme.muted
                font: Qt.font({family: Theme.valueFamily, pixelSize: Theme.scaled(10)})
                Accessible.role: Accessible.Chart
                Accessible.name: description
            }
            SceneMap {
                id: map

                objectName: "sceneMap"
                x: Theme.scaled(52)
                y: 1
                width: Math.floor(parent.width) - x - 1
                height: Math.floor(parent.height) - y - Theme.scaled(20)
                fields: numbers
                query: bar.byQuery ? query.query : ""
                colours: ({series: Theme.series, muted: Theme.dark ? Qt.lighter(Theme.outline, 1.3) : Qt.darker(Theme.outline, 1.15), text: Theme.text, ground: Theme.window})
                font: Theme.smallFont
            }
            ScenePointer {
                id: pointer

                anchors.fill: map
                inspector: panel.inspector
                map: map
                selectsByBox: bar.selectsByBox
            }
            EmptyState {
                id: nothing

                objectName: "emptyScene"
                visible: map.count === 0 && map.shapeCount === 0 && !map.drawing && map.viewpoint.length === 0
                icon: "scatter_plot"
                title: qsTr("Nothing to draw")
                hint: qsTr("Each entity that has both fields is a point here. What the game draws with an oecs::Pen appears among them.")
            }
        }
        SceneLegend {
            Layout.fillWidth: true
            map: map
            pointedPlace: pointer.pointedPlace
        }
    }
}
