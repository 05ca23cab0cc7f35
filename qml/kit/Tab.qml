import QtQuick
import QtQuick.Templates as T

T.AbstractButton {
    id: control

    property bool current: false
    property int count: 0
    property color countTint: Theme.muted

    implicitWidth: implicitContentWidth + leftPadding + rightPadding
    implicitHeight: Theme.barHeight
    horizontalPadding: 3 * Theme.gap
    hoverEnabled: true
    focusPolicy: Qt.TabFocus
    Accessible.role: Accessible.PageTab
    Accessible.name: text
    Keys.onReturnPressed: clicked()
    Keys.onEnterPressed: clicked()

    background: Rectangle {
        color: control.visualFocus ? Theme.selection : "transparent"

        Rectangle {
            x: 2 * Theme.gap
            y: control.height - height
            width: control.width - 2 * x
            height: 2
            visible: control.current
            color: Theme.accent
        }
    }
    contentItem: Row {
        spacing: 6

        Label {
            height: control.height
            text: control.text
            color: control.current || control.hovered ? Theme.text : Theme.muted
        }
        Badge {
            y: Math.round((control.height - height) / 2)
            visible: control.count > 0
            text: control.count
            tint: control.countTint
        }
    }
}
