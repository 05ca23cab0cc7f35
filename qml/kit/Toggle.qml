import QtQuick
import QtQuick.Templates as T

// What Switch and CheckBox share. The world owns the state: a click only asks for the other one.
T.AbstractButton {
    id: control

    property bool on: false
    property string tip
    property color textColour: Theme.text

    signal switched(bool wanted)

    implicitWidth: text !== "" ? leftPadding + implicitContentWidth + rightPadding : implicitIndicatorWidth
    implicitHeight: Theme.rowHeight
    leftPadding: implicitIndicatorWidth + spacing
    spacing: 6
    font: Theme.font
    hoverEnabled: true
    focusPolicy: Qt.TabFocus
    opacity: enabled ? 1 : Theme.disabledOpacity
    Accessible.role: Accessible.CheckBox
    Accessible.name: text !== "" ? text : tip
    Accessible.checked: on
    Keys.onReturnPressed: switched(!on)
    Keys.onEnterPressed: switched(!on)
    onClicked: switched(!on)

    contentItem: Label {
        text: control.text
        font: control.font
        color: control.textColour
    }

    Tip {
        text: control.tip
        wanted: control.hovered
    }
}
