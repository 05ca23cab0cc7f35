pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// Why the selected entity does or does not match each query, term by term.
Panel {
    id: panel

    required property Inspector inspector
    required property Search search

    title: qsTr("Matches")
    place: "details"
    order: 20
    room: 0.45
    applies: inspector.selection.entity !== ""

    MatchModel {
        id: verdicts

        inspector: panel.inspector
        search: panel.search
        active: panel.visible
    }
    Headings {
        id: heads

        width: panel.width
        inspector: panel.inspector
        name: "matches"
        columns: [{title: qsTr("Query or term"), role: "term", stretch: true}, {title: qsTr("Why"), role: "reason", width: 150}]
    }
    SteppedRowView {
        objectName: "matches"
        anchors.fill: parent
        anchors.topMargin: heads.height + 2
        source: verdicts
        headings: heads
        Accessible.name: panel.title
        delegate: MouseArea {
            id: item

            required property string term
            required property string reason
            required property bool holds
            required property int depth
            required property real changedAt

            hoverEnabled: true
            Accessible.role: Accessible.ListItem
            Accessible.name: (holds ? qsTr("Holds: %1") : qsTr("Fails: %1")).arg(term + " " + reason)

            Rectangle {
                x: Theme.gap
                width: item.width - 2 * x
                height: item.height
                radius: Theme.radius
                color: item.depth === 0 ? Theme.raised : "transparent"

                Flash { changedAt: item.changedAt }
            }
            Icon {
                id: mark

                x: 2 * Theme.gap + Math.min(item.depth, 5) * Theme.indent
                height: item.height
                size: 14
                name: item.depth === 0 ? (item.holds ? "check_circle" : "cancel") : item.holds ? "check" : "close"
                color: item.holds ? Theme.added : Theme.removed
            }
            Label {
                id: subject

                x: mark.x + mark.width + 6
                width: Math.max(0, heads.cellX[0] + heads.cellWidth[0] - x)
                height: item.height
                text: item.term
                font: item.depth === 0 ? Theme.strongFont : Theme.valueFont
            }
            Label {
                id: why

                x: item.term === "" ? subject.x : heads.cellX[1]
                width: heads.cellX[1] + heads.cellWidth[1] - x
                height: item.height
                text: item.reason
                color: Theme.muted
            }
            Tip {
                text: item.term + "\n" + item.reason
                wanted: item.containsMouse && (subject.truncated || why.truncated)
            }
        }
    }
    EmptyState {
        visible: verdicts.count === 0
        title: qsTr("No query to explain")
        hint: qsTr("Type or save one (Ctrl+F), or register a system on one.")
    }
}
