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

            onVisited: events.visit(index)

            Label {
                width: 150
                height: Theme.rowHeight
                text: line.sender
                color: Theme.muted
            }
            ValueLabel {
                width: Math.max(0, panel.width - x - 4 * Theme.gap)
                height: Theme.rowHeight
                text: line.event
            }
        }
    }
    EmptyState {
        visible: events.count === 0
        title: events.filter !== "" ? qsTr("No event matches the filter") : qsTr("No events yet")
        hint: events.filter !== "" ? "" : qsTr("What the game emits is listed here with its sender.")
    }
}
