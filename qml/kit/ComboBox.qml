pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T

// Chooses from a list of strings.
T.ComboBox {
    id: control

    property string tip
    // Drawn as bare text until it is pointed at or has the focus.
    property bool quiet: false
    // Where a text that is too long for the box is cut, and how wide the list is at least.
    property int elide: Text.ElideRight
    property int listWidth: 140

    implicitWidth: 160
    implicitHeight: Theme.controlHeight - 2
    leftPadding: 6
    rightPadding: 22
    font: Theme.font
    hoverEnabled: true
    opacity: enabled ? 1 : Theme.disabledOpacity
    Accessible.name: tip

    background: Rectangle {
        visible: !control.quiet || control.hovered || control.activeFocus
        radius: Theme.radius
        color: Theme.raised
        border.color: control.activeFocus ? Theme.accent : control.hovered ? Theme.outline : Theme.border
    }
    contentItem: Label {
        text: control.displayText
        elide: control.elide
        font: control.font
    }
    indicator: Icon {
        x: control.width - width - Theme.gap
        height: control.height
        name: "expand_more"
    }
    delegate: T.ItemDelegate {
        id: choice

        required property int index
        required property string modelData

        width: control.popup.availableWidth
        height: Theme.rowHeight
        horizontalPadding: 6
        hoverEnabled: true
        text: modelData
        background: Rectangle {
            visible: control.highlightedIndex === choice.index
            radius: Theme.radius
            color: Theme.selection
        }
        contentItem: Label {
            text: choice.text
            font: control.font
        }
    }
    popup: T.Popup {
        y: control.height + 2
        width: Math.max(control.width, control.listWidth)
        height: Math.min(control.count, 14) * Theme.rowHeight + 2 * padding
        padding: Theme.gap
        margins: Theme.gap
        background: Surface {}
        contentItem: ListView {
            clip: true
            model: control.popup.visible ? control.delegateModel : null
            currentIndex: control.highlightedIndex
            highlightMoveDuration: 0
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.vertical: ScrollBar {}
        }
    }

    Tip {
        text: control.tip
        wanted: control.hovered && !control.down
    }
}
