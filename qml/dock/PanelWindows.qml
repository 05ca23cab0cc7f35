import QtQuick
import Oecs.Models

// Keeps a window open for each further one that the layout has.
Item {
    id: windows

    required property Dock dock
    required property DockDrag tabDrag
    required property Actions actions
    required property bool wanted
    readonly property var ids: wanted && dock.revision >= 0 ? dock.otherWindows() : []
    property var open: []

    function follow() {
        const kept = open.filter(window => ids.includes(window.windowId));
        const retired = open.filter(window => !kept.includes(window));
        const added = ids.filter(id => !kept.some(window => window.windowId === id));
        open = kept.concat(added.map(id => maker.createObject(windows, {dock, tabDrag, actions, windowId: id})));
        retired.forEach(window => window.retire());
    }

    onIdsChanged: follow()

    Component {
        id: maker

        PanelWindow {}
    }
}
