import QtQuick
import Oecs.Kit
import Oecs.Models

// A log that follows its tail until it is scrolled away from it, or a line is chosen.
LineView {
    id: view

    required property LogModel log
    property bool following: true
    property bool steering: false
    readonly property real tail: originY + (laidOut ? Math.max(0, contentHeight - height) : 0)

    function scrollTo(position: real) {
        steering = true;
        contentY = Math.max(originY, Math.min(position, tail));
        steering = false;
    }

    source: log
    onTailChanged: {
        if (following)
            scrollTo(tail);
    }
    onFollowingChanged: {
        if (following) {
            chosenRow = -1;
            scrollTo(tail);
        }
    }
    onChosenRowChanged: {
        if (chosenRow >= 0)
            following = false;
    }
    onOverran: following = true
    onContentYChanged: {
        if (!steering && (moving || scrollBar.pressed))
            following = contentY >= tail - 1;
        else if (!steering && following)
            catchUp.start();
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
        target: view.log

        // Keeps the lines being read in place as older ones are dropped.
        function onOldestDropped(rows: int) {
            view.chosenRow = Math.max(-1, view.chosenRow - rows);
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
