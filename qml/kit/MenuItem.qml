import QtQuick
import QtQuick.Templates as T

T.MenuItem {
    id: control

    implicitWidth: 200
    implicitHeight: Theme.controlHeight
    leftPadding: Theme.iconSize + 14
    rightPadding: keys.width + 4 * Theme.gap
    hoverEnabled: true
    opacity: enabled ? 1 : Theme.disabledOpacity

    background: Rectangle {
        visible: control.highlighted
        radius: Theme.radius
        color: Theme.selection
    }
    contentItem: Label {
        text: control.text
        elide: Text.ElideMiddle
    }
    indicator: Icon {
        x: 7
        height: control.height
        name: control.checked ? "check" : control.icon.name
    }
    arrow: Icon {
        x: control.width - width - Theme.gap
        height: control.height
        visible: control.subMenu !== null
        name: "chevron_right"
    }

    Label {
        id: keys

        x: control.width - width - 2 * Theme.gap
        height: control.height
        text: control.action && control.action.shortcut ? String(control.action.shortcut) : ""
        color: Theme.muted
    }
}
