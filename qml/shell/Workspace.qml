import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The bars, and between them the panels that are in the main window.
ColumnLayout {
    id: workspace

    required property Inspector inspector
    required property Actions actions
    required property FileFlow files
    required property Dock dock
    readonly property string query: sharedSearch.query

    function focusConsole() {
        consoleBar.focusLine();
    }

    function showTable(query: string) {
        sharedSearch.query = query;
        dock.show("Table");
    }

    spacing: 0
    Component.onCompleted: dock.start(shelf, {inspector, actions, files, dock, search: sharedSearch, prompt: sharedConsole})

    Search {
        id: sharedSearch

        inspector: workspace.inspector
    }
    Console {
        id: sharedConsole

        inspector: workspace.inspector
    }
    DockDrag {
        id: sharedDrag

        dock: workspace.dock
    }
    TransportBar {
        Layout.fillWidth: true
        inspector: workspace.inspector
        actions: workspace.actions
        files: workspace.files
        consoleTicks: sharedConsole.busy
    }
    Separator {
        Layout.fillWidth: true
    }
    AttachBar {
        Layout.fillWidth: true
        inspector: workspace.inspector
        actions: workspace.actions.time
        onDetachWanted: workspace.actions.close.trigger()
    }
    DockArea {
        objectName: "dockArea"
        Layout.fillWidth: true
        Layout.fillHeight: true
        dock: workspace.dock
        tabDrag: sharedDrag
        windowId: 0

        // Closed panels wait here.
        Item {
            id: shelf

            width: 640
            height: 360
        }
        PanelWindows {
            dock: workspace.dock
            tabDrag: sharedDrag
            actions: workspace.actions
            wanted: workspace.visible && workspace.Window.visibility !== Window.Hidden
        }
    }
    ConsoleBar {
        id: consoleBar

        Layout.fillWidth: true
        prompt: sharedConsole
        onScrollbackWanted: workspace.dock.show("Console")
    }
    TimelineBar {
        Layout.fillWidth: true
        inspector: workspace.inspector
        actions: workspace.actions.time
    }
}
