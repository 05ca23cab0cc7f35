pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The conditions that stop play, each of which can also be searched for in the past.
Panel {
    id: panel

    required property Inspector inspector
    required property Actions actions
    required property Search search
    readonly property var allKinds: breakpoints.kinds
    readonly property var kind: allKinds[kinds.currentIndex]

    function addTyped() {
        refusal.text = breakpoints.add(kinds.currentIndex, operand.text);
        if (refusal.text === "")
            operand.clear();
    }

    function edit(row: int) {
        const before = breakpoints.get(row, "text");
        if (before !== undefined)
            editor.open(row, heads.cellX[1], heads.cellX[3] - heads.cellX[1] - Theme.gap, before, typed => breakpoints.replace(before, typed));
    }

    title: qsTr("Breakpoints")
    place: "bottom"
    order: 70
    offers: FieldAction {
        text: qsTr("Catch the next write")
        icon.name: "my_location"
        enabled: panel.inspector.transport.hasOwnLoop
        onChosen: (entity, path) => {
            refusal.text = breakpoints.addForField(entity, path);
            panel.raised();
            if (refusal.text === "")
                panel.inspector.transport.running = true;
        }
    }
    tools: Row {
        spacing: 2 * Theme.gap

        JobProgress {
            width: 240
            job: breakpoints.job
        }
        ToolButton {
            objectName: "fastForward"
            action: panel.actions.fastForward
            labelled: true
            tip: qsTr("Play as fast as the game can tick, until a breakpoint or Space")
        }
    }

    Connections {
        target: panel.actions.time

        function onBreakpointWanted(path: string) {
            const query = panel.actions.time.focused("query") || panel.search.query;
            panel.raised();
            if (path !== "")
                refusal.text = breakpoints.addForField(panel.inspector.selection.entity, path);
            else if (query !== "")
                refusal.text = breakpoints.add(0, query);
            else
                operand.forceActiveFocus();
        }
    }
    BreakpointModel {
        id: breakpoints

        inspector: panel.inspector
        active: panel.visible
    }
    RowLayout {
        id: form

        x: 2 * Theme.gap
        width: panel.width - 2 * x
        height: Theme.barHeight
        spacing: 2 * Theme.gap

        Label { text: qsTr("Stop when") }
        ComboBox {
            id: kinds

            objectName: "breakpointKind"
            Layout.preferredWidth: Math.min(Theme.scaled(180), form.width / 3)
            popup.width: Theme.scaled(180)
            tip: qsTr("The kind of breakpoint")
            model: panel.allKinds.map(kind => kind.title)
            onActivated: refusal.text = ""
        }
        TextField {
            id: operand

            objectName: "breakpointText"
            Layout.fillWidth: true
            font: Theme.valueFont
            placeholderText: panel.kind ? panel.kind.hint : ""
            invalid: refusal.text !== ""
            onTextEdited: refusal.text = ""
            onAccepted: panel.addTyped()
        }
        Button {
            objectName: "addBreakpoint"
            text: qsTr("Add")
            tip: qsTr("Add this breakpoint")
            keys: "Enter"
            onClicked: panel.addTyped()
        }
    }
    Label {
        id: refusal

        objectName: "breakpointError"
        x: form.x
        y: form.height
        width: form.width
        color: Theme.removed
        wrapMode: Text.Wrap
        maximumLineCount: 3
    }
    Headings {
        id: heads

        readonly property bool roomy: width > Theme.scaled(800)

        y: refusal.y + (refusal.text !== "" ? refusal.height + Theme.gap : 0)
        width: panel.width
        inspector: panel.inspector
        name: "breakpoints"
        columns: [{title: qsTr("On"), role: "on", width: 32},
                  {title: qsTr("Stops when"), role: "kind", width: roomy ? 170 : 70},
                  {title: qsTr("Condition"), role: "text", stretch: true},
                  {title: qsTr("Last hit"), role: "lastHit", width: roomy ? 260 : 70},
                  {title: qsTr("Hits"), role: "hits", width: 64, numeric: true},
                  {title: "", width: roomy ? 204 : 90, least: 204}]
    }
    RowView {
        id: rows

        objectName: "breakpoints"
        anchors.fill: parent
        anchors.topMargin: heads.y + heads.height
        source: breakpoints
        headings: heads
        rowHeight: Theme.controlHeight
        // Tab would stop at the controls of spare delegates.
        reuseItems: false
        Accessible.name: panel.title
        menuActions: [
            T.Action {
                text: qsTr("Edit the condition")
                icon.name: "edit"
                enabled: rows.menuRow >= 0
                onTriggered: editor.askFromMenu()
            },
            T.Action {
                text: qsTr("Copy the last hit and its stack")
                enabled: rows.menuRow >= 0
                onTriggered: panel.inspector.clipboard.setText(breakpoints.get(rows.menuRow, "detail") ?? "")
            },
            T.Action {
                text: qsTr("Search backwards")
                icon.name: "youtube_searched_for"
                enabled: rows.menuRow >= 0
                onTriggered: breakpoints.searchBack(rows.menuRow)
            },
            T.Action {
                text: qsTr("Remove this breakpoint")
                icon.name: "delete"
                enabled: rows.menuRow >= 0
                onTriggered: breakpoints.remove(rows.menuRow)
            }
        ]
        delegate: MouseArea {
            id: line

            required property int row
            required property bool on
            required property string kind
            required property string condition
            required property string hits
            required property string lastHit
            required property string detail
            required property bool unfit
            required property real changedAt

            hoverEnabled: true
            onDoubleClicked: panel.edit(row)

            Flash { changedAt: line.changedAt }
            CheckBox {
                objectName: "breakpointOn:" + line.row
                x: heads.cellX[0]
                height: line.height
                enabled: !line.unfit
                on: line.on
                tip: qsTr("Stop when this happens")
                onSwitched: wanted => breakpoints.setOn(line.row, wanted)
            }
            Label {
                x: heads.cellX[1]
                width: heads.cellWidth[1]
                height: line.height
                text: line.kind
                color: line.unfit ? Theme.removed : Theme.muted
            }
            ValueLabel {
                objectName: "breakpointCondition:" + line.row
                x: heads.cellX[2]
                width: heads.cellWidth[2]
                height: line.height
                text: line.condition
                color: line.on ? Theme.text : Theme.muted
            }
            Label {
                x: heads.cellX[3]
                width: heads.cellWidth[3]
                height: line.height
                text: line.lastHit
                color: Theme.muted

                Tip {
                    text: line.detail
                    wanted: line.detail !== "" && line.containsMouse && line.mouseX > heads.cellX[3] && line.mouseX < heads.cellX[4]
                }
            }
            Label {
                objectName: "breakpointHits:" + line.row
                x: heads.cellX[4]
                width: heads.cellWidth[4]
                height: line.height
                text: line.hits
                horizontalAlignment: Text.AlignRight
            }
            Row {
                x: heads.cellX[5]

                ToolButton {
                    objectName: "editBreakpoint:" + line.row
                    text: qsTr("Edit the condition")
                    icon.name: "edit"
                    onClicked: panel.edit(line.row)
                }
                ToolButton {
                    objectName: "searchBack:" + line.row
                    enabled: !line.unfit
                    labelled: heads.roomy
                    text: qsTr("Search backwards")
                    tip: qsTr("Go to the last time that this happened before the moment shown")
                    icon.name: "youtube_searched_for"
                    onClicked: breakpoints.searchBack(line.row)
                }
                ToolButton {
                    objectName: "removeBreakpoint:" + line.row
                    text: qsTr("Remove this breakpoint")
                    icon.name: "delete"
                    onClicked: breakpoints.remove(line.row)
                }
            }
        }

        EmptyState {
            parent: rows
            visible: breakpoints.count === 0
            title: qsTr("No breakpoints")
            hint: qsTr("Add one above, or press F9 in a field or with a query typed.")
        }
    }
    CellEditor {
        id: editor

        list: rows
        onWanted: row => panel.edit(row)
    }
}
