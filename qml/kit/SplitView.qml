import QtQuick
import QtQuick.Templates as T

T.SplitView {
    id: control

    handle: Rectangle {
        id: line

        implicitWidth: 1
        implicitHeight: 1
        color: T.SplitHandle.pressed || T.SplitHandle.hovered ? Theme.accent : Theme.border
        containmentMask: Item {
            x: control.orientation === Qt.Horizontal ? -3 : 0
            y: control.orientation === Qt.Horizontal ? 0 : -3
            width: line.width - 2 * x
            height: line.height - 2 * y
        }
    }
}
