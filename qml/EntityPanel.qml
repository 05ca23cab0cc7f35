pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Rectangle {
    id: panel

    required property Inspector inspector

    function focusList() {
        list.forceActiveFocus();
    }

    color: Theme.panel

    EntityListModel {
        id: entities

        inspector: panel.inspector
        active: panel.visible
    }
    Connections {
        target: panel.inspector.selection

        function onMoved() {
            list.reveal(entities.selectedRow());
        }
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        RowLayout {
            Layout.fillHeight: false
            Layout.preferredHeight: Theme.barHeight
            Layout.leftMargin: 3 * Theme.gap
            Layout.rightMargin: 4 * Theme.gap

            Label {
                Layout.fillWidth: true
                text: qsTr("Entities")
                font: Theme.strongFont
            }
            Label {
                objectName: "entityCount"
                text: entities.entityCount.toLocaleString(Qt.locale("en_GB"), "f", 0)
                color: Theme.muted
            }
        }
        Separator {
            Layout.fillWidth: true
        }
        RowView {
            id: list

            objectName: "entityList"
            Layout.fillWidth: true
            Layout.fillHeight: true
            Layout.topMargin: Theme.gap
            source: entities
            activeFocusOnTab: true
            Accessible.name: qsTr("Entities")
            onHeightChanged: reveal(entities.selectedRow())
            Keys.onPressed: event => {
                const moves = {
                    [Qt.Key_Up]: -1,
                    [Qt.Key_Down]: 1,
                    [Qt.Key_PageUp]: 2 - rowsInSight,
                    [Qt.Key_PageDown]: rowsInSight - 2,
                    [Qt.Key_Home]: -entities.count,
                    [Qt.Key_End]: entities.count
                };
                event.accepted = event.key in moves;
                if (event.accepted)
                    entities.selectRow(entities.selectedRow() + moves[event.key]);
            }
            delegate: ListRow {
                required property string entity
                required property string label
                required property string detail
                required property string icon
                required property int depth
                required property real changedAt

                objectName: "entity:" + entity
                text: label
                symbol: icon
                note: detail
                level: depth
                flashAt: changedAt
                selected: panel.inspector.selection.entity === entity
                focused: selected && list.activeFocus
                onClicked: {
                    list.forceActiveFocus();
                    panel.inspector.selection.select(entity);
                }
            }
        }
    }
}
