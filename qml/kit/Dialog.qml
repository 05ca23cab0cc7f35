import QtQuick
import QtQuick.Templates as T

// A modal box with a title, one item of content and a row of buttons.
T.Dialog {
    id: control

    property alias buttons: buttonRow.data
    // The width at the usual font size.
    property int unscaledWidth: 440
    // This follows the font size only as the dialog opens. Wrapped text whose font and width change at once would loop.
    property int usualWidth: unscaledWidth

    anchors.centerIn: parent
    implicitWidth: usualWidth
    implicitHeight: implicitHeaderHeight + contentHeight + topPadding + bottomPadding + implicitFooterHeight
    horizontalPadding: 5 * Theme.gap
    modal: true
    focus: true
    onAboutToShow: usualWidth = Theme.scaled(unscaledWidth)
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
