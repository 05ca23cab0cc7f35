pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Chooses the Scene's fields, and holds its tools.
GridLayout {
    id: bar

    required property SceneFields fields
    required property SceneMap map
    required property real room
    property bool byQuery: false
    property bool selectsByBox: false
    readonly property var plainColours: [qsTr("One colour"), qsTr("By a query")]

    signal queryWanted

    // In a narrow panel the tools get a row of their own.
    columns: room > Theme.scaled(300) ? 2 : 1
    columnSpacing: 0
    rowSpacing: 0

    component Choice: ComboBox {
        Layout.fillWidth: true
        Layout.minimumWidth: 36
        Layout.preferredWidth: Theme.scaled(170)
        Layout.maximumWidth: Theme.scaled(220)
        elide: Text.ElideLeft
        listWidth: Theme.scaled(240)
    }

    RowLayout {
        spacing: Theme.gap

        Icon { name: "swap_horiz"; visible: bar.room > Theme.scaled(440) }
        Choice {
            objectName: "sceneX"
            tip: qsTr("The field along the horizontal axis")
            enabled: count > 0
            model: bar.fields.fields
            displayText: bar.fields.xField
            onActivated: index => {
                bar.fields.wantedX = bar.fields.fields[index];
                bar.map.fit();
            }
        }
        Icon { name: "swap_vert"; visible: bar.room > Theme.scaled(440) }
        Choice {
            objectName: "sceneY"
            tip: qsTr("The field along the vertical axis")
            enabled: count > 0
            model: bar.fields.fields
            displayText: bar.fields.yField
            onActivated: index => {
                bar.fields.wantedY = bar.fields.fields[index];
                bar.map.fit();
            }
        }
        Icon { name: "palette"; visible: bar.room > Theme.scaled(440) }
        Choice {
            objectName: "sceneColour"
            Layout.preferredWidth: Theme.scaled(120)
            tip: qsTr("What gives the points their colours")
            model: bar.plainColours.concat(Array.from(bar.fields.colourFields))
            displayText: bar.byQuery ? bar.plainColours[1] : bar.fields.colourField || bar.plainColours[0]
            onActivated: index => {
                bar.byQuery = index === 1;
                bar.fields.wantedColour = index < 2 ? "none" : bar.fields.colourFields[index - 2];
                if (bar.byQuery)
                    Qt.callLater(bar.queryWanted);
            }
        }
        Item { Layout.fillWidth: true }
    }
    Row {
        ToolButton {
            objectName: "sceneBox"
            text: qsTr("Select by dragging a box, as Shift does")
            icon.name: "highlight_alt"
            checked: bar.selectsByBox
            onClicked: bar.selectsByBox = !bar.selectsByBox
        }
        ToolButton {
            objectName: "sceneFollow"
            text: qsTr("Follow the selection")
            icon.name: "my_location"
            checked: bar.map.following
            onClicked: bar.map.following = !bar.map.following
        }
        ToolButton {
            objectName: "sceneFit"
            text: qsTr("Fit everything")
            icon.name: "zoom_out_map"
            onClicked: bar.map.fit()
        }
        ChecklistButton {
            objectName: "sceneLayers"
            text: qsTr("Layers")
            icon.name: "layers"
            choices: bar.map.layers
            onSwitched: key => bar.map.switchLayer(key)
        }
    }
}
