import QtQuick
import QtQuick.Templates as T
import Oecs.Models

// Everything that has a menu item or a key.
Item {
    id: actions

    required property Inspector inspector
    required property FileFlow files
    readonly property Document document: inspector.document
    readonly property Transport transport: inspector.transport

    signal quitWanted
    signal consoleWanted
    signal entitiesWanted

    readonly property T.Action open: T.Action {
        text: qsTr("Open…")
        icon.name: "folder_open"
        shortcut: "Ctrl+O"
        onTriggered: actions.files.chooseAndOpen()
    }
    readonly property T.Action save: T.Action {
        text: qsTr("Save")
        icon.name: "save"
        shortcut: "Ctrl+S"
        enabled: actions.document.isOpen
        onTriggered: actions.files.save(null)
    }
    readonly property T.Action saveAs: T.Action {
        text: qsTr("Save as…")
        shortcut: "Ctrl+Shift+S"
        enabled: actions.document.isOpen
        onTriggered: actions.files.saveAs(null)
    }
    readonly property T.Action close: T.Action {
        text: qsTr("Close world")
        shortcut: "Ctrl+W"
        enabled: actions.document.isOpen
        onTriggered: actions.files.leave(() => actions.document.close())
    }
    readonly property T.Action quit: T.Action {
        text: qsTr("Quit")
        shortcut: "Ctrl+Q"
        onTriggered: actions.quitWanted()
    }
    readonly property T.Action undo: T.Action {
        text: qsTr("Undo edit")
        icon.name: "undo"
        shortcut: "Ctrl+Z"
        enabled: actions.document.canUndo
        onTriggered: actions.document.undo()
    }
    readonly property T.Action redo: T.Action {
        text: qsTr("Redo edit")
        icon.name: "redo"
        shortcut: "Ctrl+Shift+Z"
        enabled: actions.document.canRedo
        onTriggered: actions.document.redo()
    }
    readonly property T.Action play: T.Action {
        text: actions.transport.running ? qsTr("Pause") : qsTr("Play")
        icon.name: actions.transport.running ? "pause" : "play_arrow"
        shortcut: "Space"
        enabled: actions.transport.canTick
        onTriggered: actions.transport.running = !actions.transport.running
    }
    readonly property T.Action stepLogical: T.Action {
        text: qsTr("Logical tick")
        icon.name: "skip_next"
        shortcut: "F10"
        enabled: actions.transport.canTick
        onTriggered: actions.transport.stepLogical()
    }
    readonly property T.Action stepTimed: T.Action {
        text: qsTr("Timed tick")
        icon.name: "timer"
        shortcut: "Shift+F10"
        enabled: actions.transport.canTick
        onTriggered: actions.transport.stepTimed()
    }
    readonly property T.Action stepSystem: T.Action {
        text: qsTr("Step system")
        icon.name: "subdirectory_arrow_right"
        shortcut: "F11"
        enabled: actions.transport.canTick
        onTriggered: actions.transport.stepSystem()
    }
    readonly property T.Action drain: T.Action {
        text: qsTr("Run pending commands")
        icon.name: "playlist_play"
        shortcut: "F8"
        enabled: actions.transport.canTick
        onTriggered: actions.transport.drain()
    }
    readonly property T.Action back: T.Action {
        text: qsTr("Previous selection")
        icon.name: "arrow_back"
        shortcut: "Alt+Left"
        enabled: actions.inspector.selection.canGoBack
        onTriggered: actions.inspector.selection.back()
    }
    readonly property T.Action forward: T.Action {
        text: qsTr("Next selection")
        icon.name: "arrow_forward"
        shortcut: "Alt+Right"
        enabled: actions.inspector.selection.canGoForward
        onTriggered: actions.inspector.selection.forward()
    }
    readonly property T.Action goToEntities: T.Action {
        text: qsTr("Go to entities")
        icon.name: "list"
        shortcut: "Ctrl+E"
        enabled: actions.document.isOpen
        onTriggered: actions.entitiesWanted()
    }
    readonly property T.Action goToConsole: T.Action {
        text: qsTr("Go to console")
        icon.name: "chevron_right"
        shortcut: "Ctrl+L"
        enabled: actions.document.isOpen
        onTriggered: actions.consoleWanted()
    }
    readonly property T.Action switchTheme: T.Action {
        text: actions.inspector.preferences.dark ? qsTr("Light theme") : qsTr("Dark theme")
        icon.name: "brightness_medium"
        shortcut: "Ctrl+Shift+T"
        onTriggered: actions.inspector.preferences.dark = !actions.inspector.preferences.dark
    }
}
