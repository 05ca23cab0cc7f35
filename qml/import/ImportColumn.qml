pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// One column of an import's preview: its choices, then its cells.
Item {
    id: strip

    required property int index
    // The ImportGrid.
    required property var preview
    readonly property ImportForm form: preview.form
    // One of the form's `columns`.
    readonly property var column: preview.columns[index] ?? {name: "", unnamed: false, caption: "", type: "", numeric: false,
        fills: "", fillsKnown: false, key: false, link: 0, cells: [], faultyRows: [], width: 0}
    readonly property int inset: 2 * Theme.gap + 2

    signal focused

    objectName: "importColumn:" + index
    width: Math.max(column.link > 0 ? 180 : 124, Math.min(Math.ceil(column.width * 7.3) + 2 * inset, 260))

    ImportField {
        objectName: "columnName:" + strip.index
        x: Theme.gap
        y: Theme.gap + 1
        width: strip.width - 2 * Theme.gap - 1
        font: strip.column.unnamed ? Theme.font : Theme.strongFont
        color: strip.column.faultyRows.includes("0") ? Theme.removed : strip.column.unnamed && !activeFocus ? Theme.muted : Theme.text
        tip: strip.column.caption || qsTr("The name of column %1. Type.field fills a field of the game's").arg(strip.index + 1)
        value: strip.column.name
        onCommitted: wanted => strip.form.nameColumn(strip.index, wanted)
        onActiveFocusChanged: {
            if (activeFocus)
                strip.focused();
        }
    }
    ValueLabel {
        objectName: "columnType:" + strip.index
        x: strip.inset
        y: Theme.gap + Theme.controlHeight
        width: strip.width - 2 * x
        height: Theme.controlHeight
        text: strip.column.type
        color: Theme.muted
    }
    Label {
        id: fills

        objectName: "columnFills:" + strip.index
        x: strip.inset
        y: Theme.gap + 2 * Theme.controlHeight
        width: strip.width - 2 * x
        height: Theme.controlHeight
        text: strip.column.fillsKnown ? strip.column.fills : strip.column.fills === "" ? qsTr("nothing")
            : strip.column.fills === "?" ? "" : qsTr("a new field")
        color: strip.column.fillsKnown ? Theme.accent : Theme.muted
        elide: Text.ElideLeft

        HoverHandler { id: pointer }
        Tip {
            text: strip.column.fills.length > 1 ? strip.column.fills : ""
            wanted: pointer.hovered
        }
    }
    CheckBox {
        objectName: "columnKey:" + strip.index
        x: strip.inset
        y: Theme.gap + 3 * Theme.controlHeight
        height: Theme.controlHeight
        tip: qsTr("Update the entity that has a row's %1, instead of adding it again").arg(strip.column.name)
        on: strip.column.key
        onSwitched: wanted => strip.form.setKey(strip.index, wanted)
    }
    ComboBox {
        id: link

        function follow() {
            currentIndex = strip.column.link;
        }

        objectName: "columnLink:" + strip.index
        x: Theme.gap
        y: Theme.gap + 4 * Theme.controlHeight + 1
        width: strip.width - 2 * Theme.gap - 1
        quiet: strip.column.link === 0
        tip: qsTr("Make a relationship from each row to the one that has its %1 in that column").arg(strip.column.name)
        model: strip.preview.linkTargets
        displayText: strip.column.link > 0 ? strip.preview.linkTargets[strip.column.link] ?? "" : "–"
        popup.width: 340
        onModelChanged: follow()
        onDisplayTextChanged: follow()
        onActivated: target => strip.form.setLink(strip.index, target)
    }
    Repeater {
        model: strip.preview.mostRowsInSight
        delegate: Rectangle {
            id: cell

            required property int index
            readonly property int row: strip.preview.firstRow + index
            readonly property bool faulty: strip.column.faultyRows.includes(strip.preview.rowNumbers[row])

            y: strip.preview.headHeight + index * Theme.rowHeight
            width: strip.width - 1
            height: Theme.rowHeight
            visible: row < strip.column.cells.length
            color: Theme.faded(Theme.removed, faulty ? 0.16 : 0)

            ValueLabel {
                x: strip.inset
                width: cell.width - 2 * x
                height: cell.height
                text: strip.column.cells[cell.row] ?? ""
                color: cell.faulty ? Theme.removed : Theme.text
                horizontalAlignment: strip.column.numeric ? Text.AlignRight : Text.AlignLeft
                Accessible.role: Accessible.Cell
            }
        }
    }
    Separator {
        x: strip.width - 1
        width: 1
        height: strip.height
    }
}
