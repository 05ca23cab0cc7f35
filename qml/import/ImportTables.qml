pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The tables of an import: which is shown, and which are left out.
ColumnLayout {
    id: side

    required property ImportForm form
    readonly property var tables: form.tables

    signal fileWanted

    spacing: Theme.gap

    Rectangle {
        Layout.fillWidth: true
        Layout.fillHeight: true
        radius: Theme.radius
        color: Theme.panel
        border.color: Theme.border

        ListView {
            id: list

            objectName: "importTables"
            anchors.fill: parent
            anchors.topMargin: Theme.gap
            anchors.bottomMargin: Theme.gap
            clip: true
            model: side.tables.length
            activeFocusOnTab: true
            keyNavigationEnabled: false
            boundsBehavior: Flickable.StopAtBounds
            Accessible.role: Accessible.List
            Accessible.name: qsTr("Tables")
            Keys.onUpPressed: side.form.current = side.form.current - 1
            Keys.onDownPressed: side.form.current = side.form.current + 1
            T.ScrollBar.vertical: ScrollBar {}
            delegate: ListRow {
                id: row

                required property int index
                readonly property var table: side.tables[index] ?? {name: "", rows: "", included: false, faulty: false}

                objectName: "importTable:" + table.name
                width: list.width
                height: Theme.controlHeight
                leading: 18
                text: table.name
                note: table.rows
                symbol: table.faulty ? "error" : "table_chart"
                dimmed: !table.included
                selected: side.form.current === index
                focused: selected && list.activeFocus
                onSelectedChanged: {
                    if (selected)
                        list.positionViewAtIndex(index, ListView.Contain);
                }
                onClicked: side.form.current = index

                CheckBox {
                    objectName: "include:" + row.table.name
                    x: 2 * Theme.gap + 2
                    height: row.height
                    tip: qsTr("Import %1").arg(row.table.name)
                    on: row.table.included
                    onSwitched: wanted => side.form.setIncluded(row.index, wanted)
                }
            }
        }
    }
    RowLayout {
        spacing: 0

        Button {
            objectName: "addImportFile"
            text: qsTr("Add file…")
            tip: qsTr("Import another file in the same step, so that their tables can be linked")
            icon.name: "add"
            flat: true
            onClicked: side.fileWanted()
        }
        Item { Layout.fillWidth: true }
        ToolButton {
            objectName: "readAgain"
            text: qsTr("Read the files again")
            icon.name: "refresh"
            onClicked: side.form.readAgain()
        }
        ToolButton {
            objectName: "removeImportFile"
            text: qsTr("Take this table's file out")
            icon.name: "remove"
            enabled: side.tables.length > 0
            onClicked: side.form.removeFile()
        }
    }
}
