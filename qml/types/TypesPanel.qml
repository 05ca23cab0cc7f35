pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The components, or their combinations, with how many entities have each and the memory that takes.
Panel {
    id: panel

    required property Inspector inspector
    required property Search search
    property alias combined: types.combined
    property alias sortColumn: types.order
    // The query of the row on which the menu was opened. It is taken then, because a running game reorders the rows.
    property string chosenQuery

    function list(query: string) {
        search.query = query;
        dock.show("Entities");
    }

    title: qsTr("Types")
    place: "left"
    order: 20
    remembered: ["combined", "sortColumn"]

    TypesModel {
        id: types

        inspector: panel.inspector
        active: panel.visible
    }
    Headings {
        id: heads

        width: panel.width
        inspector: panel.inspector
        name: "types"
        columns: [{title: types.combined ? qsTr("Combination") : qsTr("Component"), role: "name", stretch: true},
                  {title: qsTr("Count"), role: "entities", width: 62, numeric: true},
                  {title: qsTr("Memory"), role: "bytes", width: 80, numeric: true}]
        sortColumn: types.order
        descending: types.order > 0
        onClicked: column => types.order = column
    }
    SteppedRowView {
        id: rows

        objectName: "types"
        anchors.fill: parent
        anchors.topMargin: heads.height
        anchors.bottomMargin: footer.height
        source: types
        headings: heads
        // The names of a combination take up to two lines.
        rowHeight: types.combined ? Math.round(1.7 * Theme.rowHeight) : Theme.rowHeight
        Accessible.name: panel.title
        onRowHeightChanged: {
            if (laidOut)
                forceLayout();
        }
        onActiveFocusChanged: panel.chosenQuery = types.queryAt(markedTo)
        onMarkedToChanged: panel.chosenQuery = types.queryAt(markedTo)
        Keys.onReturnPressed: panel.list(types.queryAt(markedTo))
        menuActions: [
            T.Action {
                text: qsTr("List these entities")
                icon.name: "search"
                enabled: panel.chosenQuery !== ""
                onTriggered: panel.list(panel.chosenQuery)
            },
            T.Action {
                text: qsTr("Plot the count")
                icon.name: "show_chart"
                enabled: panel.chosenQuery !== ""
                onTriggered: (panel.dock.show("Plots") as PlotsPanel).pinCount(panel.chosenQuery)
            },
            T.Action {
                text: qsTr("Watch the count")
                icon.name: "visibility"
                enabled: panel.chosenQuery !== ""
                onTriggered: (panel.dock.show("Watches") as WatchesPanel).pinCount(panel.chosenQuery)
            }
        ]
        delegate: MouseArea {
            id: line

            required property int row
            required property string name
            required property string entities
            required property string memory
            required property string each
            required property real share

            objectName: "type:" + name
            hoverEnabled: true
            Accessible.role: Accessible.ListItem
            Accessible.name: name + " " + entities + " " + memory
            onDoubleClicked: panel.list(types.queryAt(row))

            Rectangle {
                x: Theme.gap
                y: 1
                width: (line.width - 2 * x) * line.share
                height: line.height - 2
                radius: Theme.radius
                color: Theme.faded(Theme.accent, 0.12)
            }
            Label {
                x: heads.cellX[0]
                width: heads.cellWidth[0]
                height: line.height
                text: line.name
                color: line.entities === "0" ? Theme.muted : Theme.text
                wrapMode: types.combined ? Text.Wrap : Text.NoWrap
                maximumLineCount: 2
            }
            ValueLabel {
                objectName: "typeCount:" + line.name
                x: heads.cellX[1]
                width: heads.cellWidth[1]
                height: line.height
                text: line.entities
                horizontalAlignment: Text.AlignRight
            }
            Label {
                x: heads.cellX[2]
                width: heads.cellWidth[2]
                height: line.height
                text: line.memory
                color: Theme.muted
                horizontalAlignment: Text.AlignRight
            }
            Tip {
                text: line.name + "\n" + (line.memory.endsWith("+") ? qsTr("%1 bytes each, and what they own on the heap")
                                                                   : qsTr("%1 bytes each")).arg(line.each)
                wanted: line.containsMouse
            }
        }
    }
    RowLayout {
        id: footer

        x: 3 * Theme.gap
        y: panel.height - height
        width: panel.width - x - 2
        height: Theme.controlHeight
        spacing: Theme.gap

        Label {
            Layout.fillWidth: true
            text: types.summary
            color: Theme.muted
            font: Theme.smallFont
        }
        ComboBox {
            objectName: "typesShown"
            Layout.preferredWidth: Theme.scaled(106)
            implicitHeight: Theme.rowHeight
            quiet: true
            font: Theme.smallFont
            tip: qsTr("List each component, or each combination that entities have")
            model: [qsTr("Components"), qsTr("Combinations")]
            currentIndex: types.combined ? 1 : 0
            onActivated: index => types.combined = index === 1
        }
    }
    Separator {
        y: footer.y
        width: panel.width
    }
}
