import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Any two numeric fields against each other, for a world that has no view of its own.
ColumnLayout {
    id: view

    required property ScatterFields source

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
            Layout.fillWidth: true
            text: points.count === 1 ? qsTr("1 point")
                                     : qsTr("%1 points").arg(points.count.toLocaleString(Qt.locale("en_GB"), "f", 0))
            color: Theme.muted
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

        Scatter {
            id: points

            objectName: "defaultScatter"
            anchors.fill: parent
            anchors.margins: 1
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
