pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    title: qsTr("Events")
    place: "bottom"
    order: 30
    applies: !inspector.isMirror
    tools: LogTools { log: events; room: panel.width }

    EventLogModel {
        id: events

        inspector: panel.inspector
        active: panel.visible
    }
    Headings {
        id: heads

        name: "events"
        inspector: panel.inspector
        width: panel.width
        columns: [
            {title: qsTr("Tick"), role: "tick", width: 72, least: 52, numeric: true},
            {title: qsTr("Sender"), role: "sender", width: 160},
            {title: qsTr("Event"), role: "event", stretch: true, width: 300},
            {title: qsTr("Entity"), role: "label", width: 180}
        ]
    }
    LogView {
        objectName: "eventLog"
        anchors.fill: parent
        anchors.topMargin: heads.height
        headings: heads
        log: events
        Accessible.name: panel.title
        delegate: LogLine {
            id: line

            required property string sender
            required property string event
            required property string entity
            required property string label

            under: heads
            onVisited: events.visit(index)

            ColumnLabel {
                under: heads
                column: 1
                text: line.sender
                color: Theme.muted
            }
            ColumnLabel {
                id: whole

                under: heads
                column: 2
                text: line.event
                font: Theme.valueFont

                HoverHandler { id: hover }
                Tip {
                    text: line.event
                    wanted: hover.hovered && whole.truncated
                }
            }
            EntityLink {
                objectName: "named:" + line.entity
                x: heads.cellX[3]
                width: heads.cellWidth[3]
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
