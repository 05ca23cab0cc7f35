import QtQuick

Toggle {
    id: control

    indicator: Rectangle {
        y: Math.round((control.height - height) / 2)
        implicitWidth: 14
        implicitHeight: 14
        radius: 3
        color: control.on ? Theme.accent : Theme.window
        border.color: control.visualFocus ? Theme.text : control.on || control.hovered ? Theme.accent : Theme.outline

        Icon {
            anchors.centerIn: parent
            visible: control.on
            name: "check"
            size: 12
            color: Theme.accentText
        }
    }
}
