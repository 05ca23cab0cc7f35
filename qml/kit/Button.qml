import QtQuick
import QtQuick.Templates as T

T.Button {
    id: control

    property bool primary: false
    property bool labelled: true
    property string tip
    property string keys: action && action.shortcut ? String(action.shortcut) : ""
    property color tint: primary ? Theme.accentText : checked ? Theme.accent : Theme.text
    // Pressed since the pointer came, so that its tip would cover whatever it opened.
    property bool used: false

    implicitWidth: Math.max(implicitHeight, Math.ceil(row.implicitWidth) + leftPadding + rightPadding)
    implicitHeight: Theme.controlHeight
    horizontalPadding: !labelled ? 0 : flat ? 2 * Theme.gap : 3 * Theme.gap
    font: primary ? Theme.strongFont : Theme.font
    hoverEnabled: true
    focusPolicy: Qt.TabFocus
    opacity: enabled ? 1 : Theme.disabledOpacity
    Accessible.name: text
    Accessible.description: tip
    onPressed: used = true
    onHoveredChanged: used = down
    // Space plays and pauses wherever the focus is.
    Keys.onReturnPressed: action ? action.trigger() : clicked()
    Keys.onEnterPressed: action ? action.trigger() : clicked()

    background: Rectangle {
        readonly property color resting: control.checked ? Theme.selection : control.flat ? "transparent" : Theme.raised

        radius: Theme.radius
        color: control.primary ? Qt.darker(Theme.accent, control.down ? 1.2 : control.hovered ? 1.08 : 1)
             : control.down ? Theme.selection : control.hovered ? Theme.hover : resting
        border.width: control.visualFocus || !(control.flat || control.primary) ? 1 : 0
        border.color: !control.visualFocus ? Theme.outline : control.primary ? Theme.text : Theme.accent
    }

    Row {
        id: row

        x: Math.round((parent.width - width) / 2)
        height: parent.height
        spacing: Theme.gap

        Icon {
            visible: name !== ""
            height: parent.height
            name: control.icon.name
            color: control.tint
        }
        Label {
            visible: control.labelled
            height: parent.height
            text: control.text
            font: control.font
            color: control.tint
        }
    }
    Tip {
        text: control.tip !== "" ? control.tip : !control.labelled || control.keys !== "" ? control.text : ""
        keys: control.keys
        wanted: control.hovered && !control.used
    }
}
