import QtQuick
import QtQuick.Templates as T

T.SplitView {
    handle: Rectangle {
        id: line

        implicitWidth: 1
        implicitHeight: 1
        color: T.SplitHandle.pressed || T.SplitHandle.hovered ? Theme.accent : Theme.border
        containmentMask: Item {
            x: line.width === 1 ? -3 : 0
            y: line.width === 1 ? 0 : -3
            width: line.width - 2 * x
            height: line.height - 2 * y
        }
    }
}
