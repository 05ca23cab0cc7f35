import QtQuick
import QtQuick.Templates as T

T.ScrollBar {
    id: control

    implicitWidth: 10
    implicitHeight: 10
    padding: 2
    minimumSize: Math.min(0.5, 28 / Math.max(1, horizontal ? width : height))
    visible: size > 0 && size < 1
    hoverEnabled: true
    Accessible.name: qsTr("Scroll")

    contentItem: Rectangle {
        radius: 3
        color: control.pressed || control.hovered ? Theme.muted : Theme.outline
    }
}
