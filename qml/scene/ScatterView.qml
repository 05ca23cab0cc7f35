import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Any two numeric fields against each other, for a world that has no view of its own.
ColumnLayout {
    id: view

    required property ScatterFields source

    function grouped(count: int): string {
        return count.toLocaleString(Qt.locale("en_GB"), "f", 0);
    }

    spacing: 0

    component Axis: ComboBox {
        Layout.fillWidth: true
        Layout.maximumWidth: 220
        font: Theme.valueFont
    }

    RowLayout {
        Layout.margins: 2 * Theme.gap
        spacing: 6

        Label {
            text: qsTr("Across")
            color: Theme.muted
        }
        Axis {
            objectName: "scatterX"
            tip: qsTr("The field that grows to the right")
            model: view.source.fields
            displayText: view.source.xField
            onActivated: index => view.source.xField = view.source.fields[index]
        }
        Label {
            Layout.leftMargin: 6
            text: qsTr("Down")
            color: Theme.muted
        }
        Axis {
            objectName: "scatterY"
            tip: qsTr("The field that grows downwards")
            model: view.source.fields
            displayText: view.source.yField
            onActivated: index => view.source.yField = view.source.fields[index]
        }
        Label {
            objectName: "scatterCount"
            Layout.fillWidth: true
            Layout.minimumWidth: Math.min(implicitWidth, view.width / 3)
            text: (points.count === 1 ? qsTr("1 point") : qsTr("%1 points").arg(view.grouped(points.count)))
                  + (points.leftOut > 0 ? qsTr(", %1 not finite").arg(view.grouped(points.leftOut)) : "")
            color: points.leftOut > 0 ? Theme.modified : Theme.muted
            horizontalAlignment: Text.AlignRight
        }
    }
    Rectangle {
        Layout.fillWidth: true
        Layout.fillHeight: true
        Layout.margins: 2 * Theme.gap
        Layout.topMargin: 0
        radius: Theme.radius
        color: Theme.window
        border.color: Theme.border

        ScatterAxes {
            objectName: "scatterAxes"
            anchors.fill: parent
            anchors.margins: 1
            visible: points.count > 0
            bounds: points.shownBounds
            area: Qt.rect(points.x - x, points.y - y, points.width, points.height)
            gridColour: Theme.border
            textColour: Theme.muted
            font: Qt.font({family: Theme.valueFamily, pixelSize: 10})
            Accessible.role: Accessible.Chart
            Accessible.name: description
        }
        Scatter {
            id: points

            objectName: "defaultScatter"
            anchors.fill: parent
            anchors.margins: 2 * Theme.gap
            anchors.leftMargin: 15 * Theme.gap
            anchors.bottomMargin: 5 * Theme.gap
            game: view.source.game
            xField: view.source.xField
            yField: view.source.yField
            colours: [Theme.accent]
            ringColour: Theme.text
            pointSize: 4
        }
        EmptyState {
            visible: points.count === 0
            title: qsTr("Nothing to draw")
            hint: points.error !== "" ? points.error : qsTr("An entity that has both fields is drawn as a point.")
        }
    }
}
