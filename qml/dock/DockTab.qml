import QtQuick
import Oecs.Kit

// A panel's tab, which is also its handle: drag it to move the panel, and double-click it to maximise.
Tab {
    id: tab

    required property Panel panel
    required property DockDrag tabDrag

    signal menuWanted

    objectName: "tab:" + (panel && panel.isCopy ? panel.panelId : text)
    text: !panel ? "" : panel.isCopy ? panel.title + " " + panel.panelId.split("#")[1] : panel.title
    count: panel ? panel.count : 0
    countTint: Theme.modified
    onClicked: panel.raised()
    Keys.onMenuPressed: menuWanted()

    MouseArea {
        id: grip

        property point start
        property bool dragging: false
        // Escape was pressed during this drag, so the release does nothing.
        property bool givenUp: false

        anchors.fill: parent
        acceptedButtons: Qt.AllButtons
        preventStealing: true
        cursorShape: dragging ? Qt.ClosedHandCursor : Qt.ArrowCursor
        onPressed: mouse => {
            start = Qt.point(mouse.x, mouse.y);
            givenUp = false;
        }
        onPositionChanged: mouse => {
            const far = Math.hypot(mouse.x - start.x, mouse.y - start.y) > 3 * Theme.gap;
            dragging = dragging || (far && pressedButtons === Qt.LeftButton);
            if (dragging && !givenUp)
                tab.tabDrag.moveTo(mapToGlobal(mouse.x, mouse.y));
        }
        onReleased: mouse => {
            if (dragging)
                tab.tabDrag.drop(tab.panel);
            else if (mouse.button === Qt.RightButton)
                tab.menuWanted();
            else if (mouse.button === Qt.MiddleButton)
                Qt.callLater(tab.panel.dock.close, tab.panel);
            else
                tab.clicked();
            dragging = false;
        }
        onCanceled: {
            dragging = false;
            tab.tabDrag.target = null;
        }
        onDoubleClicked: tab.panel.dock.toggleMaximised(tab.panel)
    }
    Shortcut {
        sequence: "Escape"
        enabled: grip.dragging
        onActivated: {
            grip.givenUp = true;
            tab.tabDrag.target = null;
        }
    }
}
