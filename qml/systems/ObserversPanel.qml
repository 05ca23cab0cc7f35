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
    place: "bottom"
    order: 60
    applies: !inspector.isMirror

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
    Headings {
        id: listening

        name: "subscriptions"
        inspector: panel.inspector
        width: panel.half
        columns: [
            {title: qsTr("Subscriber"), role: "name", stretch: true},
            {title: qsTr("Listens to"), role: "subject", width: 220},
            {title: qsTr("Delivered"), role: "deliveries", width: 96, numeric: true}
        ]
    }
    LineView {
        objectName: "subscriptions"
        y: listening.height
        width: panel.half
        height: panel.height - y
        source: subscriptions
        headings: listening
        Accessible.name: qsTr("Subscriptions")
        delegate: Item {
            id: subscription

            required property string name
            required property string subject
            required property string deliveries

            ColumnLabel {
                under: listening
                column: 0
                text: subscription.name
            }
            ColumnLabel {
                under: listening
                column: 1
                text: subscription.subject
                color: Theme.muted
            }
            ColumnLabel {
                under: listening
                column: 2
                text: subscription.deliveries
                font: Theme.valueFont
                horizontalAlignment: Text.AlignRight
            }
        }
    }
    EmptyState {
        anchors.horizontalCenterOffset: -panel.half / 2
        room: panel.half
        visible: subscriptions.count === 0
        title: qsTr("No subscriptions")
        hint: qsTr("Those that the game makes are listed here with their deliveries.")
    }
    Separator {
        x: panel.half
        height: panel.height
        vertical: true
    }
    Headings {
        id: waiting

        name: "pendingChanges"
        inspector: panel.inspector
        x: panel.half + 1
        width: panel.width - x
        columns: [
            {title: qsTr("Not yet posted"), role: "subject", stretch: true},
            {title: qsTr("Entity"), role: "label", width: 160},
            {title: qsTr("Marked by"), role: "writer", width: 140}
        ]
    }
    LineView {
        objectName: "pendingChanges"
        x: waiting.x
        y: waiting.height
        width: waiting.width
        height: panel.height - y
        source: pending
        headings: waiting
        Accessible.name: qsTr("Marked, not yet posted")
        delegate: Item {
            id: change

            required property string writer
            required property string sign
            required property string subject
            required property string label
            required property string entity

            ColumnLabel {
                under: waiting
                column: 0
                text: change.sign + " " + change.subject
                font: Theme.valueFont
            }
            EntityLink {
                x: waiting.cellX[1]
                width: waiting.cellWidth[1]
                height: Theme.rowHeight
                text: change.label
                onFollowed: panel.inspector.selection.select(change.entity)
            }
            ColumnLabel {
                under: waiting
                column: 2
                text: change.writer
                color: Theme.muted
            }
        }
    }
    EmptyState {
        anchors.horizontalCenterOffset: panel.half / 2
        room: panel.half
        visible: pending.count === 0
        title: qsTr("Nothing waits to be posted")
        hint: qsTr("Changes that are marked but not yet posted are listed here.")
    }
}
