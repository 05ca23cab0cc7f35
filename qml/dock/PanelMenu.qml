pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// What can be done to one panel, and the other tabs of its group.
Menu {
    id: choices

    required property Dock dock
    required property DockDrag tabDrag
    required property bool maximised
    required property bool poppedOut
    required property var siblings
    property Panel panel: null
    readonly property bool repeatable: panel !== null && panel.repeatable

    function offer(subject: Panel, below: Item) {
        panel = subject;
        const corner = below.mapToItem(parent, 0, below.height);
        popup(corner.x, corner.y);
    }

    implicitWidth: Theme.scaled(230)

    MenuItem {
        text: choices.maximised ? qsTr("Restore") : qsTr("Maximise")
        icon.name: choices.maximised ? "fullscreen_exit" : "fullscreen"
        onTriggered: choices.dock.toggleMaximised(choices.panel)
    }
    MenuItem {
        text: qsTr("Move to a new window")
        icon.name: "open_in_new"
        onTriggered: Qt.callLater(choices.tabDrag.popOut, choices.panel, choices.parent.mapToGlobal(40, 40)) // qmllint disable
    }
    MenuItem {
        text: choices.poppedOut ? qsTr("Move to the main window") : qsTr("Move to its usual place")
        icon.name: "keyboard_return"
        onTriggered: Qt.callLater(choices.dock.sendHome, choices.panel) // qmllint disable
    }
    MenuItem {
        text: qsTr("Open another beside it")
        icon.name: "vertical_split"
        enabled: choices.repeatable
        onTriggered: choices.dock.duplicate(choices.panel, Qt.RightEdge)
    }
    MenuItem {
        text: qsTr("Open another below it")
        icon.name: "horizontal_split"
        enabled: choices.repeatable
        onTriggered: choices.dock.duplicate(choices.panel, Qt.BottomEdge)
    }
    MenuItem {
        text: qsTr("Close panel")
        icon.name: "close"
        onTriggered: Qt.callLater(choices.dock.close, choices.panel) // qmllint disable
    }
    MenuSeparator {
        visible: choices.siblings.length > 0
        height: visible ? implicitHeight : 0
    }
    Repeater {
        model: choices.siblings.length
        delegate: MenuItem {
            required property int index
            readonly property Panel sibling: choices.siblings[index] ?? null

            text: sibling ? sibling.title : ""
            icon.name: sibling && sibling.visible ? "check" : ""
            onTriggered: Qt.callLater(choices.dock.raise, sibling) // qmllint disable
        }
    }
}
