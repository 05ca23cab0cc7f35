import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// A log that follows the moment shown, which in the present is its tail, until it is scrolled away or a line is chosen.
LineView {
    id: view

    // A LogModel, or another model with its signals `oldestDropped` and `restarted` whose tail is the moment shown.
    required property RowModel log
    readonly property LogModel lines: log as LogModel
    property bool following: true
    property bool steering: false
    readonly property real tail: originY + (laidOut ? Math.max(0, contentHeight - height) : 0)
    // Rows that have come at the top, which the view is yet to scroll past.
    property int rowsAbove: 0
    readonly property T.Action visitAction: T.Action {
        text: qsTr("Go to this moment")
        icon.name: "history"
        enabled: view.lines !== null
        onTriggered: view.lines.visit(view.menuRow)
    }

    function firstFutureRow(): int {
        return lines ? lines.firstFutureRow : -1;
    }

    function scrollTo(position: real) {
        steering = true;
        contentY = Math.max(originY, Math.min(position, tail));
        steering = false;
    }

    // Whether the last line before a moment of the past is in sight.
    function showsPastMoment(): bool {
        const top = originY + Math.max(0, firstFutureRow() - 1) * rowHeight;
        return firstFutureRow() >= 0 && top >= contentY - 1 && top + rowHeight <= contentY + height + 1;
    }

    function follow() {
        if (rowsAbove > 0)
            scrollTo(contentY + rowsAbove * rowHeight);
        rowsAbove = 0;
        if (following && firstFutureRow() < 0)
            scrollTo(tail);
        else if (following && !showsPastMoment())
            scrollTo(originY + (firstFutureRow() - Math.ceil(0.6 * height / rowHeight)) * rowHeight);
    }

    function askForMore() {
        const near = 20 * rowHeight;
        if (contentY < originY + near)
            lines.reachEnd(true);
        if (contentY > tail - near)
            lines.reachEnd(false);
    }

    source: log
    menuActions: [visitAction]
    onTailChanged: follow()
    onFollowingChanged: {
        if (following) {
            chosenRow = -1;
            follow();
        }
    }
    onChosenRowChanged: {
        if (chosenRow >= 0)
            following = false;
    }
    onOverran: following = true
    onContentYChanged: {
        if (steering)
            return;
        if (moving || scrollBar.pressed)
            following = firstFutureRow() < 0 && contentY >= tail - 1;
        else if (following)
            catchUp.start();
        if (!following && lines)
            askForMore();
    }

    // The view goes back to its top when all its rows are replaced, and cannot be moved while it does so.
    Timer {
        id: catchUp

        interval: 0
        onTriggered: view.follow()
    }
    Connections {
        target: view.log
        ignoreUnknownSignals: true

        // Keeps the lines being read in place as others go from the top or come there.
        function onOldestDropped(rows: int) {
            if (view.chosenRow >= 0)
                view.chosenRow = Math.max(-1, view.chosenRow - rows);
            if (rows < 0 && view.firstMarked >= 0) {
                view.markedFrom -= rows;
                view.markedTo -= rows;
            }
            if (view.following && view.firstFutureRow() < 0)
                return;
            if (rows < 0)
                view.rowsAbove -= rows;
            else
                view.scrollTo(view.contentY - rows * view.rowHeight);
        }

        function onShownMoved(travelled: bool) {
            if (travelled && !view.showsPastMoment())
                view.following = true;
            view.follow();
        }

        function onRestarted() {
            view.rowsAbove = 0;
            view.following = true;
        }
    }
    Button {
        objectName: "followTail"
        parent: view
        x: view.width - width - 4 * Theme.gap
        y: view.height - height - 2 * Theme.gap
        visible: !view.following
        text: view.firstFutureRow() < 0 ? qsTr("Latest") : qsTr("Moment shown")
        icon.name: view.firstFutureRow() < 0 ? "arrow_downward" : "history"
        keys: "End"
        onClicked: view.following = true
    }
}
