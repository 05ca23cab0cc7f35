pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    // The whole text of the problem that was clicked.
    property string opened

    title: qsTr("Problems")
    count: problems.total
    tools: LogTools { log: problems }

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
    LogView {
        id: view

        objectName: "problemLog"
        width: panel.opened !== "" ? Math.round(panel.width * 0.6) : panel.width
        height: panel.height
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
            readonly property color tint: failure ? Theme.removed : Theme.modified
            readonly property string whole: (source + "\n" + message + "\n\n" + stack).trim()

            onVisited: problems.visit(index)

            Label {
                width: 90
                height: Theme.rowHeight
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
            Label {
                width: 150
                height: Theme.rowHeight
                visible: line.file === ""
                text: line.source
                color: Theme.muted
            }
            EntityLink {
                objectName: "place:" + line.source
                width: 150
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
                width: Math.min(implicitWidth, 150)
                height: Theme.rowHeight
                visible: line.entity !== ""
                text: line.label
                onFollowed: panel.inspector.selection.select(line.entity)
            }
            EntityLink {
                objectName: "problem:" + line.kind
                width: Math.max(0, view.width - x - 4 * Theme.gap)
                height: Theme.rowHeight
                activeFocusOnTab: true
                text: line.message + (line.stack === "" ? "" : line.file !== "" ? qsTr("  ▶ details") : qsTr("  ▶ stack"))
                maximumLineCount: 1
                color: panel.opened === line.whole ? Theme.accent : Theme.text
                onFollowed: panel.opened = panel.opened === line.whole ? "" : line.whole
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
