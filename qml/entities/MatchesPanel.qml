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

    MatchModel {
        id: verdicts

        inspector: panel.inspector
        search: panel.search
        active: panel.visible
    }
    RowView {
        objectName: "matches"
        anchors.fill: parent
        anchors.topMargin: 2
        source: verdicts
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
                width: why.x - x - Theme.gap
                height: item.height
                text: item.term
                font: item.depth === 0 ? Theme.strongFont : Theme.valueFont
            }
            Label {
                id: why

                x: item.width - width - 4 * Theme.gap
                width: Math.min(implicitWidth, (item.width - subject.x - 4 * Theme.gap) * (item.term === "" ? 1 : 0.55))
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
