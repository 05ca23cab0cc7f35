import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

T.ApplicationWindow {
    id: window

    required property Inspector inspector
    readonly property Document document: inspector.document
    property bool mayClose: false

    minimumWidth: 900
    minimumHeight: 460
    title: document.isOpen ? document.title + (document.modified ? " *" : "") + " – oecs" : "oecs"
    color: Theme.window
    font: Theme.font
    // Only Qt's stand-in for the platform's file dialog uses the palette. Parts of it are white in any theme.
    palette.highlightedText: "black"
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

    // A notice lies beside the menus, where it covers nothing. A long one makes the row higher.
    header: Item {
        implicitHeight: Math.max(menus.implicitHeight, notice.visible ? notice.implicitHeight + 2 * notice.y : 0)

        MainMenu {
            id: menus

            inspector: window.inspector
            actions: actions
            files: files
        }
        NoticeBar {
            id: notice

            x: menus.width + 4 * Theme.gap
            y: 2
            width: Math.min(implicitWidth, (rerun.visible ? rerun.x - Theme.gap : window.width) - x - Theme.gap)
            notices: window.inspector.notices
        }
        RerunProgress {
            id: rerun

            x: window.width - width - 2 * Theme.gap
            height: menus.height
            inspector: window.inspector
        }
    }

    Binding {
        target: Theme
        property: "dark"
        value: window.inspector.preferences.dark
    }
    Binding {
        target: Theme
        property: "fontSize"
        value: window.inspector.preferences.fontSize
    }
    FocusRelease {}
    Dock {
        id: dock

        inspector: window.inspector
    }
    KeyRelay { actions: actions.offered }
    Actions {
        id: actions

        inspector: window.inspector
        files: files
        dock: dock
        query: workspace.query
        onPaletteWanted: commandPalette.open()
        onKeysWanted: keys.open()
        onReloadReportWanted: reloadReport.open()
        onQuitWanted: window.close()
        onConsoleWanted: workspace.focusConsole()
        onLayoutNameWanted: layoutName.open()
        onManualWanted: manual.open()
        onAboutWanted: about.open()
        onHelpWanted: help.open()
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
        dock: dock
    }
    CommandPalette {
        id: commandPalette

        inspector: window.inspector
        actions: actions
    }
    KeysDialog {
        id: keys

        actions: actions
    }
    HelpDialog { id: help }
    ManualDialog { id: manual }
    AboutDialog { id: about }
    LayoutNameDialog {
        id: layoutName

        dock: dock
    }
    ReloadDialog {
        id: reloadReport

        reloader: actions.reloader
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
