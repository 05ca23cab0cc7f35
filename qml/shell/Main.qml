import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

T.ApplicationWindow {
    id: window

    required property Inspector inspector
    readonly property Document document: inspector.document
    property bool mayClose: false

    width: inspector.preferences.length("window/width", 1280)
    height: inspector.preferences.length("window/height", 720)
    minimumWidth: 960
    minimumHeight: 540
    title: document.isOpen ? document.title + (document.modified ? " *" : "") + " – oecs" : "oecs"
    color: Theme.window
    font: Theme.font
    onClosing: close => {
        inspector.work.cancel();
        if ((document.modified || inspector.remote.holdsUnsavedHistory()) && !mayClose) {
            close.accepted = false;
            files.leave(() => {
                window.mayClose = true;
                window.close();
            });
            return;
        }
        inspector.preferences.setLength("window/width", width);
        inspector.preferences.setLength("window/height", height);
    }

    menuBar: MainMenu {
        inspector: window.inspector
        actions: actions
        files: files
    }

    Binding {
        target: Theme
        property: "dark"
        value: window.inspector.preferences.dark
    }
    FocusRelease {}
    Actions {
        id: actions

        inspector: window.inspector
        files: files
        query: workspace.query
        onPaletteWanted: commandPalette.open()
        onKeysWanted: keys.open()
        onReloadReportWanted: reloadReport.open()
        onQuitWanted: window.close()
        onConsoleWanted: workspace.focusConsole()
        onQueryWanted: workspace.focusQuery()
        onEntitiesWanted: workspace.focusEntities()
    }
    StartPage {
        anchors.fill: parent
        visible: !window.document.isOpen
        inspector: window.inspector
        files: files
    }
    Workspace {
        id: workspace

        anchors.fill: parent
        visible: window.document.isOpen
        inspector: window.inspector
        actions: actions
        files: files
    }
    CommandPalette {
        id: commandPalette

        inspector: window.inspector
        actions: actions
        workspace: workspace
    }
    KeysDialog {
        id: keys

        actions: actions
    }
    ReloadDialog {
        id: reloadReport

        reloader: actions.reloader
    }
    NoticeBar {
        // The panels at the sides stay in sight, as the message is often about what they show.
        readonly property real start: workspace.visible ? workspace.middle.x : parent.width / 4
        readonly property real room: workspace.visible ? workspace.middle.width : parent.width / 2

        x: Math.round(start + (room - width) / 2)
        // Below the tabs and the row of tools that some panels begin with.
        y: 132
        width: Math.min(implicitWidth, room - 4 * Theme.gap)
        notices: window.inspector.notices
    }
    FileFlow {
        id: files

        anchors.fill: parent
        inspector: window.inspector
        onImportWanted: paths => importer.offer(paths)
    }
    ImportDialog {
        id: importer

        inspector: window.inspector
        files: files
        onImported: query => workspace.showTable(query)
    }
    WorkDialog {
        readonly property ExclusiveWork work: window.inspector.work

        objectName: "workDialog"
        title: work.title
        progress: work.progress
        visible: work.slow
        onCancelled: work.cancel()
    }
}
