import QtQuick
import QtQuick.Templates as T

T.MenuBar {
    id: control

    implicitWidth: implicitContentWidth + leftPadding
    implicitHeight: Theme.controlHeight + 2
    leftPadding: Theme.gap
    topPadding: 2
    background: Rectangle {
        color: Theme.window
    }
    contentItem: Row {
        Repeater {
            model: control.contentModel
        }
    }
    delegate: T.MenuBarItem {
        id: item

        property bool closingMenu: false

        implicitWidth: implicitContentWidth + leftPadding + rightPadding
        implicitHeight: Theme.controlHeight - 2
        horizontalPadding: 2 * Theme.gap
        hoverEnabled: true
        Accessible.name: text.replace("&", "")
        onTriggered: closingMenu = menu.visible
        background: Rectangle {
            visible: item.highlighted || item.hovered
            radius: Theme.radius
            color: Theme.hover
        }
        contentItem: Label {
            text: item.text.replace("&", "")
        }

        // After Escape with the pointer on its title, Qt takes the menu for open, and so the next click would close one.
        Connections {
            target: item.menu

            function onClosed() {
                if (item.highlighted && !item.closingMenu)
                    item.triggered();
            }
        }
    }
}
