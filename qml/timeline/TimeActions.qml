import QtQuick
import QtQuick.Templates as T
import Oecs.Models

// The menu items, keys and dialogs of time travel.
Item {
    id: actions

    required property Inspector inspector
    readonly property TimeTravel travel: inspector.travel
    readonly property Playback playback: inspector.transport.playback
    readonly property RemoteGame remote: inspector.remote
    readonly property bool isOpen: inspector.document.isOpen
    // Whether inputs can be fed to the game again, which a game on another ECS never allows.
    readonly property bool canReplay: inspector.transport.canTick && !inspector.isMirror

    // With no path, it is for the typed query.
    signal breakpointWanted(string path)
    signal historyWanted(string path)
    signal comparisonWanted(string a, string b)
    signal recordingWanted
    signal tickWanted
    // Asks why a step wrote to that part of an entity. The path is "" for the entity's creation or destruction.
    signal whyWanted(string entity, string path, real step)

    // Asks whether to skip or change the command that a step ran.
    function amend(step: real) {
        if (canReplay)
            amendDialog.ask(step);
    }

    readonly property T.Action toStart: T.Action {
        text: qsTr("Go to the start")
        icon.name: "first_page"
        shortcut: "Ctrl+Home"
        enabled: actions.travel.canGoBack
        onTriggered: actions.travel.toStart()
    }
    readonly property T.Action tickBack: T.Action {
        text: qsTr("Back one tick")
        icon.name: "fast_rewind"
        shortcut: "Ctrl+Left"
        enabled: actions.travel.canGoBack
        onTriggered: actions.travel.moveByTick(false)
    }
    readonly property T.Action systemBack: T.Action {
        text: qsTr("Back one system")
        icon.name: "chevron_left"
        shortcut: "Ctrl+Shift+Left"
        enabled: actions.travel.canGoBack
        onTriggered: actions.travel.moveBySystem(false)
    }
    readonly property T.Action systemForward: T.Action {
        text: qsTr("Forward one system")
        icon.name: "chevron_right"
        shortcut: "Ctrl+Shift+Right"
        enabled: actions.travel.inPast
        onTriggered: actions.travel.moveBySystem(true)
    }
    readonly property T.Action tickForward: T.Action {
        text: qsTr("Forward one tick")
        icon.name: "fast_forward"
        shortcut: "Ctrl+Right"
        enabled: actions.travel.inPast
        onTriggered: actions.travel.moveByTick(true)
    }
    readonly property T.Action toPresent: T.Action {
        text: qsTr("Go to the present")
        icon.name: "last_page"
        shortcut: "Ctrl+End"
        enabled: actions.travel.inPast
        onTriggered: actions.travel.toPresent()
    }
    readonly property T.Action goToTick: T.Action {
        text: qsTr("Go to a tick…")
        icon.name: "my_location"
        shortcut: "Ctrl+G"
        enabled: actions.isOpen
        onTriggered: actions.tickWanted()
    }
    readonly property T.Action playBackwards: T.Action {
        text: qsTr("Play backwards")
        icon.name: "arrow_left"
        shortcut: "Shift+Space"
        enabled: actions.travel.canGoBack || actions.playback.playing || actions.playback.loopText !== ""
        onTriggered: actions.inspector.transport.toggleBackwards()
    }
    readonly property T.Action loopFrom: T.Action {
        text: qsTr("Loop from here")
        icon.name: "repeat"
        shortcut: "Ctrl+["
        enabled: actions.travel.inPast
        onTriggered: actions.playback.loopFromHere()
    }
    readonly property T.Action loopTo: T.Action {
        text: qsTr("Loop to here")
        icon.name: "repeat"
        shortcut: "Ctrl+]"
        enabled: actions.travel.canGoBack
        onTriggered: actions.playback.loopToHere()
    }
    readonly property T.Action clearLoop: T.Action {
        text: qsTr("Clear the loop")
        icon.name: "repeat"
        enabled: actions.playback.loopText !== ""
        onTriggered: actions.playback.clearLoop()
    }
    readonly property T.Action showBookmarks: T.Action {
        text: qsTr("Bookmarks…")
        icon.name: "flag"
        shortcut: "Ctrl+Shift+B"
        enabled: actions.isOpen
        onTriggered: bookmarkDialog.open()
    }
    readonly property T.Action previousBookmark: T.Action {
        text: qsTr("Previous bookmark")
        icon.name: "flag"
        shortcut: "Ctrl+,"
        enabled: marks.entries.length > 0
        onTriggered: marks.visitNext(false)
    }
    readonly property T.Action nextBookmark: T.Action {
        text: qsTr("Next bookmark")
        icon.name: "flag"
        shortcut: "Ctrl+."
        enabled: marks.entries.length > 0
        onTriggered: marks.visitNext(true)
    }
    readonly property T.Action replayHere: T.Action {
        text: qsTr("Replay from here")
        icon.name: "replay"
        shortcut: "Ctrl+Shift+R"
        enabled: actions.travel.inPast && actions.canReplay
        onTriggered: actions.travel.replayFromHere()
    }
    readonly property T.Action resumeHere: T.Action {
        text: qsTr("Resume the game from here…")
        icon.name: "restore"
        enabled: actions.travel.needsResuming && actions.travel.mayResume && actions.inspector.transport.canTick
        onTriggered: resumeDialog.open()
    }
    readonly property T.Action reconnect: T.Action {
        text: qsTr("Reconnect")
        icon.name: "link"
        enabled: actions.remote.canReconnect
        onTriggered: actions.remote.reconnect()
    }
    readonly property T.Action addBreakpoint: T.Action {
        text: qsTr("Break on field or query")
        icon.name: "lens"
        shortcut: "F9"
        enabled: actions.isOpen
        onTriggered: actions.breakpointWanted(actions.focused("fieldPath"))
    }
    readonly property T.Action showHistory: T.Action {
        text: qsTr("Who wrote this?")
        icon.name: "history"
        shortcut: "Ctrl+H"
        enabled: actions.inspector.selection.entity !== ""
        onTriggered: actions.historyWanted(actions.focused("fieldPath"))
    }
    readonly property T.Action compareTick: T.Action {
        text: qsTr("Compare with previous tick")
        icon.name: "compare_arrows"
        enabled: actions.travel.canGoBack
        onTriggered: actions.comparisonWanted("previous tick", "shown")
    }
    readonly property T.Action compareRecording: T.Action {
        text: qsTr("Compare with a recording…")
        icon.name: "compare_arrows"
        enabled: actions.isOpen
        onTriggered: actions.recordingWanted()
    }
    readonly property T.Action showBranches: T.Action {
        text: qsTr("Branches…")
        icon.name: "call_split"
        shortcut: "Ctrl+B"
        enabled: actions.isOpen
        onTriggered: branchDialog.open()
    }
    readonly property T.Action exportRange: T.Action {
        text: qsTr("Export history…")
        icon.name: "file_upload"
        enabled: actions.isOpen
        onTriggered: exportDialog.open()
    }
    readonly property T.Action settings: T.Action {
        text: qsTr("History settings…")
        icon.name: "tune"
        enabled: actions.isOpen
        onTriggered: settingsDialog.open()
    }

    // The property of that name on the item with the focus, or on the nearest around it that has one; else "".
    function focused(name: string): string {
        for (let item = Window.activeFocusItem; item; item = item.parent) {
            if (item[name])
                return item[name];
        }
        return "";
    }

    anchors.fill: parent

    Connections {
        target: actions.travel

        function onReplayed(branch: real) {
            actions.comparisonWanted("branch " + branch, "this run");
        }
    }
    Bookmarks {
        id: marks

        inspector: actions.inspector
    }
    BookmarkDialog {
        id: bookmarkDialog

        travel: actions.travel
        bookmarks: marks
    }
    AmendDialog {
        id: amendDialog

        travel: actions.travel
    }
    BranchDialog {
        id: branchDialog

        travel: actions.travel
        onComparisonWanted: branch => actions.comparisonWanted("branch " + branch, "this run")
    }
    ResumeDialog {
        id: resumeDialog

        travel: actions.travel
    }
    ExportDialog {
        id: exportDialog

        inspector: actions.inspector
    }
    HistorySettingsDialog {
        id: settingsDialog

        inspector: actions.inspector
    }
}
