pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    title: qsTr("Changes")
    tools: LogTools { log: changes }

    ChangeLogModel {
        id: changes

        inspector: panel.inspector
        active: panel.visible
    }
    LogView {
        objectName: "changeLog"
        anchors.fill: parent
        log: changes
        Accessible.name: panel.title
        delegate: Row {
            id: line

            required property string tick
            required property string writer
            required property string sign
            required property string subject
            required property string entity
            required property string label
            required property string detail
            readonly property color tint: sign === "+" ? Theme.added : sign === "~" ? Theme.modified : Theme.removed

            spacing: 3 * Theme.gap

            ValueLabel {
                width: 56
                height: Theme.rowHeight
                text: line.tick
                color: Theme.muted
                horizontalAlignment: Text.AlignRight
            }
            Label {
                width: 150
                height: Theme.rowHeight
                text: line.writer
                color: Theme.muted
            }
            ValueLabel {
                width: 220
                height: Theme.rowHeight
                text: line.sign + " " + line.subject
                color: line.tint
            }
            EntityLink {
                objectName: "changed:" + line.entity
                width: 190
                height: Theme.rowHeight
                text: line.label
                enabled: line.entity !== ""
                onFollowed: panel.inspector.selection.select(line.entity)
            }
            ValueLabel {
                width: Math.max(0, panel.width - x - 4 * Theme.gap)
                height: Theme.rowHeight
                text: line.detail
            }
        }
    }
    EmptyState {
        visible: changes.count === 0
        title: changes.filter !== "" ? qsTr("No change matches the filter") : qsTr("No changes yet")
        hint: changes.filter !== "" ? "" : qsTr("Play, step or edit, and each change is listed here with its writer.")
    }
}
