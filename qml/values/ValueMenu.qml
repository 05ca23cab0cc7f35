pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// What can be done to one row of a ValueTree. It keeps the row's path, as rows may move while it is open.
Menu {
    id: menu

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
        enabled: menu.hasPast
        onTriggered: menu.historyWanted()
    }
    Offer {
        text: qsTr("Break when it changes")
        icon.name: "lens"
        enabled: menu.hasPast
        onTriggered: menu.breakpointWanted()
    }
    Offer {
        text: qsTr("Plot over ticks")
        icon.name: "show_chart"
        enabled: menu.numbers.length > 0
        onTriggered: menu.numbers.forEach(number => menu.plotWanted(number))
    }
    Repeater {
        model: menu.fieldActions
        delegate: Offer {
            required property FieldAction modelData

            text: modelData.text
            icon.name: modelData.icon.name
            enabled: menu.hasPast && (!modelData.numbersOnly || menu.numbers.length > 0)
            onTriggered: (modelData.numbersOnly ? menu.numbers : [menu.path]).forEach(path => modelData.chosen(menu.entity, path))
        }
    }
    MenuSeparator {
        visible: menu.hasPast
        height: menu.hasPast ? implicitHeight : 0
    }
    Offer {
        text: menu.abilities & ValueTreeModel.CanFill ? qsTr("Give it a value") : qsTr("Add element")
        icon.name: "add"
        enabled: (menu.abilities & (ValueTreeModel.CanAppend | ValueTreeModel.CanInsert | ValueTreeModel.CanFill)) !== 0
        onTriggered: menu.growWanted()
    }
    Offer {
        text: qsTr("Make empty")
        icon.name: "block"
        enabled: (menu.abilities & ValueTreeModel.CanEmpty) !== 0
        onTriggered: menu.tree.empty(menu.tree.rowOf(menu.path))
    }
    Offer {
        text: menu.heading ? qsTr("Remove component") : qsTr("Remove element")
        icon.name: "delete_outline"
        enabled: (menu.abilities & ValueTreeModel.CanRemove) !== 0
        onTriggered: menu.tree.remove(menu.tree.rowOf(menu.path))
    }
    MenuItem {
        text: qsTr("Copy as JSON")
        icon.name: "content_copy"
        onTriggered: menu.tree.copy(menu.tree.rowOf(menu.path))
    }
    MenuItem {
        text: qsTr("Paste JSON")
        icon.name: "content_paste"
        onTriggered: menu.tree.paste(menu.tree.rowOf(menu.path))
    }
}
