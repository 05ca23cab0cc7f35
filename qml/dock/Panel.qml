import QtQuick
import Oecs.Models

// One tab of the window. Its model should be active only while it is visible. docs/contributing.md says how to add one.
Item {
    id: panel

    // The Dock gives these two.
    required property Dock dock
    required property string panelId
    readonly property bool isCopy: panelId.includes("#")
    readonly property var declared: ({
        Game: ["centre", 10], Table: ["centre", 20], Graph: ["centre", 30], Plots: ["centre", 40], Diff: ["centre", 50],
        Changes: ["bottom", 10], Commands: ["bottom", 20], Events: ["bottom", 30], Systems: ["bottom", 40],
        Scripts: ["bottom", 50], Observers: ["bottom", 60], Breakpoints: ["bottom", 70], Problems: ["bottom", 80],
        References: ["details", 10], Matches: ["details", 20, 0.45], History: ["details", 30, 0.6]
    })[panelId] ?? ["centre", 100]

    property string title
    // A number to show beside the title, unless it is 0.
    property int count: 0
    // This is shown at the right of the tabs while the panel is in front.
    property Item tools: null
    // Where it opens: "left", "lowerLeft", "centre", "beside", "right", "details" or "bottom".
    property string place: declared[0]
    // The tabs of a place are in ascending order.
    property int order: declared[1]
    property bool opensByDefault: true
    // Whether it can be opened more than once.
    property bool repeatable: false
    // While this is false the panel keeps its place, but has no tab.
    property bool applies: place !== "details" || dock.inspector.selection.entity !== ""
    // The share of the height that it asks for in "details", until the user drags the divider.
    property real room: declared[2] ?? 0
    // The names of this item's properties that are kept in the game's layout. Their values must suit JSON.
    property var remembered: []
    // What it adds to the menus and the command palette.
    property list<PanelAction> offers

    // Opens the panel if it is closed, and brings it to the front.
    signal raised

    anchors.fill: parent
    visible: false
    onRaised: dock.raise(panel)
    Component.onCompleted: {
        for (const changed of [appliesChanged, roomChanged])
            changed.connect(() => Qt.callLater(dock.rearrange));
        for (let index = 0; isCopy && index < offers.length; ++index)
            offers[index].shortcut = "";
    }
}
