import QtQuick
import Oecs.Kit
import Oecs.Models

// A log that follows its tail until it is scrolled away from it.
RowView {
    id: view

    required property LogModel log
    property bool following: true
    property bool steering: false
    // A view that is scrolled before it has laid out its first rows walks through every row on its way.
    property bool laidOut: false
    readonly property real tail: originY + (laidOut ? Math.max(0, contentHeight - height) : 0)

    function scrollTo(position: real) {
        steering = true;
        contentY = Math.max(originY, Math.min(position, tail));
        steering = false;
    }

    source: log
    activeFocusOnTab: true
    onTailChanged: {
        if (following)
            scrollTo(tail);
    }
    onFollowingChanged: {
        if (following)
            scrollTo(tail);
    }
    onContentYChanged: {
        if (!steering && (moving || scrollBar.pressed))
            following = contentY >= tail - 1;
        else if (!steering && following)
            catchUp.start();
    }
    Keys.onPressed: event => {
        const moves = {
            [Qt.Key_Up]: -Theme.rowHeight,
            [Qt.Key_Down]: Theme.rowHeight,
            [Qt.Key_PageUp]: -height,
            [Qt.Key_PageDown]: height,
            [Qt.Key_Home]: -contentHeight,
            [Qt.Key_End]: contentHeight
        };
        event.accepted = event.key in moves;
        if (event.accepted) {
            scrollTo(contentY + moves[event.key]);
            following = contentY >= tail - 1;
        }
    }

    // The view goes back to its top when all its rows are replaced, and cannot be moved while it does so.
    Timer {
        id: catchUp

        interval: 0
        onTriggered: {
            if (view.following)
                view.scrollTo(view.tail);
        }
    }
    Connections {
        target: view.Window.window
        enabled: !view.laidOut

        function onAfterAnimating() {
            view.laidOut = view.log.count > 0 && view.bottomRow >= 0;
        }
    }
    Connections {
        target: view.log

        function onModelAboutToBeReset() {
            view.laidOut = false;
        }

        function onCountChanged() {
            if (view.log.count === 0)
                view.laidOut = false;
        }

        // Keeps the lines being read in place as older ones are dropped.
        function onOldestDropped(rows: int) {
            if (!view.following)
                view.scrollTo(view.contentY - rows * Theme.rowHeight);
        }

        function onRestarted() {
            view.following = true;
        }
    }
    Button {
        objectName: "followTail"
        parent: view
        x: view.width - width - 4 * Theme.gap
        y: view.height - height - 2 * Theme.gap
        visible: !view.following
        text: qsTr("Latest")
        icon.name: "arrow_downward"
        keys: "End"
        onClicked: view.following = true
    }
}
