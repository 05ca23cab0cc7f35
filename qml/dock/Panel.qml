import QtQuick
import Oecs.Models

// One tab of the window. Its model should be active only while it is visible. docs/contributing.md says how to add one.
Item {
    id: panel

    // The Dock gives these two.
    required property Dock dock
    required property string panelId
    readonly property bool isCopy: panelId.includes("#")

    property string title
    // A number to show beside the title, unless it is 0.
    property int count: 0
    // This is shown at the right of the tabs while the panel is in front.
    property Item tools: null
    // Where it opens: "left", "lowerLeft", "centre", "beside", "right", "details" or "bottom".
    property string place: "centre"
    // The tabs of a place are in ascending order.
    property int order: 100
    property bool opensByDefault: true
    // Whether it can be opened more than once.
    property bool repeatable: false
    // While this is false the panel keeps its place, but has no tab.
    property bool applies: true
    // The share of the height that it asks for in "details", until the user drags the divider.
    property real room: 0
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
