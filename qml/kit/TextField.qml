import QtQuick
import QtQuick.Templates as T

T.TextField {
    id: control

    property string icon
    property string tip
    property string keys
    property bool invalid: false
    // Drawn as bare text until it is pointed at or has the focus.
    property bool quiet: false

    implicitWidth: 160
    implicitHeight: Theme.controlHeight - 2
    leftPadding: icon !== "" ? 26 : 6
    rightPadding: 6
    verticalAlignment: TextInput.AlignVCenter
    font: Theme.font
    color: readOnly ? Theme.muted : Theme.text
    selectionColor: Theme.accent
    selectedTextColor: Theme.accentText
    selectByMouse: true
    hoverEnabled: true
    opacity: enabled ? 1 : Theme.disabledOpacity
    Accessible.name: tip !== "" ? tip : placeholderText

    background: Rectangle {
        visible: !control.quiet || control.hovered || control.activeFocus || control.invalid
        radius: Theme.radius
        color: Theme.dark ? Theme.window : Theme.panel
        border.color: control.invalid ? Theme.removed : control.activeFocus ? Theme.accent
                    : control.hovered ? Theme.outline : Theme.border
    }

    Icon {
        x: 6
        height: control.height
        visible: name !== ""
        name: control.icon
        size: 15
    }
    Label {
        x: control.leftPadding
        width: control.width - control.leftPadding - control.rightPadding
        height: control.height
        visible: control.length === 0 && control.preeditText === ""
        text: control.placeholderText
        color: Theme.muted
    }
    Tip {
        // Those inside the field have tips of their own. Not a binding, as an open tip is a child too.
        property var buttons: []

        text: control.tip
        keys: control.keys
        wanted: control.hovered && !control.activeFocus && !buttons.some(button => button.hovered)
        Component.onCompleted: buttons = Array.from(control.children).filter(child => child instanceof T.Button)
    }
}
