pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// The game's subscriptions, and the changes that wait for the next post.
Panel {
    id: panel

    required property Inspector inspector
    readonly property real half: Math.round(width / 2)

    title: qsTr("Observers")

    SubscriptionsModel {
        id: subscriptions

        inspector: panel.inspector
        active: panel.visible
    }
    PendingChangesModel {
        id: pending

        inspector: panel.inspector
        active: panel.visible
    }
    RowView {
        objectName: "subscriptions"
        width: panel.half
        height: panel.height
        source: subscriptions
        Accessible.name: qsTr("Subscriptions")
        delegate: ListRow {
            required property string name
            required property string subject
            required property string deliveries

            symbol: "visibility"
            text: name === subject ? name : name + "  ·  " + subject
            note: qsTr("%1 delivered").arg(deliveries)
        }
    }
    EmptyState {
        anchors.horizontalCenterOffset: -panel.half / 2
        visible: subscriptions.count === 0
        title: qsTr("No subscriptions")
        hint: qsTr("Those that the game makes are listed here with their deliveries.")
    }
    Separator {
        x: panel.half
        height: panel.height
        vertical: true
    }
    RowView {
        objectName: "pendingChanges"
        x: panel.half + 1
        width: panel.width - x
        height: panel.height
        source: pending
        Accessible.name: qsTr("Marked, not yet posted")
        delegate: ListRow {
            required property string writer
            required property string sign
            required property string subject
            required property string label
            required property string entity

            symbol: "schedule"
            text: sign + " " + subject + "  ·  " + label
            note: qsTr("marked by %1, not yet posted").arg(writer)
            onClicked: panel.inspector.selection.select(entity)
        }
    }
    EmptyState {
        anchors.horizontalCenterOffset: panel.half / 2
        visible: pending.count === 0
        title: qsTr("Nothing waits to be posted")
        hint: qsTr("Changes that are marked but not yet posted are listed here.")
    }
}
