import QtQuick
import Oecs.Kit

// Rows whose links and buttons are reached by keyboard: Up and Down choose a row, Left and Right one of them, and
// Enter presses it. The focus stays with the view, because a delegate may be given another row at any time.
RowView {
    id: view

    // -1 until a key has chosen one.
    property int chosenRow: -1
    property int chosenPlace: 0

    // A key asked for a row below the last.
    signal overran

    function targetsIn(item: Item): var {
        if (!item || !item.visible || !item.enabled)
            return [];
        if (item instanceof EntityLink)
            return (item as EntityLink).text !== "" ? [item] : [];
        if (item instanceof Button)
            return [item];
        return Array.from(item.children).reduce((all, child) => all.concat(targetsIn(child)), []);
    }

    function chosenItem(): Item {
        return chosenRow >= 0 ? itemAtCell(Qt.point(0, chosenRow)) : null;
    }

    function chosenTarget(): Item {
        const targets = targetsIn(chosenItem());
        return targets[Math.min(chosenPlace, targets.length - 1)] ?? null;
    }

    function moveDown(by: int) {
        const row = by + (chosenItem() ? chosenRow : by < 0 ? bottomRow + 1 : topRow - 1);
        chosenRow = Math.min(Math.max(0, row), source.count - 1);
        reveal(chosenRow);
        if (row >= source.count)
            overran();
    }

    function moveRight(by: int) {
        const last = targetsIn(chosenItem()).length - 1;
        chosenPlace = Math.max(0, Math.min(Math.min(chosenPlace, last) + by, last));
    }

    function press() {
        const target = chosenTarget();
        if (target instanceof EntityLink)
            (target as EntityLink).followed();
        else if (target)
            (target as Button).clicked();
    }

    function placeRing() {
        const item = chosenTarget() ?? chosenItem();
        ring.box = item ? item.mapToItem(contentItem, 0, 0, item.width, item.height) : Qt.rect(0, 0, 0, 0);
    }

    activeFocusOnTab: true
    onChosenRowChanged: mark(chosenRow, false)
    onLaidOutChanged: chosenRow = -1
    Keys.onPressed: event => {
        const moves = {
            [Qt.Key_Up]: -1,
            [Qt.Key_Down]: 1,
            [Qt.Key_PageUp]: 2 - rowsInSight,
            [Qt.Key_PageDown]: rowsInSight - 2,
            [Qt.Key_Home]: -source.count - 1,
            [Qt.Key_End]: source.count + 1
        };
        event.accepted = true;
        if (event.key in moves)
            moveDown(moves[event.key]);
        else if (event.key === Qt.Key_Left || event.key === Qt.Key_Right)
            moveRight(event.key === Qt.Key_Left ? -1 : 1);
        else if (event.key === Qt.Key_Return || event.key === Qt.Key_Enter)
            press();
        else
            event.accepted = false;
        placeRing();
    }

    Rectangle {
        id: ring

        property rect box

        objectName: "chosenLink"
        x: box.x - 2
        y: box.y
        z: 2
        width: box.width + 4
        height: box.height
        visible: view.activeFocus && view.chosenRow >= 0
        radius: Theme.radius
        color: "transparent"
        border.color: Theme.accent
    }
    Connections {
        target: view.Window.window
        enabled: ring.visible

        function onAfterAnimating() {
            view.placeRing();
        }
    }
}
