import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// A further window of panels. Closing it puts them back in the main window.
T.ApplicationWindow {
    id: window

    required property Dock dock
    required property DockDrag tabDrag
    required property Actions actions
    required property int windowId
    property bool placed: false

    function noteFrame() {
        if (placed)
            dock.setFrame(windowId, Qt.rect(x, y, width, height));
    }

    function place() {
        const frame = dock.frameOf(windowId);
        x = frame.x;
        y = frame.y;
        width = frame.width;
        height = frame.height;
        placed = true;
    }

    function retire() {
        placed = false;
        tabDrag.areas = tabDrag.areas.filter(other => other !== area);
        hide();
        destroy();
    }

    objectName: "panelWindow"
    title: area.plan.groups.map(group => group.current.title).join(", ") + " – " + dock.inspector.document.title
    minimumWidth: 320
    minimumHeight: 200
    color: Theme.window
    font: Theme.font
    onXChanged: noteFrame()
    onYChanged: noteFrame()
    onWidthChanged: noteFrame()
    onHeightChanged: noteFrame()
    onClosing: {
        if (placed)
            Qt.callLater(dock.closeWindow, windowId); // qmllint disable
    }
    Component.onCompleted: {
        keys.actions = actions.all();
        place();
        show();
    }

    FocusRelease {}
    KeyRelay {
        id: keys

        actions: []
    }
    DockArea {
        id: area

        anchors.fill: parent
        enabled: !window.dock.inspector.work.slow
        dock: window.dock
        tabDrag: window.tabDrag
        windowId: window.windowId
    }
}
