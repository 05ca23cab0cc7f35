import QtQuick
import Oecs.Kit

// A ValueField that, if it holds a number, can also be dragged sideways, or stepped with Up and Down.
ValueField {
    id: field

    property bool numeric: true
    property bool dragging: false
    // Tells the parts of a vector apart.
    property color mark: "transparent"
    readonly property bool cut: !activeFocus && !edited && contentWidth > width - leftPadding - rightPadding

    signal nudged(int steps)

    function step(event: var, direction: int) {
        event.accepted = numeric && !edited;
        if (event.accepted) {
            nudged(direction * (event.modifiers & Qt.ShiftModifier ? 10 : 1));
            revert();
        }
    }

    rightPadding: 2
    color: cut ? "transparent" : Theme.text
    Keys.onUpPressed: event => step(event, 1)
    Keys.onDownPressed: event => step(event, -1)

    Rectangle {
        x: 1
        y: 6
        width: 2
        height: field.height - 2 * y
        color: field.mark
    }
    ValueLabel {
        x: field.leftPadding
        width: field.width - x - field.rightPadding
        height: field.height
        visible: field.cut
        text: field.cut ? field.text : ""
    }
    MouseArea {
        readonly property int pixelsInStep: 4
        property real origin: 0

        anchors.fill: parent
        visible: field.numeric && !field.activeFocus
        preventStealing: true
        cursorShape: Qt.SizeHorCursor
        onPressed: mouse => origin = mouse.x
        onPositionChanged: mouse => {
            const steps = Math.trunc((mouse.x - origin) / pixelsInStep);
            if (steps === 0)
                return;
            origin += steps * pixelsInStep;
            field.dragging = true;
            field.nudged(steps * (mouse.modifiers & Qt.ShiftModifier ? 10 : 1));
        }
        onReleased: {
            if (!field.dragging)
                field.forceActiveFocus(Qt.MouseFocusReason);
            field.dragging = false;
        }
        onCanceled: field.dragging = false
    }
}
