import QtQuick

// A row that can be selected: an icon, its text and, at the right, a note.
MouseArea {
    id: item

    property string text
    property string symbol
    property string note
    property int level: 0
    property real flashAt: 0
    property bool selected: false
    property bool focused: false

    hoverEnabled: true
    Accessible.role: Accessible.ListItem
    Accessible.name: text
    Accessible.selected: selected

    Rectangle {
        x: Theme.gap
        width: item.width - 2 * x
        height: item.height
        radius: Theme.radius
        color: item.selected ? Theme.selection : item.containsMouse ? Theme.hover : "transparent"
        border.width: item.focused ? 1 : 0
        border.color: Theme.faded(Theme.accent, 0.5)

        Flash { changedAt: item.flashAt }
    }
    Icon {
        id: mark

        x: 3 * Theme.gap + item.level * Theme.indent
        height: item.height
        name: item.symbol
        size: 13
        color: item.selected ? Theme.accent : Theme.muted
    }
    Label {
        x: mark.x + mark.width + 6
        width: number.x - x - Theme.gap
        height: item.height
        text: item.text
    }
    ValueLabel {
        id: number

        x: item.width - width - 4 * Theme.gap
        height: item.height
        text: item.note
        color: Theme.muted
        font.pixelSize: Theme.smallFont.pixelSize
    }
}
