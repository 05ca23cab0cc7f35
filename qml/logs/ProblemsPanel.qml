pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    required property TimeActions actions
    // The whole text of the problem that was clicked.
    property string opened

    title: qsTr("Problems")
    place: "bottom"
    order: 80
    count: problems.total
    tools: LogTools { log: problems; room: panel.width }

    ProblemLogModel {
        id: problems

        inspector: panel.inspector
        active: panel.visible
        onRestarted: panel.opened = ""
    }
    CodeEditor {
        id: editor

        notices: panel.inspector.notices
    }
    Headings {
        id: heads

        name: "problems"
        inspector: panel.inspector
        width: view.width
        columns: [
            {title: qsTr("Tick"), role: "tick", width: 72, least: 52, numeric: true},
            {title: qsTr("Kind"), role: "kind", width: 104},
            {title: qsTr("Source"), role: "source", width: 160},
            {title: qsTr("Entity"), role: "label", width: 130},
            {title: qsTr("Message"), role: "message", stretch: true, width: 400}
        ]
    }
    LogView {
        id: view

        objectName: "problemLog"
        width: panel.opened !== "" ? Math.round(panel.width * 0.6) : panel.width
        y: heads.height
        height: panel.height - y
        headings: heads
        log: problems
        Accessible.name: panel.title
        delegate: LogLine {
            id: line

            required property string kind
            required property string source
            required property string label
            required property string message
            required property string stack
            required property string entity
            required property bool failure
            required property string file
            required property int fileLine
            required property string path
            required property real step
            readonly property color tint: failure ? Theme.removed : Theme.modified
            readonly property string whole: (source + "\n" + message + "\n\n" + stack).trim()

            under: heads
            onVisited: problems.visit(index)

            ColumnLabel {
                under: heads
                column: 1
                leftPadding: 18
                text: line.kind
                color: line.tint

                Icon {
                    height: Theme.rowHeight
                    name: line.failure ? "error_outline" : "warning"
                    size: 14
                    color: line.tint
                }
            }
            ColumnLabel {
                under: heads
                column: 2
                visible: line.file === ""
                text: line.source
                color: Theme.muted
            }
            EntityLink {
                objectName: "place:" + line.source
                x: heads.cellX[2]
                width: heads.cellWidth[2]
                height: Theme.rowHeight
                visible: line.file !== ""
                activeFocusOnTab: visible
                text: line.source
                elide: Text.ElideLeft
                Accessible.name: qsTr("Open %1 in your editor").arg(line.source)
                onFollowed: editor.open(line.file, line.fileLine)
            }
            EntityLink {
                objectName: "troubled:" + line.entity
                x: heads.cellX[3]
                width: heads.cellWidth[3]
                height: Theme.rowHeight
                visible: line.entity !== ""
                text: line.label
                onFollowed: panel.inspector.selection.select(line.entity)
            }
            EntityLink {
                objectName: "problem:" + line.kind
                x: heads.cellX[4]
                width: heads.cellWidth[4] - (why.visible ? why.width : 0)
                height: Theme.rowHeight
                activeFocusOnTab: true
                text: line.message + (line.stack === "" ? "" : line.file !== "" ? qsTr("  ▶ details") : qsTr("  ▶ stack"))
                maximumLineCount: 1
                color: panel.opened === line.whole ? Theme.accent : Theme.text
                onFollowed: panel.opened = panel.opened === line.whole ? "" : line.whole
            }
            ToolButton {
                id: why

                objectName: "whyProblem:" + line.index
                x: heads.cellX[4] + heads.cellWidth[4] - width
                implicitHeight: Theme.rowHeight
                visible: line.path !== ""
                labelled: true
                text: line.kind === "NaN" ? qsTr("Follow the NaN back") : qsTr("Why?")
                icon.name: "help_outline"
                onClicked: panel.actions.whyWanted(line.entity, line.path, line.step)
            }
        }
    }
    Separator {
        x: view.width
        height: panel.height
        vertical: true
    }
    LongText {
        objectName: "problemText"
        x: view.width + 1
        width: Math.max(0, panel.width - x)
        height: panel.height
        visible: panel.opened !== ""
        text: panel.opened
    }
    EmptyState {
        visible: problems.count === 0
        title: problems.filter !== "" ? qsTr("No problem matches the filter") : qsTr("No problems")
        hint: problems.filter !== "" ? ""
            : qsTr("Failed commands, systems, subscribers and scripts, load warnings, NaNs and forgotten marks come here.")
    }
}
