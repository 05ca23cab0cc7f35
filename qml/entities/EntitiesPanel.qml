pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The query bar, and the entities that match it.
Panel {
    id: panel

    required property Inspector inspector
    required property Search search
    required property Actions actions

    function focusList() {
        list.forceActiveFocus();
    }

    function focusQuery() {
        queryBar.focusField();
    }

    function copyToClipboard(): bool {
        if (list.activeFocus)
            entities.copyRows(false);
        return list.activeFocus;
    }

    title: qsTr("Entities")
    place: "left"
    order: 10

    EntityListModel {
        id: entities

        inspector: panel.inspector
        search: panel.search
        active: panel.visible
        onGroupingChanged: groupBy.currentIndex = grouping
    }
    Mismatch {
        id: mismatch

        inspector: panel.inspector
        search: panel.search
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        QueryBar {
            id: queryBar

            Layout.fillHeight: false
            inspector: panel.inspector
            search: panel.search
            onSubmitted: list.pick(Math.max(0, entities.selectedRow()), 0)
            onEscaped: panel.focusList()
        }
        Headings {
            id: heads

            Layout.fillWidth: true
            Layout.rightMargin: Theme.gap
            inspector: panel.inspector
            name: "entities"
            columns: [{title: qsTr("Entity"), stretch: true}, {title: qsTr("Id"), width: 44, numeric: true}]
        }
        Item {
            Layout.fillWidth: true
            Layout.fillHeight: true

            ResultView {
                id: list

                objectName: "entityList"
                anchors.fill: parent
                anchors.topMargin: Theme.gap
                results: entities
                actions: panel.actions
                Accessible.name: qsTr("Entities")
                Keys.onLeftPressed: entities.stepOut()
                Keys.onRightPressed: entities.stepIn()
                delegate: ListRow {
                    id: line

                    required property int row
                    required property string entity
                    required property string label
                    required property string detail
                    required property string icon
                    required property int depth
                    required property int members
                    required property bool open
                    required property string badge
                    required property bool matching
                    required property bool picked
                    required property real changedAt

                    objectName: entity !== "" ? "entity:" + entity : "group:" + label
                    text: label
                    symbol: icon
                    note: detail
                    level: Math.min(depth, Math.floor(Math.max(0, list.width - 170) / Theme.indent))
                    leading: entities.grouping > 0 ? 10 : 0
                    trailing: Math.max(badges.width, entity !== "" ? noteX - heads.cellX[1] : 0)
                    dimmed: !matching
                    flashAt: changedAt
                    selected: picked
                    focused: picked && list.activeFocus && (entity === "" || entity === panel.inspector.selection.entity)
                    // The software renderer can show a spare row faintly through those in use.
                    TableView.onPooled: visible = false
                    TableView.onReused: visible = true
                    onClicked: mouse => {
                        list.pick(row, mouse.modifiers);
                        if (entity === "")
                            entities.setOpen(row, !open);
                    }
                    onDoubleClicked: entities.setOpen(row, !open)

                    Repeater {
                        model: line.members > 0 ? 1 : 0
                        delegate: MouseArea {
                            objectName: "fold:" + line.label
                            x: Theme.gap + line.level * Theme.indent
                            width: 18
                            height: Theme.rowHeight
                            Accessible.role: Accessible.Button
                            Accessible.name: line.open ? qsTr("Collapse") : qsTr("Expand")
                            onPressed: entities.setOpen(line.row, !line.open)

                            Icon {
                                anchors.fill: parent
                                name: line.open ? "expand_more" : "chevron_right"
                            }
                        }
                    }
                    Row {
                        id: badges

                        x: line.noteX - width
                        y: 3
                        rightPadding: line.note !== "" ? 6 : 0
                        spacing: Theme.gap

                        Badge {
                            visible: text !== ""
                            text: line.badge
                            tint: Theme.modified
                        }
                        Badge {
                            visible: line.members > 0
                            text: line.members.toLocaleString(Qt.locale("en_GB"), "f", 0)
                            tint: Theme.accent
                        }
                    }
                    Tip {
                        text: line.label
                        wanted: line.containsMouse && line.truncated
                    }
                }
            }
            EmptyState {
                readonly property bool roomy: list.height > Theme.scaled(140)

                visible: entities.count === 0 && !entities.busy
                icon: roomy ? "search" : ""
                title: qsTr("Nothing matches")
                hint: roomy ? qsTr("Select an entity to see why it does not. Prefabs match only if the query names Prefab.") : ""
            }
        }
        MismatchNote {
            Layout.fillWidth: true
            visible: mismatch.reason !== ""
            label: panel.inspector.selection.label
            reason: mismatch.reason
            onFollowed: panel.dock.show("Matches")
        }
        Separator {
            Layout.fillWidth: true
        }
        RowLayout {
            Layout.fillHeight: false
            Layout.preferredHeight: Theme.controlHeight
            Layout.leftMargin: 3 * Theme.gap
            Layout.rightMargin: 2
            spacing: Theme.gap

            Label {
                objectName: "entityCount"
                Layout.fillWidth: true
                text: entities.busy ? entities.summary + "…" : entities.summary
                color: Theme.muted
                font: Theme.smallFont
            }
            ComboBox {
                id: groupBy

                objectName: "groupBy"
                Layout.preferredWidth: Theme.scaled(112)
                implicitHeight: Theme.rowHeight
                quiet: true
                font: Theme.smallFont
                tip: qsTr("Group by a relationship, or by set of components")
                model: entities.groupings
                onActivated: index => entities.grouping = index
            }
        }
    }
}
