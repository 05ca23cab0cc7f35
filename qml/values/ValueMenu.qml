pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// What can be done to one row of a ValueTree. It keeps the row's path, as rows may move while it is open.
Menu {
    id: choices

    required property ValueTreeModel tree
    property string entity
    property var fieldActions: []
    property string path
    property int abilities: 0
    property bool heading: false
    property bool hasPast: false
    // The paths of the numbers that the row offers to plot.
    property var numbers: []

    signal growWanted
    signal historyWanted
    signal breakpointWanted
    signal plotWanted(string path)

    // It is listed only for the rows that it applies to.
    component Offer: MenuItem {
        visible: enabled
        implicitHeight: enabled ? Theme.controlHeight : 0
    }

    implicitWidth: Theme.scaled(220)

    Offer {
        text: qsTr("Who wrote this?")
        icon.name: "history"
        enabled: choices.hasPast
        onTriggered: choices.historyWanted()
    }
    Offer {
        text: qsTr("Break when it changes")
        icon.name: "lens"
        enabled: choices.hasPast
        onTriggered: choices.breakpointWanted()
    }
    Offer {
        text: qsTr("Plot over ticks")
        icon.name: "show_chart"
        enabled: choices.numbers.length > 0
        onTriggered: choices.numbers.forEach(number => choices.plotWanted(number))
    }
    Repeater {
        model: choices.fieldActions
        delegate: Offer {
            required property FieldAction modelData

            // As the window closes, the action's panel may go before this item does.
            text: modelData?.text ?? ""
            icon.name: modelData?.icon.name ?? ""
            enabled: !!modelData && !!choices && modelData.enabled && choices.hasPast && (!modelData.numbersOnly || choices.numbers.length > 0)
            onTriggered: (modelData.numbersOnly ? choices.numbers : [choices.path]).forEach(path => modelData.chosen(choices.entity, path))
        }
    }
    MenuSeparator {
        visible: choices.hasPast
        height: choices.hasPast ? implicitHeight : 0
    }
    Offer {
        text: choices.abilities & ValueTreeModel.CanFill ? qsTr("Give it a value") : qsTr("Add element")
        icon.name: "add"
        enabled: (choices.abilities & (ValueTreeModel.CanAppend | ValueTreeModel.CanInsert | ValueTreeModel.CanFill)) !== 0
        onTriggered: choices.growWanted()
    }
    Offer {
        text: qsTr("Make empty")
        icon.name: "block"
        enabled: (choices.abilities & ValueTreeModel.CanEmpty) !== 0
        onTriggered: choices.tree.empty(choices.tree.rowOf(choices.path))
    }
    Offer {
        text: choices.heading ? qsTr("Remove component") : qsTr("Remove element")
        icon.name: "delete_outline"
        enabled: (choices.abilities & ValueTreeModel.CanRemove) !== 0
        onTriggered: choices.tree.remove(choices.tree.rowOf(choices.path))
    }
    MenuItem {
        text: qsTr("Copy as JSON")
        icon.name: "content_copy"
        onTriggered: choices.tree.copy(choices.tree.rowOf(choices.path))
    }
    MenuItem {
        text: qsTr("Paste JSON")
        icon.name: "content_paste"
        enabled: (choices.abilities & ValueTreeModel.ReadOnly) === 0
        onTriggered: choices.tree.paste(choices.tree.rowOf(choices.path))
    }
}
