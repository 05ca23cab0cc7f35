import QtQuick

// One tab of a PanelTabs. Its model should be active only while it is visible. docs/contributing.md says how to add one.
Item {
    property string title
    // A number to show beside the title, unless it is 0.
    property int count: 0
    // Shown at the right of the tabs while this one is current.
    property Item tools: null

    // Makes this the current tab.
    signal raised
}
