pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The query's matches with their fields. Only the cells in sight exist.
Panel {
    id: panel

    required property Inspector inspector
    required property Search search
    required property Actions actions
    property alias hiddenColumns: fields.hidden
    // The heading of the column that has the cursor.
    property string chosen
    readonly property var columns: fields.columns
    readonly property var noColumn: ({index: -1, heading: "", x: 0, width: 0, cut: 0, numeric: false, order: 0})
    readonly property var chosenColumn: columns.find(column => column.heading === chosen) ?? noColumn
    readonly property int totalWidth: fields.totalWidth

    function tellSpan() {
        fields.setSpanInSight(Math.max(0, Math.min(Math.round(across.position * totalWidth), totalWidth - width)), width);
    }

    function scrollBy(pixels: real) {
        editor.close();
        across.position = Math.max(0, Math.min(1 - across.size, across.position + pixels / totalWidth));
    }

    function columnAt(x: real): var {
        return columns.find(column => x >= column.x && x < column.x + column.width) ?? noColumn;
    }

    function choose(heading: string) {
        chosen = heading;
        across.position = fields.leftToShow(heading) / Math.max(1, totalWidth);
        tellSpan();
    }

    function chosenCell(row: int): var {
        return fields.cell(row, chosen);
    }

    function edit(row: int) {
        const heading = chosen;
        const cell = chosenCell(row);
        if (!cell.editable)
            return;
        choose(heading);
        const column = columns.find(each => each.heading === heading) ?? noColumn;
        editor.open(row, column.x, column.width, cell.text, typed => fields.setCell(cell.entity, heading, typed));
    }

    function copyToClipboard(): bool {
        fields.copyRows(false);
        return true;
    }

    title: qsTr("Table")
    place: "centre"
    order: 20
    repeatable: true
    remembered: ["hiddenColumns"]
    onTotalWidthChanged: respan.restart()
    onWidthChanged: tellSpan()
    tools: Row {
        spacing: 2 * Theme.gap

        Label {
            height: Theme.controlHeight
            visible: fields.busy
            text: qsTr("Working…")
            color: Theme.muted
        }
        ToolButton {
            id: chooserButton

            objectName: "chooseColumns"
            text: qsTr("Choose the columns")
            icon.name: "view_column"
            checked: fields.hidden.length > 0
            onClicked: chooser.open()

            ColumnChooser {
                id: chooser

                x: chooserButton.width - width
                y: chooserButton.height
                table: fields
            }
        }
        Button {
            objectName: "exportTable"
            text: qsTr("CSV")
            tip: qsTr("Export these rows as CSV")
            icon.name: "file_download"
            flat: true
            enabled: fields.count > 0
            onClicked: picker.open()
        }
    }

    TableModel {
        id: fields

        inspector: panel.inspector
        search: panel.search
        active: panel.visible
    }
    Rectangle {
        id: header

        width: panel.width
        height: Theme.controlHeight
        color: Theme.raised

        SpareRepeater {
            wanted: panel.columns.length
            delegate: TableHeading {
                required property int index

                height: header.height
                table: fields
                column: panel.columns[index] ?? panel.noColumn
            }
        }
        Separator {
            y: header.height - 1
            width: header.width
        }
    }
    ResultView {
        id: rows

        objectName: "table"
        anchors.fill: parent
        anchors.topMargin: header.height
        anchors.bottomMargin: across.visible ? across.height : 0
        results: fields
        Accessible.name: panel.title
        actions: panel.actions
        menuActions: [editCell, copyCell, copyChosen, copyAll, hideColumn, actions.duplicate, actions.destroySelected]
        Keys.onLeftPressed: panel.choose(fields.headingBeside(panel.chosen, -1))
        Keys.onRightPressed: panel.choose(fields.headingBeside(panel.chosen, 1))
        Keys.onReturnPressed: panel.edit(fields.selectedRow())
        Keys.onEnterPressed: panel.edit(fields.selectedRow())
        delegate: MouseArea {
            id: line

            required property int row
            required property string entity
            required property bool picked
            required property var cells
            required property var links

            objectName: "row:" + entity
            hoverEnabled: true
            Accessible.role: Accessible.Row
            Accessible.name: entity
            Accessible.selected: picked
            acceptedButtons: Qt.LeftButton | Qt.RightButton
            onPressed: mouse => {
                panel.chosen = panel.columnAt(mouse.x).heading;
                mouse.accepted = mouse.button === Qt.LeftButton;
            }
            onClicked: mouse => rows.pick(row, mouse.modifiers)
            onDoubleClicked: panel.edit(row)
            onWheel: wheel => {
                const sideways = wheel.modifiers & Qt.ShiftModifier ? wheel.angleDelta.y : wheel.angleDelta.x;
                wheel.accepted = Math.abs(sideways) >= Math.abs(wheel.angleDelta.y) && sideways !== 0;
                if (wheel.accepted)
                    panel.scrollBy(-sideways);
            }

            Rectangle {
                anchors.fill: parent
                color: line.picked ? Theme.selection : line.containsMouse ? Theme.hover
                     : Theme.faded(Theme.raised, line.row % 2 * 0.6)
            }
            Rectangle {
                x: panel.chosenColumn.x
                width: panel.chosenColumn.width
                height: line.height
                visible: rows.activeFocus && line.entity === panel.inspector.selection.entity
                color: "transparent"
                border.color: Theme.accent
            }
            SpareRepeater {
                wanted: panel.columns.length
                delegate: EntityLink {
                    required property int index
                    readonly property var column: panel.columns[index] ?? panel.noColumn
                    readonly property string link: line.links[index] ?? ""

                    objectName: "cell:" + line.entity + ":" + column.heading
                    x: column.x + 2 * Theme.gap
                    width: Math.max(1, column.width - 4 * Theme.gap)
                    height: line.height
                    text: line.cells[index] ?? ""
                    enabled: link !== ""
                    color: enabled ? Theme.accent : column.index === 0 ? Theme.muted : Theme.text
                    font.family: enabled || column.index === 1 ? Theme.family : Theme.valueFamily
                    font.preferShaping: enabled || column.index === 1
                    horizontalAlignment: column.numeric ? Text.AlignRight : Text.AlignLeft
                    Accessible.role: enabled ? Accessible.Link : Accessible.Cell
                    onFollowed: panel.inspector.selection.select(link)
                }
            }
        }
    }
    Separator {
        x: fields.frozenWidth - 1
        width: 1
        height: rows.y + rows.height
        visible: fields.frozenWidth > 0 && across.position > 0
    }
    CellEditor {
        id: editor

        list: rows
        onWanted: row => panel.edit(row)
    }
    T.Action {
        id: editCell

        text: qsTr("Edit this cell")
        icon.name: "edit"
        enabled: fields.count > 0 && panel.chosenCell(rows.menuRow).editable === true
        onTriggered: editor.askFromMenu()
    }
    T.Action {
        id: copyCell

        text: qsTr("Copy this cell")
        enabled: rows.menuRow >= 0 && panel.chosen !== ""
        onTriggered: panel.inspector.clipboard.setText(panel.chosenCell(rows.menuRow).text ?? "")
    }
    T.Action {
        id: hideColumn

        text: qsTr("Hide this column")
        icon.name: "visibility_off"
        enabled: panel.chosenColumn.index > 1
        onTriggered: fields.setShown([panel.chosen], false)
    }
    ScrollBar {
        id: across

        y: panel.height - height
        width: panel.width
        orientation: Qt.Horizontal
        size: panel.width / Math.max(1, panel.totalWidth)
        // Not at once: it also moves when the columns change, which telling the span would change again.
        onPositionChanged: respan.restart()
    }
    Timer {
        id: respan

        interval: 0
        onTriggered: panel.tellSpan()
    }
    EmptyState {
        visible: fields.count === 0 && !fields.busy
        icon: "table_chart"
        title: qsTr("No rows")
        hint: qsTr("Each entity that matches the query (Ctrl+F) gets a row, with the fields of the components named.")
    }
    FileDialog {
        id: picker

        parent: T.Overlay.overlay
        title: qsTr("Export the table as CSV")
        saving: true
        suffix: ".csv"
        onChosen: path => fields.exportTo(path)
    }
    Dialog {
        id: progress

        parent: T.Overlay.overlay
        visible: fields.exported >= 0
        title: qsTr("Exporting")
        onRejected: fields.cancelExport()
        closePolicy: T.Popup.CloseOnEscape
        buttons: Button {
            text: qsTr("Cancel")
            focus: true
            onClicked: fields.cancelExport()
        }

        ProgressBar {
            width: progress.availableWidth
            value: Math.max(0, fields.exported)
        }
    }
}
