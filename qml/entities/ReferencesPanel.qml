pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    title: qsTr("Referenced by")
    place: "details"
    order: 10
    applies: inspector.selection.entity !== "" && !inspector.isMirror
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
    Headings {
        id: heads

        width: panel.width
        visible: references.count > 0
        inspector: panel.inspector
        name: "references"
        columns: [{title: qsTr("Source"), role: "label", stretch: true}, {title: qsTr("Relationship"), role: "kind", width: 110}]
    }
    RowView {
        id: rows

        objectName: "references"
        anchors.fill: parent
        anchors.topMargin: heads.height
        source: references
        headings: heads
        menuActions: T.Action {
            text: qsTr("Select this entity")
            enabled: rows.menuRow >= 0
            onTriggered: panel.inspector.selection.select(references.get(rows.menuRow, "entity") ?? "")
        }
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
                x: heads.cellX[0]
                width: heads.cellWidth[0]
                height: item.height
                text: item.label
                activeFocusOnTab: true
                onFollowed: panel.inspector.selection.select(item.entity)
            }
            Label {
                x: heads.cellX[1]
                width: heads.cellWidth[1]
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
