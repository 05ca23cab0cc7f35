import QtQuick

// An entity's label, which leads to the entity. Only the text itself takes clicks.
Label {
    id: link

    signal followed

    color: enabled ? Theme.accent : Theme.muted
    font.underline: enabled && (pointer.containsMouse || activeFocus)
    Accessible.role: Accessible.Link
    Accessible.onPressAction: followed()
    Keys.onReturnPressed: followed()
    Keys.onEnterPressed: followed()

    MouseArea {
        id: pointer

        width: Math.min(link.width, link.implicitWidth)
        height: link.height
        visible: link.enabled
        hoverEnabled: true
        cursorShape: Qt.PointingHandCursor
        onClicked: link.followed()
    }
}
