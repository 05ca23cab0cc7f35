import QtQuick
import QtQuick.Templates as T
import Oecs.Models

// Everything that has a menu item or a key.
Item {
    id: actions

    required property Inspector inspector
    required property FileFlow files
    required property Dock dock
    // The text of the query bar.
    property string query
    readonly property Document document: inspector.document
    readonly property EntityEdits edits: EntityEdits { inspector: actions.inspector }
    readonly property bool hasEntities: inspector.selection.alive && !inspector.selection.isSingletons
    readonly property Transport transport: inspector.transport
    readonly property alias time: timeActions
    readonly property ModuleReloader reloader: ModuleReloader { inspector: actions.inspector }

    // What the panels offer.
    readonly property var offered: Array.from(dock.panels).reduce((all, panel) => all.concat(Array.from(panel.offers)), [])

    signal layoutNameWanted
    signal helpWanted
    signal aboutWanted
    signal manualWanted
    signal reloadReportWanted
    signal paletteWanted
    signal keysWanted
    signal quitWanted
    signal consoleWanted

    function all(): var {
        const members = owner => Object.keys(owner).map(name => owner[name]);
        return members(actions).concat(members(time)).filter(member => member instanceof T.Action).concat(offered);
    }

    // The item with the focus, or the nearest around it, for which `wanted` holds; else null.
    function around(wanted: var): var {
        let item = dock.focusItem;
        while (item && !wanted(item))
            item = item.parent;
        return item;
    }

    // The result has no type, because the panels depend on this file.
    function showPanel(kind: string): var {
        return dock.show(kind);
    }

    function chooseFocusedField(action: FieldAction) {
        const row = around(item => item.fieldPath);
        action.chosen(row && row.fieldEntity ? row.fieldEntity : inspector.selection.entity, row ? row.fieldPath : "");
    }

    readonly property T.Action open: T.Action {
        text: qsTr("Open…")
        icon.name: "folder_open"
        shortcut: "Ctrl+O"
        onTriggered: actions.files.chooseAndOpen()
    }
    readonly property T.Action importTables: T.Action {
        text: qsTr("Import tables…")
        icon.name: "table_chart"
        shortcut: "Ctrl+I"
        onTriggered: actions.files.importWanted([])
    }
    readonly property T.Action mergeLevel: T.Action {
        text: qsTr("Merge a level…")
        enabled: actions.document.isOpen
        onTriggered: actions.files.choose(qsTr("Merge a level into this world"), false, path => actions.edits.merge(path))
    }
    readonly property T.Action saveSelection: T.Action {
        text: qsTr("Save selection as a level…")
        enabled: actions.hasEntities
        onTriggered: actions.files.choose(qsTr("Save the selection as a level"), true,
                                          path => actions.edits.saveSelection(path))
    }
    readonly property T.Action saveMatches: T.Action {
        text: qsTr("Save matches as a level…")
        enabled: actions.document.isOpen && actions.query !== ""
        onTriggered: actions.files.choose(qsTr("Save the query's matches as a level"), true,
                                          path => actions.edits.saveMatches(path, actions.query))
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
    readonly property T.Action chooseGame: T.Action {
        text: qsTr("Choose its game…")
        icon.name: "extension"
        enabled: actions.document.lacksGame
        onTriggered: actions.files.chooseGame()
    }
    readonly property T.Action reloadModule: T.Action {
        text: qsTr("Reload module")
        icon.name: "refresh"
        shortcut: "Ctrl+R"
        enabled: actions.reloader.module !== ""
        onTriggered: actions.reloader.reload()
    }
    readonly property T.Action reloadReport: T.Action {
        text: qsTr("Reload report…")
        enabled: actions.reloader.outcome !== ""
        onTriggered: actions.reloadReportWanted()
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
        text: qsTr("Undo %1").arg(actions.document.undoText || qsTr("edit"))
        icon.name: "undo"
        shortcut: "Ctrl+Z"
        enabled: actions.document.undoText !== ""
        onTriggered: actions.document.undo()
    }
    readonly property T.Action redo: T.Action {
        text: qsTr("Redo %1").arg(actions.document.redoText || qsTr("edit"))
        icon.name: "redo"
        shortcut: "Ctrl+Shift+Z"
        enabled: actions.document.redoText !== ""
        onTriggered: actions.document.redo()
    }
    readonly property T.Action create: T.Action {
        text: qsTr("New entity")
        icon.name: "add"
        shortcut: "Ctrl+N"
        enabled: actions.document.isOpen
        onTriggered: actions.edits.create()
    }
    readonly property T.Action duplicate: T.Action {
        text: qsTr("Duplicate")
        icon.name: "control_point_duplicate"
        shortcut: "Ctrl+D"
        enabled: actions.hasEntities
        onTriggered: actions.edits.duplicate()
    }
    readonly property T.Action destroySelected: T.Action {
        text: qsTr("Destroy")
        icon.name: "delete_outline"
        shortcut: "Del"
        enabled: actions.hasEntities
        onTriggered: actions.edits.destroySelected()
    }
    readonly property T.Action addComponent: T.Action {
        text: qsTr("Add component…")
        icon.name: "playlist_add"
        shortcut: "Ctrl+Shift+A"
        enabled: actions.inspector.selection.alive
        onTriggered: actions.showPanel("Selection").offerComponents()
    }
    readonly property T.Action copy: T.Action {
        text: qsTr("Copy")
        icon.name: "content_copy"
        shortcut: "Ctrl+C"
        enabled: actions.document.isOpen
        onTriggered: {
            if (!actions.around(item => item.copyToClipboard && item.copyToClipboard()))
                actions.copyEntities.trigger();
        }
    }
    readonly property T.Action copyEntities: T.Action {
        text: qsTr("Copy entities as JSON")
        shortcut: "Ctrl+Shift+C"
        enabled: actions.hasEntities
        onTriggered: actions.edits.copy()
    }
    readonly property T.Action paste: T.Action {
        text: qsTr("Paste as new entities")
        icon.name: "content_paste"
        shortcut: "Ctrl+V"
        enabled: actions.document.isOpen
        onTriggered: actions.edits.paste()
    }
    readonly property T.Action pasteOnto: T.Action {
        text: qsTr("Paste onto selection")
        icon.name: "content_paste"
        shortcut: "Ctrl+Shift+V"
        enabled: actions.inspector.selection.alive
        onTriggered: actions.edits.pasteOnto()
    }
    readonly property T.Action showPalette: T.Action {
        text: qsTr("Command palette…")
        icon.name: "keyboard"
        shortcut: "Ctrl+K"
        onTriggered: actions.paletteWanted()
    }
    readonly property T.Action showKeys: T.Action {
        text: qsTr("Keys")
        icon.name: "keyboard"
        shortcut: "F1"
        onTriggered: actions.keysWanted()
    }
    readonly property T.Action play: T.Action {
        text: actions.transport.running ? qsTr("Pause") : qsTr("Play")
        icon.name: actions.transport.running ? "pause" : "play_arrow"
        shortcut: "Space"
        enabled: actions.transport.canPlay
        onTriggered: actions.transport.running = !actions.transport.running
    }
    readonly property T.Action fastForward: T.Action {
        text: qsTr("Fast-forward")
        icon.name: "double_arrow"
        shortcut: "F5"
        enabled: actions.transport.canTick && !actions.transport.hasOwnLoop
        onTriggered: actions.transport.fastForward()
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
    readonly property T.Action goToQuery: T.Action {
        text: qsTr("Find entities")
        icon.name: "search"
        shortcut: "Ctrl+F"
        enabled: actions.document.isOpen
        onTriggered: actions.showPanel("Entities").focusQuery()
    }
    readonly property T.Action goToEntities: T.Action {
        text: qsTr("Go to entities")
        icon.name: "list"
        shortcut: "Ctrl+E"
        enabled: actions.document.isOpen
        onTriggered: actions.showPanel("Entities").focusList()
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
    readonly property T.Action largerText: T.Action {
        text: qsTr("Larger text")
        icon.name: "format_size"
        shortcut: "Ctrl+="
        onTriggered: ++actions.inspector.preferences.fontSize
    }
    readonly property T.Action smallerText: T.Action {
        text: qsTr("Smaller text")
        shortcut: "Ctrl+-"
        onTriggered: --actions.inspector.preferences.fontSize
    }
    readonly property T.Action usualText: T.Action {
        text: qsTr("Usual text size")
        shortcut: "Ctrl+0"
        onTriggered: actions.inspector.preferences.fontSize = 12
    }
    readonly property T.Action maximise: T.Action {
        text: qsTr("Maximise or restore panel")
        icon.name: "fullscreen"
        shortcut: "Ctrl+M"
        enabled: actions.document.isOpen
        onTriggered: actions.dock.toggleMaximised(actions.around(item => item instanceof Panel) ?? actions.dock.lastRaised)
    }
    readonly property T.Action resetLayout: T.Action {
        text: qsTr("Reset layout")
        icon.name: "restore"
        enabled: actions.document.isOpen
        onTriggered: actions.dock.resetLayout()
    }
    readonly property T.Action saveLayout: T.Action {
        text: qsTr("Name this layout…")
        icon.name: "save"
        enabled: actions.document.isOpen
        onTriggered: actions.layoutNameWanted()
    }
    readonly property T.Action showLines: T.Action {
        text: qsTr("Console lines")
        icon.name: "chevron_right"
        onTriggered: actions.helpWanted()
    }
    readonly property T.Action showManual: T.Action {
        text: qsTr("Manual")
        icon.name: "help_outline"
        shortcut: "Shift+F1"
        onTriggered: actions.manualWanted()
    }
    readonly property T.Action showAbout: T.Action {
        text: qsTr("About oecs %1").arg(Qt.application.version)
        icon.name: "info_outline"
        onTriggered: actions.aboutWanted()
    }

    anchors.fill: parent
    onOfferedChanged: {
        for (const action of offered.filter(offer => offer instanceof FieldAction))
            action.triggered.connect(() => chooseFocusedField(action));
    }

    TimeActions {
        id: timeActions

        inspector: actions.inspector
    }
}
