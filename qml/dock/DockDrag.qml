import QtQuick
import Oecs.Models

// The dragging of a tab, which may pass from one window to another.
QtObject {
    required property Dock dock
    // The DockArea of each window, with the main window's last.
    property var areas: []
    // What a drop would do now, as {area, box, apply(panel)}, or null.
    property var target: null

    // That share of the box, along one of its edges.
    function strip(box: rect, edge: int, share: real): rect {
        const across = edge === Qt.LeftEdge || edge === Qt.RightEdge;
        const width = across ? Math.round(box.width * share) : box.width;
        const height = across ? box.height : Math.round(box.height * share);
        return Qt.rect(edge === Qt.RightEdge ? box.right - width : box.x,
                       edge === Qt.BottomEdge ? box.bottom - height : box.y, width, height);
    }

    // The point is on the desktop. Outside all of the program's windows, a drop opens a new one.
    function moveTo(point: point) {
        const holds = item => item.contains(item.mapFromGlobal(point.x, point.y));
        const area = areas.find(candidate => holds(candidate.Window.contentItem));
        if (!area)
            target = {area: null, box: Qt.rect(0, 0, 0, 0), apply: panel => popOut(panel, point)};
        else
            target = holds(area) ? area.targetAt(area.mapFromGlobal(point.x, point.y)) : null;
    }

    function popOut(panel: Item, corner: point) {
        dock.popOut(panel, Qt.rect(corner.x, corner.y, Math.max(420, Math.min(panel.width, 900)), Math.max(360, panel.height)));
    }

    function drop(panel: Item) {
        const chosen = target;
        target = null;
        // The tab that is being dragged may not outlive the change.
        if (chosen)
            Qt.callLater(chosen.apply, panel);
    }
}
