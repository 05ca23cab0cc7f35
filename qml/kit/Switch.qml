import QtQuick

Toggle {
    id: control

    indicator: Rectangle {
        y: Math.round((control.height - height) / 2)
        implicitWidth: 28
        implicitHeight: 16
        radius: 8
        color: control.on ? Theme.accent : Theme.hover
        border.color: control.visualFocus ? Theme.text : control.on ? Theme.accent : Theme.outline

        Rectangle {
            x: control.on ? 15 : 3
            y: 3
            width: 10
            height: 10
            radius: 5
            color: control.on ? Theme.accentText : Theme.muted
        }
    }
}
