pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    title: qsTr("Referenced by")
    tools: Label {
        objectName: "referenceCount"
        rightPadding: 2 * Theme.gap
        text: references.count
        color: Theme.muted
    }

    ReferenceModel {
        id: references

        inspector: panel.inspector
        active: panel.visible
    }
    RowView {
        objectName: "references"
        anchors.fill: parent
        anchors.topMargin: 2
        source: references
        // Tab would stop at the links of spare delegates.
        reuseItems: false
        Accessible.name: panel.title
        delegate: Item {
            id: item

            required property string entity
            required property string label
            required property string kind

            EntityLink {
                objectName: "source:" + item.entity
                x: 4 * Theme.gap
                width: kindLabel.x - x - Theme.gap
                height: item.height
                text: item.label
                activeFocusOnTab: true
                onFollowed: panel.inspector.selection.select(item.entity)
            }
            Label {
                id: kindLabel

                x: item.width - width - 4 * Theme.gap
                width: Math.min(implicitWidth, item.width / 2)
                height: item.height
                text: item.kind
                color: Theme.muted
            }
        }
    }
    Label {
        anchors.centerIn: parent
        visible: references.count === 0
        text: qsTr("No relationship has this entity as its target.")
        color: Theme.muted
    }
}
