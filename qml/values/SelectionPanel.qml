import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The components of the selected entities, or of the one entity that the panel is locked to.
Panel {
    id: panel

    required property Inspector inspector
    required property Actions actions
    property alias lockedTo: lock.entity
    readonly property bool locked: lockedTo !== ""
    readonly property Selection selection: lock.selection ?? inspector.selection
    readonly property bool empty: selection.entity === ""

    // What acts on the window's selection acts on a locked panel's entity by selecting it first.
    function selectShown() {
        if (locked)
            inspector.selection.select(lockedTo);
    }

    function offerComponents() {
        types.offers = actions.edits.addable();
        types.open();
    }

    title: qsTr("Selection")
    place: "right"
    order: 10
    repeatable: true
    remembered: ["lockedTo"]
    tools: Row {
        ToolButton {
            objectName: "back"
            visible: !panel.locked
            action: panel.actions.back
        }
        ToolButton {
            objectName: "forward"
            visible: !panel.locked
            action: panel.actions.forward
        }
        ToolButton {
            objectName: "addComponent"
            text: panel.actions.addComponent.text
            icon.name: panel.actions.addComponent.icon.name
            keys: String(panel.actions.addComponent.shortcut)
            enabled: panel.selection.alive
            onClicked: {
                panel.selectShown();
                panel.offerComponents();
            }
        }
        ToolButton {
            objectName: "duplicate"
            visible: !panel.locked
            action: panel.actions.duplicate
        }
        ToolButton {
            objectName: "destroy"
            visible: !panel.locked
            action: panel.actions.destroySelected
        }
        ToolButton {
            objectName: "lock:" + panel.panelId
            text: panel.locked ? qsTr("Follow the selection again") : qsTr("Lock this panel to its entity")
            icon.name: panel.locked ? "lock" : "lock_open"
            checked: panel.locked
            enabled: !panel.empty
            onClicked: panel.lockedTo = panel.locked ? "" : panel.selection.entity
        }
    }

    SelectionLock {
        id: lock

        inspector: panel.inspector
    }
    ComponentTreeModel {
        id: components

        inspector: panel.inspector
        selection: panel.selection
        active: panel.visible
    }
    Chooser {
        id: types

        x: panel.width - width - 2 * Theme.gap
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
    RowLayout {
        id: heading

        x: 3 * Theme.gap
        width: panel.width - 2 * x
        height: Theme.controlHeight
        spacing: 6

        Label {
            objectName: "selectionLabel"
            Layout.fillWidth: true
            text: panel.selection.count > 1 ? qsTr("%1 entities").arg(Number(panel.selection.count).toLocaleString(Qt.locale("en_GB"), "f", 0)) : panel.selection.label
            font: Theme.strongFont
        }
        Badge {
            objectName: panel.selection.unborn ? "unborn" : "destroyed"
            visible: !panel.empty && !panel.selection.alive
            text: panel.selection.unborn ? qsTr("NOT YET CREATED") : qsTr("DESTROYED")
            tint: panel.selection.unborn ? Theme.past : Theme.removed
        }
        ValueLabel {
            visible: !panel.selection.isSingletons && panel.selection.count === 1
            text: panel.selection.entity
            color: Theme.muted
            font.pixelSize: Theme.smallFont.pixelSize
        }
    }
    ValueTree {
        objectName: "components"
        y: heading.height
        width: panel.width
        height: panel.height - y
        opacity: panel.selection.alive ? 1 : 0.7
        tree: components
        entity: panel.selection.entity
        writers: lock.writers
        fieldActions: panel.actions.offered.filter(action => action instanceof FieldAction)
        onHistoryWanted: path => {
            panel.selectShown();
            panel.actions.time.historyWanted(path);
        }
        onBreakpointWanted: path => {
            panel.selectShown();
            panel.actions.time.breakpointWanted(path);
        }
        onPlotWanted: path => {
            if ((panel.dock.find("Plots") as PlotsPanel).pin(panel.selection.entity, path))
                panel.dock.show("Plots");
        }
        onFollowed: entity => panel.inspector.selection.select(entity)
    }
    EmptyState {
        visible: components.count === 0
        icon: panel.empty ? "near_me" : "layers_clear"
        title: panel.empty ? qsTr("Nothing selected") : panel.selection.unborn ? qsTr("Not yet created") : qsTr("No components")
        hint: panel.empty ? qsTr("Pick an entity in the list, the game or a log to see its components.")
            : panel.selection.alive ? qsTr("Add one with the button above, or Ctrl+Shift+A.")
            : panel.selection.unborn ? qsTr("This entity is made after the moment shown.")
            : qsTr("This entity has been destroyed.")
    }
}
