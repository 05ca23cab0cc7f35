import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The selected entity: its components above, and what points at it below.
Rectangle {
    id: panel

    required property Inspector inspector
    required property Actions actions
    required property Search search
    readonly property Selection selection: inspector.selection
    readonly property bool empty: selection.entity === ""

    signal plotWanted(string path)

    color: Theme.panel

    ComponentTreeModel {
        id: components

        inspector: panel.inspector
        active: panel.visible
    }
    Connections {
        target: panel.actions

        function onComponentWanted() {
            types.offers = panel.actions.edits.addable();
            types.open();
        }
    }
    Chooser {
        id: types

        x: panel.width - width - 2 * Theme.gap
        y: Theme.barHeight
        inspector: panel.inspector
        prompt: qsTr("A component or relationship to add")
        onOfferChosen: offer => {
            if (offer.isRelationship) {
                targets.relationship = offer.title;
                targets.open();
            } else {
                panel.actions.edits.add(offer.title);
            }
        }
    }
    Chooser {
        id: targets

        property string relationship

        x: types.x
        y: types.y
        inspector: panel.inspector
        prompt: qsTr("The target of %1").arg(relationship)
        findsEntities: true
        onEntityChosen: entity => panel.actions.edits.link(relationship, entity)
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        RowLayout {
            Layout.fillHeight: false
            Layout.preferredHeight: Theme.barHeight
            Layout.leftMargin: Theme.gap
            Layout.rightMargin: 2 * Theme.gap
            spacing: 0

            ToolButton {
                objectName: "back"
                action: panel.actions.back
            }
            ToolButton {
                objectName: "forward"
                action: panel.actions.forward
            }
            Label {
                objectName: "selectionLabel"
                Layout.fillWidth: true
                Layout.margins: Theme.gap
                text: panel.selection.count > 1 ? qsTr("%1 entities").arg(Number(panel.selection.count).toLocaleString(Qt.locale("en_GB"), "f", 0)) : panel.selection.label
                font: Theme.strongFont
            }
            Badge {
                objectName: "destroyed"
                Layout.rightMargin: 6
                visible: !panel.empty && !panel.selection.alive
                text: qsTr("DESTROYED")
                tint: Theme.removed
            }
            ValueLabel {
                Layout.rightMargin: Theme.gap
                visible: !panel.selection.isSingletons && panel.selection.count === 1
                text: panel.selection.entity
                color: Theme.muted
                font.pixelSize: Theme.smallFont.pixelSize
            }
            ToolButton {
                objectName: "addComponent"
                action: panel.actions.addComponent
            }
            ToolButton {
                objectName: "duplicate"
                action: panel.actions.duplicate
            }
            ToolButton {
                objectName: "destroy"
                action: panel.actions.destroySelected
            }
        }
        Separator {
            Layout.fillWidth: true
        }
        SplitView {
            Layout.fillWidth: true
            Layout.fillHeight: true
            orientation: Qt.Vertical

            Item {
                T.SplitView.fillHeight: true
                T.SplitView.minimumHeight: 80

                ValueTree {
                    objectName: "components"
                    anchors.fill: parent
                    opacity: panel.selection.alive ? 1 : 0.7
                    tree: components
                    ofSelection: true
                    onHistoryWanted: path => panel.actions.time.historyWanted(path)
                    onBreakpointWanted: path => panel.actions.time.breakpointWanted(path)
                    onPlotWanted: path => panel.plotWanted(path)
                    onFollowed: entity => panel.selection.select(entity)
                }
                EmptyState {
                    visible: components.count === 0
                    icon: panel.empty ? "near_me" : "layers_clear"
                    title: panel.empty ? qsTr("Nothing selected") : qsTr("No components")
                    hint: panel.empty ? qsTr("Pick an entity in the list, the game or a log to see its components.")
                        : panel.selection.alive ? qsTr("Add one with the button above, or Ctrl+Shift+A.")
                        : qsTr("This entity has been destroyed.")
                }
            }
            PanelTabs {
                T.SplitView.preferredHeight: Math.max(128, (history.visible ? 0.6 : matches.visible ? 0.45 : 0) * panel.height)
                T.SplitView.minimumHeight: Theme.barHeight
                visible: !panel.empty

                ReferencesPanel { inspector: panel.inspector }
                MatchesPanel {
                    id: matches

                    inspector: panel.inspector
                    search: panel.search
                }
                HistoryPanel {
                    id: history

                    inspector: panel.inspector
                    actions: panel.actions.time
                }
            }
        }
    }
}
