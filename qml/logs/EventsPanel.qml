pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    title: qsTr("Events")
    tools: LogTools { log: events }

    EventLogModel {
        id: events

        inspector: panel.inspector
        active: panel.visible
    }
    LogView {
        objectName: "eventLog"
        anchors.fill: parent
        log: events
        Accessible.name: panel.title
        delegate: LogLine {
            id: line

            required property string sender
            required property string event
            required property string entity
            required property string label

            onVisited: events.visit(index)

            Label {
                width: 150
                height: Theme.rowHeight
                text: line.sender
                color: Theme.muted
            }
            ValueLabel {
                id: whole

                width: Math.max(0, Math.min(implicitWidth, panel.width - x - (line.entity !== "" ? 180 : 4 * Theme.gap)))
                height: Theme.rowHeight
                text: line.event

                HoverHandler { id: hover }
                Tip {
                    text: line.event
                    wanted: hover.hovered && whole.truncated
                }
            }
            EntityLink {
                objectName: "named:" + line.entity
                width: 150
                height: Theme.rowHeight
                visible: line.entity !== ""
                text: line.label
                onFollowed: panel.inspector.selection.select(line.entity)
            }
        }
    }
    EmptyState {
        visible: events.count === 0
        title: events.filter !== "" ? qsTr("No event matches the filter") : qsTr("No events yet")
        hint: events.filter !== "" ? "" : qsTr("What the game emits is listed here with its sender.")
    }
}
