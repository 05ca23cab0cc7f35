import QtQuick
import QtQuick.Templates as T

// A modal box with a title, one item of content and a row of buttons.
T.Dialog {
    id: control

    property alias buttons: buttonRow.data

    anchors.centerIn: parent
    implicitWidth: Theme.scaled(440)
    implicitHeight: implicitHeaderHeight + contentHeight + topPadding + bottomPadding + implicitFooterHeight
    horizontalPadding: 5 * Theme.gap
    modal: true
    focus: true
    background: Surface {}
    T.Overlay.modal: Rectangle {
        color: Theme.scrim
    }
    header: Label {
        text: control.title
        font: Theme.titleFont
        padding: 5 * Theme.gap
        bottomPadding: 3 * Theme.gap
    }
    footer: Item {
        implicitHeight: buttonRow.implicitHeight

        Row {
            id: buttonRow

            anchors.right: parent.right
            padding: 5 * Theme.gap
            spacing: 2 * Theme.gap
        }
    }
}
